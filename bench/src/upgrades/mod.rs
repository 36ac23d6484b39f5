//! Learns a client on a library's old release, then checks it on the old and on the new.

mod case;
mod edits;
pub mod silence;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::jobs::run_side_by_side;
use crate::lab::project;
use case::Case;

const CASES: &str = "bench/upgrades";
const MOST_FINDINGS: usize = 3;

/// A first argument with a slash is another folder of cases.
pub fn run(arguments: &[&str]) -> Result<()> {
    let cases = match arguments {
        [folder, names @ ..] if folder.contains('/') => Case::selected(Path::new(folder), names)?,
        names => Case::selected(&project(CASES), names)?,
    };
    println!("{:<32}{:>6}{:>10}  culprit's rank", "case", "rerun", "upgraded");
    let passes = run_side_by_side(&cases, |case| study(case).with_context(|| case.name.clone()))?;
    let passed = passes.iter().filter(|passed| **passed).count();
    println!("{passed} of {} cases pass", cases.len());
    ensure!(passed == cases.len(), "some cases failed");
    Ok(())
}

fn study(case: &Case) -> Result<bool> {
    let lab = case.learn(&case.old)?;
    let (rerun, upgraded) = (case.check(&lab, &case.old)?, case.check(&lab, &case.new)?);
    ensure!((rerun.digest == upgraded.digest) == case.is_control(), "the client's digests contradict case.json");
    let (rank, upgrade_passed) = match case.rank_of_culprit(&upgraded) {
        Some(rank) => (rank.to_string(), rank == 1 && upgraded.findings.len() <= MOST_FINDINGS),
        None if case.is_control() => ("control".to_owned(), upgraded.findings.is_empty()),
        None => ("missed".to_owned(), false),
    };
    let passed = upgrade_passed && rerun.findings.is_empty();
    let verdict = if passed { "" } else { "FAILED" };
    let details = if upgrade_passed { rerun.to_string() } else { format!("{rerun}{upgraded}") };
    println!(
        "{:<32}{:>6}{:>10}  {rank:<8}{verdict}{details}",
        case.name,
        rerun.findings.len(),
        upgraded.findings.len()
    );
    Ok(passed)
}
