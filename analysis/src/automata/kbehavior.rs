//! kBehavior (Mariani and Pezzè, "Behavior Capture and Test", section 4): extends an automaton to accept one more
//! sequence, by connecting the parts of it that the automaton already has.

use super::Symbol;
use super::automaton::{Automaton, START, StateId};

/// The paper's k.
const SHORTEST_MATCH: usize = 2;
/// The search stops at a match this long.
const CUT_OFF: usize = 4;

/// From `offset` on, a stretch of the sequence can be followed from `state`.
struct Match {
    offset: usize,
    state: StateId,
}

pub fn extend(automaton: &mut Automaton, sequence: &[Symbol]) {
    let (mut state, mut rest) = (START, sequence);
    loop {
        let walk = automaton.walk(state, rest);
        let reached = walk.states[0];
        rest = &rest[walk.length..];
        let Some(&next) = rest.first() else {
            if !automaton.can_end(&walk) {
                automaton.make_final(reached);
            }
            return;
        };
        if let Some(found) = find_match(automaton, rest) {
            state = connect(automaton, reached, &rest[..found.offset], found.state);
            rest = &rest[found.offset..];
        } else {
            // One symbol at a time, so that a tail can fold onto itself.
            state = automaton.add_state();
            automaton.add_transition(reached, Some(next), state);
            rest = &rest[1..];
        }
    }
}

/// The longest match, and of those the earliest.
fn find_match(automaton: &Automaton, sequence: &[Symbol]) -> Option<Match> {
    let (mut best, mut best_length) = (None, SHORTEST_MATCH - 1);
    for offset in 0..sequence.len() {
        let window = &sequence[offset..sequence.len().min(offset + CUT_OFF)];
        for &state in automaton.sources_of(window[0]) {
            let length = automaton.walk(state, window).length;
            if length == CUT_OFF {
                return Some(Match { offset, state });
            } else if length > best_length {
                (best, best_length) = (Some(Match { offset, state }), length);
            }
        }
    }
    best
}

/// Returns the state in which the gap ends.
fn connect(automaton: &mut Automaton, from: StateId, gap: &[Symbol], to: StateId) -> StateId {
    if gap.is_empty() {
        automaton.add_transition(from, None, to);
        return to;
    }
    // Without the split, a single insertion would become a loop.
    let to = if from == to { automaton.split(from) } else { to };
    let mut inner = Automaton::new();
    extend(&mut inner, gap);
    automaton.glue(from, inner, to);
    to
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn symbols(text: &str) -> Vec<Symbol> {
        text.chars().map(Symbol::from).collect()
    }

    fn learned(sequences: &[&str]) -> impl Fn(&str) -> bool + use<> {
        let mut automaton = Automaton::new();
        sequences.iter().for_each(|sequence| extend(&mut automaton, &symbols(sequence)));
        move |sequence| automaton.accepts(&symbols(sequence))
    }

    #[test]
    fn one_sequence_can_form_a_loop() {
        let accepts = learned(&["sababe"]);
        assert!(accepts("sabe") && accepts("sababababe"));
        assert!(!accepts("sabae") && !accepts("se"));
    }

    #[test]
    fn an_insertion_is_optional_and_no_loop() {
        let accepts = learned(&["abcd", "abxcd"]);
        assert!(accepts("abcd") && accepts("abxcd"));
        assert!(!accepts("abxxcd"));
    }

    #[test]
    fn branches_combine() {
        let accepts = learned(&["abcdefg", "axcdefg", "abcdyfg"]);
        assert!(accepts("axcdyfg"));
        assert!(!accepts("acdefg"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_learned_sequence_is_accepted(sequences in vec(vec(0..5u32, 0..25), 1..8)) {
            let mut automaton = Automaton::new();
            sequences.iter().for_each(|sequence| extend(&mut automaton, sequence));
            prop_assert!(sequences.iter().all(|sequence| automaton.accepts(sequence)));
        }
    }
}
