//! How well a method accounts for the failing tests.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagnosis;
use super::spectrum::{Feature, Move};

/// A method's most telling feature, and where the failing tests first showed it.
pub(super) struct Suspicion {
    pub routine: u32,
    pub score: f64,
    pub feature: Feature,
    pub example: Move,
    /// Indexes of failing tests.
    pub failing: Vec<usize>,
    pub passing: u32,
}

pub(super) fn suspicions(diagnosis: &Diagnosis) -> Vec<Suspicion> {
    let mut failing: FxHashMap<Feature, (Move, Vec<usize>)> = FxHashMap::default();
    for (index, witness) in diagnosis.failing.iter().enumerate() {
        let mut seen = FxHashSet::default();
        for &each in &witness.moves {
            Feature::all_of(each)
                .filter(|feature| seen.insert(*feature))
                .for_each(|feature| failing.entry(feature).or_insert((each, Vec::new())).1.push(index));
        }
    }
    let mut best: FxHashMap<u32, Suspicion> = FxHashMap::default();
    for (feature, (example, tests)) in failing {
        let passing = diagnosis.spectrum.passing.get(&feature).copied().unwrap_or(0);
        let score =
            tests.len() as f64 / (diagnosis.failing.len() as f64 * (tests.len() as f64 + f64::from(passing))).sqrt();
        if best.get(&feature.0).is_none_or(|known| known.score < score) {
            best.insert(feature.0, Suspicion { routine: feature.0, score, feature, example, failing: tests, passing });
        }
    }
    best.into_values().collect()
}
