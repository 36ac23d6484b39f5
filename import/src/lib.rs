//! Files as events, for the same analysis that runs inside the JVM.

#![forbid(unsafe_code)]

pub mod daikon;
mod trace;

pub use trace::{Replayed, Trace};
