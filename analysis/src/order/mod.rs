//! The order in which a method calls other components.
//!
//! kBehavior's result depends on the order of its input. So a model keeps sequences, and the automaton is derived from
//! them in a fixed order.

mod automaton;
mod call_sequences;
mod checker;
mod kbehavior;
mod learner;
mod loops;
mod model;

pub(crate) use call_sequences::CallSequences;
pub(crate) use checker::OrderChecker;
pub use checker::listed;
pub(crate) use learner::OrderLearner;
pub use model::OrderModel;

/// An event's name as a number.
type Symbol = u32;
