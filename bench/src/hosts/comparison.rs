//! Runs one program without the agent and with it, and compares.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::lab::{Finished, Lab};

/// A program, and what it does without the agent. The last line of its output sums up its result.
pub struct Baseline<'a> {
    lab: &'a Lab,
    java: &'a [&'a str],
    plain: Finished,
}

impl<'a> Baseline<'a> {
    pub fn of(lab: &'a Lab, java: &'a [&'a str]) -> Result<Baseline<'a>> {
        Ok(Baseline { lab, java, plain: lab.java(java)?.succeeded()? })
    }

    /// Learns twice and checks. Each run must watch `least_calls` to the methods whose names begin with `watched`.
    pub fn compare(&self, title: &str, scope: &[&str], watched: &str, least_calls: u64) -> Result<()> {
        let learned = self.same(&[&["learn", "--fresh", "--runs", "2"], scope].concat(), 2)?.succeeded()?;
        let model = self.lab.precedent(&["show", "--format", "json"], &[])?.succeeded()?.json()?;
        let methods = model["methods"].as_array().context("the model has no methods")?;
        let is_watched = |method: &&Value| method["method"].as_str().is_some_and(|name| name.starts_with(watched));
        let calls = methods.iter().filter(is_watched).filter_map(|method| method["calls"].as_u64()).sum::<u64>() / 2;
        ensure!(calls >= least_calls, "{title}: {calls} calls to {watched} were seen, not {least_calls}");

        let mut checked = self.same(&["check", "--format", "json", "-o", "report.json"], 1)?;
        if checked.status != 1 {
            checked = checked.succeeded()?;
        }
        let report: Value = serde_json::from_slice(&fs::read(self.lab.path("report.json"))?)?;
        let findings = report["findings"].as_array().context("the report has no findings")?;
        ensure!(report["checked_calls"].as_u64() >= Some(least_calls), "{title}: the check missed calls");

        let plain = &self.plain;
        let slow_down = |run: &Finished, runs: f64| {
            let (wall, cpu) = (run.wall_seconds / plain.wall_seconds, run.cpu_seconds / plain.cpu_seconds);
            format!("{:.1}x ({:.1}x CPU)", wall / runs, cpu / runs)
        };
        println!("{title}: the same results: {}", plain.stdout.lines().last().unwrap_or_default());
        println!("  {} calls checked; {calls} a run learned in {watched}*", report["checked_calls"]);
        let (learning, checking) = (slow_down(&learned, 2.0), slow_down(&checked, 1.0));
        println!("  plain {:.1} s, learn {learning}, check {checking}", plain.wall_seconds);
        println!("  {} false alarms", findings.len());
        for finding in findings {
            let [summary, expected, observed] = ["summary", "expected", "observed"].map(|key| &finding[key]);
            println!("    {summary}: expected {expected}, observed {observed}");
        }
        Ok(())
    }

    /// For each name and value, some entry to `method` must have it in a trace.
    pub fn shows(&self, scope: &[&str], method: &str, values: &Value) -> Result<()> {
        let traces = tempfile::tempdir()?;
        let traces = traces.path().to_string_lossy();
        self.same(&[&["record", "-o", &traces], scope].concat(), 1)?.succeeded()?;
        let mut entries = self.lab.entries(&traces)?;
        entries.retain(|entry| entry["method"] == method);
        ensure!(!entries.is_empty(), "the trace has no call to {method}");
        let values = values.as_object().context("values must have names")?;
        let (shown, missing): (Vec<_>, Vec<_>) =
            values.iter().partition(|(name, value)| entries.iter().any(|entry| entry["values"][name] == **value));
        let list = |values: &[(&String, &Value)]| {
            values.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
        };
        println!("  the trace has {} calls to {method} [{}]", entries.len(), list(&shown));
        ensure!(missing.is_empty(), "the trace lacks {}", list(&missing));
        Ok(())
    }

    fn same(&self, arguments: &[&str], runs: usize) -> Result<Finished> {
        let watched = self.lab.precedent(arguments, self.java)?;
        let streams = [(&self.plain.stdout, &watched.stdout), (&self.plain.stderr, &watched.stderr)];
        for (plain, seen) in streams {
            let (plain, seen) = (programs_lines(plain).repeat(runs), programs_lines(seen));
            if let Some(line) = (0..plain.len().max(seen.len())).find(|&line| plain.get(line) != seen.get(line)) {
                let (plain, seen) = (plain.get(line), seen.get(line));
                bail!("under `{}` the line {plain:?} became {seen:?}\n{}", arguments.join(" "), watched.stderr);
            }
        }
        Ok(watched)
    }
}

fn programs_lines(output: &str) -> Vec<&str> {
    let is_ours = |line: &str| line.starts_with("precedent: ") || line.starts_with("Picked up JAVA_TOOL_OPTIONS");
    output.lines().filter(|line| !is_ours(line)).collect()
}
