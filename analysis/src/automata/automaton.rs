//! A nondeterministic automaton with empty transitions. State 0 is the start.

use rustc_hash::FxHashMap;

use super::Symbol;

pub type StateId = usize;

pub const START: StateId = 0;

#[derive(Clone, Debug)]
pub struct Automaton {
    states: Vec<State>,
    /// The states that have, or had, a transition on each symbol.
    sources: FxHashMap<Symbol, Vec<StateId>>,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// `None` is an empty transition.
    transitions: Vec<(Option<Symbol>, StateId)>,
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
        Automaton { states: vec![State::default()], sources: FxHashMap::default() }
    }

    pub fn states(&self) -> std::ops::Range<StateId> {
        0..self.states.len()
    }

    /// `None` is an empty transition.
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
        let mut walk = Walk { length: 0, states: self.with_empty_successors(vec![from]) };
        for &symbol in sequence {
            let mut next: Vec<StateId> =
                walk.states.iter().flat_map(|&state| self.after(state, Some(symbol))).collect();
            if next.is_empty() {
                break;
            }
            next.sort_unstable();
            next.dedup();
            walk = Walk { length: walk.length + 1, states: self.with_empty_successors(next) };
        }
        walk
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

    pub fn add_state(&mut self) -> StateId {
        self.states.push(State::default());
        self.states.len() - 1
    }

    pub fn add_transition(&mut self, from: StateId, symbol: Option<Symbol>, to: StateId) {
        self.states[from].transitions.push((symbol, to));
        if let Some(symbol) = symbol {
            self.sources.entry(symbol).or_default().push(from);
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
        for state in inner.states {
            let copy = self.add_state();
            state.transitions.into_iter().for_each(|(symbol, next)| self.add_transition(copy, symbol, offset + next));
            if state.is_final {
                self.add_transition(copy, None, to);
            }
        }
    }

    fn after(&self, state: StateId, symbol: Option<Symbol>) -> impl Iterator<Item = StateId> {
        self.states[state].transitions.iter().filter(move |(label, _)| *label == symbol).map(|&(_, to)| to)
    }

    fn with_empty_successors(&self, mut states: Vec<StateId>) -> Vec<StateId> {
        let mut done = 0;
        while let Some(&state) = states.get(done) {
            for next in self.after(state, None) {
                if !states.contains(&next) {
                    states.push(next);
                }
            }
            done += 1;
        }
        states
    }
}
