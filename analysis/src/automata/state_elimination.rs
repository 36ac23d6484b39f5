//! An automaton as a regular expression, by taking out one state after another.

use std::collections::BTreeMap;

use super::expression::{EMPTY, Expression};
use super::simplification::smallest_deterministic;
use super::{Automaton, START, StateId, Symbol};

/// In characters. Anything longer is easier to read as a graph.
const MAX_LENGTH: usize = 200;

/// Beyond these no attempt is made. The first counts the states as given, the others those of the smallest form.
const MAX_GIVEN_STATES: usize = 10_000;
const MAX_STATES: usize = 64;
const MAX_TRANSITIONS: usize = 400;

const ENTRY: StateId = StateId::MAX - 1;
const EXIT: StateId = StateId::MAX;

type Edges = BTreeMap<(StateId, StateId), Expression>;

/// Such as `open (read | write)* flush? close`, with `()` for the empty sequence.
///
/// `None` if no expression of at most 200 characters is found, or the automaton accepts nothing.
pub fn regular_expression(automaton: &Automaton, name: impl Fn(Symbol) -> String) -> Option<String> {
    if automaton.states().len() > MAX_GIVEN_STATES {
        return None;
    }
    let smallest = smallest_deterministic(automaton)?;
    let transitions: usize = smallest.states().map(|state| smallest.transitions(state).len()).sum();
    if smallest.states().len() > MAX_STATES || transitions > MAX_TRANSITIONS {
        return None;
    }
    let mut edges = Edges::from([((ENTRY, START), EMPTY)]);
    for from in smallest.states() {
        for &(symbol, to) in smallest.transitions(from) {
            add(&mut edges, from, symbol.map_or(EMPTY, |symbol| Expression::Event(name(symbol))), to)?;
        }
        if smallest.is_final(from) {
            add(&mut edges, from, EMPTY, EXIT)?;
        }
    }
    // The order decides the length, and none is always best.
    let orders: [fn(&Edges, StateId) -> usize; 3] = [paths_through, |_, state| EXIT - state, |_, state| state];
    let texts = orders.into_iter().filter_map(|cost| eliminate_all(edges.clone(), smallest.states().collect(), cost));
    texts.min_by_key(String::len).filter(|text| text.chars().count() <= MAX_LENGTH)
}

fn eliminate_all(mut edges: Edges, mut states: Vec<StateId>, cost: fn(&Edges, StateId) -> usize) -> Option<String> {
    while let Some(state) = states.iter().rev().copied().min_by_key(|&state| cost(&edges, state)) {
        states.retain(|&other| other != state);
        let rounds = edges.remove(&(state, state)).map_or(EMPTY, Expression::repeated);
        let (touching, rest): (Edges, Edges) = edges.into_iter().partition(|((a, b), _)| *a == state || *b == state);
        edges = rest;
        for (&(from, _), before) in touching.iter().filter(|((_, to), _)| *to == state) {
            for (&(_, to), after) in touching.iter().filter(|((from, _), _)| *from == state) {
                add(&mut edges, from, Expression::sequence([before, &rounds, after]), to)?;
            }
        }
    }
    edges.get(&(ENTRY, EXIT)).map(Expression::text)
}

fn paths_through(edges: &Edges, state: StateId) -> usize {
    let others = || edges.keys().filter(|(from, to)| from != to);
    others().filter(|(_, to)| *to == state).count() * others().filter(|(from, _)| *from == state).count()
}

/// Gives up once a label is so long that later tidying is unlikely to save it.
fn add(edges: &mut Edges, from: StateId, label: Expression, to: StateId) -> Option<()> {
    let label = edges.entry((from, to)).and_modify(|known| *known = known.or(&label)).or_insert(label);
    (label.text().chars().count() <= 2 * MAX_LENGTH).then_some(())
}
