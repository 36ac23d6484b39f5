//! How close each learner comes to the reference automata of library classes.

mod machine;
mod walks;

use std::fs::{self, File};
use std::io::read_to_string;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;

use crate::lab::Lab;
use machine::Machine;
use walks::share_accepted;

const LEARNERS: [&str; 4] = ["kbehavior", "ktail", "gktail", "protocol"];

/// The targets are for the learner that objects get by default.
const TARGET_LEARNER: &str = "protocol";
const MIN_MEAN_F_MEASURE: f64 = 0.80;
const MAX_SECONDS: f64 = 1.0;

struct Score {
    precision: f64,
    recall: f64,
    states: usize,
    seconds: f64,
}

pub fn run(classes: &Path) -> Result<()> {
    let entries = fs::read_dir(classes).with_context(|| format!("cannot read {}", classes.display()))?;
    let mut folders: Vec<PathBuf> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    folders.retain(|folder| folder.join("truth.txt").exists());
    folders.sort();
    ensure!(!folders.is_empty(), "no folder in {} has a truth.txt", classes.display());
    for learner in LEARNERS {
        println!("{learner:<32}{:>10}{:>8}{:>8}{:>8}{:>9}", "precision", "recall", "F", "states", "seconds");
        let mut scores = Vec::new();
        for folder in &folders {
            let score = study(learner, folder).with_context(|| format!("{learner} on {}", folder.display()))?;
            let Score { precision, recall, states, seconds } = score;
            let class = folder.file_name().unwrap_or_default().to_string_lossy();
            println!("  {class:<30}{precision:>10.3}{recall:>8.3}{:>8.3}{states:>8}{seconds:>9.2}", score.f_measure());
            scores.push(score);
        }
        let mean = |of: fn(&Score) -> f64| scores.iter().map(of).sum::<f64>() / scores.len() as f64;
        let (precision, recall) = (mean(|score| score.precision), mean(|score| score.recall));
        let f_measure = mean(Score::f_measure);
        println!("  {:<30}{precision:>10.3}{recall:>8.3}{f_measure:>8.3}\n", "mean");
        if learner == TARGET_LEARNER {
            ensure!(f_measure >= MIN_MEAN_F_MEASURE, "the mean F of {learner} is below {MIN_MEAN_F_MEASURE}");
            ensure!(scores.iter().all(|score| score.seconds < MAX_SECONDS), "{learner} took over {MAX_SECONDS} s");
        }
    }
    Ok(())
}

fn study(learner: &str, folder: &Path) -> Result<Score> {
    let reference = Machine::from_table(&fs::read_to_string(folder.join("truth.txt"))?).context("in truth.txt")?;
    let traces = File::open(folder.join("traces.txt.gz")).context("cannot open traces.txt.gz")?;
    let lab = Lab::without_java()?;
    fs::write(lab.path("traces.txt"), read_to_string(MultiGzDecoder::new(traces))?)?;

    let learning = lab.precedent(&["learn", "--from", "sequences", "--automata", learner, "traces.txt"], &[])?;
    let learning = learning.succeeded()?;
    let showing = lab.precedent(&["show", "--format", "json"], &[])?.succeeded()?;
    let learned = Machine::from_json(&showing.json()?["automata"][0]).context("show gave no automaton")?;
    Ok(Score {
        precision: share_accepted(&learned, &reference),
        recall: share_accepted(&reference, &learned),
        states: learned.states.len(),
        // A model stores sequences, so the automaton is only built by the second command.
        seconds: learning.wall_seconds + showing.wall_seconds,
    })
}

impl Score {
    fn f_measure(&self) -> f64 {
        let sum = self.precision + self.recall;
        if sum == 0.0 { 0.0 } else { 2.0 * self.precision * self.recall / sum }
    }
}
