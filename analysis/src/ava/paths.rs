//! The fewest events that lead from some states to each other state.

use std::collections::VecDeque;

use crate::automata::{Automaton, StateId, Symbol};

pub struct ShortestPaths {
    arrivals: Vec<Option<Arrival>>,
}

#[derive(Clone, Copy)]
struct Arrival {
    length: usize,
    last_step: Option<(StateId, Option<Symbol>)>,
}

impl ShortestPaths {
    pub fn from(automaton: &Automaton, origins: &[StateId]) -> ShortestPaths {
        let mut arrivals = vec![None; automaton.states().len()];
        origins.iter().for_each(|&origin| arrivals[origin] = Some(Arrival { length: 0, last_step: None }));
        let mut queue: VecDeque<(StateId, usize)> = origins.iter().map(|&origin| (origin, 0)).collect();
        while let Some((state, length)) = queue.pop_front() {
            for &(symbol, next) in automaton.transitions(state) {
                let length = length + usize::from(symbol.is_some());
                if arrivals[next].is_none_or(|known| length < known.length) {
                    arrivals[next] = Some(Arrival { length, last_step: Some((state, symbol)) });
                    match symbol {
                        Some(_) => queue.push_back((next, length)),
                        None => queue.push_front((next, length)),
                    }
                }
            }
        }
        ShortestPaths { arrivals }
    }

    pub fn length_to(&self, state: StateId) -> Option<usize> {
        self.arrivals[state].map(|arrival| arrival.length)
    }

    pub fn nearest(&self, states: impl Iterator<Item = StateId>) -> Option<StateId> {
        states.filter_map(|state| Some((self.length_to(state)?, state))).min().map(|(_, state)| state)
    }

    pub fn events_to(&self, mut state: StateId) -> Vec<Symbol> {
        let mut events = Vec::new();
        while let Some((previous, symbol)) = self.arrivals[state].and_then(|arrival| arrival.last_step) {
            events.extend(symbol);
            state = previous;
        }
        events.reverse();
        events
    }
}
