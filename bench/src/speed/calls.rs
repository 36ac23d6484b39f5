//! What a watched call costs, beside JFR method tracing in the same run.
//!
//! A call's cost is the time of a whole command with many calls, less that of the same command with few, which cancels
//! start-up and warm-up. So it includes the analysis, and all that is written.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::Study;
use crate::lab::{Finished, Lab, median, median_runs, project};

pub const ROUNDS: usize = 3;
pub(super) const SCOPE: [&str; 2] = ["--include", "Overhead$Target"];

const WATCHERS: [Watcher; 6] =
    [Watcher::Jfr, Watcher::Record, Watcher::Learn, Watcher::Check, Watcher::Agent, Watcher::Shallow];
/// With the fewer calls of each.
const WORKLOADS: [(&str, u64); 7] = [
    ("polymorphic", 640_000),
    ("wide", 128_000),
    ("strings", 128_000),
    ("collections", 128_000),
    ("exceptions", 128_000),
    ("threads", 1_280_000),
    ("virtual", 640_000),
];
const CALLS_INSIDE: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Watcher {
    Nothing,
    Jfr,
    Record,
    Learn,
    Check,
    /// It checks without the command line.
    Agent,
    Shallow,
}

struct Workload<'a> {
    lab: &'a Lab,
    class: &'a str,
    name: &'a str,
    method: &'a str,
}

pub fn run(study: &Study) -> Result<()> {
    let lab = compiled()?;
    println!("Nanoseconds added per call on JDK 25, wall (CPU), median of {ROUNDS}. Every call is counted.");
    for (name, method, target) in [("ints", "add", 0.5), ("bean", "total", 2.0)] {
        let workload = Workload { lab: &lab, class: "Overhead", name, method }.learned()?;
        let each = |watcher| nanoseconds_each(2_000_000, 22_000_000, |calls| workload.run(watcher, calls));
        let (plain, mut jfr) = (each(Watcher::Nothing)?, None);
        for watcher in WATCHERS {
            let (wall, cpu) = each(watcher).map(|(wall, cpu)| (wall - plain.0, cpu - plain.1))?;
            let (subject, times) = (format!("{name}, {watcher:?}"), wall / *jfr.get_or_insert(wall));
            println!("  {subject:<16}{wall:>7.1} ({cpu:.1}), {times:.2} times JFR");
            if matches!(watcher, Watcher::Record | Watcher::Learn | Watcher::Check) {
                study.at_most(&format!("{subject}, times JFR"), times, target);
            }
        }
    }
    let inside = Workload { lab: &lab, class: "Calls", name: "inside", method: "inside" };
    let each = |watcher| nanoseconds_each(100_000, 1_100_000, |calls| inside.run(watcher, calls));
    let added = (each(Watcher::Learn)?.0 - each(Watcher::Nothing)?.0) / CALLS_INSIDE;
    println!("  a call inside a component {added:.2}");
    study.at_most("a call inside a component, in nanoseconds", added, 2.0);
    Ok(())
}

pub fn run_workloads(study: &Study) -> Result<()> {
    let lab = compiled()?;
    println!("Nanoseconds added per call, wall (CPU), and peak MB at ten times the calls, median of {ROUNDS}.");
    for (name, few) in WORKLOADS {
        let workload = Workload { lab: &lab, class: "Calls", name, method: name }.learned()?;
        let both =
            |watcher| median_runs(ROUNDS, || Ok(vec![workload.run(watcher, few)?, workload.run(watcher, 10 * few)?]));
        let plain = both(Watcher::Nothing)?;
        print!("  {name:<12}");
        for watcher in &WATCHERS[..4] {
            let watched = both(*watcher)?;
            let added = |seconds: fn(&Finished) -> f64| {
                let gain = |runs: &[Finished]| seconds(&runs[1]) - seconds(&runs[0]);
                (gain(&watched) - gain(&plain)) * 1e9 / (9 * few) as f64
            };
            let (wall, cpu) = (added(|run| run.wall_seconds), added(|run| run.cpu_seconds));
            print!("{:<28}", format!("{watcher:?} {wall:.0} ({cpu:.0}) {:.0}", watched[1].peak_megabytes));
            let growth = watched[1].wall_seconds / watched[0].wall_seconds;
            study.at_most(&format!("{name}, {watcher:?}, ten times the calls"), growth, 12.0);
        }
        println!();
    }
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

fn compiled() -> Result<Lab> {
    let lab = Lab::on_jdk(25)?;
    lab.compile_all(&["bench/java/Overhead.java", "bench/java/Calls.java"].map(project), ".")?;
    Ok(lab)
}

impl Workload<'_> {
    fn learned(self) -> Result<Self> {
        self.watch(&["learn", "--fresh", "--runs", "2"], 64_000).map(|_| self)
    }

    fn watch(&self, arguments: &[&str], calls: u64) -> Result<Finished> {
        let (scope, java) =
            (["--include", &format!("{}$Target", self.class)], ["-cp", "classes", self.class, self.name]);
        self.lab.precedent(&[arguments, &scope].concat(), &[&java[..], &[&calls.to_string()]].concat())?.succeeded()
    }

    fn with(&self, setting: &str, calls: u64) -> Result<Finished> {
        self.lab.java(&[setting, "-cp", "classes", self.class, self.name, &calls.to_string()])?.succeeded()
    }

    fn run(&self, watcher: Watcher, calls: u64) -> Result<Finished> {
        let lab = self.lab;
        let (finished, seen) = match watcher {
            Watcher::Nothing => (self.with("-Dplain", calls)?, calls),
            Watcher::Jfr => self.traced_by_jfr(calls)?,
            Watcher::Record => {
                let finished = self.watch(&["record", "-o", "traces"], calls)?;
                lab.precedent(&["learn", "--fresh", "-m", "counted.model", "traces"], &[])?.succeeded()?;
                fs::remove_dir_all(lab.path("traces"))?;
                (finished, lab.learned_calls("counted.model")?)
            }
            Watcher::Learn => {
                (self.watch(&["learn", "--fresh", "-m", "counted.model"], calls)?, lab.learned_calls("counted.model")?)
            }
            Watcher::Check => {
                let finished = self.watch(&["check", "--format", "json", "-o", "report.json"], calls)?;
                let report: serde_json::Value = serde_json::from_slice(&fs::read(lab.path("report.json"))?)?;
                (finished, report["checked_calls"].as_u64().unwrap_or(0))
            }
            Watcher::Agent | Watcher::Shallow => {
                let profile = if watcher == Watcher::Agent { "test" } else { "shallow" };
                let finished = self.with(&lab.agent(&["--profile", profile, "--metrics", "calls.prom"])?, calls)?;
                let count = |name| lab.metric("calls.prom", name);
                (finished, (count("calls_checked_total")? + count("calls_skipped_total")?) as u64)
            }
        };
        ensure!(seen == calls, "{watcher:?} saw {seen} of {calls} calls");
        Ok(finished)
    }

    fn traced_by_jfr(&self, calls: u64) -> Result<(Finished, u64)> {
        let Workload { lab, class, method, .. } = self;
        let traced = format!("method-trace={class}$Target::{method},jdk.MethodTrace#stackTrace=false");
        let finished = self.with(&format!("-XX:StartFlightRecording:{traced},maxsize=0,filename=calls.jfr"), calls)?;
        let summary = lab.run(&[&lab.tool("jfr"), "summary", "calls.jfr"])?.succeeded()?.stdout;
        fs::remove_file(lab.path("calls.jfr"))?;
        let count = summary.split_whitespace().skip_while(|word| *word != "jdk.MethodTrace").nth(1);
        Ok((finished, count.context("JFR traced nothing")?.parse()?))
    }
}
