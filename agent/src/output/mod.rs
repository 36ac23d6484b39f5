//! Where definitions and events go: over a channel to the analysis thread, which learns, checks or records.

mod analysis;
mod findings_file;
mod memory_cap;
mod trace_file;

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use precedent_analysis::accepting::Ignoring;
use precedent_analysis::remembered::LearnedCode;
use precedent_options::{Key, Mode, Options};
use precedent_store::job::Harvest;
use precedent_store::model_file;
use precedent_trace::{Definition, Verdict};

use self::analysis::Task;
use self::findings_file::FindingsFile;
use self::trace_file::TraceFile;
use crate::buffer::{Buffer, Handed};
use crate::entry_points::without_panic;
use crate::launch::Launch;
use precedent_secrets::{Secrets, wipe};

/// How long the JVM's exit may be held up. The buffer bounds the work that is left, so only a fault comes near it.
const DEADLINE: Duration = Duration::from_secs(60);

pub struct Output {
    pub buffer: Buffer,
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
    /// Fails if the results would have nowhere to go. It gives the options the model's scope.
    pub fn new(options: &mut Options, launch: &Launch, job: Option<&Path>) -> Result<Output> {
        let (model_path, is_bare) = (options.model(), job.is_none());
        let known = match options.mode() {
            Mode::Learn if is_bare => model_file::prepare_to_learn(&model_path, false)?,
            Mode::Check => Some(model_file::load(&model_path)?),
            Mode::Learn | Mode::Record => None,
        };
        if let Some(model) = &known {
            options.adopt_scope(&model.scope).with_context(|| format!("the model {}", model_path.display()))?;
        }
        let run = launch.run(job, options);
        let learned_code =
            known.as_ref().filter(|_| options.mode() == Mode::Check).map(LearnedCode::of).unwrap_or_default();
        let mut trace = None;
        let task = match (options.mode(), known) {
            (Mode::Learn, _) => Task::Learn { run, model: is_bare.then_some(model_path) },
            (Mode::Check, Some(mut model)) => {
                model.scope = options.scope_pairs();
                model.ignoring = Ignoring::new(options, &model);
                let file = is_bare
                    .then(|| FindingsFile::open(options.path(Key::Output), model.ignoring.clone()))
                    .transpose()?;
                Task::Check { run, model: Box::new(model), file }
            }
            _ => {
                let directory = options.path(Key::Output).context("recording needs a folder; add output=DIR")?;
                Task::Record(trace.insert(Arc::new(TraceFile::create(&directory, &launch.name(), run)?)).clone())
            }
        };
        let (messages, inbox) = channel();
        let chunks = messages.clone();
        let file = trace.as_deref().map(TraceFile::buffer_file);
        let buffer = Buffer::new(file, move |handed| drop(chunks.send(Message::Handed(handed))))
            .inspect_err(|_| trace.iter().for_each(|trace| trace.clean_up(false)))
            .context("cannot reserve its buffer")?;
        Ok(Output {
            buffer,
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
            if let Err(error) = without_panic(|| task.run(&inbox, &self.buffer, secrets)) {
                give_up(&error);
            }
        };
        thread::Builder::new().name("precedent".to_owned()).spawn(analyse).context("cannot start its thread")?;
        Ok(())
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
