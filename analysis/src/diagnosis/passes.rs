//! The two passes over a JVM's events: one learns from the tests that pass, and one checks those that fail.

use std::collections::BTreeSet;

use precedent_trace::{Call, Conclusion, Definitions, Ending, Observer, PathStep, RoutineId, ScenarioId, Verdict};

use super::{Diagnosis, Witness};
use crate::{Checker, Finding, Learner, Model, Runs};

pub struct LearningPass<'a> {
    pub(super) diagnosis: &'a mut Diagnosis,
    pub(super) learner: Learner,
    pub(super) failing: BTreeSet<ScenarioId>,
    pub(super) has_tests: bool,
}

pub struct CheckingPass<'a> {
    pub(super) checker: Checker<'a>,
    pub(super) failing: &'a BTreeSet<ScenarioId>,
}

impl LearningPass<'_> {
    /// Gives the scenarios that failed. A JVM without tests is one, and so is a test that never ended.
    pub fn finish(mut self, definitions: &Definitions, verdict: Verdict) -> BTreeSet<ScenarioId> {
        for scenario in self.diagnosis.spectrum.end_jvm() {
            match definitions.test(scenario) {
                None if self.has_tests => drop(self.diagnosis.spectrum.take(scenario)),
                None => drop(self.file(definitions, scenario, verdict, false)),
                Some(test) if test.is_fixture => drop(self.diagnosis.spectrum.take(scenario)),
                Some(_) => drop(self.file(definitions, scenario, Verdict::Failed, false)),
            }
        }
        let learned = self.learner.finish(definitions, if self.has_tests { Verdict::Passed } else { verdict });
        self.diagnosis.model.merge(Model { memory: Default::default(), ..learned }, Runs::Same);
        self.failing
    }

    /// Gives the verdict by which it is learned.
    fn file(&mut self, definitions: &Definitions, scenario: ScenarioId, verdict: Verdict, is_fixture: bool) -> Verdict {
        let diagnosis = &mut *self.diagnosis;
        let witness = Witness { name: definitions[scenario].clone(), moves: diagnosis.spectrum.take(scenario) };
        if verdict == Verdict::Failed {
            self.failing.insert(scenario);
            diagnosis.failing.push(witness);
        } else if verdict.is_good() {
            diagnosis.passing += u32::from(!is_fixture);
            if !is_fixture && diagnosis.hold_out.is_some_and(|every| diagnosis.passing.is_multiple_of(every)) {
                diagnosis.held_out.push(witness);
                return Verdict::Skipped;
            }
            diagnosis.spectrum.count_as_passing(witness.moves);
        }
        verdict
    }
}

impl Observer for LearningPass<'_> {
    #[inline]
    fn entered(&mut self, call: &Call<'_>) {
        self.learner.entered(call);
    }

    #[inline]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        self.learner.ended(call, ending);
    }

    fn stepped(&mut self, definitions: &Definitions, scenario: ScenarioId, routine: RoutineId, step: PathStep) {
        self.learner.stepped(definitions, scenario, routine, step);
        self.diagnosis.spectrum.stepped(definitions, scenario, routine, step);
    }

    fn concluded(&mut self, definitions: &Definitions, conclusion: Conclusion) {
        self.has_tests = true;
        let is_fixture = definitions.test(conclusion.scenario).is_some_and(|test| test.is_fixture);
        let verdict = self.file(definitions, conclusion.scenario, conclusion.verdict, is_fixture);
        self.learner.concluded(definitions, Conclusion { verdict, ..conclusion });
    }
}

impl CheckingPass<'_> {
    pub fn finish(mut self, definitions: &Definitions) -> Vec<Finding> {
        self.checker.finish(definitions).to_vec()
    }
}

impl Observer for CheckingPass<'_> {
    #[inline]
    fn entered(&mut self, call: &Call<'_>) {
        if self.failing.contains(&call.scenario) {
            self.checker.entered(call);
        }
    }

    #[inline]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        if self.failing.contains(&call.scenario) {
            self.checker.ended(call, ending);
        }
    }
}
