//! How well a method accounts for the failing tests.
//!
//! Its score is the Ochiai coefficient of its most telling feature, which is high if failing tests share the feature and
//! passing ones lack it. Many methods tie on that, so the other signs each add a little.

use std::collections::BTreeSet;

use precedent_trace::ForkCode;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagnosis;
use super::spectrum::{Feature, Grain, Move};
use crate::{Finding, FindingKind};

/// One branch's outcome tells as much as the whole state does.
const PLAIN_OUTCOME: f64 = 0.05;
/// It was the first known method to take a branch that no passing test took.
const EARLIEST: f64 = 0.05;
/// It was the last to do something new before the test failed, and so more likely a callee than its caller.
const NEAREST: f64 = 0.04;
/// It broke a fact about its outcome, or the order of its calls.
const BROKEN_LAW: f64 = 0.03;

pub(super) struct Suspicion {
    pub routine: u32,
    pub score: f64,
    /// Where a failing test first showed its most telling feature.
    pub example: Move,
    /// The indexes of the failing tests that showed it.
    pub failing: Vec<usize>,
    pub passing: u32,
}

/// `findings` are those of the other models.
pub(super) fn suspicions(diagnosis: &Diagnosis, findings: &[Finding]) -> Vec<Suspicion> {
    let (tests, passing) =
        (diagnosis.failing.len() as f64, |feature| diagnosis.spectrum.passing.get(&feature).copied().unwrap_or(0));
    let mut best: FxHashMap<u32, Suspicion> = FxHashMap::default();
    let mut plain: FxHashMap<u32, f64> = FxHashMap::default();
    for (feature @ Feature(routine, grain, step), example, failing) in features_of_failures(diagnosis) {
        let score = failing.len() as f64 / (tests * (failing.len() as f64 + f64::from(passing(feature)))).sqrt();
        if grain == Grain::Turn && step.fork != ForkCode::ENTRY {
            plain.entry(routine).and_modify(|known| *known = known.max(score)).or_insert(score);
        }
        if best.get(&routine).is_none_or(|known| known.score < score) {
            best.insert(routine, Suspicion { routine, score, example, failing, passing: passing(feature) });
        }
    }
    let mut add =
        |routine: u32, bonus: f64| best.get_mut(&routine).into_iter().for_each(|suspicion| suspicion.score += bonus);
    plain.into_iter().for_each(|(routine, score)| add(routine, PLAIN_OUTCOME * score));
    for witness in &diagnosis.failing {
        let is_new_turn = |&&each: &&Move| {
            let was_run = diagnosis.model.paths.knows(&diagnosis.spectrum.routines[each.0 as usize]);
            Feature::all_of(each).next().is_some_and(|turn| passing(turn) == 0) && was_run
        };
        in_turn(witness.moves.iter().filter(is_new_turn))
            .for_each(|(routine, share)| add(routine, EARLIEST * share / tests));
        in_turn(witness.moves.iter().rev()).for_each(|(routine, share)| add(routine, NEAREST * share / tests));
    }
    let mut broken: FxHashMap<_, BTreeSet<&String>> = FxHashMap::default();
    for finding in findings.iter().filter(|finding| finding.kind != FindingKind::Input) {
        broken.entry(finding.method_key()).or_default().extend(&finding.scenarios);
    }
    for (index, routine) in (0..).zip(&diagnosis.spectrum.routines) {
        broken
            .get(&routine.into())
            .into_iter()
            .for_each(|failing| add(index, BROKEN_LAW * failing.len() as f64 / tests));
    }
    best.into_values().collect()
}

/// The coarsest first, and of those the earliest, so that a tie goes to the plainest account.
fn features_of_failures(diagnosis: &Diagnosis) -> Vec<(Feature, Move, Vec<usize>)> {
    let (mut features, mut indexes) = (Vec::<(Feature, Move, Vec<usize>)>::new(), FxHashMap::default());
    for (test, witness) in diagnosis.failing.iter().enumerate() {
        for (each, feature) in
            witness.moves.iter().flat_map(|&each| Feature::all_of(each).map(move |feature| (each, feature)))
        {
            let index = *indexes.entry(feature).or_insert_with(|| {
                features.push((feature, each, Vec::new()));
                features.len() - 1
            });
            let tests = &mut features[index].2;
            tests.extend((tests.last() != Some(&test)).then_some(test));
        }
    }
    features.sort_by_key(|(Feature(_, grain, step), ..)| (*grain, step.fork == ForkCode::ENTRY));
    features
}

/// Each routine once: the first with a share of 1, the second with a half, and so on.
fn in_turn<'a>(moves: impl Iterator<Item = &'a Move>) -> impl Iterator<Item = (u32, f64)> {
    let mut seen = FxHashSet::default();
    moves
        .map(|each| each.0)
        .filter(move |routine| seen.insert(*routine))
        .zip(1..)
        .map(|(routine, place)| (routine, 1.0 / f64::from(place)))
}
