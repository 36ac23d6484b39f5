//! Files as events, for the same analysis that runs inside the JVM.

#![forbid(unsafe_code)]

pub mod daikon;
// The rules for secrets know nothing of the JVM, and an imported file must obey the same ones.
#[path = "../../agent/src/secrets/mod.rs"]
pub mod secrets;
mod trace;

pub use trace::{Replayed, Trace};
