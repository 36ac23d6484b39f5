//! Why tests fail: learns from those that pass, and ranks the methods in which the others depart from them.

mod passes;
mod places;
mod spectrum;
mod suspicion;

use std::collections::BTreeSet;

use precedent_trace::{Run, ScenarioId};
use serde::Serialize;

pub use self::passes::{CheckingPass, LearningPass};
use self::spectrum::{Move, Spectrum};
use crate::paths::{Clustering, Judge};
use crate::{Checker, Finding, Learner, Model};

#[derive(Default)]
pub struct Diagnosis {
    pub model: Model,
    /// How many tests passed.
    pub passing: u32,
    hold_out: Option<u32>,
    spectrum: Spectrum,
    failing: Vec<Witness>,
    held_out: Vec<Witness>,
}

/// A test that was not learned.
struct Witness {
    name: String,
    moves: Vec<Move>,
}

pub struct Explanation {
    /// One for each method, the most suspicious first.
    pub findings: Vec<Finding>,
    pub failing_tests: Vec<Flagging>,
    pub held_out_tests: Vec<Flagging>,
}

/// What the branch model says of a test.
#[derive(Serialize)]
pub struct Flagging {
    pub name: String,
    pub is_flagged: bool,
}

impl Diagnosis {
    /// With `hold_out`, one passing test in so many is not learned.
    pub fn new(hold_out: Option<u32>) -> Diagnosis {
        Diagnosis { hold_out, ..Diagnosis::default() }
    }

    pub fn failing(&self) -> usize {
        self.failing.len()
    }

    /// For each JVM.
    pub fn learning_pass(&mut self, run: Run) -> LearningPass<'_> {
        LearningPass { diagnosis: self, learner: Learner::of_laws(run), failing: BTreeSet::new(), has_tests: false }
    }

    /// For each JVM in which something failed, once all have been learned.
    pub fn checking_pass<'a>(&'a self, run: &Run, failing: &'a BTreeSet<ScenarioId>) -> CheckingPass<'a> {
        CheckingPass { checker: Checker::new(&self.model, run), failing }
    }

    /// `findings` are those of the checking passes.
    pub fn explain(&self, findings: Vec<Finding>) -> Explanation {
        let (routines, clustering) = (&self.spectrum.routines, Clustering::of(&self.model.scope));
        let judges: Vec<Judge> =
            routines.iter().map(|routine| Judge::of(&self.model.paths, routine, clustering)).collect();
        let flagging = |witness: &Witness| {
            let is_anomalous =
                |&(index, step): &Move| judges[index as usize].anomaly(step, &routines[index as usize]).is_some();
            Flagging { name: witness.name.clone(), is_flagged: witness.moves.iter().any(is_anomalous) }
        };
        Explanation {
            findings: places::ranked(self, &judges, findings),
            failing_tests: self.failing.iter().map(flagging).collect(),
            held_out_tests: self.held_out.iter().map(flagging).collect(),
        }
    }
}
