//! Checks steps as they come.

use precedent_trace::{Definitions, MethodId, PathStep, RoutineId, ScenarioId};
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
    /// By routine id.
    judges: Vec<Option<Judge<'model>>>,
    reported: FxHashSet<(ScenarioId, RoutineId, PathStep)>,
}

impl<'model> PathChecker<'model> {
    pub fn new(model: &'model Model) -> PathChecker<'model> {
        let (judges, reported) = Default::default();
        PathChecker { model: &model.paths, clustering: Clustering::of(&model.scope), judges, reported }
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
        let novelty = judge.anomaly(step, routine);
        if novelty.is_none() && !matches!(judge, Judge::Rewritten) || !self.reported.insert((scenario, id, step)) {
            return;
        } else if self.reported.len() > MAX_REMEMBERED {
            self.reported.clear();
        }
        // The kinds keep these apart from the findings about borders, whose methods are numbered in another way.
        let occurrence = Occurrence { method: MethodId(id.0), site: None, scenario, position };
        let finding = match (&*judge, novelty) {
            (Judge::Known(paths, _), Some(novelty)) => {
                let (kind, subject) = (FindingKind::Path, u64::from(step.fork.0) << 2 | step.turn() as u64);
                let description = || novelty.describe(paths.kept(step), paths, routine);
                log.report_with(definitions, occurrence, kind, subject, || {
                    Finding::in_routine(routine, step.fork, kind, subject, description())
                })
            }
            _ => {
                let description = Description {
                    summary: "has changed since it was learned, so its paths are not checked".to_owned(),
                    expected: "the learned code".to_owned(),
                    observed: "other code".to_owned(),
                };
                let (kind, entry) = (FindingKind::Code, precedent_trace::ForkCode::ENTRY);
                log.report_with(definitions, occurrence, kind, 0, || {
                    Finding::in_routine(routine, entry, kind, 0, description)
                })
            }
        };
        let id = finding.id.clone();
        log.deltas.paths_of(id).merge(Paths::of(routine, [step]));
    }
}
