//! Checks without the command line, for as long as the JVM runs.

use std::sync::mpsc::Sender;

use anyhow::{Result, ensure};
use jiff::Timestamp;
use precedent_analysis::{Learner, Model, Monitor};
use precedent_options::Key;
use precedent_secrets::Secrets;
use precedent_store::job::Harvest;
use precedent_store::model_file;
use precedent_trace::{Call, Conclusion, Definitions, Ending, Observer, PathStep, Repeats, RoutineId, Run, ScenarioId};

use super::live_findings::LiveFindings;
use super::metrics::Metrics;
use super::precedents::Precedents;
use super::pump::{Farewell, Pump};
use super::snapshots::Snapshots;
use crate::assignment::Assignment;

pub struct Monitoring {
    first_model: Model,
    run: Run,
    precedents: Precedents,
    findings: LiveFindings,
    metrics: Metrics,
    snapshots: Option<Snapshots>,
}

enum Ended {
    Replaced(Box<Model>),
    Exited(Farewell),
}

struct Observers<'a, 'model>(&'a mut Monitor<'model>, Option<&'a mut Learner>);

impl Monitoring {
    pub fn new(assignment: Assignment, model: Model) -> Result<Monitoring> {
        let learned = assignment.options.path(Key::AlsoLearn);
        if let Some(path) = &learned {
            let is_checked = path.canonicalize().ok() == assignment.options.model().canonicalize().ok();
            ensure!(!is_checked, "a fault would become its own precedent; name another model with also-learn");
            model_file::prepare_to_learn(path, false)?;
        }
        let precedents = Precedents::new(&assignment);
        Ok(Monitoring {
            first_model: precedents.prepared(model)?,
            precedents,
            findings: LiveFindings::new(&assignment)?,
            metrics: Metrics::new(&assignment)?,
            snapshots: learned.map(|path| Snapshots::new(path, &assignment)),
            run: assignment.run,
        })
    }

    pub fn run(mut self, pump: &mut Pump<'_>, secrets: &Secrets) -> Result<Sender<Harvest>> {
        let mut model = std::mem::take(&mut self.first_model);
        let (verdict, reply) = loop {
            match self.check(&model, pump, secrets)? {
                Ended::Replaced(successor) => model = *successor,
                Ended::Exited(farewell) => break farewell,
            }
            self.metrics.reloads += 1;
            // Remembered results can only be compared from a scenario's start.
            self.run.is_partial = true;
        };
        if let Some(snapshots) = self.snapshots {
            self.metrics.learned_calls += snapshots.finish(pump.definitions(), verdict, secrets)?;
        }
        self.metrics.write(pump.usage()).map(|()| reply)
    }

    fn check(&mut self, model: &Model, pump: &mut Pump<'_>, secrets: &Secrets) -> Result<Ended> {
        let (mut monitor, checked_before) = (Monitor::new(model, &self.run), self.metrics.checked_calls);
        loop {
            let mut observers =
                Observers(&mut monitor, self.snapshots.as_mut().map(|snapshots| &mut snapshots.learner));
            let farewell = pump.decode(&mut observers, |observers, definitions, thread, name| {
                observers.0.turn_to(definitions, thread, name, Timestamp::now())
            })?;
            match farewell {
                Some(_) => monitor.finish(pump.definitions()),
                None => monitor.catch_up(pump.definitions()),
            }
            let ended = farewell.map(Ended::Exited).or_else(|| Some(Ended::Replaced(self.precedents.poll()?.into())));
            self.findings.write((monitor.checker(), &model.ignoring), ended.is_some(), secrets, &mut self.metrics)?;
            self.metrics.checked_calls = checked_before + monitor.checker().coverage().checked_calls;
            if let Some(ended) = ended {
                return Ok(ended);
            }
            if let Some(snapshots) = &mut self.snapshots {
                self.metrics.learned_calls += snapshots.save_if_due(pump.definitions(), secrets)?;
            }
            self.metrics.write_if_due(pump.usage())?;
        }
    }
}

impl Observer for Observers<'_, '_> {
    #[inline]
    fn entered(&mut self, call: &Call<'_>) {
        self.0.entered(call);
        self.1.iter_mut().for_each(|learner| learner.entered(call));
    }

    #[inline]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        self.0.ended(call, ending);
        self.1.iter_mut().for_each(|learner| learner.ended(call, ending));
    }

    fn repeated(&mut self, repeats: &Repeats<'_>) {
        self.0.repeated(repeats);
        self.1.iter_mut().for_each(|learner| learner.repeated(repeats));
    }

    fn stepped(&mut self, definitions: &Definitions, scenario: ScenarioId, routine: RoutineId, step: PathStep) {
        self.0.stepped(definitions, scenario, routine, step);
        self.1.iter_mut().for_each(|learner| learner.stepped(definitions, scenario, routine, step));
    }

    fn concluded(&mut self, definitions: &Definitions, conclusion: Conclusion) {
        self.0.concluded(definitions, conclusion);
        self.1.iter_mut().for_each(|learner| learner.concluded(definitions, conclusion));
    }

    fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        self.0.configured(scenario, hash);
        self.1.iter_mut().for_each(|learner| learner.configured(scenario, hash));
    }
}
