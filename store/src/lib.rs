//! The files that the agent and the command line share.

#![forbid(unsafe_code)]

mod atomic;
pub mod job;
pub mod model_file;

pub use atomic::Replacement;
