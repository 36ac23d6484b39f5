//! What a model keeps about one method's calls, and when that is enough to enforce.

use std::collections::BTreeMap;

use super::call_sequences::MAX_LENGTH;
use super::loops::single_rounds;
use crate::automata::{Automaton, Symbol, kbehavior};
use crate::model_text::Lines;

/// A method with more distinct sequences has no order worth enforcing.
pub(super) const MAX_SEQUENCES: usize = 64;

/// Seven equal outcomes of a fair coin have a chance of under 2%, and the eighth then differs in half of those.
const MIN_CALLS: u64 = 7;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OrderModel {
    /// With the number of calls that made each.
    sequences: BTreeMap<Vec<String>, u64>,
    /// A limit was passed. Then no sequence is kept, whichever came first.
    is_irregular: bool,
}

impl OrderModel {
    /// Each distinct sequence with its number of calls. Loops have at most two rounds.
    pub fn sequences(&self) -> impl Iterator<Item = (&[String], u64)> {
        self.sequences.iter().map(|(sequence, &calls)| (sequence.as_slice(), calls))
    }

    pub(crate) fn merge(&mut self, other: OrderModel) {
        if other.is_irregular {
            self.make_irregular();
        }
        other.sequences.into_iter().for_each(|(sequence, calls)| self.add(sequence, calls));
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        if self.is_irregular {
            lines.push("order", &());
        }
        self.sequences.iter().for_each(|counted| lines.push("order", &counted));
    }

    pub(crate) fn read(&mut self, json: &str) -> serde_json::Result<()> {
        match serde_json::from_str(json)? {
            Some((sequence, calls)) => self.add(sequence, calls),
            None => self.make_irregular(),
        }
        Ok(())
    }

    pub(super) fn add(&mut self, sequence: Vec<String>, calls: u64) {
        let is_too_long = sequence.len() > MAX_LENGTH;
        let known = self.sequences.entry(sequence).or_default();
        *known = known.saturating_add(calls);
        if self.is_irregular || is_too_long || self.sequences.len() > MAX_SEQUENCES {
            self.make_irregular();
        }
    }

    /// The automaton to enforce, if the samples justify one.
    ///
    /// As many sequences were seen just once, about so many new ones will a run of the same size bring (Good and
    /// Turing). So each of those must follow from the others. One that only adds calls is excused, as lazy set-up.
    pub(super) fn automaton(&self, mut symbol: impl FnMut(&str) -> Symbol) -> Option<Automaton> {
        if self.sequences.values().fold(0, |all, calls| calls.saturating_add(all)) < MIN_CALLS {
            return None;
        }
        let numbered = |(names, calls): (&[String], u64)| (calls == 1, names.iter().map(|name| symbol(name)).collect());
        let mut sequences: Vec<(bool, Vec<Symbol>)> = self.sequences().map(numbered).collect();
        sequences.sort_by_key(|(is_lone, sequence)| (*is_lone, sequence.len()));
        let mut automaton = Automaton::new();
        let mut has_set_up = false;
        for (is_lone, sequence) in &sequences {
            if *is_lone && !automaton.accepts(sequence) {
                let only_adds = sequences.iter().any(|(is_lone, usual)| !is_lone && is_subsequence(usual, sequence));
                if !only_adds || std::mem::replace(&mut has_set_up, true) {
                    return None;
                }
            }
            kbehavior::extend(&mut automaton, &single_rounds(sequence));
            kbehavior::extend(&mut automaton, sequence);
        }
        Some(automaton)
    }

    fn make_irregular(&mut self) {
        *self = OrderModel { sequences: BTreeMap::new(), is_irregular: true };
    }
}

fn is_subsequence(part: &[Symbol], whole: &[Symbol]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|symbol| rest.any(|candidate| candidate == symbol))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_enforced(sequences: &[(&str, u64)]) -> bool {
        let mut model = OrderModel::default();
        sequences.iter().for_each(|(calls, count)| model.add(calls.chars().map(String::from).collect(), *count));
        model.automaton(|name| name.as_bytes()[0].into()).is_some()
    }

    #[test]
    fn order_is_enforced_only_when_no_new_sequences_are_to_be_expected() {
        assert!(is_enforced(&[("ab", 7)]) && is_enforced(&[("ab", 7), ("xab", 1)]));
        assert!(!is_enforced(&[("ab", 6)]) && !is_enforced(&[("ab", 7), ("ba", 1)]));
        assert!(!is_enforced(&[("ab", 7), ("xab", 1), ("aby", 1)]));
    }
}
