//! What an explanation consists of.

use serde::{Deserialize, Serialize};

use crate::automata::Symbol;

#[derive(Clone, Debug, PartialEq)]
pub struct Anomaly {
    /// The index of the first event that the automaton cannot follow, or the sequence's length for an early end.
    pub position: usize,
    /// Best first, never empty, and at most one for each pattern.
    pub interpretations: Vec<Interpretation>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Interpretation {
    pub pattern: Pattern,
    /// Above 0, and 1 if the pattern accounts for the whole difference.
    pub confidence: f64,
    /// Delete, replace and early end: what was expected. Swap: the block that came too late.
    pub missing: Vec<Symbol>,
    /// Insert and replace: what was observed instead. Anticipation and postponement: the block that moved. Swap: the
    /// block that came too early.
    pub extra: Vec<Symbol>,
    /// Anticipation and postponement: the events that the block moved past. Swap: those between the two blocks.
    pub passed: Vec<Symbol>,
    /// With a few events of context on each side.
    pub alignment: Vec<Aligned>,
}

/// The expected event and the observed one. `None` is a gap.
pub type Aligned = (Option<Symbol>, Option<Symbol>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    Delete,
    Insert,
    Replace,
    EarlyEnd,
    Anticipation,
    Postponement,
    Swap,
}

/// Sets two stretches side by side, with gaps after the shorter.
pub(super) fn side_by_side(expected: &[Symbol], observed: &[Symbol]) -> Vec<Aligned> {
    let places = 0..expected.len().max(observed.len());
    places.map(|place| (expected.get(place).copied(), observed.get(place).copied())).collect()
}

pub(super) fn matching(events: &[Symbol]) -> Vec<Aligned> {
    side_by_side(events, events)
}
