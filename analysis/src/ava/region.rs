//! The part of an automaton that lies near a departure, so that the work does not grow with the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::automata::{Automaton, StateId, Symbol};

const MOST_STATES: usize = 1024;
/// No further state is added beyond this many transitions.
const MOST_TRANSITIONS: usize = 1 << 15;
/// A transition on an event that was not observed counts as this many steps, so that a state with thousands of them
/// does not crowd out the paths that matter.
const UNOBSERVED_DISTANCE: usize = 3;

pub struct Region {
    /// With its own numbering of states.
    pub automaton: Automaton,
    pub is_whole: bool,
    /// By each state's number in the whole automaton.
    numbers: FxHashMap<StateId, StateId>,
}

impl Region {
    /// The nearest states to `centres`, of which the first are kept if there are too many.
    pub fn around(whole: &Automaton, centres: impl Iterator<Item = StateId>, observed: &[Symbol]) -> Region {
        let observed: FxHashSet<Symbol> = observed.iter().copied().collect();
        let mut queue: BinaryHeap<_> = centres.enumerate().map(|(order, state)| Reverse((0, order, state))).collect();
        let (mut originals, mut numbers, mut transitions) = (Vec::new(), FxHashMap::default(), 0);
        while originals.len() < MOST_STATES
            && transitions < MOST_TRANSITIONS
            && let Some(Reverse((distance, order, state))) = queue.pop()
        {
            if numbers.contains_key(&state) {
                continue;
            }
            numbers.insert(state, originals.len());
            originals.push(state);
            transitions += whole.transitions(state).len();
            for &(symbol, next) in whole.transitions(state) {
                let step = symbol.map_or(0, |symbol| if observed.contains(&symbol) { 1 } else { UNOBSERVED_DISTANCE });
                queue.push(Reverse((distance + step, order, next)));
            }
        }
        let mut automaton = Automaton::new();
        for _ in 1..originals.len() {
            automaton.add_state();
        }
        for (state, &original) in originals.iter().enumerate() {
            if whole.is_final(original) {
                automaton.make_final(state);
            }
            for &(symbol, next) in whole.transitions(original) {
                if let Some(&next) = numbers.get(&next) {
                    automaton.add_transition(state, symbol, next);
                }
            }
        }
        Region { automaton, is_whole: queue.is_empty(), numbers }
    }

    pub fn renumbered(&self, originals: &[StateId]) -> Vec<StateId> {
        originals.iter().filter_map(|original| self.numbers.get(original).copied()).collect()
    }
}
