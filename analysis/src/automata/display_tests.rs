//! Simplified automata and regular expressions keep the language, and stay small.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Automaton, StateId, Symbol, regular_expression, simplified};

const LONGEST_WORD: usize = 5;

/// A space is an empty transition.
fn automaton(transitions: impl IntoIterator<Item = (StateId, char, StateId)>, finals: &[StateId]) -> Automaton {
    let mut automaton = Automaton::new();
    for (from, letter, to) in transitions {
        while automaton.states().len() <= from.max(to) {
            automaton.add_state();
        }
        automaton.add_transition(from, (letter != ' ').then_some(letter.into()), to);
    }
    automaton.states().filter(|state| finals.contains(state)).for_each(|state| automaton.make_final(state));
    automaton
}

fn expression(automaton: &Automaton) -> Option<String> {
    regular_expression(automaton, |symbol| char::from_u32(symbol).unwrap().into())
}

type Words = BTreeSet<Vec<Symbol>>;

fn joined(starts: &Words, ends: &Words) -> Words {
    let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
    pairs.filter(|(start, end)| start.len() + end.len() <= LONGEST_WORD).map(|(a, b)| [&a[..], b].concat()).collect()
}

/// The short words of an expression, up to its closing bracket.
fn words_of(text: &mut std::iter::Peekable<std::str::Chars>) -> Words {
    let empty = Words::from([vec![]]);
    let (mut earlier_options, mut option) = (Words::new(), empty.clone());
    while let Some(letter) = text.next().filter(|&letter| letter != ')') {
        let mut part = match letter {
            ' ' => continue,
            '|' => {
                earlier_options.extend(std::mem::replace(&mut option, empty.clone()));
                continue;
            }
            '(' => words_of(text),
            _ => Words::from([vec![letter.into()]]),
        };
        if let Some(operator) = text.next_if(|&next| "?*+".contains(next)) {
            if operator != '?' {
                part = (0..LONGEST_WORD).fold(part.clone(), |words, _| &words | &joined(&words, &part));
            }
            if operator != '+' {
                part.insert(vec![]);
            }
        }
        option = joined(&option, &part);
    }
    &earlier_options | &option
}

fn accepted_words(automaton: &Automaton) -> Words {
    words_of(&mut "(a|b)*".chars().peekable()).into_iter().filter(|word| automaton.accepts(word)).collect()
}

#[test]
fn expressions_read_as_a_person_would_write_them() {
    let file = automaton([(0, 'o', 1), (1, 'w', 1), (1, 'r', 1), (1, 'f', 2), (1, ' ', 2), (2, 'c', 3)], &[3]);
    assert_eq!(expression(&file).unwrap(), "o (r | w)* f? c");
    assert_eq!(expression(&automaton([(0, 'a', 1), (1, ' ', 0)], &[1])).unwrap(), "a+");
    assert_eq!(expression(&automaton([(0, 'a', 1), (1, 'b', 2), (2, 'a', 1)], &[2])).unwrap(), "(a b)+");
    assert_eq!(expression(&automaton([], &[0])).unwrap(), "()");
    assert_eq!(expression(&Automaton::new()), None);
}

#[test]
fn an_exponential_automaton_only_loses_its_empty_transitions() {
    let tail = (2..40).flat_map(|state| [(state, 'a', state + 1), (state, 'b', state + 1)]);
    let late_letter = automaton([(0, 'a', 0), (0, 'b', 0), (0, ' ', 1), (1, 'a', 2)].into_iter().chain(tail), &[40]);
    assert_eq!(simplified(&late_letter).states().len(), 40);
    assert_eq!(expression(&late_letter), None);
}

#[test]
fn a_long_chain_needs_no_stack_and_a_quadratic_one_is_kept() {
    let chain = automaton((0..100_000).map(|state| (state, 'a', state + 1)), &[100_000]);
    assert_eq!(simplified(&chain).states().len(), 100_001);
    assert_eq!(expression(&chain), None);
    let skips = automaton((0..3_000).flat_map(|state| [(state, 'a', state + 1), (state, ' ', state + 1)]), &[3_000]);
    assert_eq!(simplified(&skips).transitions(0), skips.transitions(0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_language_stays_and_state_numbers_do_not_matter(
        transitions in prop::collection::vec((0..5usize, prop::sample::select(&['a', 'b', ' '][..]), 0..5usize), 4..12),
    ) {
        let original = automaton(transitions.iter().copied().chain([(4, ' ', 4)]), &[1, 4]);
        let simple = simplified(&original);
        prop_assert_eq!(accepted_words(&simple), accepted_words(&original));
        if let Some(text) = expression(&original) {
            prop_assert_eq!(words_of(&mut text.chars().peekable()), accepted_words(&original), "{}", text);
        }
        let mirrored = transitions.iter().rev().map(|&(from, letter, to)| ((5 - from) % 5, letter, (5 - to) % 5));
        let other = simplified(&automaton(mirrored.chain([(4, ' ', 4)]), &[1, 4]));
        prop_assert_eq!(format!("{other:?}"), format!("{simple:?}"));
    }
}
