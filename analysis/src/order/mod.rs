//! The order of events: the calls that a method makes, the calls on an object, the lines of a file of sequences, and
//! the records of a log.
//!
//! kBehavior's result depends on the order of its input. So a model keeps sequences, and the automaton is derived from
//! them in a fixed order.

mod allowances;
mod call_sequences;
mod checker;
mod departure;
mod files;
mod learner;
mod logs;
mod loops;
mod model;
mod names;
mod objects;
mod pictures;
mod steps;
mod tallies;
mod technique;
mod unended;

pub(crate) use allowances::Allowances;
pub(crate) use call_sequences::{CallSequences, THROW};
pub(crate) use checker::OrderChecker;
pub(crate) use departure::short;
pub use departure::{Explanation, listed};
pub use files::{SequenceChecker, SequenceLearner, SequenceModel, TooVaried};
pub(crate) use learner::OrderLearner;
pub use logs::{LogModel, check_log, learn_log};
pub(crate) use loops::{CALL_ROUNDS, surplus};
pub use model::OrderModel;
pub use names::Names;
pub(crate) use objects::{ObjectChecker, ObjectLearner};
pub use pictures::{Picture, Subject};
pub(crate) use steps::{MAX_LENGTH, Step};
pub use tallies::Tallies;
pub(crate) use technique::Technique;
pub use unended::Endings;
pub(crate) use unended::EndingsLearner;

use crate::automata::Symbol;
