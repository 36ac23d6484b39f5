//! False alarms and the cost of learning, with every class of a real library watched.

use std::fs;

use anyhow::{Result, ensure};

use crate::lab::{Lab, QUICK_START, fetch_jars, project};

const GSON: &str = "com.google.code.gson:gson:2.11.0";
const SCOPE: [&str; 2] = ["--include", "com.google.gson.*"];
const ROUND_TRIPS: &str = "50";
/// Two to learn on, and one to check.
const SEEDS: [[&str; 3]; 5] =
    [["1", "2", "3"], ["4", "5", "6"], ["7", "8", "9"], ["10", "11", "12"], ["13", "14", "15"]];
const MOST_FINDINGS: usize = 10;
const MOST_SECONDS: f64 = 2.0;
const MOST_MEGABYTES: f64 = 200.0;

pub fn run() -> Result<()> {
    let (lab, class_path) = (Lab::on_jdk(17)?, fetch_jars(&[GSON])? + ":classes");
    lab.compile(&project("bench/java/RoundTrips.java"), &class_path)?;
    let java = |seed| [QUICK_START, "-cp", &class_path, "RoundTrips", seed, ROUND_TRIPS];
    let mut most_findings = 0;
    for [first, second, third] in SEEDS {
        lab.precedent(&[&["learn", "--fresh"][..], &SCOPE].concat(), &java(first))?.succeeded()?;
        lab.precedent(&["learn"], &java(second))?.succeeded()?;
        let findings = lab.findings(&java(third))?;
        println!("Learned on seeds {first} and {second}, checked on {third}: {} findings", findings.len());
        for finding in &findings {
            println!("    {}: {}, expected {}", finding["method"], finding["summary"], finding["expected"]);
        }
        most_findings = most_findings.max(findings.len());
    }

    lab.precedent(&[&["record", "-o", "traces"][..], &SCOPE].concat(), &java(SEEDS[0][0]))?.succeeded()?;
    let learned = lab.precedent(&["learn", "--fresh", "traces"], &[])?.succeeded()?;
    println!(
        "\nLearning {} calls from a trace of {ROUND_TRIPS} round trips took {:.2} s ({:.2} s of CPU) and {:.0} MB. \
         The model has {} kB.",
        lab.learned_calls("precedent.model")?,
        learned.wall_seconds,
        learned.cpu_seconds,
        learned.peak_megabytes,
        fs::metadata(lab.path("precedent.model"))?.len() / 1000
    );
    ensure!(most_findings <= MOST_FINDINGS, "the target is at most {MOST_FINDINGS} findings");
    ensure!(learned.wall_seconds < MOST_SECONDS, "the target is under {MOST_SECONDS} s");
    ensure!(learned.peak_megabytes < MOST_MEGABYTES, "the target is under {MOST_MEGABYTES} MB");
    Ok(())
}
