//! An automaton with the same language that is easier to read.

use rustc_hash::FxHashMap;

use super::minimisation::minimised;
use super::{Automaton, START, StateId, Symbol};

/// Determinising may add this many states to those that the automaton has.
const MAX_ADDED_STATES: usize = 1_000;

/// Each attempt may look at this many states and transitions, and some more for each that the automaton has.
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_PART: usize = 8;

/// The smallest deterministic automaton for the same language, with states numbered breadth first by symbol.
///
/// Where that would add more than 1,000 states or take more than linear time, only the empty transitions are removed.
/// Where that too would, the automaton stays as it is.
pub fn simplified(automaton: &Automaton) -> Automaton {
    smallest_deterministic(automaton)
        .or_else(|| Construction::new(automaton).run(Targets::Apart))
        .unwrap_or_else(|| automaton.clone())
}

pub(super) fn smallest_deterministic(automaton: &Automaton) -> Option<Automaton> {
    Construction::new(automaton).run(Targets::Together).map(|deterministic| minimised(&deterministic))
}

/// What becomes of the states that one symbol leads to.
#[derive(Clone, Copy)]
enum Targets {
    Together,
    Apart,
}

/// The subset construction, which gives up in time.
struct Construction<'a> {
    original: &'a Automaton,
    steps_left: usize,
    /// For each original state, the new state in whose making it was last looked at.
    last_visitor: Vec<Option<StateId>>,
}

impl Construction<'_> {
    fn new(original: &Automaton) -> Construction<'_> {
        let parts: usize = original.states().map(|state| 1 + original.transitions(state).len()).sum();
        let last_visitor = vec![None; original.states().len()];
        Construction { original, steps_left: BASE_STEPS + STEPS_PER_PART * parts, last_visitor }
    }

    fn run(mut self, targets: Targets) -> Option<Automaton> {
        let mut result = Automaton::new();
        let mut numbers = FxHashMap::from_iter([(vec![START], START)]);
        let mut pending = vec![(START, vec![START])];
        while let Some((state, members)) = pending.pop() {
            let (is_final, moves) = self.moves(state, members)?;
            if is_final {
                result.make_final(state);
            }
            for group in moves.chunk_by(|one, next| matches!(targets, Targets::Together) && one.0 == next.0) {
                let members = group.iter().map(|&(_, to)| to).collect();
                let to = *numbers.entry(members).or_insert_with_key(|members| {
                    let added = result.add_state();
                    pending.push((added, members.clone()));
                    added
                });
                result.add_transition(state, Some(group[0].0), to);
            }
            if result.states().len() > self.original.states().len() + MAX_ADDED_STATES {
                return None;
            }
        }
        Some(result)
    }

    /// Whether these states can end, and their sorted transitions, both after any number of empty ones.
    fn moves(&mut self, visitor: StateId, mut pending: Vec<StateId>) -> Option<(bool, Vec<(Symbol, StateId)>)> {
        let mut is_final = false;
        let mut moves = Vec::new();
        while let Some(state) = pending.pop() {
            if self.last_visitor[state].replace(visitor) == Some(visitor) {
                continue;
            }
            self.steps_left = self.steps_left.checked_sub(1 + self.original.transitions(state).len())?;
            is_final |= self.original.is_final(state);
            for &(symbol, to) in self.original.transitions(state) {
                match symbol {
                    Some(symbol) => moves.push((symbol, to)),
                    None => pending.push(to),
                }
            }
        }
        moves.sort_unstable();
        moves.dedup();
        Some((is_final, moves))
    }
}
