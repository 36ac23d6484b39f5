//! The files that the agent and the command line share.

#![forbid(unsafe_code)]

mod atomic;
pub mod config_file;
pub mod findings_file;
pub mod job;
pub mod last_check;
pub mod model_file;

pub use atomic::Replacement;
