//! Real programs and a real test suite under `learn` and `check`, beside JaCoCo.

use anyhow::Result;

use super::Study;
use super::calls::ROUNDS;
use crate::hosts::JACOCO_AGENT;
use crate::lab::{Lab, QUICK_START, fetch_jars, median_runs, project};
use crate::suite;

pub const LIBRARIES: [&str; 3] =
    ["com.h2database:h2:2.5.252", "org.apache.lucene:lucene-core:10.6.0", "com.google.code.gson:gson:2.15.0"];

/// With its packages, and its arguments up to a count.
const PROGRAMS: [(&str, &str, [&str; 2], u32); 3] = [
    ("H2", "org.h2.*", ["Programs", "h2"], 5_000),
    ("Lucene", "org.apache.lucene.*", ["Programs", "lucene"], 2_000),
    ("Gson", "com.google.gson.*", ["RoundTrips", "1"], 5_000),
];

pub fn run(study: &Study) -> Result<()> {
    let (lab, class_path) = (Lab::on_jdk(25)?, fetch_jars(&LIBRARIES)? + ":classes");
    lab.compile_all(&["bench/java/Programs.java", "bench/java/RoundTrips.java"].map(project), &class_path)?;
    println!("Seconds, wall (CPU), and peak MB, with the library as one component.");
    for (name, packages, program, count) in PROGRAMS {
        let sized = |count: u32| {
            let java = ["-cp", &class_path, program[0], program[1], &count.to_string()];
            compare(&lab, &format!("{name}, {count}"), &java, &[["--component", packages]], 1)
        };
        let (few, many) = (sized(count)?, sized(10 * count)?);
        (2..few.len())
            .for_each(|run| study.at_most(&format!("{name}, ten times the work"), many[run] / few[run], 12.0));
    }
    Ok(())
}

pub fn run_suite(study: &Study) -> Result<()> {
    let (lab, class_path) = (Lab::on_jdk(17)?, suite::class_path()?);
    let mut java = suite::launch(&class_path, &[])?;
    java.retain(|word| *word != QUICK_START);
    println!("The tests of Commons Text in seconds, wall (CPU), and peak MB.");
    let seconds = compare(&lab, "", &java, &[suite::SCOPE, ["--include", suite::PATTERN]], ROUNDS)?;
    let subjects = ["a component, learn", "a component, check", "each class, learn", "each class, check"];
    for ((subject, watched), target) in subjects.iter().zip(&seconds[2..]).zip([1.2, 1.2, 2.0, 2.0]) {
        study.at_most(&format!("the suite with {subject}, times plain"), watched / seconds[0], target);
    }
    Ok(())
}

/// Wall seconds: plain, under JaCoCo, and then of `learn` and `check` with each scope. Each is the median of the rounds.
fn compare(lab: &Lab, title: &str, java: &[&str], scopes: &[[&str; 2]], rounds: usize) -> Result<Vec<f64>> {
    let jacoco = format!("-javaagent:{}=includes={}", fetch_jars(&[JACOCO_AGENT])?, scopes[0][1]);
    let runs = median_runs(rounds, || {
        let mut round = vec![lab.java(java)?.succeeded()?, lab.java(&[&[&*jacoco], java].concat())?.succeeded()?];
        for scope in scopes {
            round.push(lab.precedent(&[&["learn", "--fresh"][..], scope].concat(), java)?.succeeded()?);
            round.push(lab.check(&[], java)?.0);
        }
        Ok(round)
    })?;
    let watched = scopes.iter().flat_map(|[option, _]| [format!("learn {option}"), "check".to_owned()]);
    for (name, run) in ["plain".to_owned(), "JaCoCo".to_owned()].into_iter().chain(watched).zip(&runs) {
        println!("  {title:<16}{name:<20}{run}, {:.2} times plain", run.wall_seconds / runs[0].wall_seconds);
    }
    Ok(runs.iter().map(|run| run.wall_seconds).collect())
}
