//! The agent's figures in Prometheus's text format, for a collector of text files.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use precedent_options::{Key, Mode};
use precedent_store::Replacement;

use super::memory_cap::allocated_bytes;
use crate::assignment::Assignment;
use crate::sampler::Usage;

const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Metrics {
    pub checked_calls: u64,
    pub learned_calls: u64,
    pub findings: u64,
    pub occurrences: u64,
    pub reloads: u64,
    path: Option<PathBuf>,
    written: Option<Instant>,
}

impl Metrics {
    /// Fails now if they could not be written later.
    pub fn new(assignment: &Assignment) -> Result<Metrics> {
        let (options, findings) = (&assignment.options, assignment.findings_path());
        let has_default = options.is_shallow() && options.mode() == Mode::Check && !findings.starts_with("/dev");
        let path = options.path(Key::Metrics).or(has_default.then(|| findings.with_extension("prom")));
        let mut metrics = Metrics { path, ..Metrics::default() };
        metrics.write(Usage::default()).map(|()| metrics)
    }

    pub fn write_if_due(&mut self, usage: Usage) -> Result<()> {
        if self.written.is_some_and(|written| written.elapsed() < INTERVAL) { Ok(()) } else { self.write(usage) }
    }

    pub fn write(&mut self, usage: Usage) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let (pid, mut text) = (std::process::id(), String::new());
        for (name, value, help) in [
            ("calls_checked_total", self.checked_calls as f64, "Calls that were held against the model."),
            ("calls_skipped_total", usage.skipped_calls as f64, "Calls that sampling left out."),
            ("calls_learned_total", self.learned_calls as f64, "Calls that were saved in a model."),
            ("findings_total", self.findings as f64, "Distinct findings that were written."),
            ("finding_occurrences_total", self.occurrences as f64, "Their occurrences in checked calls."),
            ("reloads_total", self.reloads as f64, "Times that a changed model or ignore list was taken on."),
            ("analysis_cpu_seconds_total", usage.analysis.as_secs_f64(), "CPU time of the agent's thread."),
            ("recording_seconds_total", usage.recording.as_secs_f64(), "Time of other threads in sampled events."),
            ("process_cpu_seconds_total", usage.process.as_secs_f64(), "CPU time of the whole JVM."),
            ("memory_bytes", allocated_bytes() as f64, "Native memory of the agent, less its buffer."),
        ] {
            let (name, kind) =
                (format!("precedent_{name}"), if name.ends_with("_total") { "counter" } else { "gauge" });
            // A collector rejects equal series from two files.
            writeln!(text, "# HELP {name} {help}\n# TYPE {name} {kind}\n{name}{{pid=\"{pid}\"}} {value}")?;
        }
        self.written = Some(Instant::now());
        let written = Replacement::of(path).and_then(|file| file.commit_unsynced(text.as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}
