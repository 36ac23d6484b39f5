//! Benchmarks and long studies. `bench/run` builds and starts this, and `docs/benchmarks.md` has the figures.

mod automata;
mod branches;
mod client;
mod completeness;
mod contracts;
mod cut_off;
mod faults;
mod field;
mod gson;
mod hosts;
mod jobs;
mod lab;
mod logs;
mod mutants;
mod random;
mod selection;
mod sequences;
mod speed;
mod suite;
mod upgrades;
mod verifier;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "bench/run STUDY, which is one of:
  automata DIR    each learner against reference automata: each folder in DIR has a traces.txt.gz and a truth.txt
  branches [loop|suite]
                  what --branches adds to a branch and to a real suite, beside JaCoCo
  completeness [NAME...]
                  the share of real data classes whose state is all recorded
  contracts       false alarms and caught corruptions in six small programs
  faults [--record] [LIBRARY[/NUMBER]...]
                  diagnose on mutants that fail the tests of cli, codec and validator, beside Ochiai
  field [ROUNDS]  CPU a request, false alarms and the delay of a finding in Tomcat with H2, beside OpenTelemetry
  gson            false alarms and the cost of learning, with every class of Gson watched
  hosts [NAME...] real programs give the same results with the agent
  verifier [NAME...]
                  the JDK and real libraries pass the JVM's verifier with every probe
  logs DIR [PYTHON]
                  templates, bad scenarios and speed on the public logs in DIR, beside the Drain3 that PYTHON has
  mutants [LIBRARY[/NUMBER]...]
                  the share of PIT's mutants of csv, gson and jsoup that are reported, and at the right call
  sequences       events that learn and check get through in a second
  silence [NAME...]
                  no findings in another place, time or JDK, or after edits to a client; needs faketime
  soak [MINUTES]  that service's memory under thread churn and redeploys
  spark           models from Spark's executors, merged, and a seeded change
  speed [DAIKON_JAR] [calls|workloads|engine|loading|programs|suite|scale|pages...]
                  each feature's time and memory, beside JFR, JaCoCo, Chicory and Daikon, and the gaps to the targets
  suite           false alarms on the tests of Commons Text: again, shuffled, in parallel and after an upgrade
  upgrades [DIR/] [NAME...]
                  real library upgrades: each folder in DIR has a Client.java and a case.json";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["automata", classes] => automata::run(Path::new(classes)),
        ["branches", ref names @ ..] => branches::run(names),
        ["completeness", ref names @ ..] => completeness::run(names),
        ["contracts"] => contracts::run(),
        ["faults", ref arguments @ ..] => faults::run(arguments),
        ["field"] => field::cost::run(4),
        ["field", rounds] => field::cost::run(rounds.parse()?),
        ["gson"] => gson::run(),
        ["hosts", ref names @ ..] => hosts::run(names),
        ["verifier", ref names @ ..] => verifier::run(names),
        ["logs", data] => logs::run(Path::new(data), None),
        ["logs", data, python] => logs::run(Path::new(data), Some(python)),
        ["mutants", ref names @ ..] => mutants::run(names),
        ["sequences"] => sequences::run(),
        ["silence", ref names @ ..] => upgrades::silence::run(names),
        ["soak"] => field::soak::run(15),
        ["soak", minutes] => field::soak::run(minutes.parse()?),
        ["spark"] => field::cluster::run(),
        ["speed", ref arguments @ ..] => speed::run(arguments),
        ["suite"] => suite::run(),
        ["upgrades", ref arguments @ ..] => upgrades::run(arguments),
        _ => bail!(USAGE),
    }
}
