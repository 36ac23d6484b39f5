//! The paths that calls take through their methods' branches.

mod checker;
mod judge;
mod markov;
mod model;
mod novelty;

use precedent_trace::{Definitions, PathStep, RoutineId, ScenarioId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use checker::PathChecker;
pub(crate) use judge::Judge;
pub use markov::{Clustering, Markov, State};
pub use model::PathModel;
pub(crate) use model::Paths;
pub(crate) use novelty::outcome_in_words;

use crate::learner::entry_at;

/// Past this many in one scenario, a method's steps are kept without their state.
const MAX_STEPS_IN_A_SCENARIO: usize = 1 << 13;

#[derive(Default)]
pub(crate) struct PathLearner {
    /// Of the scenarios that are still running.
    open: FxHashMap<ScenarioId, FxHashMap<RoutineId, FxHashSet<PathStep>>>,
    /// By routine id.
    learned: Vec<Option<Paths>>,
}

impl PathLearner {
    pub fn stepped(&mut self, scenario: ScenarioId, routine: RoutineId, step: PathStep) {
        let steps = self.open.entry(scenario).or_default().entry(routine).or_default();
        steps.insert(if steps.len() < MAX_STEPS_IN_A_SCENARIO { step } else { step.alone() });
    }

    pub fn conclude(&mut self, definitions: &Definitions, scenario: ScenarioId, is_good: bool) {
        for (id, steps) in self.open.remove(&scenario).filter(|_| is_good).into_iter().flatten() {
            entry_at(&mut self.learned, id.index()).get_or_insert_default().merge(Paths::of(&definitions[id], steps));
        }
    }

    pub fn take(&mut self, definitions: &Definitions) -> PathModel {
        let mut model = PathModel::default();
        for (id, paths) in (0..).map(RoutineId).zip(self.learned.drain(..)) {
            paths.into_iter().for_each(|paths| model.add_paths((&definitions[id]).into(), paths));
        }
        model
    }
}
