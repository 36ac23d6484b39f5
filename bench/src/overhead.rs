//! What a watched call costs, beside JFR method tracing in the same run.
//!
//! A call's cost is the time of a whole command with many calls, less that of the same command with few, which cancels
//! start-up and warm-up. So it includes the analysis, and all that is written.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::lab::{Finished, Lab, median, project};

const FEW_CALLS: u64 = 2_000_000;
const MANY_CALLS: u64 = 12_000_000;
pub const ROUNDS: usize = 3;
const UNWATCHED_ROUNDS: usize = 7;
pub const SCOPE: [&str; 2] = ["--include", "Overhead$Target"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Watcher {
    Nothing,
    Jfr,
    Record,
    Learn,
    Check,
}

pub fn run() -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    lab.compile(&project("bench/java/Overhead.java"), ".")?;
    println!("Nanoseconds added per call on JDK 25, median of {ROUNDS}. Every call was counted in every run.\n");
    println!("{:<22}{:<22}{:>8}{:>8}{:>12}", "call", "watcher", "wall", "CPU", "wall / JFR");
    for (workload, title) in [("ints", "two ints"), ("bean", "a five-property bean")] {
        let learn = [&["learn", "--fresh", "--runs", "2"][..], &SCOPE].concat();
        lab.precedent(&learn, &["-cp", "classes", "Overhead", workload, "100000"])?.succeeded()?;
        let plain = nanoseconds_per_call(&lab, workload, Watcher::Nothing)?;
        let mut jfr = None;
        for watcher in [Watcher::Jfr, Watcher::Record, Watcher::Learn, Watcher::Check] {
            let (wall, cpu) = nanoseconds_per_call(&lab, workload, watcher)?;
            let (wall, cpu) = (wall - plain.0, cpu - plain.1);
            let name = if watcher == Watcher::Jfr {
                "JFR (no values)".to_owned()
            } else {
                format!("{watcher:?}").to_lowercase()
            };
            println!("{title:<22}{name:<22}{wall:>8.1}{cpu:>8.1}{:>12.2}", wall / *jfr.get_or_insert(wall));
        }
    }
    println!("\nUnwatched code takes {:.3} times its plain time.", unwatched_ratio(&lab)?);
    Ok(())
}

/// Wall and CPU, of one more of whatever `run` is told to repeat.
pub fn nanoseconds_each(few: u64, many: u64, run: impl Fn(u64) -> Result<Finished>) -> Result<(f64, f64)> {
    let (mut wall, mut cpu) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (short, long) = (run(few)?, run(many)?);
        let each = |seconds: f64| seconds * 1e9 / (many - few) as f64;
        wall.push(each(long.wall_seconds - short.wall_seconds));
        cpu.push(each(long.cpu_seconds - short.cpu_seconds));
    }
    Ok((median(wall), median(cpu)))
}

fn nanoseconds_per_call(lab: &Lab, workload: &str, watcher: Watcher) -> Result<(f64, f64)> {
    nanoseconds_each(FEW_CALLS, MANY_CALLS, |calls| counted_run(lab, workload, watcher, calls))
}

fn counted_run(lab: &Lab, workload: &str, watcher: Watcher, calls: u64) -> Result<Finished> {
    let count = calls.to_string();
    let java = ["-cp", "classes", "Overhead", workload, &count];
    let scoped = |arguments: &[&str]| lab.precedent(&[arguments, &SCOPE].concat(), &java)?.succeeded();
    let learned_calls = || lab.learned_calls("counted.model");
    let (finished, seen) = match watcher {
        Watcher::Nothing => (lab.java(&java)?.succeeded()?, calls),
        Watcher::Jfr => traced_by_jfr(lab, workload, &java)?,
        Watcher::Record => {
            let finished = scoped(&["record", "-o", "traces"])?;
            lab.precedent(&["learn", "--fresh", "-m", "counted.model", "traces"], &[])?.succeeded()?;
            fs::remove_dir_all(lab.path("traces"))?;
            (finished, learned_calls()?)
        }
        Watcher::Learn => (scoped(&["learn", "--fresh", "-m", "counted.model"])?, learned_calls()?),
        Watcher::Check => {
            let (finished, report) = lab.check(&SCOPE, &java)?;
            (finished.succeeded()?, report["checked_calls"].as_u64().unwrap_or(0))
        }
    };
    ensure!(seen == calls, "{watcher:?} saw {seen} of {calls} calls");
    Ok(finished)
}

fn traced_by_jfr(lab: &Lab, workload: &str, java: &[&str]) -> Result<(Finished, u64)> {
    let method = if workload == "ints" { "add" } else { "total" };
    let recording = format!(
        "-XX:StartFlightRecording:method-trace=Overhead$Target::{method},jdk.MethodTrace#stackTrace=false,\
         maxsize=0,filename=calls.jfr"
    );
    let finished = lab.java(&[&[recording.as_str()], java].concat())?.succeeded()?;
    let summary = lab.run(&[&lab.tool("jfr"), "summary", "calls.jfr"])?.succeeded()?.stdout;
    fs::remove_file(lab.path("calls.jfr"))?;
    let count = summary.split_whitespace().skip_while(|word| *word != "jdk.MethodTrace").nth(1);
    Ok((finished, count.context("JFR traced nothing")?.parse()?))
}

/// Of whole commands, start-up included, with the agent learning another class. The best time of each counts, since
/// a shared machine's noise is larger than the difference.
fn unwatched_ratio(lab: &Lab) -> Result<f64> {
    let java = ["-cp", "classes", "Overhead", "unwatched", "100000000"];
    let learn = [&["learn", "--fresh", "-m", "counted.model"][..], &SCOPE].concat();
    let (mut watched, mut plain) = (f64::MAX, f64::MAX);
    for _ in 0..UNWATCHED_ROUNDS {
        watched = watched.min(lab.precedent(&learn, &java)?.succeeded()?.wall_seconds);
        plain = plain.min(lab.java(&java)?.succeeded()?.wall_seconds);
    }
    Ok(watched / plain)
}
