//! How many records `learn` and `check` get through in a CPU second, beside Daikon. A record is an entry or an exit.
//!
//! A rate comes from the time of a whole command on many calls, less that on few, which cancels start-up and a JVM's
//! warm-up. So it includes reading the file.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Study;
use super::calls::{ROUNDS, SCOPE};
use crate::lab::{Lab, median, project};

const STATED_DAIKON_RATE: f64 = 166_000.0;
const FEW_CALLS: u64 = 100_000;
/// Chicory prints a class's fields only if it traces one of its methods. So the bean keeps `isUrgent`, which is never called.
const CHICORY_OPTIONS: [&str; 3] = [
    r"--ppt-select-pattern=^Overhead\$(Target|Order)",
    r"--ppt-omit-pattern=\.get|Random",
    "--dtrace-file=chicory.dtrace",
];

/// The bean's calls in one kind of file.
struct Input {
    title: &'static str,
    /// As `--from` names it.
    kind: &'static str,
    many_calls: u64,
    /// The multiple of Daikon's rate to reach.
    target: f64,
}

const TRACE: Input = Input { title: "our trace", kind: "trace", many_calls: 10_000_000, target: 100.0 };
const DTRACE: Input = Input { title: ".dtrace", kind: "daikon", many_calls: 1_000_000, target: 10.0 };

pub fn run(study: &Study) -> Result<()> {
    let lab = Lab::on_jdk(25)?;
    lab.compile(&project("bench/java/Overhead.java"), ".")?;
    for calls in [FEW_CALLS, DTRACE.many_calls, TRACE.many_calls] {
        let java = ["-cp", "classes", "Overhead", "bean", &calls.to_string()];
        lab.precedent(&[&["record", "-o", &TRACE.file(calls)][..], &SCOPE].concat(), &java)?.succeeded()?;
    }
    for calls in [FEW_CALLS, DTRACE.many_calls] {
        lab.precedent(&["show", "--format", "dtrace", "-o", &DTRACE.file(calls), &TRACE.file(calls)], &[])?
            .succeeded()?;
    }
    println!("Records of a five-property bean per CPU second, median of {ROUNDS}.\n");
    println!("{:<26}{:<12}{:>12}{:>10}{:>8}", "", "from", "records", "/ Daikon", "target");
    let (name, baseline) = match &study.daikon {
        Some(jar) => ("Daikon, measured", daikon_rate(&lab, jar)?),
        None => ("Daikon, stated baseline", STATED_DAIKON_RATE),
    };
    println!("{name:<26}{:<12}{baseline:>12.0}", DTRACE.title);
    for input in [TRACE, DTRACE] {
        let learning = input.rate(|calls| learn(&lab, &input, calls))?;
        // A second run, without which facts about concrete values would not be enforced.
        lab.precedent(&["learn", "--from", input.kind, &input.file(FEW_CALLS)], &[])?.succeeded()?;
        let checking = input.rate(|calls| check(&lab, &input, calls))?;
        for (verb, rate) in [("learn", learning), ("check", checking)] {
            println!("{verb:<26}{:<12}{rate:>12.0}{:>10.1}{:>8}", input.title, rate / baseline, input.target);
            study.at_least(&format!("{verb} from {}, times Daikon", input.title), rate / baseline, input.target);
        }
    }
    study.daikon.as_ref().map_or(Ok(()), |jar| chicory(study, &lab, jar))
}

/// What it adds to a call, and how much it writes.
fn chicory(study: &Study, lab: &Lab, jar: &Path) -> Result<()> {
    let (class_path, calls) = (format!("{}:classes", jar.display()), FEW_CALLS.to_string());
    for workload in ["ints", "bean"] {
        let traced = |calls: &str| {
            lab.java(
                &[&["-cp", &class_path, "daikon.Chicory"][..], &CHICORY_OPTIONS, &["Overhead", workload, calls]]
                    .concat(),
            )?
            .succeeded()
        };
        let start = traced("1")?.wall_seconds;
        let nanoseconds = (traced(&calls)?.wall_seconds - start) * 1e9 / FEW_CALLS as f64;
        let text = fs::read_to_string(lab.path("chicory.dtrace"))?;
        let records = text.matches("this_invocation_nonce").count();
        ensure!(records as u64 == 2 * FEW_CALLS, "Chicory wrote {records} records for {calls} calls");
        ensure!(workload != "bean" || text.contains("\norder.cents\n"), "Chicory left out the bean's values");
        lab.precedent(
            &[&["record", "-o", workload][..], &SCOPE].concat(),
            &["-cp", "classes", "Overhead", workload, &calls],
        )?
        .succeeded()?;
        let own = fs::read_dir(lab.path(workload))?.next().context("there is no trace")??.metadata()?.len();
        let [own, peer] = [own, text.len() as u64].map(|bytes| bytes as f64 / FEW_CALLS as f64);
        println!(
            "{workload}: Chicory adds {nanoseconds:.0} ns to a call and writes {peer:.0} bytes; our trace has {own:.1}."
        );
        study.at_most(&format!("the trace of {workload}, times Chicory's"), own / peer, 0.1);
    }
    Ok(())
}

impl Input {
    fn file(&self, calls: u64) -> String {
        if self.kind == TRACE.kind { format!("traces-{calls}") } else { format!("{calls}.dtrace") }
    }

    fn rate(&self, cpu_seconds: impl Fn(u64) -> Result<f64>) -> Result<f64> {
        let round = |_| {
            let (few, many) = (cpu_seconds(FEW_CALLS)?, cpu_seconds(self.many_calls)?);
            Ok(2.0 * (self.many_calls - FEW_CALLS) as f64 / (many - few))
        };
        (0..ROUNDS).map(round).collect::<Result<_>>().map(median)
    }
}

fn learn(lab: &Lab, input: &Input, calls: u64) -> Result<f64> {
    let learned = lab.precedent(&["learn", "--fresh", "--from", input.kind, &input.file(calls)], &[])?.succeeded()?;
    let seen = lab.learned_calls("precedent.model")?;
    ensure!(seen == calls, "learn saw {seen} of {calls} calls");
    Ok(learned.cpu_seconds)
}

fn check(lab: &Lab, input: &Input, calls: u64) -> Result<f64> {
    let (checked, report) = lab.check(&["--from", input.kind, &input.file(calls)], &[])?;
    ensure!(report["checked_calls"] == calls, "check saw {} of {calls} calls", report["checked_calls"]);
    ensure!(checked.status == 0, "check found fault with the calls that were learned: {}", report["findings"]);
    Ok(checked.cpu_seconds)
}

fn daikon_rate(lab: &Lab, jar: &Path) -> Result<f64> {
    let jar = jar.display().to_string();
    DTRACE.rate(|calls| {
        let finished = lab.java(&["-cp", &jar, "daikon.Daikon", &DTRACE.file(calls)])?.succeeded()?;
        ensure!(finished.stdout.contains(":::EXIT"), "Daikon printed no invariants:\n{}", finished.stdout);
        Ok(finished.cpu_seconds)
    })
}
