//! Starts the binary and JVMs in a scratch folder.

mod events;
mod jdk;
mod lab;
mod tools;

pub use events::Events;
pub use jdk::{Jdk, jdks, project};
pub use lab::{Lab, Ran};
pub use tools::tool;
