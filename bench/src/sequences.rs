//! How fast `learn` and `check` get through files of sequences, at two sizes.

use std::fs;

use anyhow::{Result, ensure};

use crate::lab::{Lab, median};
use crate::random::Random;

const SIZES: [usize; 2] = [5_000_000, 50_000_000];
/// In millions of events a second.
const TARGETS: [f64; 2] = [5.0, 50.0];

/// Gives a line, from a source of numbers below a bound.
type Workload = fn(&mut dyn FnMut(usize) -> usize) -> String;

const WORKLOADS: [(&str, Workload); 3] = [
    ("short loops", |below| format!("open {}{}close", "read write ".repeat(1 + below(20)), "flush ".repeat(below(2)))),
    ("random choices", |below| {
        let steps: String =
            (0..5 + below(30)).map(|_| ["read ", "write ", "seek ", "lock unlock "][below(4)]).collect();
        format!("open {steps}close")
    }),
    ("long lines", |below| format!("begin {}end", "Reader.next Parser.parse Store.put ".repeat(300_000 + below(9)))),
];

pub fn run() -> Result<()> {
    let (lab, mut is_met) = (Lab::on_jdk(25)?, true);
    println!("{:<18}{:>12}{:>8}{:>8}  million events a second, wall", "workload", "events", "learn", "check");
    for ((name, workload), size) in WORKLOADS.into_iter().flat_map(|workload| SIZES.map(|size| (workload, size))) {
        let events = write(&lab, "good", workload, size, 1)?;
        let checked = write(&lab, "other", workload, size, 2)?;
        let rate = |events: usize, arguments: &[&str]| {
            let seconds = (0..3).map(|_| Ok(lab.precedent(arguments, &[])?.succeeded()?.wall_seconds));
            anyhow::Ok(events as f64 / 1e6 / median(seconds.collect::<Result<_>>()?))
        };
        let learn = rate(events, &["learn", "--fresh", "--from", "sequences", "good"])?;
        let check = rate(checked, &["check", "other"])?;
        println!("{name:<18}{events:>12}{learn:>8.0}{check:>8.0}");
        is_met &= learn >= TARGETS[0] && check >= TARGETS[1];
    }
    ensure!(is_met, "a rate is below its target of {TARGETS:?}");
    Ok(())
}

fn write(lab: &Lab, name: &str, workload: Workload, size: usize, seed: u64) -> Result<usize> {
    let mut random = Random(seed);
    let mut below = |bound: usize| random.below(bound);
    let (mut text, mut events) = (String::new(), 0);
    while events < size {
        let line = workload(&mut below);
        events += line.split(' ').count();
        text += &(line + "\n");
    }
    fs::write(lab.path(name), text)?;
    Ok(events)
}
