//! The order in which a method calls other components.
//!
//! kBehavior's result depends on the order of its input. So a model keeps sequences, and the automaton is derived from
//! them in a fixed order.

mod call_sequences;
mod checker;
mod learner;
mod loops;
mod model;

pub(crate) use call_sequences::CallSequences;
pub(crate) use checker::OrderChecker;
pub use checker::listed;
pub(crate) use learner::OrderLearner;
pub use model::OrderModel;

use crate::automata::Symbol;
