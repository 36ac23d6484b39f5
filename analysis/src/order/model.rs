//! What a model keeps about one method's calls, and when that is enough to enforce.

use std::collections::BTreeMap;

use super::automaton::Automaton;
use super::loops::single_rounds;
use super::{Symbol, kbehavior};
use crate::model_text::Lines;

/// A method with more distinct sequences has no order worth enforcing.
pub(super) const MAX_SEQUENCES: usize = 64;

/// Seven equal outcomes of a fair coin have a chance of under 2%, and the eighth then differs in half of those.
const MIN_CALLS: u64 = 7;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OrderModel {
    sequences: BTreeMap<Vec<String>, Support>,
    /// A limit was passed. Then no sequence is kept, whichever came first.
    is_irregular: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Support {
    pub calls: u64,
    /// The method's first call in some JVM made this sequence.
    pub was_first: bool,
}

impl OrderModel {
    /// Each distinct sequence with its number of calls. Loops have at most two rounds.
    pub fn sequences(&self) -> impl Iterator<Item = (&[String], u64)> {
        self.sequences.iter().map(|(sequence, support)| (sequence.as_slice(), support.calls))
    }

    pub(crate) fn merge(&mut self, other: OrderModel) {
        if other.is_irregular {
            self.make_irregular();
        }
        other.sequences.into_iter().for_each(|(sequence, support)| self.add(sequence, support));
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        if self.is_irregular {
            lines.push("order", &());
        }
        for (sequence, support) in &self.sequences {
            lines.push("order", &(sequence, support.calls, support.was_first));
        }
    }

    pub(crate) fn read(&mut self, json: &str) -> serde_json::Result<()> {
        match serde_json::from_str(json)? {
            Some((sequence, calls, was_first)) => self.add(sequence, Support { calls, was_first }),
            None => self.make_irregular(),
        }
        Ok(())
    }

    pub(super) fn add(&mut self, sequence: Vec<String>, support: Support) {
        let is_too_long = sequence.len() > super::call_sequences::MAX_LENGTH;
        let known = self.sequences.entry(sequence).or_default();
        *known = Support {
            calls: known.calls.saturating_add(support.calls),
            was_first: known.was_first || support.was_first,
        };
        if self.is_irregular || is_too_long || self.sequences.len() > MAX_SEQUENCES {
            self.make_irregular();
        }
    }

    pub(super) fn make_irregular(&mut self) {
        *self = OrderModel { sequences: BTreeMap::new(), is_irregular: true };
    }

    /// The automaton to enforce, if the samples justify one.
    ///
    /// As many sequences were seen just once, about so many new ones will a run of the same size bring (Good and
    /// Turing). So each of those must follow from the others. A first call is excused: it does the lazy set-up.
    pub(super) fn automaton(&self, mut symbol: impl FnMut(&str) -> Symbol) -> Option<Automaton> {
        if self.sequences.values().fold(0, |calls, support| support.calls.saturating_add(calls)) < MIN_CALLS {
            return None;
        }
        let mut sequences: Vec<(bool, Vec<Symbol>)> = Vec::new();
        for (names, support) in &self.sequences {
            let is_lone = support.calls == 1 && !support.was_first;
            sequences.push((is_lone, names.iter().map(|name| symbol(name)).collect()));
        }
        sequences.sort_by_key(|(is_lone, sequence)| (*is_lone, sequence.len()));
        let mut automaton = Automaton::new();
        for (is_lone, sequence) in sequences {
            if is_lone && !automaton.accepts(&sequence) {
                return None;
            }
            kbehavior::extend(&mut automaton, &single_rounds(&sequence));
            kbehavior::extend(&mut automaton, &sequence);
        }
        Some(automaton)
    }
}
