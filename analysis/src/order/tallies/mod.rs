//! Which events occur together in a scenario, and how often. It holds where threads interleave and order does not.

mod model;
mod rules;

pub use model::Tallies;
pub(super) use model::{Counter, TallyLearner};
pub(super) use rules::Rules;

use super::Symbol;

/// A scenario's events and their counts, in the order of their first occurrence.
type Profile = [(Symbol, u32)];
