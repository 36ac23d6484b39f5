//! Decides when a finding gets a line in the file: at once, and then ever more seldom while its count grows.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;
use precedent_analysis::accepting::Ignoring;
use precedent_analysis::{Checker, Finding};
use precedent_options::Key;
use precedent_secrets::{MASK, Secrets};
use precedent_store::findings_file::{self, Line};

use super::metrics::Metrics;
use super::task::mask;
use crate::assignment::Assignment;

const DEFAULT_MAX_BYTES: u64 = 10_000_000;
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

pub struct LiveFindings {
    path: PathBuf,
    max_bytes: u64,
    hides_texts: bool,
    jvm: String,
    /// How many models came before this one.
    generation: u32,
    /// In the order of the checker's findings.
    entries: Vec<Entry>,
}

struct Entry {
    is_ignored: bool,
    /// As the metrics have it, and as the file does.
    counted: u64,
    written: u64,
    due: Instant,
    pause: Duration,
}

impl LiveFindings {
    /// Fails now if they could not be written later.
    pub fn new(assignment: &Assignment) -> Result<LiveFindings> {
        let (path, run) = (assignment.findings_path(), &assignment.run);
        let max_bytes = assignment.options.number(Key::MaxBytes).unwrap_or(DEFAULT_MAX_BYTES);
        findings_file::append(&path, &[], max_bytes)?;
        let jvm = format!("{}/{}", run.host_name, run.id);
        Ok(LiveFindings { path, max_bytes, hides_texts: run.hides_texts, jvm, generation: 0, entries: Vec::new() })
    }

    /// With `is_last`, all counts are brought up to date, and the next findings are another checker's.
    pub fn write(
        &mut self,
        (checker, ignoring): (&Checker<'_>, &Ignoring),
        is_last: bool,
        secrets: &Secrets,
        metrics: &mut Metrics,
    ) -> Result<()> {
        let (findings, now) = (checker.logged(), Instant::now());
        if self.entries.len() < findings.len() {
            let survivors = ignoring.survivors(findings, checker.deltas());
            for finding in &findings[self.entries.len()..] {
                let is_ignored = !survivors.contains(&finding.id);
                metrics.findings += u64::from(!is_ignored);
                self.entries.push(Entry { is_ignored, counted: 0, written: 0, due: now, pause: FIRST_PAUSE });
            }
        }
        let mut due = Vec::new();
        for (finding, entry) in findings.iter().zip(&mut self.entries).filter(|(_, entry)| !entry.is_ignored) {
            metrics.occurrences += finding.count.saturating_sub(std::mem::replace(&mut entry.counted, finding.count));
            if finding.count > entry.written && (is_last || now >= entry.due) {
                (entry.written, entry.due, entry.pause) =
                    (finding.count, now + entry.pause, LONGEST_PAUSE.min(2 * entry.pause));
                due.push(finding);
            }
        }
        let lines: Vec<Line> = due.into_iter().map(|finding| self.line(finding, checker, secrets)).collect();
        if is_last {
            (self.generation, self.entries) = (self.generation + 1, Vec::new());
        }
        if lines.is_empty() { Ok(()) } else { findings_file::append(&self.path, &lines, self.max_bytes) }
    }

    fn line(&self, finding: &Finding, checker: &Checker<'_>, secrets: &Secrets) -> Line {
        let (mut finding, mut delta) = (finding.clone(), checker.deltas().excerpt(&finding.id, |_| self.hides_texts));
        delta.forget_texts(std::slice::from_mut(&mut finding), |text| secrets.is_secret(text), MASK);
        mask(&mut finding.scenarios, secrets);
        for sighting in finding.sighting.iter_mut().filter(|sighting| secrets.is_secret(&sighting.thread)) {
            sighting.thread = MASK.to_owned();
        }
        Line {
            finding,
            updated: format!("{:.3}", Timestamp::now()),
            writer: format!("{}/{}", self.jvm, self.generation),
            delta,
        }
    }
}
