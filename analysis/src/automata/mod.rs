//! Finite automata over numbered events, and the ways to learn one from sequences.

mod acceptor;
mod automaton;
#[cfg(test)]
mod display_tests;
mod expression;
mod extension;
pub mod kbehavior;
pub mod ktail;
mod minimisation;
pub mod protocol;
mod simplification;
mod state_elimination;

pub use acceptor::Acceptor;
pub use automaton::{Automaton, START, StateId, Walk};
pub use extension::{Extension, ExtensionKind, MOST_EXTENSIONS, extensions};
pub use simplification::simplified;
pub use state_elimination::regular_expression;

/// An event's name as a number.
pub type Symbol = u32;
