//! Files as events, for the same analysis that runs inside the JVM.

#![forbid(unsafe_code)]

mod trace;

pub use trace::{Replayed, Trace};
