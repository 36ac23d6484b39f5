//! Learns without the command line, and adds to the model's file as it goes, so that a kill loses little.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use precedent_analysis::{Learner, MethodKey, Model};
use precedent_options::Key;
use precedent_secrets::Secrets;
use precedent_store::model_file;
use precedent_trace::{Definitions, Verdict};

use crate::assignment::Assignment;

const DEFAULT_SECONDS: u64 = 10;
/// Unless the user has chosen, a large model is saved less often: this many times what saving it took.
const LEAST_REST: u32 = 200;

pub struct Snapshots {
    pub learner: Learner,
    file: ModelFile,
    interval: Option<Duration>,
    due: Instant,
}

struct ModelFile {
    path: PathBuf,
    /// Under a target, sequences lack the calls to what it leaves out.
    has_order: bool,
    /// The methods that earlier snapshots had.
    saved: BTreeSet<MethodKey>,
}

impl Snapshots {
    pub fn new(path: PathBuf, assignment: &Assignment) -> Snapshots {
        let interval = assignment.options.number(Key::Interval).map(Duration::from_secs);
        Snapshots {
            learner: Learner::new(assignment.run.clone()),
            file: ModelFile { path, has_order: assignment.scope.target.is_none(), saved: BTreeSet::new() },
            interval,
            due: Instant::now() + interval.unwrap_or(Duration::from_secs(DEFAULT_SECONDS)),
        }
    }

    /// Gives the number of calls that were added, as [`finish`](Self::finish) does.
    pub fn save_if_due(&mut self, definitions: &Definitions, secrets: &Secrets) -> Result<u64> {
        if Instant::now() < self.due {
            return Ok(0);
        }
        let (start, snapshot) = (precedent_os::thread_cpu_time(), self.learner.snapshot(definitions));
        let calls = if snapshot.methods.is_empty() { 0 } else { self.file.add(snapshot, secrets)? };
        let rest = (precedent_os::thread_cpu_time() - start) * LEAST_REST;
        self.due = Instant::now() + self.interval.unwrap_or(rest.max(Duration::from_secs(DEFAULT_SECONDS)));
        Ok(calls)
    }

    pub fn finish(mut self, definitions: &Definitions, verdict: Verdict, secrets: &Secrets) -> Result<u64> {
        let last = self.learner.finish(definitions, verdict);
        if last.methods.is_empty() && self.file.saved.is_empty() { Ok(0) } else { self.file.add(last, secrets) }
    }
}

impl ModelFile {
    fn add(&mut self, mut snapshot: Model, secrets: &Secrets) -> Result<u64> {
        for method in snapshot.methods.values_mut().filter(|_| !self.has_order) {
            (method.order, method.guards) = Default::default();
        }
        let (calls, methods) = (snapshot.calls(), Vec::from_iter(snapshot.methods.keys().cloned()));
        model_file::add_with(&self.path, snapshot, false, |model, snapshot| {
            model.merge_snapshot(snapshot, &self.saved);
            without_secrets(model, secrets);
        })?;
        self.saved.extend(methods);
        Ok(calls)
    }
}

/// For what turned out to be a secret after it was learned.
pub fn without_secrets(model: &mut Model, secrets: &Secrets) {
    model.rename_scenarios(|name| secrets.mask_command(name));
    model.forget_texts(|text| secrets.is_secret(text));
}
