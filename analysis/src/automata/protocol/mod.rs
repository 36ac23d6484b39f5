//! Learns an object's protocol from which events forbid and allow which. `docs/protocols.md` explains the method.

mod evidence;
mod gate;
mod neighbours;
mod openers;
mod product;
mod samples;
mod tally;
#[cfg(test)]
mod tests;

use super::{Automaton, Symbol};
use gate::Gate;
use neighbours::Neighbours;
use samples::{Samples, has};

/// The smallest deterministic automaton that forbids only what the sequences had many chances to do and never did.
///
/// Each sequence comes with the number of objects that made it, and is accepted. Names only break ties, so that neither
/// the order of the sequences nor the numbers of the symbols matter.
pub fn learn<Name: Ord>(sequences: &[(Vec<Symbol>, u64)], name: impl Fn(Symbol) -> Name) -> Automaton {
    if sequences.is_empty() {
        return Automaton::new();
    }
    let samples = Samples::new(sequences, name);
    let neighbours = Neighbours::new(&samples);
    let guarded = samples.kinds().filter(|&kind| !has(neighbours.constructors, kind));
    let gates = guarded.filter_map(|kind| Gate::learn(kind, &samples, &neighbours)).collect();
    product::automaton(gates, neighbours.constructors, &samples)
}
