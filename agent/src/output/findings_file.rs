//! The JSON Lines file of an agent that checks without the command line.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use precedent_analysis::Finding;
use precedent_analysis::accepting::{Deltas, Ignoring};

pub struct FindingsFile {
    path: PathBuf,
    file: File,
    ignoring: Ignoring,
    /// How many findings were written or ignored.
    handled: usize,
}

impl FindingsFile {
    pub fn open(path: Option<PathBuf>, ignoring: Ignoring) -> Result<FindingsFile> {
        let path = path.unwrap_or_else(|| "precedent-findings.jsonl".into());
        let file = File::options().append(true).create(true).open(&path);
        Ok(FindingsFile {
            file: file.with_context(|| format!("cannot write {}", path.display()))?,
            path,
            ignoring,
            handled: 0,
        })
    }

    pub fn lacks_some_of(&self, findings: &[Finding]) -> bool {
        self.handled < findings.len()
    }

    /// `findings` are all so far, in the order of their discovery.
    pub fn append_new(
        &mut self,
        findings: &[Finding],
        deltas: &Deltas,
        mask: impl Fn(&mut BTreeSet<String>),
    ) -> Result<()> {
        let survivors = self.ignoring.survivors(findings, deltas);
        for mut finding in findings[self.handled..].iter().filter(|finding| survivors.contains(&finding.id)).cloned() {
            mask(&mut finding.scenarios);
            // One write a line, so that several JVMs can share the file.
            let line = serde_json::to_string(&finding)? + "\n";
            self.file.write_all(line.as_bytes()).with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        self.handled = findings.len();
        Ok(())
    }
}
