//! All gates as one automaton, whose state is the set of events that are forbidden.

use rustc_hash::FxHashMap;

use super::gate::Gate;
use super::samples::{BOUNDARY, Kind, Kinds, Samples, has, set_of};
use crate::automata::minimisation::minimised;
use crate::automata::{Automaton, START};

/// Independent gates multiply the states. Past either limit the weakest gates are left out, which only accepts more.
const MAX_STATES: usize = 2_000;
const MAX_TRANSITIONS: usize = 500_000;

pub(super) fn automaton(mut gates: Vec<Gate>, constructors: Kinds, samples: &Samples) -> Automaton {
    gates.sort_by(|one, other| other.strength.total_cmp(&one.strength));
    loop {
        match product(&gates, constructors, samples) {
            Some(over_kinds) => return with_symbols(&minimised(&over_kinds), samples),
            None => gates.truncate(gates.len() * 7 / 8),
        }
    }
}

/// Its transitions are labelled with kinds. Without gates there is always one.
fn product(gates: &[Gate], constructors: Kinds, samples: &Samples) -> Option<Automaton> {
    let guarded_where = |role: fn(&Gate) -> Kinds, kind: Kind| {
        set_of(gates.iter().filter(|gate| has(role(gate), kind)).map(|gate| gate.guarded))
    };
    let forbids: Vec<Kinds> = samples.kinds().map(|kind| guarded_where(|gate| gate.closers, kind)).collect();
    let allows: Vec<Kinds> = samples.kinds().map(|kind| guarded_where(|gate| gate.openers, kind)).collect();

    let mut automaton = Automaton::new();
    let mut transitions = 0;
    let mut pending = vec![(START, forbids[usize::from(BOUNDARY)])];
    let mut numbers = FxHashMap::default();
    while let Some((state, forbidden)) = pending.pop() {
        let allowed = if state == START && constructors != 0 { constructors } else { !forbidden & !constructors };
        for kind in samples.kinds().filter(|&kind| has(allowed, kind)) {
            if kind == BOUNDARY {
                automaton.make_final(state);
                continue;
            }
            let next = forbidden & !allows[usize::from(kind)] | forbids[usize::from(kind)];
            let to = *numbers.entry(next).or_insert_with(|| {
                let added = automaton.add_state();
                pending.push((added, next));
                added
            });
            automaton.add_transition(state, Some(kind.into()), to);
            transitions += samples.symbols[usize::from(kind)].len();
        }
        if numbers.len() > MAX_STATES || (transitions > MAX_TRANSITIONS && !gates.is_empty()) {
            return None;
        }
    }
    Some(automaton)
}

fn with_symbols(over_kinds: &Automaton, samples: &Samples) -> Automaton {
    let mut automaton = Automaton::new();
    while automaton.states() != over_kinds.states() {
        automaton.add_state();
    }
    for state in over_kinds.states() {
        if over_kinds.is_final(state) {
            automaton.make_final(state);
        }
        for &(kind, to) in over_kinds.transitions(state) {
            let symbols = kind.iter().flat_map(|&kind| &samples.symbols[kind as usize]);
            symbols.for_each(|&symbol| automaton.add_transition(state, Some(symbol), to));
        }
    }
    automaton
}
