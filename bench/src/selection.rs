//! Runs the parts of a study that the command line names.

use anyhow::{Result, bail, ensure};

/// No names select all. A part that fails does not stop the others, but fails the study.
pub fn run_selected<T>(parts: &[(&str, T)], names: &[&str], run: impl Fn(&str, &T) -> Result<()>) -> Result<()> {
    let known: Vec<&str> = parts.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no {unknown}; choose from {}", known.join(", "));
    }
    let mut failed = Vec::new();
    for (name, part) in parts.iter().filter(|(name, _)| names.is_empty() || names.contains(name)) {
        if let Err(error) = run(name, part) {
            println!("{name} FAILED: {error:#}");
            failed.push(*name);
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
