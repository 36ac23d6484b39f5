//! Repairs that reach beyond any window: an early end, and a fault of hundreds of events; and one that needs no window.

use super::Pattern;
use super::paths::ShortestPaths;
use super::repair::{Price, Repair};
use crate::automata::{Automaton, StateId, Symbol, Walk};

/// The sequence has rejoined the automaton where this many events fit, as with kBehavior's cut-off.
const EVENTS_TO_REJOIN: usize = 4;
const STATES_TRIED_FOR_EACH_EVENT: usize = 8;

pub fn early_end(automaton: &Automaton, states: &[StateId], length: usize) -> Repair {
    let paths = ShortestPaths::from(automaton, states);
    let state = nearest_final(automaton, &paths).unwrap_or(states[0]);
    Repair { pattern: Pattern::EarlyEnd, ..leading_to(state, &paths, length, length) }
}

/// A branch to the first place where the sequence rejoins the automaton, or else a tail.
pub fn repair(automaton: &Automaton, states: &[StateId], sequence: &[Symbol], departure: usize) -> Repair {
    let paths = ShortestPaths::from(automaton, states);
    for end in departure..sequence.len() {
        let ahead = &sequence[end..sequence.len().min(end + EVENTS_TO_REJOIN)];
        let fits = |&state: &StateId| {
            automaton.after(state, Some(ahead[0])).next().is_some() && paths.length_to(state).is_some() && {
                let walk = automaton.walk(state, ahead);
                walk.length == EVENTS_TO_REJOIN || (walk.length == ahead.len() && automaton.can_end(&walk))
            }
        };
        let candidates = [states, automaton.sources_of(ahead[0])];
        let candidates = candidates.into_iter().flat_map(|states| states.iter().take(STATES_TRIED_FOR_EACH_EVENT));
        if let Some(state) = paths.nearest(candidates.copied().filter(fits)) {
            return leading_to(state, &paths, departure, end);
        }
    }
    leading_to(nearest_final(automaton, &paths).unwrap_or(states[0]), &paths, departure, sequence.len())
}

/// One event that is extra, missing or wrong.
pub fn nearby(automaton: &Automaton, walk: &Walk, sequence: &[Symbol]) -> Repair {
    let start = walk.length;
    let fit = |expected: Option<Symbol>, end: usize| {
        let ahead = sequence[end..].iter().take(EVENTS_TO_REJOIN).copied();
        let repaired: Vec<Symbol> = expected.into_iter().chain(ahead).collect();
        automaton.walk_from_any(&walk.states, &repaired).length.saturating_sub(expected.iter().len())
    };
    let usual = automaton.next_symbols(walk).take(STATES_TRIED_FOR_EACH_EVENT).map(Some);
    let best = match start == sequence.len() {
        true => (Pattern::EarlyEnd, usual.min().flatten(), start),
        false => usual
            .flat_map(|event| [(Pattern::Replace, event, start + 1), (Pattern::Delete, event, start)])
            .chain([(Pattern::Insert, None, start + 1)])
            .max_by_key(|&(_, expected, end)| fit(expected, end))
            .unwrap_or((Pattern::Insert, None, start + 1)),
    };
    let (pattern, expected, end) = best;
    Repair {
        pattern,
        observed: start..end,
        expected: expected.into_iter().collect(),
        blocks: None,
        price: Price::default(),
    }
}

fn nearest_final(automaton: &Automaton, paths: &ShortestPaths) -> Option<StateId> {
    paths.nearest(automaton.states().filter(|&state| automaton.is_final(state)))
}

fn leading_to(state: StateId, paths: &ShortestPaths, start: usize, end: usize) -> Repair {
    let expected = paths.events_to(state);
    let pattern = match (expected.len(), end - start) {
        (_, 0) => Pattern::Delete,
        (0, _) => Pattern::Insert,
        _ => Pattern::Replace,
    };
    Repair { pattern, observed: start..end, expected, blocks: None, price: Price::default() }
}
