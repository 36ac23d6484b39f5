//! When one event may come: some events close its gate, some open it, and all others leave it as it is.

use super::evidence::needed_surprise;
use super::neighbours::Neighbours;
use super::openers::openers;
use super::samples::{BOUNDARY, Kind, Kinds, Samples, members, only, set_of};
use super::tally::Tally;

/// Closers and openers depend on each other, and usually settle in two or three rounds.
const MAX_ROUNDS: usize = 6;

/// Few methods change any one piece of an object's state. A gate that so many move is a habit of the callers.
const MANY_EVENTS: u32 = 4;

/// An absence that has a greater chance than this shows nothing.
const DOUBT: f64 = 0.05;

pub(super) struct Gate {
    pub guarded: Kind,
    pub closers: Kinds,
    pub openers: Kinds,
    /// The surprise that the guarded event never came while this was closed.
    pub strength: f64,
}

impl Gate {
    /// Starts with every event that the guarded one never followed, and drops those that prove nothing.
    /// Dropping a closer only opens the gate more, so the samples pass at every step.
    pub fn learn(guarded: Kind, samples: &Samples, neighbours: &Neighbours) -> Option<Gate> {
        let predecessors = neighbours.predecessors[usize::from(guarded)];
        let closers = set_of(samples.kinds()) & !predecessors;
        let mut gate = Gate { guarded, closers, openers: 0, strength: 0.0 };
        // If every sequence ends with a finisher, the test that made it one has also shown that nothing else may.
        let needs_finisher = guarded == BOUNDARY && predecessors & !neighbours.finishers == 0;
        let certain = if needs_finisher { closers } else { neighbours.finishers };
        let needed = needed_surprise(samples.symbols.len());
        for _ in 0..MAX_ROUNDS {
            gate.openers = openers(guarded, gate.closers, samples);
            let tally = Tally::new(&gate, samples, neighbours);
            gate.strength = tally.surprise(tally.closed_worth_after.iter().sum());
            let is_proven = |&closer: &Kind| tally.surprise(tally.closings[usize::from(closer)].worth) >= needed;
            let proven = set_of(members(gate.closers).filter(is_proven)) & !gate.habits(&tally);
            let kept = gate.closers & (proven | certain);
            if std::mem::replace(&mut gate.closers, kept) == kept || kept == 0 {
                gate.openers |= doubtful_openers(&tally, predecessors);
                break;
            }
        }
        (gate.closers != 0).then_some(gate)
    }

    /// The closers that only show what callers like to do next. An object's state would outlast unrelated calls.
    fn habits(&self, tally: &Tally) -> Kinds {
        let switching = (tally.switching & !only(BOUNDARY)).count_ones();
        let closed_by_most = switching >= MANY_EVENTS && 2 * switching as usize >= tally.closings.len();
        if closed_by_most {
            return tally.temporary;
        }
        set_of(members(self.closers).filter(|&closer| {
            let closings = &tally.closings[usize::from(closer)];
            closings.undone_by.count_ones() >= MANY_EVENTS && 2 * closings.undone > closings.count
        }))
    }
}

/// Where a gate can open at all, an event that was tried too seldom to show that it does not is assumed to open it.
fn doubtful_openers(tally: &Tally, predecessors: Kinds) -> Kinds {
    let can_open = tally.temporary & !only(BOUNDARY) != 0;
    set_of(members(predecessors).filter(|&kind| {
        let worth = tally.closed_worth_after[usize::from(kind)];
        can_open && worth > 0 && tally.surprise(worth) < -DOUBT.ln()
    }))
}
