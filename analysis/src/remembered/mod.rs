//! Remembered results: what each call of a known scenario returned, threw, changed and called back.
//!
//! The `recorder` makes a `transcript` of each scenario, in the same way for learning and for checking. The transcripts of
//! two runs meet in what they have in common. A check finds each call's old record (`rerun`), by its place while the
//! callers keep step and else by a key of its arguments and its objects' `histories`. A `comparison` then reports what the
//! call's `doubts` do not excuse.
//!
//! A check gives, for each of its findings, the `new_outcomes`, which `accept` puts in place of the old.

mod capture;
mod checker;
mod circumstances;
mod code;
mod comparison;
mod doubts;
mod evidence;
mod habits;
mod histories;
mod memory;
mod new_outcomes;
mod open_call;
mod pattern;
mod recorder;
mod rerun;
mod suspects;
mod transcript;
mod tree;
mod verdicts;
mod wording;

use precedent_trace::{Call, Conclusion, Definitions, Ending, Repeats, Run, ScenarioId, Verdict};

pub(crate) use checker::ResultChecker;
pub use code::LearnedCode;
pub use memory::Memory;
pub(crate) use memory::MemoryReader;
pub(crate) use new_outcomes::NewOutcomes;
use recorder::Recorder;

use crate::Runs;

/// A JVM's transcripts are cut down each time that they have grown by this many bytes.
const TRIM_INTERVAL: usize = 16_000_000;

pub(crate) struct ResultLearner {
    recorder: Recorder<'static>,
    memory: Memory,
    grown: usize,
}

impl ResultLearner {
    /// `None` for an imported trace, which tells neither its code nor what its calls read, and for a partial run.
    pub fn new(run: &Run) -> Option<Box<ResultLearner>> {
        let learner = || ResultLearner { recorder: Recorder::new(run, None), memory: Memory::default(), grown: 0 };
        (run.is_of_a_jvm() && !run.is_partial).then(learner).map(Box::new)
    }

    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>) {
        self.recorder.entered(call, 0);
    }

    #[inline(always)]
    pub fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        if let Some(ended) = self.recorder.ended(call, ending) {
            self.recorder.keep(call, ended.record);
        }
    }

    pub fn passes_over(&mut self, repeats: &Repeats<'_>) -> bool {
        self.recorder.passes_over(repeats)
    }

    pub fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        self.recorder.configured(scenario, hash);
    }

    pub fn conclude(&mut self, definitions: &Definitions, Conclusion { scenario, verdict, had_company }: Conclusion) {
        let transcript = self.recorder.conclude(definitions, scenario, had_company);
        if verdict.is_good() && !transcript.records.is_empty() {
            self.grown += transcript.weight();
            self.memory.add(definitions[scenario].clone(), transcript, Runs::Same);
        }
        if self.grown > TRIM_INTERVAL {
            self.grown = 0;
            self.memory.trim_to(2);
        }
    }

    /// `verdict` is the JVM's. A test that is still open has not passed.
    pub fn finish(mut self, definitions: &Definitions, verdict: Verdict) -> Memory {
        for scenario in self.recorder.open_scenarios() {
            let verdict = if definitions.test(scenario).is_some() { Verdict::Failed } else { verdict };
            self.conclude(definitions, Conclusion { scenario, verdict, had_company: false });
        }
        if !self.memory.transcripts.is_empty() {
            self.memory.classes = self.recorder.tools.code.versions();
        }
        self.memory.trim_to(1);
        self.memory
    }
}
