//! The agent as an operator would leave it on.

pub mod cluster;
pub mod cost;
mod server;
pub mod soak;

use anyhow::{Context, Result};

use crate::lab::Lab;

/// Prints each, and gives their number.
fn findings_in(lab: &Lab, files: &[&str]) -> Result<usize> {
    let report = lab.precedent(&[&["show", "--format", "json"], files].concat(), &[])?.json()?;
    let findings = report["findings"].as_array().context("the report has no findings")?;
    findings.iter().for_each(|finding| {
        println!("    {} times: {}; expected {}", finding["count"], finding["summary"], finding["expected"])
    });
    Ok(findings.len())
}
