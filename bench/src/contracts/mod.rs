//! False alarms and caught corruptions in the six small programs of `tests/data/daikon/`.

mod corruption;

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::lab::{Lab, QUICK_START, project};
use crate::random::Random;
use corruption::Trace;

const PROGRAMS: [&str; 6] = ["bank", "floats", "linked", "sorting", "stack", "strings"];
/// Two to learn on, and one to check. The corruptions use the first three.
const SEEDS: [[&str; 3]; 3] = [["11", "12", "13"], ["14", "15", "16"], ["17", "18", "19"]];
const TRIALS_PER_VALUE: usize = 24;
const MOST_FINDINGS: usize = 1;
const LEAST_PERCENT: f64 = 90.0;

#[derive(Default)]
struct Score {
    caught: usize,
    trials: usize,
}

pub fn run() -> Result<()> {
    let (mut most_findings, mut covered, mut all) = (0, Score::default(), Score::default());
    for program in PROGRAMS {
        let (lab, folder) = (Lab::on_jdk(17)?, project("tests/data/daikon").join(program));
        let source = fs::read_to_string(folder.join("Source.java"))?;
        let (before, seed) = source.split_once("new Random(").context("the program has no seed")?;
        let after = seed.trim_start_matches(|digit: char| digit.is_ascii_digit());
        fs::write(lab.path("Source.java"), format!("{before}new Random(Long.getLong(\"seed\"){after}"))?;
        lab.compile(&lab.path("Source.java"), "classes")?;
        println!("{program}");
        most_findings = most_findings.max(false_alarms(&lab)?);

        let laws = fs::read_to_string(folder.join("laws.txt"))?;
        for (method, value, score) in corruptions(&lab)? {
            let law = law_of(&laws, &method, &value)?;
            if score.caught < score.trials {
                println!("  caught {} of {} in {method}, {value} ({law})", score.caught, score.trials);
            }
            all.add(&score);
            if !law.starts_with("none") {
                covered.add(&score);
            }
        }
    }
    println!("\nAt most {most_findings} findings on a new seed.");
    for (score, values) in [(&covered, "values that a law covers"), (&all, "all values")] {
        println!("Caught {} of {} corruptions ({:.1}%) of {values}.", score.caught, score.trials, score.percent());
    }
    ensure!(most_findings <= MOST_FINDINGS, "the target is at most {MOST_FINDINGS} finding");
    ensure!(covered.percent() >= LEAST_PERCENT, "the target is {LEAST_PERCENT}% of the values that a law covers");
    Ok(())
}

impl Score {
    fn add(&mut self, other: &Score) {
        self.caught += other.caught;
        self.trials += other.trials;
    }

    fn percent(&self) -> f64 {
        100.0 * self.caught as f64 / self.trials as f64
    }
}

/// The most findings that a triple of seeds gave.
fn false_alarms(lab: &Lab) -> Result<usize> {
    let mut most = 0;
    for seeds in SEEDS {
        let properties = seeds.map(|seed| format!("-Dseed={seed}"));
        lab.precedent(&["learn", "--fresh"], &java(&properties[0]))?.succeeded()?;
        lab.precedent(&["learn"], &java(&properties[1]))?.succeeded()?;
        let findings = lab.findings(&java(&properties[2]))?;
        println!("  seeds {}: {} findings", seeds.join(", "), findings.len());
        for finding in &findings {
            println!("    {}: {}, expected {}", finding["method"], finding["summary"], finding["expected"]);
        }
        most = most.max(findings.len());
    }
    Ok(most)
}

/// For each result and field of each method, how often a corruption of it in one call is reported at that method.
/// The agent's traces are exported as text, in which one value is easy to edit.
fn corruptions(lab: &Lab) -> Result<Vec<(String, String, Score)>> {
    let files = SEEDS[0].map(|seed| format!("{seed}.dtrace"));
    for (seed, file) in SEEDS[0].iter().zip(&files) {
        lab.precedent(&["record", "-o", seed], &java(&format!("-Dseed={seed}")))?.succeeded()?;
        fs::write(lab.path(file), lab.precedent(&["show", "--format", "dtrace", seed], &[])?.succeeded()?.stdout)?;
    }
    lab.precedent(&["learn", "--fresh", "--from", "daikon", &files[0]], &[])?.succeeded()?;
    lab.precedent(&["learn", &files[1]], &[])?.succeeded()?;
    let findings = |file: &str| -> Result<Vec<Value>> {
        let report = lab.check(&[file], &[])?.1;
        let findings = report["findings"].as_array().context("the report has no findings")?;
        // A report lists a method's later departures under its first.
        let others = findings.iter().filter_map(|finding| finding["consequences"].as_array()).flatten();
        Ok(findings.iter().chain(others).cloned().collect())
    };
    let (false_alarms, text) = (findings(&files[2])?, fs::read_to_string(lab.path(&files[2]))?);
    let (trace, mut dice, mut scores) = (Trace::parse(&text), Random(0), Vec::new());
    for ((method, value), records) in trace.targets() {
        let mut score = Score { caught: 0, trials: TRIALS_PER_VALUE };
        for _ in 0..TRIALS_PER_VALUE {
            let record = records[dice.below(records.len())];
            fs::write(lab.path("corrupt.dtrace"), trace.corrupted(record, value, &mut dice))?;
            let is_catch = |finding: &Value| {
                finding["method"] == *method && false_alarms.iter().all(|known| known["id"] != finding["id"])
            };
            score.caught += usize::from(findings("corrupt.dtrace")?.iter().any(is_catch));
        }
        scores.push((method, value.to_owned(), score));
    }
    Ok(scores)
}

fn java(seed_property: &str) -> [&str; 5] {
    [QUICK_START, seed_property, "-cp", "classes", "Source"]
}

/// From the first row of the table whose method and value fit. A `*` ends a prefix.
fn law_of<'a>(laws: &'a str, method: &str, value: &str) -> Result<&'a str> {
    let fits =
        |pattern: &str, name: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    let law = laws.lines().find_map(|row| match row.splitn(3, " | ").collect::<Vec<_>>()[..] {
        [methods, values, law] if fits(methods, method) && fits(values, value) => Some(law),
        _ => None,
    });
    law.with_context(|| format!("laws.txt has no row for {value} of {method}"))
}
