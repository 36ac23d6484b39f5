//! The analysis thread.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use precedent_analysis::{Checker, Learner, Model};
use precedent_store::job::Harvest;
use precedent_store::model_file;
use precedent_trace::file::Block;
use precedent_trace::{Decoder, Observer, Run, Verdict};

use super::Message;
use super::findings_file::FindingsFile;
use super::memory_cap::ensure_under_cap;
use super::trace_file::TraceFile;
use crate::buffer::{Buffer, Handed};
use precedent_secrets::Secrets;

/// How often a live check looks at chunks that are not full.
const TICK: Duration = Duration::from_millis(200);

pub enum Task {
    /// Without the command line, the agent adds to the model's file itself.
    Learn {
        run: Run,
        model: Option<PathBuf>,
    },
    Check {
        run: Run,
        model: Box<Model>,
        file: Option<FindingsFile>,
    },
    Record(Arc<TraceFile>),
}

type Farewell = (Verdict, Sender<Harvest>);

impl Task {
    pub(super) fn run(self, inbox: &Receiver<Message>, buffer: &Buffer, secrets: &Secrets) -> Result<()> {
        // An argument may have turned out to be a secret since the scenario was named.
        let mask = |scenarios: &mut BTreeSet<String>| {
            *scenarios = scenarios.iter().map(|name| secrets.mask_command(name)).collect()
        };
        let is_secret = |text: &str| secrets.verdict(text) == precedent_secrets::Verdict::Secret;
        let mut decoder = Decoder::default();
        let (harvest, reply) = match self {
            Task::Learn { run, model: path } => {
                let mut learner = Learner::new(run);
                let (verdict, reply) = loop {
                    if let Some(farewell) = decode_until(None, inbox, buffer, &mut decoder, &mut learner)? {
                        break farewell;
                    }
                };
                let activity = learner.components_called(decoder.definitions());
                let mut learned = learner.finish(decoder.definitions(), verdict);
                learned.rename_scenarios(|name| secrets.mask_command(name));
                learned.forget_texts(is_secret);
                let model = String::from_utf8(learned.to_text())?;
                if let Some(path) = path.filter(|_| !learned.methods.is_empty()) {
                    model_file::add(&path, learned, false)?;
                }
                (Harvest::Learned { model, activity }, reply)
            }
            Task::Check { run, model, mut file } => {
                let mut checker = Checker::new(&model, &run);
                let reply = loop {
                    let tick = file.as_ref().map(|_| Instant::now() + TICK);
                    let farewell = decode_until(tick, inbox, buffer, &mut decoder, &mut checker)?;
                    let definitions = decoder.definitions();
                    let findings =
                        if farewell.is_some() { checker.finish(definitions) } else { checker.findings(definitions) };
                    if let Some(file) = file.as_mut().filter(|file| file.lacks_some_of(findings)) {
                        let findings = findings.to_vec();
                        file.append_new(&findings, checker.deltas(), mask)?;
                    }
                    match farewell {
                        Some((_, reply)) => break reply,
                        None => buffer.collect(),
                    }
                };
                let mut findings = checker.findings(decoder.definitions()).to_vec();
                findings.iter_mut().for_each(|finding| mask(&mut finding.scenarios));
                let activity = checker.components_called(decoder.definitions());
                let mut deltas = checker.deltas().clone();
                deltas.forget_texts(&mut findings, is_secret, precedent_secrets::MASK);
                let mut coverage = checker.coverage().clone();
                mask(&mut coverage.scenarios);
                (Harvest::Checked { findings, deltas, coverage, activity }, reply)
            }
            Task::Record(trace) => loop {
                ensure_under_cap()?;
                match inbox.recv()? {
                    Message::Definitions(definitions) => trace.define(definitions)?,
                    Message::Handed(Handed::Slot(sealed)) => {
                        buffer.consume(sealed, |chunk| trace.write(&chunk.into()))?
                    }
                    Message::Handed(Handed::Conclusion(conclusion)) => trace.write(&Block::Conclusion(conclusion))?,
                    Message::Finish(verdict, reply) => break (trace.end(verdict)?, reply),
                }
            },
        };
        reply.send(harvest).ok().context("its analysis finished too late")
    }
}

/// Returns when the JVM exits, or with `None` at the deadline.
fn decode_until(
    deadline: Option<Instant>,
    inbox: &Receiver<Message>,
    buffer: &Buffer,
    decoder: &mut Decoder,
    observer: &mut impl Observer,
) -> Result<Option<Farewell>> {
    loop {
        ensure_under_cap()?;
        let patience = deadline.map_or(Some(Duration::MAX), |deadline| deadline.checked_duration_since(Instant::now()));
        match patience.map_or(Err(RecvTimeoutError::Timeout), |patience| inbox.recv_timeout(patience)) {
            Ok(Message::Definitions(definitions)) => definitions.into_iter().for_each(|each| decoder.define(each)),
            Ok(Message::Handed(Handed::Conclusion(conclusion))) => decoder.conclude(conclusion, observer)?,
            Ok(Message::Handed(Handed::Slot(sealed))) => {
                buffer.consume(sealed, |chunk| decoder.decode(&chunk, observer))?
            }
            Ok(Message::Finish(verdict, reply)) => {
                decoder.finish(observer);
                return Ok(Some((verdict, reply)));
            }
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(error) => return Err(error.into()),
        }
    }
}
