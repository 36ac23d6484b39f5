//! kBehavior (Mariani and Pezzè, "Behavior Capture and Test", section 4): extends an automaton to accept one more
//! sequence, by connecting the parts of it that the automaton already has.

use super::Symbol;
use super::automaton::{Automaton, START, StateId};

/// The paper's k.
const SHORTEST_MATCH: usize = 2;
/// How far ahead a match may begin, and how much of it is measured.
const LOOK_AHEAD: usize = 256;
/// The paper's search takes time in proportion to the automaton, and each empty transition can slow every later
/// walk. Beyond either of these, matches come from an index, and no empty transition is added.
const MOST_TRANSITIONS_SEARCHED: usize = 2048;
const MOST_EMPTY_TRANSITIONS: usize = 64;
/// Gaps within gaps. The innermost use the index, which needs no recursion.
const DEEPEST_GAP: usize = 8;

/// The paper's two ways to choose a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// The first match of this length, or else the longest.
    CutOff(usize),
    Longest,
}

impl Default for Search {
    fn default() -> Search {
        Search::CutOff(4)
    }
}

/// One change that a sequence made to an automaton.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Change {
    /// The events that are on the new path. Empty for a jump.
    pub events: std::ops::Range<usize>,
    pub from: StateId,
    /// `None` for a new state, or if `from` became final.
    pub to: Option<StateId>,
}

pub fn extend(automaton: &mut Automaton, sequence: &[Symbol]) {
    extend_with(automaton, sequence, Search::default());
}

pub fn extend_with(automaton: &mut Automaton, sequence: &[Symbol], search: Search) {
    Learner { search, depth: 0 }.extend(automaton, sequence, &mut |_| ());
}

pub(super) fn extend_and_report(automaton: &mut Automaton, sequence: &[Symbol], report: &mut dyn FnMut(Change)) {
    Learner { search: Search::default(), depth: 0 }.extend(automaton, sequence, report);
}

#[derive(Clone, Copy)]
struct Learner {
    search: Search,
    depth: usize,
}

/// From `offset` on, a stretch of the sequence can be followed from `state`.
struct Match {
    offset: usize,
    state: StateId,
}

impl Learner {
    fn extend(self, automaton: &mut Automaton, sequence: &[Symbol], report: &mut dyn FnMut(Change)) {
        let (mut state, mut position) = (START, 0);
        loop {
            let walk = automaton.walk(state, &sequence[position..]);
            let from = walk.states[0];
            position += walk.length;
            let rest = &sequence[position..];
            let Some(&next) = rest.first() else {
                if !automaton.can_end(&walk) {
                    automaton.make_final(from);
                    report(Change { events: position..position, from, to: None });
                }
                return;
            };
            let searches = self.can_search(automaton);
            if searches && let Some(found) = self.find_match(automaton, rest) {
                report(Change { events: position..position + found.offset, from, to: Some(found.state) });
                state = self.connect(automaton, from, &rest[..found.offset], found.state);
                position += found.offset;
            } else {
                let to = rest.get(1).filter(|_| !searches).and_then(|&second| automaton.junction(next, second));
                report(Change { events: position..position + 1, from, to });
                // One symbol at a time, so that a tail can fold onto itself.
                state = to.unwrap_or_else(|| automaton.add_state());
                automaton.add_transition(from, Some(next), state);
                position += 1;
            }
        }
    }

    fn can_search(self, automaton: &Automaton) -> bool {
        let (all, empty) = automaton.transition_counts();
        self.depth < DEEPEST_GAP && all < MOST_TRANSITIONS_SEARCHED && empty < MOST_EMPTY_TRANSITIONS
    }

    /// The longest match, and of those the earliest.
    fn find_match(self, automaton: &Automaton, sequence: &[Symbol]) -> Option<Match> {
        let enough = match self.search {
            Search::CutOff(length) => length.clamp(SHORTEST_MATCH, LOOK_AHEAD),
            Search::Longest => LOOK_AHEAD,
        };
        let (mut best, mut best_length) = (None, SHORTEST_MATCH - 1);
        for offset in 0..sequence.len().min(LOOK_AHEAD) {
            let window = &sequence[offset..sequence.len().min(offset + enough)];
            if window.len() <= best_length {
                break;
            }
            for &state in automaton.sources_of(window[0]) {
                let length = automaton.walk(state, window).length;
                if length == enough {
                    return Some(Match { offset, state });
                } else if length > best_length {
                    (best, best_length) = (Some(Match { offset, state }), length);
                }
            }
        }
        best
    }

    /// Returns the state in which the gap ends.
    fn connect(self, automaton: &mut Automaton, from: StateId, gap: &[Symbol], to: StateId) -> StateId {
        if gap.is_empty() {
            automaton.add_transition(from, None, to);
            return to;
        }
        // Without the split, a single insertion would become a loop.
        let to = if from == to { automaton.split(from) } else { to };
        let mut inner = Automaton::new();
        Learner { depth: self.depth + 1, ..self }.extend(&mut inner, gap, &mut |_| ());
        automaton.glue(from, inner, to);
        to
    }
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
