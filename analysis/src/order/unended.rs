//! Calls that are still open when the JVM exits.

use precedent_trace::{Call, Definitions, Outcome, Verdict};
use serde::{Deserialize, Serialize};

use crate::finding_log::Description;

/// A method that more threads called is taken to run in the background.
const MAX_THREADS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Endings {
    pub unended: u64,
    /// It ran on a thread that was still at work at the exit, which may catch it in the middle of any call.
    pub is_background: bool,
}

#[derive(Default)]
pub(crate) struct EndingsLearner {
    unended: u64,
    /// The last one is the latest.
    threads: Vec<u64>,
}

impl Endings {
    pub(crate) fn merge(&mut self, other: Endings) {
        self.unended = self.unended.saturating_add(other.unended);
        self.is_background |= other.is_background;
    }

    #[inline]
    pub(crate) fn objection(self, call: &Call<'_>, outcome: Outcome<'_>) -> Option<Description> {
        (never_ended(call, outcome) && self == Endings::default()).then(|| Description {
            summary: "never ended".to_owned(),
            expected: "every call ends".to_owned(),
            observed: "a call was still open when the JVM exited".to_owned(),
        })
    }
}

impl EndingsLearner {
    #[inline(always)]
    pub fn observe(&mut self, call: &Call<'_>, outcome: Outcome<'_>) {
        self.unended += u64::from(never_ended(call, outcome));
        if self.threads.last() != Some(&call.thread) {
            self.note(call.thread);
        }
    }

    pub fn merge(&mut self, other: EndingsLearner) {
        self.unended += other.unended;
        other.threads.into_iter().for_each(|thread| self.note(thread));
    }

    pub fn finish(&self, definitions: &Definitions, verdict: Verdict) -> Endings {
        let is_background = verdict == Verdict::Stopped
            || self.threads.len() > MAX_THREADS
            || definitions.lingering().is_some_and(|lingering| {
                lingering.has_virtual_threads || self.threads.iter().any(|thread| lingering.threads.contains(thread))
            });
        Endings { unended: self.unended, is_background }
    }

    #[cold]
    fn note(&mut self, thread: u64) {
        self.threads.retain(|&known| known != thread);
        self.threads.truncate(MAX_THREADS);
        self.threads.push(thread);
    }
}

/// A JVM that was killed, or still runs, says nothing about how its calls would end.
#[inline(always)]
fn never_ended(call: &Call<'_>, outcome: Outcome<'_>) -> bool {
    matches!(outcome, Outcome::Unfinished)
        && call.definitions.lingering().is_some_and(|lingering| lingering.exiting != call.thread)
}
