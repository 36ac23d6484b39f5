//! Finite automata over numbered events, and the ways to learn one from sequences.

mod automaton;
pub mod kbehavior;
pub mod ktail;

pub use automaton::{Automaton, START, StateId, Walk};

/// An event's name as a number.
pub type Symbol = u32;
