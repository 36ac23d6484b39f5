//! The agent as an operator would leave it on.

pub mod cluster;
pub mod cost;
mod server;
pub mod soak;

use std::fs;

use anyhow::{Context, Result};

use crate::lab::Lab;

fn metric(lab: &Lab, file: &str, name: &str) -> Result<f64> {
    let (text, series) = (fs::read_to_string(lab.path(file))?, format!("precedent_{name}{{"));
    let value = text.lines().find(|line| line.starts_with(&series)).and_then(|line| line.rsplit(' ').next());
    Ok(value.with_context(|| format!("{file} lacks {name}"))?.parse()?)
}

/// Prints each, and gives their number.
fn findings_in(lab: &Lab, files: &[&str]) -> Result<usize> {
    let report = lab.precedent(&[&["show", "--format", "json"], files].concat(), &[])?.json()?;
    let findings = report["findings"].as_array().context("the report has no findings")?;
    findings.iter().for_each(|finding| {
        println!("    {} times: {}; expected {}", finding["count"], finding["summary"], finding["expected"])
    });
    Ok(findings.len())
}
