//! Models, and the learners and checkers that build and enforce them. The same code runs inside the JVM and on files.

#![forbid(unsafe_code)]

pub mod accepting;
mod ambient;
mod asked;
pub mod automata;
pub mod ava;
mod checker;
pub mod diagnosis;
mod finding;
mod finding_log;
pub mod guards;
mod held_calls;
mod initialisers;
pub mod invariants;
mod learner;
mod method_key;
mod model;
mod model_text;
mod monitor;
mod narrowing;
pub mod order;
pub mod paths;
mod ranking;
pub mod remembered;

pub use checker::{Checker, Coverage};
pub use finding::{Finding, FindingKind, Place, Sighting};
pub use learner::Learner;
pub use method_key::{MethodKey, simple_name};
pub use model::{MethodModel, Model, Runs};
pub use model_text::ParseError;
pub use monitor::Monitor;
pub use ranking::rank;
