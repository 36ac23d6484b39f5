//! Decides whether a step is an anomaly.

use precedent_trace::{ForkCode, PathStep, Routine};

use super::markov::{Clustering, Markov};
use super::model::{PathModel, Paths};
use super::novelty::Novelty;
use crate::finding_log::Description;

pub(crate) enum Judge<'model> {
    /// No learned scenario ran the method.
    Unknown,
    Rewritten,
    Known(&'model Paths, Box<Markov>),
}

impl<'model> Judge<'model> {
    pub fn of(model: &'model PathModel, routine: &Routine, clustering: Clustering) -> Judge<'model> {
        match model.0.get(&routine.into()) {
            None => Judge::Unknown,
            Some(paths) if paths.code != routine.code => Judge::Rewritten,
            Some(paths) => Markov::of(model, routine, clustering)
                .map_or(Judge::Unknown, |markov| Judge::Known(paths, markov.into())),
        }
    }

    pub fn describe(&self, step: PathStep, routine: &Routine) -> Option<Description> {
        let unknown = Paths::default();
        let paths = if let Judge::Known(paths, _) = self { paths } else { &unknown };
        Some(self.anomaly(step, routine)?.describe(paths.kept(step), paths, routine))
    }

    pub fn anomaly(&self, step: PathStep, routine: &Routine) -> Option<Novelty> {
        let Judge::Known(paths, markov) = self else {
            return (matches!(self, Judge::Unknown) && step.fork == ForkCode::ENTRY).then_some(Novelty::Method);
        };
        let step = paths.kept(step);
        markov.is_anomalous(step).then(|| Novelty::of(step, paths, routine))
    }
}
