//! AVA (Babenko, Mariani and Pastore, "Automated Interpretation of Dynamically Detected Anomalies"): says how a
//! sequence differs from the nearest one that an automaton accepts.

mod basic;
pub mod confidence;
mod distant;
mod folding;
mod interpretation;
mod paths;
mod region;
mod reordering;
mod repair;
mod window;

use std::ops::Range;

pub use interpretation::{Aligned, Anomaly, Interpretation, Pattern};

use crate::automata::{Automaton, START, Symbol};
use repair::Repair;
use window::Window;

/// Later departures of the same sequence go unexplained.
pub const MOST_ANOMALIES: usize = 32;

/// One anomaly for each independent departure, in the sequence's order. Empty exactly if the sequence is accepted.
pub fn explain(automaton: &Automaton, sequence: &[Symbol]) -> Vec<Anomaly> {
    let mut departures = Vec::new();
    let (mut position, mut states) = (0, vec![START]);
    while departures.len() < MOST_ANOMALIES {
        let walk = automaton.walk_from_any(&states, &sequence[position..]);
        let departure = position + walk.length;
        if departure == sequence.len() {
            if !automaton.can_end(&walk) {
                let repairs = vec![distant::early_end(automaton, &walk.states, departure)];
                departures.push(Departure { position: departure, repairs });
            }
            break;
        }
        let window = Window::around(automaton, sequence, (position, &states), departure);
        let mut repairs = repair::ranked([basic::repairs(&window), reordering::repairs(&window)].concat());
        if repairs.first().is_none_or(|best| window.is_too_small_for(best)) {
            repairs = vec![distant::repair(automaton, &walk.states, sequence, departure)];
        }
        let repaired = [&sequence[position..repairs[0].observed.start], &repairs[0].expected].concat();
        (position, states) = (repairs[0].observed.end, automaton.walk_from_any(&states, &repaired).states);
        departures.push(Departure { position: departure, repairs });
    }
    folding::anomalies(&departures, sequence)
}

/// Only the first departure, read from the events next to it, in a time that does not grow with the automaton.
pub fn sketch(automaton: &Automaton, sequence: &[Symbol]) -> Vec<Anomaly> {
    let walk = automaton.walk(START, sequence);
    if walk.length == sequence.len() && automaton.can_end(&walk) {
        return Vec::new();
    }
    let repairs = vec![distant::nearby(automaton, &walk, sequence)];
    folding::anomalies(&[Departure { position: walk.length, repairs }], sequence)
}

/// A place where the automaton cannot follow, and the ways to get past it, best first.
struct Departure {
    position: usize,
    repairs: Vec<Repair>,
}

impl Departure {
    fn observed(&self) -> Range<usize> {
        self.repairs[0].observed.clone()
    }
}
