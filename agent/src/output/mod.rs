//! Where definitions and events go: over a channel to the analysis thread, which learns, checks or records.

mod live_findings;
mod memory_cap;
mod metrics;
mod monitoring;
mod precedents;
mod pump;
mod snapshots;
mod task;
mod trace_file;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use precedent_analysis::Model;
use precedent_analysis::remembered::LearnedCode;
use precedent_options::Key;
use precedent_store::job::Harvest;
use precedent_trace::{Definition, Verdict};

use self::task::Task;
use self::trace_file::TraceFile;
use crate::assignment::Assignment;
use crate::buffer::{Buffer, Handed};
use crate::entry_points::without_panic;
use crate::launch::Launch;
use crate::sampler::Sampler;
use precedent_secrets::{Secrets, wipe};

/// How long the JVM's exit may be held up. The buffer bounds the work that is left, so only a fault comes near it.
const DEADLINE: Duration = Duration::from_secs(60);

const DEFAULT_BUDGET_PERCENT: f64 = 2.0;
const TARGETED_BUDGET_PERCENT: f64 = 0.5;

pub struct Output {
    pub buffer: Buffer,
    /// In the shallow profile.
    pub sampler: Option<Sampler>,
    /// Empty unless it checks.
    pub learned_code: LearnedCode,
    messages: Sender<Message>,
    trace: Option<Arc<TraceFile>>,
    unstarted: Mutex<Option<(Task, Receiver<Message>)>>,
    thread: OnceLock<ThreadId>,
}

enum Message {
    Definitions(Vec<Definition>),
    Handed(Handed),
    Finish(Verdict, Sender<Harvest>),
}

impl Output {
    /// Fails if the results would have nowhere to go.
    pub fn new(assignment: Assignment, model: Option<Model>, launch: &Launch) -> Result<Output> {
        let (is_shallow, budget) = (assignment.options.is_shallow(), assignment.options.number(Key::Budget));
        let default = if assignment.scope.target.is_some() { TARGETED_BUDGET_PERCENT } else { DEFAULT_BUDGET_PERCENT };
        let sampler = is_shallow.then(|| Sampler::new(budget.unwrap_or(default)));
        let sampler = sampler.transpose().context("cannot reserve its method table")?;
        let remembering = model.as_ref().filter(|_| !assignment.scope.is_partial);
        let learned_code = remembering.map(LearnedCode::of).unwrap_or_default();
        let task = Task::new(assignment, model, launch)?;
        let trace = task.trace();
        let (messages, inbox) = channel();
        let chunks = messages.clone();
        let file = trace.as_deref().map(TraceFile::buffer_file);
        let buffer = Buffer::new(file, !is_shallow, move |handed| drop(chunks.send(Message::Handed(handed))))
            .inspect_err(|_| trace.iter().for_each(|trace| trace.clean_up(false)))
            .context("cannot reserve its buffer")?;
        Ok(Output {
            buffer,
            sampler,
            learned_code,
            messages,
            trace,
            unstarted: Mutex::new(Some((task, inbox))),
            thread: OnceLock::new(),
        })
    }

    /// The thread is unknown to the JVM, so the application cannot see it and it needs no safepoints.
    pub fn start(
        &'static self,
        secrets: &'static Secrets,
        give_up: impl FnOnce(&anyhow::Error) + Send + 'static,
    ) -> Result<()> {
        let (task, inbox) = self.unstarted.lock().take().context("it was started twice")?;
        let analyse = move || {
            self.thread.get_or_init(|| thread::current().id());
            // The inbox outlives `give_up`, so that `finish` cannot return before the failure is known.
            if let Err(error) = without_panic(|| task.run(&inbox, self, secrets)) {
                give_up(&error);
            }
        };
        thread::Builder::new().name("precedent".to_owned()).spawn(analyse).context("cannot start its thread")?;
        Ok(())
    }

    pub fn is_trace(&self) -> bool {
        self.trace.is_some()
    }

    pub fn is_own_thread(&self) -> bool {
        self.thread.get() == Some(&thread::current().id())
    }

    /// Must come before any event that uses them. A trace gets them at once, since the buffer outlives `kill -9`.
    pub fn define(&self, definitions: Vec<Definition>) -> Result<()> {
        match &self.trace {
            Some(trace) => trace.define(definitions),
            None => self.messages.send(Message::Definitions(definitions)).map_err(|_| anyhow!("its analysis ended")),
        }
    }

    pub fn define_scenario(&self, name: &str) -> Result<()> {
        match &self.trace {
            Some(trace) => trace.define_scenario(name),
            None => self.define(vec![Definition::Scenario(name.to_owned())]),
        }
    }

    /// Takes a text that has just turned out to be a secret out of what is already written, as far as it can be.
    pub fn retract(&self, secret: &str, thread: u64, secrets: &Secrets) -> Result<()> {
        self.buffer.rewrite(thread, |events| wipe(events, secret));
        self.trace.iter().try_for_each(|trace| trace.mask_scenario(|name| secrets.mask_command(name)))
    }

    /// The buffer must be closed. `None` if there is nothing to deliver.
    pub fn finish(&self, verdict: Verdict, watched_any: bool) -> Result<Option<Harvest>> {
        if !watched_any {
            return Ok(None);
        }
        let (reply, harvest) = channel();
        drop(self.messages.send(Message::Finish(verdict, reply)));
        harvest.recv_timeout(DEADLINE).map(Some).context("its analysis did not finish")
    }

    pub fn clean_up(&self, watched_any: bool) {
        self.trace.iter().for_each(|trace| trace.clean_up(watched_any));
    }
}
