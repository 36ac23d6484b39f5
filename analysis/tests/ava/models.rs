//! Automata and sequences for the other tests.

use precedent_analysis::automata::{Automaton, START, StateId, Symbol, kbehavior};

pub fn symbols(text: &str) -> Vec<Symbol> {
    text.chars().map(Symbol::from).collect()
}

pub fn text(symbols: &[Symbol]) -> String {
    symbols.iter().filter_map(|&symbol| char::from_u32(symbol)).collect()
}

pub fn learned(sequences: &[Vec<Symbol>]) -> Automaton {
    let mut automaton = Automaton::new();
    sequences.iter().for_each(|sequence| kbehavior::extend(&mut automaton, sequence));
    automaton
}

pub fn chain(events: &[Symbol]) -> Automaton {
    let mut automaton = Automaton::new();
    let end = append(&mut automaton, START, events.iter().copied());
    automaton.make_final(end);
    automaton
}

/// Letters, `(a|bc|)` for a choice and `[ab]` for one or more rounds. Nothing nests.
pub fn from_expression(expression: &str) -> Automaton {
    let (mut automaton, mut state) = (Automaton::new(), START);
    for part in expression.split_inclusive([')', ']']) {
        let (plain, group) = part.split_at(part.find(['(', '[']).unwrap_or(part.len()));
        state = append(&mut automaton, state, symbols(plain));
        if !group.is_empty() {
            let ways: Vec<_> = group[1..group.len() - 1].split('|').map(symbols).collect();
            state = append_group(&mut automaton, state, &ways, group.starts_with('['));
        }
    }
    automaton.make_final(state);
    automaton
}

pub fn append_group(automaton: &mut Automaton, from: StateId, ways: &[Vec<Symbol>], repeats: bool) -> StateId {
    let (entry, exit) = (automaton.add_state(), automaton.add_state());
    automaton.add_transition(from, None, entry);
    for way in ways {
        let end = append(automaton, entry, way.iter().copied());
        automaton.add_transition(end, None, exit);
    }
    if repeats {
        automaton.add_transition(exit, None, entry);
    }
    exit
}

fn append(automaton: &mut Automaton, from: StateId, events: impl IntoIterator<Item = Symbol>) -> StateId {
    events.into_iter().fold(from, |state, event| {
        let next = automaton.add_state();
        automaton.add_transition(state, Some(event), next);
        next
    })
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) as usize % limit
    }

    pub fn events(&mut self, length: usize, alphabet: usize) -> Vec<Symbol> {
        (0..length).map(|_| self.below(alphabet) as Symbol).collect()
    }
}
