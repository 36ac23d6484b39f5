//! What the analysis thread does.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use anyhow::{Context, Result};
use precedent_analysis::accepting::Ignoring;
use precedent_analysis::{Checker, Learner, Model};
use precedent_options::{Key, Mode};
use precedent_secrets::{MASK, Secrets};
use precedent_store::job::Harvest;
use precedent_trace::file::Block;
use precedent_trace::{Definition, Run};

use super::metrics::Metrics;
use super::monitoring::Monitoring;
use super::pump::Pump;
use super::snapshots::{Snapshots, without_secrets};
use super::trace_file::TraceFile;
use super::{Message, Output};
use crate::assignment::Assignment;
use crate::buffer::Handed;
use crate::launch::Launch;

pub enum Task {
    Learn(Box<Run>),
    LearnAlone(Box<(Snapshots, Metrics)>),
    Check(Box<(Run, Model)>),
    CheckAlone(Box<Monitoring>),
    Record(Arc<TraceFile>),
}

impl Task {
    pub fn new(assignment: Assignment, model: Option<Model>, launch: &Launch) -> Result<Task> {
        let Assignment { options, scope, is_bare, .. } = &assignment;
        Ok(match (options.mode(), model, is_bare) {
            (Mode::Learn, _, false) => Task::Learn(assignment.run.into()),
            (Mode::Learn, _, true) => {
                Task::LearnAlone((Snapshots::new(options.model(), &assignment), Metrics::new(&assignment)?).into())
            }
            (_, Some(mut model), false) => {
                model.scope = options.scope_pairs();
                model.narrow_to(scope);
                model.ignoring = Ignoring::new(options, &model);
                Task::Check((assignment.run, model).into())
            }
            (_, Some(model), true) => Task::CheckAlone(Monitoring::new(assignment, model)?.into()),
            (_, None, _) => {
                let directory = options.path(Key::Output).context("recording needs a folder; add output=DIR")?;
                Task::Record(TraceFile::create(&directory, &launch.name(), assignment.run)?.into())
            }
        })
    }

    pub fn trace(&self) -> Option<Arc<TraceFile>> {
        if let Task::Record(trace) = self { Some(trace.clone()) } else { None }
    }

    pub(super) fn run(self, inbox: &Receiver<Message>, output: &Output, secrets: &Secrets) -> Result<()> {
        let mut pump = Pump::new(inbox, output, matches!(self, Task::LearnAlone(_) | Task::CheckAlone(_)));
        let (harvest, reply) = match self {
            Task::Learn(run) => {
                let mut learner = Learner::new(*run);
                let (verdict, reply) = pump.decode_to_the_end(&mut learner)?;
                let activity = learner.components_called(pump.definitions());
                let mut learned = learner.finish(pump.definitions(), verdict);
                without_secrets(&mut learned, secrets);
                let (model, skipped_calls) = (String::from_utf8(learned.to_text())?, pump.usage().skipped_calls);
                (Harvest::Learned { model, activity, skipped_calls }, reply)
            }
            Task::LearnAlone(parts) => {
                let (mut snapshots, mut metrics) = *parts;
                let (verdict, reply) = loop {
                    if let Some(farewell) = pump.decode(&mut snapshots.learner, |_, _, _, _| {})? {
                        break farewell;
                    }
                    metrics.learned_calls += snapshots.save_if_due(pump.definitions(), secrets)?;
                    metrics.write_if_due(pump.usage())?;
                };
                metrics.learned_calls += snapshots.finish(pump.definitions(), verdict, secrets)?;
                metrics.write(pump.usage())?;
                (Harvest::Written, reply)
            }
            Task::Check(parts) => {
                let mut checker = Checker::new(&parts.1, &parts.0);
                let (_, reply) = pump.decode_to_the_end(&mut checker)?;
                (harvest_of(checker, &pump, secrets), reply)
            }
            Task::CheckAlone(monitoring) => (Harvest::Written, monitoring.run(&mut pump, secrets)?),
            Task::Record(trace) => loop {
                match pump.receive()? {
                    None => {}
                    Some(Message::Definitions(definitions)) => trace.define(definitions)?,
                    Some(Message::Handed(Handed::Slot(sealed))) => {
                        output.buffer.consume(sealed, |chunk| trace.write(&chunk.into()))?
                    }
                    Some(Message::Handed(Handed::Conclusion(conclusion))) => {
                        trace.write(&Block::Conclusion(conclusion))?
                    }
                    Some(Message::Finish(verdict, reply)) => {
                        trace.define(vec![Definition::Skipped(pump.usage().skipped_calls)])?;
                        break (trace.end(verdict)?, reply);
                    }
                }
            },
        };
        reply.send(harvest).ok().context("its analysis finished too late")
    }
}

/// An argument may have turned out to be a secret since the scenario was named.
pub fn mask(scenarios: &mut BTreeSet<String>, secrets: &Secrets) {
    *scenarios = scenarios.iter().map(|name| secrets.mask_command(name)).collect()
}

fn harvest_of(mut checker: Checker<'_>, pump: &Pump<'_>, secrets: &Secrets) -> Harvest {
    let mut findings = checker.finish(pump.definitions()).to_vec();
    findings.iter_mut().for_each(|finding| mask(&mut finding.scenarios, secrets));
    let (mut deltas, mut coverage) = (checker.deltas().clone(), checker.coverage().clone());
    deltas.forget_texts(&mut findings, |text| secrets.is_secret(text), MASK);
    mask(&mut coverage.scenarios, secrets);
    Harvest::Checked { findings, deltas, coverage, activity: checker.components_called(pump.definitions()) }
}
