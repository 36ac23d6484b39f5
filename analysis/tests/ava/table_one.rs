//! Faults generated along the dimensions of the AVA paper's Table 1: pattern, start, length and distance.
//!
//! A case is right if it gives one anomaly, whose first interpretation has the pattern that was injected. In a model
//! with loops and branches, some faults leave no evidence of that pattern. Those are counted apart:
//! - accepted: the model accepts the faulty trace;
//! - ambiguous: another single fault, of no more events, gives the very same trace from one that the model accepts.
//!   The test undoes that fault and asks the automaton. A trace that is the beginning of an accepted one is an early
//!   end by definition.

use precedent_analysis::automata::{Automaton, Symbol};
use precedent_analysis::ava::{Anomaly, Pattern, explain};

use crate::models::{Random, chain, learned};
use crate::program::Program;

const LENGTHS: [usize; 5] = [1, 2, 3, 7, 12];
const DISTANCES: [usize; 5] = [1, 2, 3, 10, 15];
const UNKNOWN: Symbol = 1000;

#[test]
fn straight_models() {
    let trace: Vec<Symbol> = (0..50).collect();
    assert_meets_bar(measure("straight", [(chain(&trace), trace)]));
}

#[test]
fn models_with_loops_and_branches() {
    assert_meets_bar(measure("loops and branches", (0..3).map(written_model)));
}

#[test]
fn models_learned_from_eight_traces() {
    assert_meets_bar(measure("learned", (3..6).map(learned_model)));
}

#[test]
#[ignore = "prints the wider figures in docs/explanations.md"]
fn many_models() {
    measure("loops and branches", (1000..1100).map(written_model));
    measure("learned", (1100..1200).map(learned_model));
    let loops = [2, 3, 5, 8, 20].map(|length| {
        let trace: Vec<Symbol> = [100].into_iter().chain((0..length).cycle().take(120)).chain([101]).collect();
        (learned(std::slice::from_ref(&trace)), trace)
    });
    measure("one loop", loops);
}

fn written_model(seed: u64) -> (Automaton, Vec<Symbol>) {
    let mut program = Program::random(seed);
    (program.automaton(), program.run())
}

fn learned_model(seed: u64) -> (Automaton, Vec<Symbol>) {
    let mut program = Program::random(seed);
    let traces: Vec<_> = (0..8).map(|_| program.run()).collect();
    (learned(&traces), traces[3].clone())
}

#[track_caller]
fn assert_meets_bar((basic, composite): (Tally, Tally)) {
    assert_eq!(basic.wrong, 0);
    // The ambiguous ones count against this bar.
    assert!(composite.right * 100 >= (composite.right + composite.wrong + composite.ambiguous) * 95);
}

#[derive(Debug, Default)]
struct Tally {
    right: usize,
    wrong: usize,
    ambiguous: usize,
    accepted: usize,
}

fn measure(name: &str, models: impl IntoIterator<Item = (Automaton, Vec<Symbol>)>) -> (Tally, Tally) {
    let (mut basic, mut composite) = (Tally::default(), Tally::default());
    for (automaton, trace) in models {
        for fault in faults(&trace) {
            let tally = if fault.pattern <= Pattern::EarlyEnd { &mut basic } else { &mut composite };
            match &explain(&automaton, &fault.trace)[..] {
                [] => tally.accepted += 1,
                [only] if only.interpretations[0].pattern == fault.pattern => tally.right += 1,
                [only] if is_as_simple(&automaton, &fault, only) => tally.ambiguous += 1,
                _ => tally.wrong += 1,
            }
        }
    }
    println!("{name}: basic {basic:?}, composite {composite:?}");
    (basic, composite)
}

fn is_as_simple(automaton: &Automaton, fault: &Fault, anomaly: &Anomaly) -> bool {
    let best = &anomaly.interpretations[0];
    let (expected, observed): (Vec<_>, Vec<_>) = best.alignment.iter().copied().unzip();
    let [expected, observed] = [expected, observed].map(|side| side.into_iter().flatten().collect::<Vec<_>>());
    let can_be_undone = (0..=fault.trace.len()).any(|start| {
        let (before, rest) = fault.trace.split_at(start);
        rest.strip_prefix(&observed[..]).is_some_and(|after| automaton.accepts(&[before, &expected, after].concat()))
    });
    can_be_undone && (best.pattern == Pattern::EarlyEnd || best.missing.len() + best.extra.len() <= fault.events)
}

struct Fault {
    pattern: Pattern,
    /// Missing plus extra.
    events: usize,
    trace: Vec<Symbol>,
}

fn faults(trace: &[Symbol]) -> Vec<Fault> {
    let (mut faults, mut random) = (Vec::new(), Random(0));
    let mut add = |pattern, events, parts: &[&[Symbol]]| faults.push(Fault { pattern, events, trace: parts.concat() });
    // The paper's six starts, and three in the middle. One near the end leaves that many events after the fault.
    let splits = |span: usize| {
        let last = trace.len() - span;
        [0, 1, 2, 3, last / 3, last / 2, last * 2 / 3, last - 3, last - 2]
            .map(|start| (&trace[..start], &trace[start..start + span], &trace[start + span..]))
    };
    for length in LENGTHS {
        let unknown: Vec<Symbol> = (UNKNOWN..).take(length).collect();
        for (before, block, after) in splits(length) {
            add(Pattern::Delete, length, &[before, after]);
            add(Pattern::Insert, length, &[before, &unknown, block, after]);
            add(Pattern::Replace, 2 * length, &[before, &unknown, after]);
            add(Pattern::Insert, length, &[before, block, block, after]);
            // Events that the model knows from elsewhere in the trace.
            let elsewhere: Vec<Symbol> = trace.iter().copied().filter(|event| !block.contains(event)).collect();
            let known: Vec<Symbol> = (0..length).map(|_| elsewhere[random.below(elsewhere.len())]).collect();
            add(Pattern::Insert, length, &[before, &known, block, after]);
            add(Pattern::Replace, 2 * length, &[before, &known, after]);
            add(Pattern::EarlyEnd, length + after.len(), &[before]);
        }
        for distance in DISTANCES {
            // One move has two names, and the shorter block decides between them.
            let name = |early: usize, late: usize| match early.cmp(&late) {
                std::cmp::Ordering::Less => Pattern::Anticipation,
                std::cmp::Ordering::Equal => Pattern::Swap,
                std::cmp::Ordering::Greater => Pattern::Postponement,
            };
            for (before, span, after) in splits(length + distance) {
                for (early, late) in [(length, distance), (distance, length)] {
                    let events = if early == late { early + late } else { early.min(late) };
                    add(name(early, late), events, &[before, &span[late..], &span[..late], after]);
                }
            }
            for (before, span, after) in splits(2 * length + distance) {
                let (late, between, early) = (&span[..length], &span[length..][..distance], &span[length + distance..]);
                add(Pattern::Swap, 2 * length, &[before, early, between, late, after]);
            }
        }
    }
    faults
}
