//! What the samples did at one gate. A place is the moment before an event or an end.

use super::evidence::surprise;
use super::gate::Gate;
use super::neighbours::{FULL_WORTH, Neighbours};
use super::samples::{BOUNDARY, Kinds, MAX_KINDS, Samples, has, only};

pub(super) struct Tally {
    /// Of the guarded event.
    occurrences: u64,
    open_places: u64,
    /// For each kind, the summed worth of the closed places directly after it.
    pub closed_worth_after: [u64; MAX_KINDS],
    /// The closers that ever found the gate open.
    pub switching: Kinds,
    /// The closers after which the gate ever opened again.
    pub temporary: Kinds,
    /// For each kind. Only closers have any.
    pub closings: Vec<Closings>,
}

#[derive(Clone, Default)]
pub(super) struct Closings {
    pub count: u64,
    /// The summed worth of the places where this was the latest closer.
    pub worth: u64,
    /// How often the very next event opened the gate, and which events did.
    pub undone: u64,
    pub undone_by: Kinds,
}

impl Tally {
    pub fn new(gate: &Gate, samples: &Samples, neighbours: &Neighbours) -> Tally {
        let closings = vec![Closings::default(); samples.symbols.len()];
        let mut tally = Tally {
            occurrences: 0,
            open_places: 0,
            closed_worth_after: [0; MAX_KINDS],
            switching: 0,
            temporary: 0,
            closings,
        };
        for (sequence, count) in &samples.sequences {
            let mut previous = BOUNDARY;
            let mut latest_closer = BOUNDARY;
            let mut closed_by = gate.closers & only(BOUNDARY);
            for &kind in sequence {
                if closed_by == 0 {
                    tally.open_places += count;
                    tally.occurrences += count * u64::from(kind == gate.guarded);
                    tally.switching |= gate.closers & only(kind);
                } else {
                    let worth = count * neighbours.worth[usize::from(previous)];
                    tally.closed_worth_after[usize::from(previous)] += worth;
                    let closings = &mut tally.closings[usize::from(latest_closer)];
                    closings.worth += worth;
                    if previous == latest_closer {
                        closings.count += count;
                        closings.undone += count * u64::from(has(gate.openers, kind));
                        closings.undone_by |= gate.openers & only(kind);
                    }
                }
                if has(gate.closers, kind) {
                    closed_by |= only(kind);
                    latest_closer = kind;
                } else if has(gate.openers, kind) {
                    tally.temporary |= std::mem::take(&mut closed_by);
                }
                previous = kind;
            }
        }
        tally
    }

    /// That the guarded event never came in closed places of this worth.
    pub fn surprise(&self, worth: u64) -> f64 {
        surprise(self.occurrences, self.open_places, worth / FULL_WORTH)
    }
}
