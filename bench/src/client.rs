//! Learns and checks a client: a program that uses a library, asserts nothing, and prints a digest of what it receives.

use std::fmt;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::lab::{Lab, QUICK_START};

pub const CLIENT_JDK: u32 = 17;

/// One way to start a client whose classes are in the lab's folder `classes`.
pub struct Launch(Vec<String>);

pub struct Checked {
    pub digest: String,
    pub findings: Vec<Value>,
}

impl Launch {
    pub fn new(jars: &str, main_class_and_arguments: &[&str]) -> Launch {
        let options = [QUICK_START, "-XX:+UseSerialGC", "-cp", &format!("{jars}:classes")];
        Launch(options.iter().chain(main_class_and_arguments).map(|word| word.to_string()).collect())
    }

    pub fn words(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// Two runs into a new model, with default settings.
    pub fn learn(&self, lab: &Lab, component: &str) -> Result<()> {
        let arguments = ["learn", "--fresh", "--runs", "2", "--component", component];
        lab.precedent(&arguments, &self.words())?.succeeded().map(drop)
    }

    pub fn check(&self, lab: &Lab) -> Result<Checked> {
        let (finished, report) = lab.check(&[], &self.words())?;
        let findings = report["findings"].as_array().cloned().context("the report has no findings")?;
        Ok(Checked { digest: finished.stdout, findings })
    }
}

/// The findings, each on new indented lines, to follow the line that counts them.
impl fmt::Display for Checked {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for finding in &self.findings {
            let text = |key: &str| finding[key].as_str().unwrap_or_default();
            write!(out, "\n    {} (line {})", text("summary"), finding["line"])?;
            write!(out, "\n      expected {}\n      observed {}", text("expected"), text("observed"))?;
        }
        Ok(())
    }
}

/// Such as `3 of 4 (75.0%)`.
pub fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}
