//! One letter is one event: `<` constructs, and `o`, `r`, `w`, `f` and `c` open, read, write, flush and close.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::learn;
use crate::automata::{Automaton, Symbol, regular_expression};

fn symbols(letters: &str) -> Vec<Symbol> {
    letters.bytes().map(Symbol::from).collect()
}

fn learned(samples: &[(&str, u64)]) -> Automaton {
    let sequences: Vec<_> = samples.iter().map(|&(letters, count)| (symbols(letters), count)).collect();
    learn(&sequences, |symbol| symbol)
}

#[track_caller]
fn assert_verdicts(automaton: &Automaton, accepted: &[&str], rejected: &[&str]) {
    accepted.iter().for_each(|letters| assert!(automaton.accepts(&symbols(letters)), "{letters} is rejected"));
    rejected.iter().for_each(|letters| assert!(!automaton.accepts(&symbols(letters)), "{letters} is accepted"));
}

/// The protocol learned from every word of up to six events that a machine accepts.
fn relearned(transitions: &[(u8, &str, u8)], finals: &[u8]) -> String {
    let mut walks = vec![(0, Vec::new())];
    let mut sequences = Vec::new();
    while let Some((state, word)) = walks.pop() {
        for &(_, letters, to) in transitions.iter().filter(|(from, ..)| *from == state && word.len() < 6) {
            walks.extend(letters.bytes().map(|letter| (to, [&word[..], &[letter.into()]].concat())));
        }
        sequences.extend(finals.contains(&state).then_some((word, 20)));
    }
    let name = |symbol| char::from(symbol as u8).to_string();
    regular_expression(&learn(&sequences, name), name).unwrap()
}

#[test]
fn a_dozen_objects_teach_a_life_cycle() {
    let file = learned(&[("<owc", 6), ("<owwc", 6)]);
    assert_verdicts(&file, &["<owwwwwc"], &["<owcw", "<wc", "<ow", "<owcc", "<oowc", "owc", ""]);
}

#[test]
fn each_fault_is_rejected_from_the_documented_number_of_objects() {
    for (fault, objects) in [("<owcw", 4), ("<owcc", 4), ("<ow", 4), ("<oowc", 8), ("<wc", 12), ("<oc", 12)] {
        let accepts = |each: u64| learned(&[("<owc", each), ("<owwc", each)]).accepts(&symbols(fault));
        assert!(accepts(objects / 2 - 1) && !accepts(objects / 2), "{fault}");
    }
}

#[test]
fn two_objects_teach_only_the_constructor_and_the_events() {
    assert_verdicts(&learned(&[("<owc", 2)]), &["<owcw", "<wc", "<ow"], &["owc", "<o<wc", "<orc"]);
}

#[test]
fn a_rare_event_is_free_except_after_the_end() {
    let file = learned(&[("<owc", 20), ("<owwc", 20), ("<owfc", 1)]);
    assert_verdicts(&file, &["<ofwfwc"], &["<owcf", "<owf"]);
}

#[test]
fn a_ban_outlasts_events_that_leave_the_state_alone() {
    let transitions = [(0, "<", 1), (1, "g", 1), (1, "o", 2), (2, "gw", 2), (2, "c", 3), (3, "g", 3)];
    assert_eq!(relearned(&transitions, &[3]), "< g* o (g | w)* c g*");
}

#[test]
fn cycles_are_learned_with_and_without_a_constructor() {
    assert_eq!(relearned(&[(0, "<", 1), (1, "o", 2), (2, "rw", 2), (2, "c", 1)], &[1]), "< (o (r | w)* c)*");
    assert_eq!(relearned(&[(0, "o", 1), (1, "c", 0)], &[0]), "(o c)*");
}

#[test]
fn a_permission_that_any_call_revokes_is_a_habit() {
    let varied = ["<abxs", "<xaxs", "<xbxs", "<xcxs", "<xdxs", "<xsxs"].map(|letters| (letters, 100));
    assert_verdicts(&learned(&varied), &["<xasxs"], &[]);
}

#[test]
fn no_samples_accept_nothing_and_an_empty_one_only_itself() {
    assert_verdicts(&learned(&[]), &[], &[""]);
    assert_verdicts(&learned(&[("", u64::MAX)]), &[""], &["o"]);
}

#[test]
fn ten_thousand_distinct_events_stay_small() {
    let sequence: Vec<Symbol> = (0..10_000).collect();
    let automaton = learn(&[(sequence.clone(), u64::MAX)], |symbol| symbol);
    assert!(automaton.accepts(&sequence));
    assert!(automaton.states().map(|state| automaton.transitions(state).len()).sum::<usize>() <= 500_000);
}

#[test]
fn twenty_independent_locks_do_not_make_a_million_states() {
    let overlapping = |(one, other): (Symbol, Symbol)| (vec![one, other, one + 20, other + 20, one, one + 20], 1_000);
    let pairs = (0..20).flat_map(|one| (0..20).map(move |other| (one, other))).filter(|(one, other)| one != other);
    let sequences: Vec<_> = pairs.map(overlapping).collect();
    let automaton = learn(&sequences, |symbol| symbol);
    assert!((100..=2_001).contains(&automaton.states().len()));
    assert!(sequences.iter().all(|(sequence, _)| automaton.accepts(sequence)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn samples_are_accepted_and_neither_their_order_nor_their_numbers_matter(
        sequences in prop::collection::vec((prop::collection::vec(0..7u32, 0..8), 0..200u64), 1..10),
    ) {
        let automaton = learn(&sequences, |symbol| symbol);
        prop_assert!(sequences.iter().all(|(sequence, _)| automaton.accepts(sequence)));

        let mirror = |symbol: Symbol| 100 - symbol;
        let mirrored =
            sequences.iter().rev().map(|(events, count)| (events.iter().copied().map(mirror).collect(), *count));
        let other = learn(&mirrored.collect::<Vec<_>>(), mirror);
        prop_assert_eq!(other.states(), automaton.states());
        for state in automaton.states() {
            let mut restored: Vec<_> =
                other.transitions(state).iter().map(|&(event, to)| (event.map(mirror), to)).collect();
            restored.sort();
            prop_assert_eq!(restored, automaton.transitions(state));
            prop_assert_eq!(other.is_final(state), automaton.is_final(state));
        }
    }
}
