//! Times each feature as users reach it, beside its peers, and ranks what falls short of a target.

pub mod calls;
mod engine;
mod loading;
mod programs;
mod scale;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::selection::run_selected;

type Part = fn(&Study) -> Result<()>;

const PARTS: [(&str, Part); 8] = [
    ("calls", calls::run),
    ("workloads", calls::run_workloads),
    ("engine", engine::run),
    ("loading", loading::run),
    ("programs", programs::run),
    ("suite", programs::run_suite),
    ("scale", scale::run),
    ("pages", scale::run_pages),
];

pub struct Study {
    /// It has Chicory too.
    daikon: Option<PathBuf>,
    /// Each with how many times its target it costs.
    results: RefCell<Vec<(f64, String)>>,
}

pub fn run(arguments: &[&str]) -> Result<()> {
    let (jars, names): (Vec<&str>, Vec<&str>) = arguments.iter().partition(|argument| argument.ends_with(".jar"));
    let daikon = jars.first().map(|jar| std::path::absolute(Path::new(jar))).transpose()?;
    let study = Study { daikon, results: RefCell::default() };
    run_selected(&PARTS, &names, |_, part| part(&study).map(|()| println!()))?;
    let mut results = study.results.into_inner();
    results.sort_by(|left, right| right.0.total_cmp(&left.0));
    let missed = results.partition_point(|(share, _)| *share > 1.0);
    println!("{} of {} targets are met.", results.len() - missed, results.len());
    results[..missed].iter().for_each(|(_, words)| println!("  {words}"));
    ensure!(missed == 0, "a target was missed");
    Ok(())
}

impl Study {
    fn at_most(&self, subject: &str, figure: f64, target: f64) {
        self.results.borrow_mut().push((figure / target, format!("{subject}: {figure:.2}, against at most {target}")));
    }

    fn at_least(&self, subject: &str, figure: f64, target: f64) {
        self.results.borrow_mut().push((target / figure, format!("{subject}: {figure:.2}, against at least {target}")));
    }
}
