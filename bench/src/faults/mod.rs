//! Whether `diagnose` flags the tests that a planted fault fails, and how high it ranks the faulty method.

mod spectrum;
mod suite;
mod tally;
mod traces;

use anyhow::{Context, Result, ensure};

use crate::jobs::run_side_by_side;
use crate::mutants::sample::{Library, Mutant};
use suite::{Subject, Suite};
use tally::{Outcome, Tally};
use traces::{Diagnosis, Traces};

const RECORD_AGAIN: &str = "--record";
const HOLD_OUT: [&str; 2] = ["--hold-out", "10"];

const SUBJECTS: [Subject; 3] = [
    Subject {
        library: Library { name: "cli", artifact: "commons-cli:commons-cli:1.5.0", prefix: "org.apache.commons.cli." },
        packages: &["org.apache.commons.cli."],
        // It compares URLs, which looks their hosts up.
        left_out: &["PatternOptionBuilder"],
    },
    Subject {
        library: Library {
            name: "codec",
            artifact: "commons-codec:commons-codec:1.15",
            prefix: "org.apache.commons.codec.",
        },
        // The other packages' tests take many seconds, as do those of Beider-Morse.
        packages: &["org.apache.commons.codec.language.", "org.apache.commons.codec.net."],
        left_out: &[".bm."],
    },
    Subject {
        library: Library {
            name: "validator",
            artifact: "commons-validator:commons-validator:1.7",
            prefix: "org.apache.commons.validator.",
        },
        packages: &["org.apache.commons.validator.routines."],
        // One takes as long as all the rest, and the other needs a runner of its own.
        left_out: &["UrlValidator", "DomainValidatorStartup"],
    },
];

/// A name is a library's, or one fault's.
pub fn run(arguments: &[&str]) -> Result<()> {
    let records_again = arguments.contains(&RECORD_AGAIN);
    let names: Vec<&str> = arguments.iter().copied().filter(|word| *word != RECORD_AGAIN).collect();
    let mut chosen = Vec::new();
    for subject in &SUBJECTS {
        let library = subject.library.name;
        if names.is_empty() || names.iter().any(|name| name.split('/').next() == Some(library)) {
            let suite = subject.suite().context(library)?;
            let mut faults = suite.faults().context(library)?;
            let whole = names.is_empty() || names.contains(&library);
            faults.retain(|fault| whole || names.contains(&fault.name.as_str()));
            chosen.push((suite, faults));
        }
    }
    for name in names {
        ensure!(
            chosen
                .iter()
                .any(|(suite, faults)| suite.library.name == name || faults.iter().any(|fault| fault.name == name)),
            "{name} is no library, and no mutant that fails a test; choose from {}",
            SUBJECTS.map(|subject| subject.library.name).join(", ")
        );
    }
    let (mut total, mut summaries) = (Tally::default(), String::new());
    for (suite, faults) in &chosen {
        let tally = study(suite, faults, records_again).context(suite.library.name)?;
        summaries += &format!("{}:\n{tally}", suite.library.name);
        total.absorb(tally);
    }
    print!("{summaries}in all:\n{total}");
    ensure!(total.meets_targets(), "a target is missed");
    Ok(())
}

fn study(suite: &Suite, faults: &[Mutant], records_again: bool) -> Result<Tally> {
    let sound = Traces::kept_in(&suite.folder, suite, &suite.class_path, records_again)?.diagnose(&HOLD_OUT)?;
    ensure!(sound.failing_tests.is_empty(), "tests of the sound library fail under the agent");
    ensure!(!sound.held_out_tests.is_empty(), "no test was held out");
    let flagged: Vec<_> = sound.held_out_tests.iter().filter(|test| test.is_flagged).collect();
    flagged.iter().for_each(|test| println!("{:<14}held out and flagged: {}", suite.library.name, test.name));
    let faults = run_side_by_side(faults, |fault| {
        let outcome = judge(suite, fault, records_again).unwrap_or_else(|error| miss(fault, &error));
        println!("{:<14}{outcome} {}", fault.name, fault.description);
        Ok(outcome)
    })?;
    Ok(Tally { faults, held_out: sound.held_out_tests.len(), held_out_flagged: flagged.len() })
}

fn judge(suite: &Suite, fault: &Mutant, records_again: bool) -> Result<Outcome> {
    let traces = Traces::kept_in(&fault.folder, suite, &fault.mutated(&suite.class_path), records_again)?;
    let spectrum = traces.spectrum()?;
    ensure!(!spectrum.failed.is_empty(), "no test failed under the agent");
    // Ochiai keeps its result if `diagnose` gives up.
    let diagnosis: Diagnosis = traces.diagnose(&[]).unwrap_or_else(|error| miss(fault, &error));
    Ok(Outcome {
        failing_tests: spectrum.failed.len(),
        flagged_tests: spectrum.failed.iter().filter(|test| diagnosis.flags(test)).count(),
        rank: diagnosis.rank_of(&fault.method),
        ochiai: spectrum.ochiai_standing(&fault.method),
    })
}

/// A fault on which Precedent gives up stays in the study, and counts against it.
fn miss<Nothing: Default>(fault: &Mutant, error: &anyhow::Error) -> Nothing {
    println!("{:<14}COUNTED AS A MISS: {error:#}", fault.name);
    Nothing::default()
}
