//! Logs: their events, the order of the whole and of its parts, their counts, and the flow of their values.

mod checker;
mod events;
mod flows;
mod learner;
mod model;
mod ranking;
mod rewriting;

pub use checker::check_log;
pub use learner::learn_log;
pub use model::LogModel;
