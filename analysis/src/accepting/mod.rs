//! What a user says of findings: that they are the new precedent, or that they are never to be reported.
//!
//! An accepted finding amends the one rule that it broke, and leaves the evidence alone. Learning its calls instead
//! would also excuse whatever else they did, and would make a rule that rests on many runs wait for more.

mod amendments;
mod deltas;
mod ignoring;
mod last_check;
mod selector;

pub use amendments::Amendments;
pub(crate) use amendments::{Change, Changes, Owner};
pub(crate) use deltas::Delta;
pub use deltas::Deltas;
pub use ignoring::{Ignoring, Sifted};
pub use last_check::{Acceptance, IgnoreEntry, LastCheck, OperandError};
