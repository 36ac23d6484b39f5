//! GK-tail (Lorenzoli, Mariani and Pezzè, "Inferring State-based Behavior Models"): an automaton over the calls that a
//! method makes, whose transitions carry guards on the arguments.
//!
//! A model keeps witnesses for each step of each distinct sequence, since those merge in any order. The guards and the
//! automaton are derived from them.

mod automaton;
mod checker;
mod criterion;
mod enforcer;
mod labels;
mod learner;
mod model;
mod open_calls;
mod paths;

pub use automaton::{GuardedAutomaton, GuardedTransition};
pub(crate) use checker::GuardChecker;
pub use criterion::Criterion;
pub(crate) use learner::GuardLearner;
pub use model::GuardModel;

/// The last step of a call that returned. It has the guard of a sequence without calls. No method has this name.
const RETURN: &str = "return";
