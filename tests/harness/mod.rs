//! Starts the binary and JVMs in a scratch folder.

mod dice;
mod events;
mod jdk;
mod lab;
mod tools;

pub use dice::dice;
pub use events::Events;
pub use jdk::{Jdk, jdks, project};
pub use lab::{Lab, Ran};
pub use tools::tool;
