//! A nondeterministic automaton with empty transitions. State 0 is the start.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Symbol;

pub type StateId = usize;

pub const START: StateId = 0;

/// Up to this many states, a scan is quicker than a hash set.
const FEW: usize = 16;

#[derive(Clone, Debug)]
pub struct Automaton {
    states: Vec<State>,
    /// The states that have, or had, a transition on each symbol.
    sources: FxHashMap<Symbol, Vec<StateId>>,
    /// For two symbols in a row, a state between them.
    junctions: FxHashMap<(Symbol, Symbol), StateId>,
    transition_count: usize,
    empty_transition_count: usize,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// Sorted by symbol, then by age. `None` is an empty transition.
    transitions: Vec<(Option<Symbol>, StateId)>,
    /// The symbol of the first transition to lead here.
    entered_by: Option<Symbol>,
    is_final: bool,
}

/// How far an automaton can follow a sequence.
pub struct Walk {
    pub length: usize,
    /// Where it may then stand. Never empty, and those reached without a last empty transition come first.
    pub states: Vec<StateId>,
}

impl Default for Automaton {
    fn default() -> Automaton {
        Automaton::new()
    }
}

impl Automaton {
    pub fn new() -> Automaton {
        Automaton {
            states: vec![State::default()],
            sources: FxHashMap::default(),
            junctions: FxHashMap::default(),
            transition_count: 0,
            empty_transition_count: 0,
        }
    }

    pub fn states(&self) -> std::ops::Range<StateId> {
        0..self.states.len()
    }

    /// Sorted by symbol. `None` is an empty transition.
    pub fn transitions(&self, state: StateId) -> &[(Option<Symbol>, StateId)] {
        &self.states[state].transitions
    }

    pub fn is_final(&self, state: StateId) -> bool {
        self.states[state].is_final
    }

    pub fn accepts(&self, sequence: &[Symbol]) -> bool {
        let walk = self.walk(START, sequence);
        walk.length == sequence.len() && self.can_end(&walk)
    }

    pub fn walk(&self, from: StateId, sequence: &[Symbol]) -> Walk {
        self.walk_from_any(&[from], sequence)
    }

    pub fn walk_from_any(&self, from: &[StateId], sequence: &[Symbol]) -> Walk {
        let (mut walk, mut next) = (Walk { length: 0, states: from.to_vec() }, Vec::new());
        let mut seen = FxHashSet::default();
        self.add_empty_successors(&mut walk.states, &mut seen);
        for &symbol in sequence {
            next.clear();
            walk.states.iter().for_each(|&state| next.extend(self.after(state, Some(symbol))));
            if next.is_empty() {
                break;
            }
            next.sort_unstable();
            next.dedup();
            self.add_empty_successors(&mut next, &mut seen);
            std::mem::swap(&mut walk.states, &mut next);
            walk.length += 1;
        }
        walk
    }

    /// Where one transition leads. `None` asks for the empty ones.
    pub fn after(&self, state: StateId, symbol: Option<Symbol>) -> impl Iterator<Item = StateId> {
        let transitions = &self.states[state].transitions;
        let first = if symbol.is_some() { transitions.partition_point(|&(label, _)| label < symbol) } else { 0 };
        transitions[first..].iter().take_while(move |&&(label, _)| label == symbol).map(|&(_, to)| to)
    }

    pub fn can_end(&self, walk: &Walk) -> bool {
        walk.states.iter().any(|&state| self.states[state].is_final)
    }

    pub fn next_symbols(&self, walk: &Walk) -> impl Iterator<Item = Symbol> {
        walk.states.iter().flat_map(|&state| &self.states[state].transitions).filter_map(|(symbol, _)| *symbol)
    }

    pub fn sources_of(&self, symbol: Symbol) -> &[StateId] {
        self.sources.get(&symbol).map_or(&[], Vec::as_slice)
    }

    /// A state that `first` led to when it was new, and that `second` leads on from.
    pub(super) fn junction(&self, first: Symbol, second: Symbol) -> Option<StateId> {
        self.junctions.get(&(first, second)).copied()
    }

    /// How many transitions were ever added, and how many of them are empty.
    pub(crate) fn transition_counts(&self) -> (usize, usize) {
        (self.transition_count, self.empty_transition_count)
    }

    pub fn add_state(&mut self) -> StateId {
        self.states.push(State::default());
        self.states.len() - 1
    }

    pub fn add_transition(&mut self, from: StateId, symbol: Option<Symbol>, to: StateId) {
        let transitions = &mut self.states[from].transitions;
        if transitions.is_empty() {
            // Most states never get a second one.
            transitions.reserve_exact(1);
        }
        transitions.insert(transitions.partition_point(|&(label, _)| label <= symbol), (symbol, to));
        self.transition_count += 1;
        let Some(symbol) = symbol else {
            self.empty_transition_count += 1;
            return;
        };
        self.sources.entry(symbol).or_default().push(from);
        self.states[to].entered_by.get_or_insert(symbol);
        if let Some(previous) = self.states[from].entered_by {
            self.junctions.entry((previous, symbol)).or_insert(from);
        }
    }

    pub fn make_final(&mut self, state: StateId) {
        self.states[state].is_final = true;
    }

    /// Moves all that follows a state to a new one, which it then leads to. The language stays the same.
    pub fn split(&mut self, state: StateId) -> StateId {
        let moved = std::mem::take(&mut self.states[state]);
        let second = self.add_state();
        self.states[second].is_final = moved.is_final;
        moved.transitions.into_iter().for_each(|(symbol, to)| self.add_transition(second, symbol, to));
        self.add_transition(state, None, second);
        second
    }

    /// Lets any sequence that `inner` accepts lead from one state to another.
    pub fn glue(&mut self, from: StateId, inner: Automaton, to: StateId) {
        let offset = self.states.len();
        self.add_transition(from, None, offset + START);
        self.states.resize_with(offset + inner.states.len(), State::default);
        for (state, copy) in inner.states.into_iter().zip(offset..) {
            state.transitions.into_iter().for_each(|(symbol, next)| self.add_transition(copy, symbol, offset + next));
            if state.is_final {
                self.add_transition(copy, None, to);
            }
        }
    }

    /// `seen` is scratch space.
    fn add_empty_successors(&self, states: &mut Vec<StateId>, seen: &mut FxHashSet<StateId>) {
        seen.clear();
        let mut done = 0;
        while let Some(&state) = states.get(done) {
            for next in self.after(state, None) {
                if states.len() > FEW && seen.is_empty() {
                    seen.extend(states.iter().copied());
                }
                if if seen.is_empty() { !states.contains(&next) } else { seen.insert(next) } {
                    states.push(next);
                }
            }
            done += 1;
        }
    }
}
