//! Inputs beyond the windows and the limits.

use std::time::Instant;

use precedent_analysis::automata::{MOST_EXTENSIONS, Symbol, extensions};
use precedent_analysis::ava::{MOST_ANOMALIES, Pattern, explain};

use crate::models::{Random, chain, from_expression, learned, symbols};

fn workloads(events: usize) -> Vec<(String, Vec<Vec<Symbol>>)> {
    let mut random = Random(0);
    let mut workloads = vec![("one repetitive trace".into(), vec![(0..events).map(|n| n as Symbol % 7).collect()])];
    for alphabet in [3, 20, 10_000] {
        workloads.push((format!("one trace over {alphabet}"), vec![random.events(events, alphabet)]));
        let short = (0..events / 10).map(|_| random.events(10, alphabet));
        workloads.push((format!("short traces over {alphabet}"), short.collect()));
    }
    workloads
}

#[test]
fn random_traces_are_accepted_once_learned() {
    for (name, sequences) in workloads(8_000) {
        let automaton = learned(&sequences);
        assert!(sequences.iter().all(|sequence| automaton.accepts(sequence)), "{name}");
    }
}

#[test]
fn a_fault_longer_than_the_window_is_one_anomaly() {
    let events: Vec<Symbol> = (0..10_000).collect();
    let automaton = chain(&events);
    let found = |parts: &[&[Symbol]]| -> Vec<_> {
        let anomalies = explain(&automaton, &parts.concat());
        let best = anomalies.iter().map(|anomaly| &anomaly.interpretations[0]);
        best.map(|best| (best.pattern, best.missing.len(), best.extra.len())).collect()
    };
    assert_eq!(found(&[&events[..100], &events[5100..]]), [(Pattern::Delete, 5000, 0)]);
    assert_eq!(found(&[&events[..100], &events[9999..]]), [(Pattern::Delete, 9899, 0)]);
    assert_eq!(found(&[&events[..100], &[20_000; 3000], &events[100..]]), [(Pattern::Insert, 0, 3000)]);
    assert_eq!(found(&[&events[..100]]), [(Pattern::EarlyEnd, 9900, 0)]);
    assert_eq!(found(&[&events[1..5000], &[0], &events[5000..]]), [(Pattern::Postponement, 0, 1)]);
    assert_eq!(found(&[&[5000], &events[..5000], &events[5001..]]), [(Pattern::Anticipation, 0, 1)]);
    assert_eq!(found(&[&[5000], &events[1..5000], &[0], &events[5001..]]), [(Pattern::Swap, 1, 1)]);
}

#[test]
fn anomalies_are_capped() {
    let faulty: Vec<Symbol> = (1000..2000).flat_map(|stray| [symbols("abcabc"), vec![stray]].concat()).collect();
    assert_eq!(explain(&from_expression("[abc]"), &faulty).len(), MOST_ANOMALIES);
    assert_eq!(extensions(&from_expression("[abc]"), &faulty).len(), MOST_EXTENSIONS);
}

#[test]
#[ignore = "prints the timings in docs/explanations.md"]
fn timings() {
    for (name, sequences) in [100_000, 1_000_000].into_iter().flat_map(workloads) {
        let started = Instant::now();
        let automaton = learned(&sequences);
        let learning = started.elapsed();
        assert!(sequences.iter().all(|sequence| automaton.accepts(sequence)));
        let walking = started.elapsed() - learning;
        let mut unseen = sequences.concat();
        unseen.reverse();
        unseen.insert(unseen.len() / 2, Symbol::MAX);
        let anomalies = explain(&automaton, &unseen).len();
        let explaining = started.elapsed() - learning - walking;
        let states = automaton.states().len();
        println!(
            "{name}: {states} states, learn {learning:.0?}, walk {walking:.0?}, explain {anomalies} in {explaining:.0?}"
        );
    }
}

#[test]
fn a_sketch_names_one_extra_missing_or_wrong_event() {
    use precedent_analysis::ava::{Pattern, sketch};
    let automaton = from_expression("abcdefgh");
    let read = |text: &str| {
        let sequence: Vec<Symbol> = text.chars().map(Symbol::from).collect();
        sketch(&automaton, &sequence).first().map(|anomaly| anomaly.interpretations[0].pattern)
    };
    let expected =
        [None, Some(Pattern::Insert), Some(Pattern::Delete), Some(Pattern::Replace), Some(Pattern::EarlyEnd)];
    assert_eq!(["abcdefgh", "abxcdefgh", "abdefgh", "abxdefgh", "abc"].map(read), expected);
}
