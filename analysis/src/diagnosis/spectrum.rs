//! Which tests showed which features: a method that ran, a branch's outcome, a way between two, or a whole state.

use precedent_trace::{Definitions, ForkCode, PathStep, Routine, RoutineId, ScenarioId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::MethodKey;
use crate::learner::entry_at;

/// Later steps of one scenario are left out.
const MAX_STEPS: usize = 1 << 20;

/// A step of a routine, which goes by its index in [`Spectrum::routines`].
pub(super) type Move = (u32, PathStep);

/// How much of a step counts, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Grain {
    Turn,
    Way,
    State,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Feature(pub u32, pub Grain, pub PathStep);

#[derive(Default)]
pub(super) struct Spectrum {
    pub routines: Vec<Routine>,
    indexes: FxHashMap<(MethodKey, u32), u32>,
    /// For the JVM at hand, by routine id.
    local_indexes: Vec<Option<u32>>,
    open: FxHashMap<ScenarioId, (Vec<Move>, FxHashSet<Move>)>,
    /// In how many passing tests each showed.
    pub passing: FxHashMap<Feature, u32>,
}

impl Feature {
    /// A method's entry has just one.
    pub fn all_of((routine, step): Move) -> impl Iterator<Item = Feature> {
        let (alone, previous) = (step.alone(), ForkCode::ENTRY);
        let grains = [
            (Grain::Turn, PathStep { previous, ..alone }),
            (Grain::Way, alone),
            (Grain::State, PathStep { previous, ..step }),
        ];
        grains
            .into_iter()
            .take(if step.fork == ForkCode::ENTRY { 1 } else { 3 })
            .map(move |(grain, step)| Feature(routine, grain, step))
    }
}

impl Spectrum {
    pub fn stepped(&mut self, definitions: &Definitions, scenario: ScenarioId, id: RoutineId, step: PathStep) {
        let index = *entry_at(&mut self.local_indexes, id.index()).get_or_insert_with(|| {
            let routine = &definitions[id];
            *self.indexes.entry((routine.into(), routine.code)).or_insert_with(|| {
                self.routines.push(routine.clone());
                self.routines.len() as u32 - 1
            })
        });
        let (moves, seen) = self.open.entry(scenario).or_default();
        if moves.len() < MAX_STEPS && seen.insert((index, step)) {
            moves.push((index, step));
        }
    }

    /// In the order of their first times.
    pub fn take(&mut self, scenario: ScenarioId) -> Vec<Move> {
        self.open.remove(&scenario).unwrap_or_default().0
    }

    pub fn count_as_passing(&mut self, moves: Vec<Move>) {
        let features: FxHashSet<Feature> = moves.into_iter().flat_map(Feature::all_of).collect();
        features.into_iter().for_each(|feature| *self.passing.entry(feature).or_default() += 1);
    }

    /// Gives the scenarios that never ended.
    pub fn end_jvm(&mut self) -> Vec<ScenarioId> {
        self.local_indexes.clear();
        let mut open: Vec<ScenarioId> = self.open.keys().copied().collect();
        open.sort_unstable();
        open
    }
}
