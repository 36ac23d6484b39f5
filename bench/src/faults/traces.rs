//! The kept traces of one run of a suite, and what Precedent says of them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::spectrum::Spectrum;
use super::suite::Suite;
use crate::client::CLIENT_JDK;
use crate::lab::Lab;

/// Precedent's status when the command fails, as it does with a fault.
const COMMAND_FAILED: i32 = 3;

pub struct Traces {
    lab: Lab,
    folder: String,
}

#[derive(Deserialize, Default)]
pub struct Diagnosis {
    findings: Vec<Place>,
    pub failing_tests: Vec<JudgedTest>,
    #[serde(default)]
    pub held_out_tests: Vec<JudgedTest>,
}

#[derive(Deserialize)]
pub struct JudgedTest {
    pub name: String,
    pub is_flagged: bool,
}

#[derive(Deserialize)]
struct Place {
    method: String,
    signature: String,
}

impl Traces {
    /// Runs the suite only if `home` has no traces yet, or if told to record again.
    pub fn kept_in(home: &Path, suite: &Suite, class_path: &str, records_again: bool) -> Result<Traces> {
        let (lab, folder, unfinished) = (Lab::on_jdk(CLIENT_JDK)?, home.join("traces"), home.join("traces.unfinished"));
        if records_again || !folder.exists() {
            for stale in [&folder, &unfinished].into_iter().filter(|stale| stale.exists()) {
                fs::remove_dir_all(stale)?;
            }
            let pattern = format!("{}*", suite.library.prefix);
            let record = ["record", "--branches", "--include", &pattern, "-o", &unfinished.to_string_lossy()];
            let recorded = lab.precedent(&record, &suite.launch(class_path).words())?;
            ensure!([0, COMMAND_FAILED].contains(&recorded.status), "record failed:\n{}", recorded.stderr);
            fs::rename(&unfinished, &folder)?;
        }
        Ok(Traces { lab, folder: folder.display().to_string() })
    }

    pub fn diagnose(&self, options: &[&str]) -> Result<Diagnosis> {
        let arguments = [&["diagnose", "--format", "json", "-o", "diagnosis.json"], options, &[&self.folder]].concat();
        let diagnosed = self.lab.precedent(&arguments, &[])?;
        ensure!(diagnosed.status <= 1, "diagnose exited with {}: {}", diagnosed.status, diagnosed.stderr.trim());
        serde_json::from_slice(&fs::read(self.lab.path("diagnosis.json"))?).context("cannot read the diagnosis")
    }

    pub fn spectrum(&self) -> Result<Spectrum> {
        let arguments = ["show", "--format", "json", "--only", "paths", &self.folder];
        Spectrum::parse(&self.lab.precedent(&arguments, &[])?.succeeded()?.stdout)
    }
}

impl Diagnosis {
    /// Counted from 1. `method` ends in its descriptor.
    pub fn rank_of(&self, method: &str) -> Option<usize> {
        let is_it = |place: &Place| method.strip_prefix(&place.method) == Some(&place.signature);
        self.findings.iter().position(is_it).map(|index| index + 1)
    }

    pub fn flags(&self, test: &str) -> bool {
        self.failing_tests.iter().any(|judged| judged.name == test && judged.is_flagged)
    }
}
