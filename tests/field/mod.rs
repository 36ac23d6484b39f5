//! The shallow profile, targets, and the files of an agent that runs on its own.

mod findings_file;
mod learning;
mod reloading;
mod sampling;
mod targets;

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::harness::{Lab, Ran};

const FINDINGS: &str = "precedent-findings.jsonl";
const METRICS: &str = "precedent-findings.prom";

/// A running `Depot`.
struct Service(Child);

/// With a model of `Depot`.
fn learned(options: &str) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("precedent learn --runs 2 {options} -- java Depot work:300 refund")).expect(0);
    lab
}

impl Service {
    fn start(lab: &Lab, options: &str) -> Service {
        Service(lab.start(&format!("java {} Depot ready", lab.agent(options))).0)
    }

    fn take(&mut self, steps: &str) {
        for step in steps.split(' ') {
            writeln!(self.0.stdin.as_mut().unwrap(), "{step}").unwrap();
            let mut answer = String::new();
            BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
            assert_eq!(answer.trim(), step);
        }
    }

    fn kill(mut self) -> Ran {
        self.0.kill().unwrap();
        self.stop()
    }

    fn stop(self) -> Ran {
        self.0.wait_with_output().unwrap().into()
    }
}

#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "it did not come to pass");
        std::thread::park_timeout(Duration::from_millis(20));
    }
}

/// The whole ones.
fn lines(lab: &Lab, file: &str) -> Vec<Value> {
    let text = lab.read(file);
    text.split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn metric(lab: &Lab, file: &str, name: &str) -> u64 {
    let text = lab.read(file);
    let line = text.lines().find(|line| line.starts_with(&format!("precedent_{name}{{"))).unwrap();
    line.rsplit(' ').next().unwrap().parse().unwrap()
}

fn methods(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["method"].as_str().unwrap()).collect()
}
