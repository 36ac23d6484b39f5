//! How many samples make a fact more than an accident.

use super::column::real_of;
use super::summary::{Seen, Summary};
use super::variable::Sort;

/// A confidence of 0.99 that none of a number of candidate facts holds by chance.
#[derive(Clone, Copy)]
pub(super) struct Confidence {
    /// The chance left to each candidate.
    risk: f64,
}

/// A value that is hit this often would have been missed with a chance below 0.01, and so would a like neighbour.
pub(super) const HITS: u64 = 5;

/// From here on, the variety has too few bits left to tell how many values there were.
const SATURATED_VARIETY: u32 = 29;

impl Confidence {
    pub fn among(candidates: usize) -> Confidence {
        Confidence { risk: 0.01 / candidates.max(1) as f64 }
    }

    /// Whether something that has this chance in each trial would have shown by now.
    pub fn rules_out(self, chance: f64, trials: u64) -> bool {
        chance > 0.0 && (1.0 - chance.min(1.0)).powf(trials as f64) <= self.risk
    }

    /// Whether one more value, as likely as each of the known ones, would have shown by now.
    pub fn rules_out_another(self, known: usize, trials: u64) -> bool {
        self.rules_out(1.0 / (known + 1) as f64, trials)
    }

    /// The trials that rule out an even chance.
    pub fn coin_flips(self) -> u64 {
        (-self.risk.log2()).ceil() as u64
    }
}

/// How many of the samples differed from each other. Repeating a sample proves nothing new.
pub(super) fn distinct(summary: &Summary) -> u64 {
    match summary.variety.count_ones() {
        SATURATED_VARIETY.. => summary.count,
        bits => bits.into(),
    }
}

/// The chances that a value drawn evenly from the `lower` range is above, and is equal to, one from the `upper`.
pub(super) fn chances_of_disorder(lower: [f64; 2], upper: [f64; 2]) -> (f64, f64) {
    let overlap = (lower[1].min(upper[1]) - lower[0].max(upper[0])).max(0.0);
    let area = (lower[1] - lower[0]) * (upper[1] - upper[0]);
    if area.is_normal() { (overlap * overlap / 2.0 / area, overlap / area) } else { (0.0, 0.0) }
}

/// The ends of a variable's range as numbers.
pub(super) fn magnitudes(sort: Sort, summary: &Summary) -> [f64; 2] {
    let magnitude = |extreme: Seen<i64>| if sort.is_real() { real_of(extreme.value) } else { extreme.value as f64 };
    summary.range.map_or([f64::NAN; 2], |range| range.map(magnitude))
}
