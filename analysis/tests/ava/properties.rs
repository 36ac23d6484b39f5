//! What holds for every automaton and sequence.

use precedent_analysis::automata::kbehavior::{Search, extend_with};
use precedent_analysis::automata::{Automaton, extensions};
use precedent_analysis::ava::{Pattern, explain};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Nondeterministic, with cycles of empty transitions, dead ends and unreachable states.
fn any_automaton() -> impl Strategy<Value = Automaton> {
    let transitions = vec((0..6usize, option::weighted(0.8, 0..4u32), 0..6usize), 0..18);
    (transitions, vec(0..6usize, 0..3)).prop_map(|(transitions, finals)| {
        let mut automaton = Automaton::new();
        for _ in 1..6 {
            automaton.add_state();
        }
        transitions.into_iter().for_each(|(from, symbol, to)| automaton.add_transition(from, symbol, to));
        finals.into_iter().for_each(|state| automaton.make_final(state));
        automaton
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn any_automaton_can_be_extended(
        mut automaton in any_automaton(),
        sequences in vec(vec(0..6u32, 0..20), 1..5),
        search in prop_oneof![Just(Search::Longest), (0..6usize).prop_map(Search::CutOff)],
    ) {
        sequences.iter().for_each(|sequence| extend_with(&mut automaton, sequence, search));
        prop_assert!(sequences.iter().all(|sequence| automaton.accepts(sequence)));
    }

    #[test]
    fn exactly_the_rejected_sequences_are_explained(automaton in any_automaton(), sequence in vec(0..5u32, 0..12)) {
        let anomalies = explain(&automaton, &sequence);
        prop_assert_eq!(anomalies.is_empty(), automaton.accepts(&sequence));
        prop_assert_eq!(extensions(&automaton, &sequence).is_empty(), anomalies.is_empty());
        prop_assert!(anomalies.is_sorted_by(|first, second| first.position < second.position));
        for anomaly in anomalies {
            let confidences: Vec<f64> = anomaly.interpretations.iter().map(|each| each.confidence).collect();
            prop_assert!(!confidences.is_empty() && confidences.is_sorted_by(|first, second| first >= second));
            prop_assert!(confidences.iter().all(|&confidence| confidence > 0.0 && confidence <= 1.0));
        }
    }

    /// The context covers all of so short a sequence.
    #[test]
    fn the_expected_side_of_a_lone_anomaly_is_accepted(automaton in any_automaton(), sequence in vec(0..5u32, 0..5)) {
        if let [anomaly] = &explain(&automaton, &sequence)[..] {
            for interpretation in &anomaly.interpretations {
                let observed: Vec<_> = interpretation.alignment.iter().filter_map(|place| place.1).collect();
                let expected: Vec<_> = interpretation.alignment.iter().filter_map(|place| place.0).collect();
                let cannot_end = interpretation.pattern == Pattern::EarlyEnd && interpretation.missing.is_empty();
                prop_assert_eq!(&observed, &sequence);
                prop_assert!(cannot_end || automaton.accepts(&expected));
            }
        }
    }
}
