//! How many of a library's mutants are reported to a client that asserts nothing, and whether at the right call.

pub mod sample;
mod tally;
mod verdict;

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::client::{CLIENT_JDK, Checked, Launch};
use crate::jobs::run_side_by_side;
use crate::lab::{Lab, project};
use sample::{Library, Mutant};
use tally::Tally;
use verdict::{Verdict, place_of};

const MUTANTS_OF_EACH: usize = 100;
const LEARNED_SEED: &str = "1";
const OTHER_SEEDS: [&str; 5] = ["2", "3", "4", "5", "6"];

const CLIENTS: [Client; 3] = [
    Client {
        class: "CsvClient",
        library: Library {
            name: "csv",
            artifact: "org.apache.commons:commons-csv:1.10.0",
            prefix: "org.apache.commons.csv.",
        },
    },
    Client {
        class: "GsonClient",
        library: Library { name: "gson", artifact: "com.google.code.gson:gson:2.11.0", prefix: "com.google.gson." },
    },
    Client {
        class: "JsoupClient",
        library: Library { name: "jsoup", artifact: "org.jsoup:jsoup:1.21.2", prefix: "org.jsoup." },
    },
];

struct Client {
    class: &'static str,
    library: Library,
}

/// A client that has been compiled and learned on the sound library.
struct Subject<'a> {
    client: &'a Client,
    jars: String,
    lab: Lab,
    digest: String,
}

/// A name is a library's, or one mutant's.
pub fn run(names: &[&str]) -> Result<()> {
    let mut tallies = Vec::new();
    for client in &CLIENTS {
        let library = client.library.name;
        if names.is_empty() || names.iter().any(|name| name.split('/').next() == Some(library)) {
            tallies.push((library, client.study(names).context(library)?));
        }
    }
    ensure!(!tallies.is_empty(), "choose from {}", CLIENTS.map(|client| client.library.name).join(", "));
    tallies.iter().for_each(|(library, tally)| println!("{library}: {tally}"));
    let total = tallies.iter().fold(Tally::default(), |total, (_, tally)| total + *tally);
    println!("in all: {total}");
    ensure!(total.meets_targets(), "a target is missed");
    Ok(())
}

impl Client {
    fn study(&self, names: &[&str]) -> Result<Tally> {
        let (lab, jars) = (Lab::on_jdk(CLIENT_JDK)?, self.library.jars()?);
        let sources = [self.class, "Workload"].map(|name| project(&format!("bench/mutants/clients/{name}.java")));
        lab.compile_all(&sources, &jars)?;
        let digest_with = |jars: &str| anyhow::Ok(lab.java(&self.as_learned(jars).words())?.succeeded()?.stdout);
        let digest = digest_with(&jars)?;
        let workload = (fs::read(&sources[0])?, fs::read(&sources[1])?, LEARNED_SEED);
        let mut mutants = self.library.sample(MUTANTS_OF_EACH, workload, &lab, |probed| {
            ensure!(digest_with(probed)? == digest, "the probes changed what the client receives");
            Ok(())
        })?;
        let whole = names.is_empty() || names.contains(&self.library.name);
        mutants.retain(|mutant| whole || names.contains(&mutant.name.as_str()));
        ensure!(!mutants.is_empty(), "there is no such mutant");

        self.as_learned(&jars).learn(&lab, &format!("{}*", self.library.prefix))?;
        let subject = Subject { client: self, jars, lab, digest };
        subject.ensure_silence_without_mutant()?;
        let false_alarms = if whole { subject.other_workloads()? } else { Tally::default() };
        let judge = |mutant: &Mutant| subject.judge(mutant, !whole).with_context(|| mutant.name.clone());
        Ok(run_side_by_side(&mutants, judge)?.into_iter().fold(false_alarms, |total, tally| total + tally))
    }

    fn as_learned(&self, jars: &str) -> Launch {
        Launch::new(jars, &[self.class, LEARNED_SEED])
    }

    /// The client ignores the extra argument. It names another scenario, for which no results are remembered.
    fn as_unknown_scenario(&self, jars: &str) -> Launch {
        Launch::new(jars, &[self.class, LEARNED_SEED, "unknown"])
    }
}

impl Subject<'_> {
    /// Otherwise every mutant would count as reported.
    fn ensure_silence_without_mutant(&self) -> Result<()> {
        for launch in [self.client.as_learned(&self.jars), self.client.as_unknown_scenario(&self.jars)] {
            let checked = launch.check(&self.own_lab()?)?;
            ensure!(checked.findings.is_empty(), "the sound library has findings:{checked}");
        }
        Ok(())
    }

    fn other_workloads(&self) -> Result<Tally> {
        let counts = run_side_by_side(&OTHER_SEEDS, |seed| {
            let checked = Launch::new(&self.jars, &[self.client.class, seed]).check(&self.own_lab()?)?;
            println!("{} with seed {seed}: {} false alarms{checked}", self.client.library.name, checked.findings.len());
            Ok(checked.findings.len())
        })?;
        Ok(Tally { other_workloads: counts.len(), false_alarms: counts.iter().sum(), ..Tally::default() })
    }

    fn judge(&self, mutant: &Mutant, in_detail: bool) -> Result<Tally> {
        let (lab, jars) = (self.own_lab()?, mutant.mutated(&self.jars));
        let check = || self.client.as_learned(&jars).check(&lab);
        let details = |checked: &Checked| if in_detail { checked.to_string() } else { String::new() };
        let mut tally = Tally::default();
        let (outcome, details) = match Verdict::of(mutant, self, &lab)? {
            Verdict::Hangs => {
                tally.hanging = 1;
                ("hangs".to_owned(), String::new())
            }
            Verdict::ChangesNothing => {
                let checked = check()?;
                (tally.harmless, tally.harmless_reported) = (1, usize::from(!checked.findings.is_empty()));
                let outcome = checked.findings.first().map(|first| format!("REPORTED at {}", place_of(first)));
                (format!("harmless, {}", outcome.as_deref().unwrap_or("silent")), details(&checked))
            }
            Verdict::Changes(border_calls) => {
                let checked = failure_as_miss(mutant, check());
                let general = failure_as_miss(mutant, self.client.as_unknown_scenario(&jars).check(&lab));
                let first = checked.findings.first();
                tally.changing = 1;
                tally.reported = usize::from(first.is_some());
                tally.located = usize::from(first.is_some_and(|first| border_calls.include(first)));
                tally.reported_by_general_model = usize::from(!general.findings.is_empty());
                let outcome = match first {
                    Some(_) if tally.located == 1 => format!("located, first of {}", checked.findings.len()),
                    Some(first) => format!("ELSEWHERE at {}", place_of(first)),
                    None => "MISSED".to_owned(),
                };
                let ran_in =
                    if in_detail { format!("\n    ran in {}", border_calls.0.join(" ")) } else { String::new() };
                (outcome, ran_in + &details(&checked))
            }
        };
        println!("{:<10}{outcome:<22}  {}{details}", mutant.name, mutant.description);
        Ok(tally)
    }

    /// Jobs cannot share a lab's files of output.
    fn own_lab(&self) -> Result<Lab> {
        let lab = Lab::on_jdk(CLIENT_JDK)?;
        lab.copy_from(&self.lab, &["classes", "precedent.model"])?;
        Ok(lab)
    }
}

/// A mutant can break a library so early that `check` gives up. That is no finding, and no reason to end the study.
fn failure_as_miss(mutant: &Mutant, checked: Result<Checked>) -> Checked {
    checked.unwrap_or_else(|error| {
        println!("{:<10}CHECK FAILED: {}", mutant.name, error.to_string().lines().last().unwrap_or_default());
        Checked { digest: String::new(), findings: Vec::new() }
    })
}
