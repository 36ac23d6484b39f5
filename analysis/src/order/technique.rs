//! The learners that `--automata` chooses among.

use super::{Names, loops};
use crate::automata::{Automaton, Symbol, kbehavior, ktail, protocol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Technique {
    KBehavior,
    /// Also GK-tail, whose guards are learned beside it.
    KTail,
    Protocol,
}

/// Distinct sequences, each with its count.
pub(super) type Samples = [(Vec<Symbol>, u64)];

impl Technique {
    pub fn for_sequences(scope: &[(String, String)]) -> Technique {
        Technique::chosen(scope).unwrap_or(Technique::KBehavior)
    }

    pub fn for_objects(scope: &[(String, String)]) -> Technique {
        Technique::chosen(scope).unwrap_or(Technique::Protocol)
    }

    /// The samples must come sorted by name, with their loops cut to `rounds`.
    pub(super) fn learn(self, samples: &Samples, rounds: usize, names: &Names) -> Automaton {
        let mut sequences: Vec<&[Symbol]> = samples.iter().map(|(sequence, _)| &sequence[..]).collect();
        sequences.sort_by_key(|sequence| sequence.len());
        let mut automaton = Automaton::new();
        match self {
            Technique::KBehavior => sequences.iter().for_each(|sequence| kbehavior::extend(&mut automaton, sequence)),
            Technique::KTail => automaton = ktail::learn(&sequences),
            Technique::Protocol => return protocol::learn(samples, |symbol| names.name(symbol)),
        }
        loops::reopen(&mut automaton, sequences.into_iter(), rounds);
        automaton
    }

    fn chosen(scope: &[(String, String)]) -> Option<Technique> {
        scope.iter().find(|(name, _)| name == "automata").map(|(_, value)| match value.as_str() {
            "ktail" | "gktail" => Technique::KTail,
            "protocol" => Technique::Protocol,
            _ => Technique::KBehavior,
        })
    }
}
