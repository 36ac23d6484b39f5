//! What can be told from which event comes directly after which.

use super::evidence::{needed_surprise, surprise};
use super::samples::{BOUNDARY, Kind, Kinds, Samples, members, only, set_of};

/// The worth of a place that counts in full. Whole numbers add up alike in any order.
pub(super) const FULL_WORTH: u64 = 256;

/// With fewer different events after it, an event is a step of a fixed routine and shows no preferences.
const MIN_FOLLOWERS: usize = 3;

/// A small count may fall short of its expectation by about this much (the "rule of three").
const COUNT_MARGIN: f64 = 3.0;

pub(super) struct Neighbours {
    /// The first events, if there always is one and none of them ever comes later.
    pub constructors: Kinds,
    /// The events that were always last, too often for chance.
    pub finishers: Kinds,
    /// For each kind, those that ever came directly before it.
    pub predecessors: Vec<Kinds>,
    /// For each kind, how much the absence of an event directly after it counts.
    pub worth: Vec<u64>,
}

impl Neighbours {
    pub fn new(samples: &Samples) -> Neighbours {
        let mut pairs = vec![vec![0; samples.symbols.len()]; samples.symbols.len()];
        for (sequence, count) in &samples.sequences {
            let mut previous = BOUNDARY;
            for &kind in sequence {
                pairs[usize::from(std::mem::replace(&mut previous, kind))][usize::from(kind)] += count;
            }
        }
        let totals: Vec<u64> = pairs.iter().map(|followers| followers.iter().sum()).collect();
        let pair = |first: Kind, second: Kind| pairs[usize::from(first)][usize::from(second)];
        let total = |kind: Kind| totals[usize::from(kind)];
        let before = |second: Kind| set_of(samples.kinds().filter(|&first| pair(first, second) > 0));

        let first = set_of(samples.kinds().filter(|&kind| pair(BOUNDARY, kind) > 0));
        let has_constructors = members(first).all(|kind| kind != BOUNDARY && before(kind) == only(BOUNDARY));

        let places: u64 = totals.iter().sum();
        let is_finisher = |&kind: &Kind| {
            pair(kind, BOUNDARY) == total(kind)
                && surprise(places - total(BOUNDARY), places - total(kind), total(kind))
                    >= needed_surprise(totals.len())
        };
        Neighbours {
            constructors: if has_constructors { first } else { 0 },
            finishers: set_of(samples.kinds().filter(is_finisher)),
            predecessors: samples.kinds().map(before).collect(),
            worth: pairs.iter().map(|followers| worth(followers, &totals)).collect(),
        }
    }
}

/// If some event follows this one at a fiftieth of its usual rate, then one that never did may be merely as unpopular.
/// So fifty places count as one.
fn worth(followers: &[u64], totals: &[u64]) -> u64 {
    let share_of_places = followers.iter().sum::<u64>() as f64 / totals.iter().sum::<u64>() as f64;
    let events = followers.iter().zip(totals).skip(1).filter(|&(&count, _)| count > 0);
    if events.clone().count() < MIN_FOLLOWERS {
        return FULL_WORTH;
    }
    let rates = events.map(|(&count, &total)| (count as f64 + COUNT_MARGIN) / (share_of_places * total as f64));
    (FULL_WORTH as f64 * rates.fold(1.0, f64::min)) as u64
}
