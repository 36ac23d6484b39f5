//! Checks steps as they come.

use precedent_trace::{Definitions, ForkCode, MethodId, PathStep, RoutineId, ScenarioId};
use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::markov::Clustering;
use super::model::{PathModel, Paths};
use crate::finding_log::{Description, FindingLog, Occurrence};
use crate::learner::entry_at;
use crate::{Finding, FindingKind, Model};

/// Anomalous steps come again when the shim has forgotten them. Past this many, they may be counted again.
const MAX_REMEMBERED: usize = 1 << 18;

pub(crate) struct PathChecker<'model> {
    model: &'model PathModel,
    clustering: Clustering,
    has_changed_code: bool,
    /// By routine id.
    judges: Vec<Option<Judge<'model>>>,
    reported: FxHashSet<(ScenarioId, RoutineId, PathStep)>,
}

impl<'model> PathChecker<'model> {
    pub fn new(model: &'model Model) -> PathChecker<'model> {
        let (has_changed_code, judges, reported) = Default::default();
        PathChecker {
            model: &model.paths,
            clustering: Clustering::of(&model.scope),
            has_changed_code,
            judges,
            reported,
        }
    }

    pub fn stepped(
        &mut self,
        definitions: &Definitions,
        (scenario, position): (ScenarioId, u64),
        id: RoutineId,
        step: PathStep,
        log: &mut FindingLog,
    ) {
        let routine = &definitions[id];
        let judge = entry_at(&mut self.judges, id.index())
            .get_or_insert_with(|| Judge::of(self.model, routine, self.clustering));
        self.has_changed_code |= matches!(judge, Judge::Rewritten);
        // Changed code may call new methods, which is no more news than that it changed.
        let is_new = match judge {
            Judge::Known(..) => judge.anomaly(step, routine).is_some(),
            Judge::Unknown => !self.has_changed_code && !self.model.is_empty(),
            Judge::Rewritten => true,
        };
        if !is_new || !self.reported.insert((scenario, id, step)) {
            return;
        } else if self.reported.len() > MAX_REMEMBERED {
            self.reported.clear();
        }
        let kind = if matches!(judge, Judge::Rewritten) { FindingKind::Code } else { FindingKind::Path };
        let at = if matches!(judge, Judge::Known(..)) {
            step
        } else {
            PathStep { fork: ForkCode::ENTRY, previous: ForkCode::ENTRY, state: 0 }
        };
        let subject = u64::from(at.fork.0) << 2 | at.turn() as u64;
        let description = || {
            judge.describe(at, routine).unwrap_or_else(|| Description {
                summary: "has changed since it was learned, so its paths are not checked".to_owned(),
                expected: "the learned code".to_owned(),
                observed: "other code".to_owned(),
            })
        };
        // The kinds keep these apart from the findings about borders, whose methods are numbered in another way.
        let occurrence = Occurrence { method: MethodId(id.0), site: None, scenario, position };
        let make = || Finding::in_routine(routine, at.fork, kind, subject, description());
        let finding = log.report_with(definitions, occurrence, kind, subject, make);
        let id = finding.id.clone();
        log.deltas.paths_of(id).merge(Paths::of(routine, [step]));
    }
}
