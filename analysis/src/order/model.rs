//! What a model keeps about the calls of one method or on the objects of one class, and when that is enough to enforce.

use std::collections::BTreeMap;

use precedent_trace::Definitions;

use super::call_sequences::THROW;
use super::loops::{CALL_ROUNDS, reopen, surplus};
use super::steps::{MAX_LENGTH, settled};
use super::technique::Samples;
use super::{Names, Step, Symbol, Technique};
use crate::automata::Automaton;
use crate::guards::GuardedAutomaton;
use crate::model_text::Lines;

/// Past these, in distinct sequences and in the calls of all of them, there is no order worth enforcing.
pub(super) const MAX_SEQUENCES: usize = 256;
pub(super) const MAX_EVENTS: usize = 2048;

/// Seven equal outcomes of a fair coin have a chance of under 2%, and the eighth then differs in half of those.
const MIN_SAMPLES: u64 = 7;

/// The sequences that were seen once are held out in this many parts.
const FOLDS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OrderModel {
    /// With the number of calls, or objects, that had each.
    sequences: BTreeMap<Vec<String>, u64>,
    events: usize,
    /// A limit was passed. Then no sequence is kept, whichever came first.
    is_irregular: bool,
}

/// Which calls an automaton is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ended {
    Normally,
    /// An exception may cut any sequence short. Whether it may or must be thrown is a fact about values.
    Abruptly,
}

impl OrderModel {
    /// Each distinct sequence with its count. Loops have at most two rounds.
    pub fn sequences(&self) -> impl Iterator<Item = (&[String], u64)> {
        self.sequences.iter().map(|(sequence, &calls)| (sequence.as_slice(), calls))
    }

    pub(crate) fn merge(&mut self, other: OrderModel) {
        if other.is_irregular {
            self.make_irregular();
        }
        other.sequences.into_iter().for_each(|(sequence, calls)| self.add(sequence, calls));
    }

    /// The names in its sequences. `None` if any may be.
    pub(crate) fn events(&self) -> Option<impl Iterator<Item = &str>> {
        (!self.is_irregular).then(|| self.sequences.keys().flatten().map(String::as_str).filter(|&name| name != THROW))
    }

    /// As it would have been learned with some events unseen.
    pub(crate) fn without(&self, is_unseen: impl Fn(&str) -> bool) -> OrderModel {
        let mut model = OrderModel { is_irregular: self.is_irregular, ..OrderModel::default() };
        for (sequence, count) in self.sequences() {
            let mut kept = Vec::new();
            for event in sequence.iter().filter(|event| !is_unseen(event)) {
                kept.push(event.clone());
                kept.truncate(kept.len() - surplus(&kept, CALL_ROUNDS));
            }
            model.add(kept, count);
        }
        model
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

    pub(super) fn add_steps(&mut self, steps: &[Step], count: u64, names: &Names, definitions: &Definitions) {
        let symbols = settled(steps, names, definitions);
        self.add(symbols.into_iter().map(|symbol| names.name(symbol).to_owned()).collect(), count);
    }

    pub(super) fn make_irregular(&mut self) {
        *self = OrderModel { is_irregular: true, ..OrderModel::default() };
    }

    /// Of all that was seen, whether or not it is enough to enforce.
    pub(super) fn automaton(&self, technique: Technique, names: &mut Names) -> Automaton {
        technique.learn(&self.samples(Ended::Normally, names), CALL_ROUNDS, names)
    }

    /// The automaton to enforce, if the samples justify one.
    ///
    /// As many sequences were seen just once, about so many new ones will a run of the same size bring (Good and
    /// Turing). So each of those must follow from the others. One that only adds calls is excused, as lazy set-up.
    pub(super) fn enforced(&self, ended: Ended, technique: Technique, names: &mut Names) -> Option<Automaton> {
        let mut samples = self.samples(ended, names);
        if samples.iter().fold(0, |all, (_, count)| count.saturating_add(all)) < MIN_SAMPLES {
            return None;
        }
        if ended == Ended::Abruptly {
            samples.extend(self.samples(Ended::Normally, names));
        }
        let learn = |samples: &Samples| {
            let mut automaton = technique.learn(samples, CALL_ROUNDS, names);
            automaton.states().filter(|_| ended == Ended::Abruptly).for_each(|state| automaton.make_final(state));
            automaton
        };
        let lone: Vec<usize> = (0..samples.len()).filter(|&index| samples[index].1 == 1).collect();
        let mut has_set_up = false;
        for fold in 0..FOLDS.min(lone.len()) {
            let held_out: Vec<usize> = lone[fold..].iter().copied().step_by(FOLDS).collect();
            let others = (0..).zip(&samples).filter(|(index, _)| !held_out.contains(index));
            let automaton = learn(&others.map(|(_, sample)| sample.clone()).collect::<Vec<_>>());
            for sequence in held_out.iter().map(|&index| &samples[index].0).filter(|each| !automaton.accepts(each)) {
                let only_adds = samples.iter().any(|(usual, count)| *count > 1 && is_subsequence(usual, sequence));
                if !only_adds || std::mem::replace(&mut has_set_up, true) {
                    return None;
                }
            }
        }
        Some(learn(&samples))
    }

    /// GK-tail's own automaton for the calls that return. `None` if it lacks some of their calls, as those in hash order.
    pub(super) fn guarded(&self, guarded: Option<&GuardedAutomaton>, names: &mut Names) -> Option<Automaton> {
        let (mut automaton, samples) = (guarded?.without_guards(names), self.samples(Ended::Normally, names));
        let sequences = || samples.iter().map(|(sequence, _)| &sequence[..]);
        sequences().all(|sequence| automaton.accepts(sequence)).then_some(())?;
        reopen(&mut automaton, sequences(), CALL_ROUNDS);
        Some(automaton)
    }

    pub(super) fn samples(&self, ended: Ended, names: &mut Names) -> Vec<(Vec<Symbol>, u64)> {
        let numbered = |(sequence, count): (&[String], u64)| {
            let (own, calls) = match sequence.split_last() {
                Some((last, calls)) if last == THROW => (Ended::Abruptly, calls),
                _ => (Ended::Normally, sequence),
            };
            (own == ended).then(|| (calls.iter().map(|name| names.symbol(name)).collect(), count))
        };
        self.sequences().filter_map(numbered).collect()
    }

    fn add(&mut self, sequence: Vec<String>, count: u64) {
        let length = sequence.len();
        let known = self.sequences.entry(sequence).or_insert_with(|| {
            self.events += length;
            0
        });
        *known = known.saturating_add(count);
        if self.is_irregular || length > MAX_LENGTH || self.events > MAX_EVENTS || self.sequences.len() > MAX_SEQUENCES
        {
            self.make_irregular();
        }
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
        model.enforced(Ended::Normally, Technique::KBehavior, &mut Names::default()).is_some()
    }

    #[test]
    fn order_is_enforced_only_when_no_new_sequences_are_to_be_expected() {
        assert!(is_enforced(&[("ab", 7)]) && is_enforced(&[("ab", 7), ("xab", 1)]));
        assert!(!is_enforced(&[("ab", 6)]) && !is_enforced(&[("ab", 7), ("ba", 1)]));
        assert!(!is_enforced(&[("ab", 7), ("xab", 1), ("aby", 1)]));
    }
}
