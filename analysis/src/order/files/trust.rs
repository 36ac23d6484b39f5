//! Which automata of a model of files are enforced.

use super::SequenceModel;
use crate::Model;
use crate::order::Technique;

/// Events interleave if there are this many scenarios, with few ways to count their events, and many orders for each.
const MIN_SCENARIOS: u64 = 500;
const SCENARIOS_PER_COUNT: u64 = 20;
const ORDERS_PER_COUNT: usize = 4;
/// The share of good scenarios that an automaton may be expected to reject.
const MAX_FALSE_ALARMS: f64 = 1.0 / 5000.0;

#[derive(Clone, Copy)]
pub(in crate::order) struct Trust {
    pub is_interleaved: bool,
    is_log: bool,
    technique: Technique,
}

impl Trust {
    pub fn of(model: &Model) -> Trust {
        let is_shuffled = |counts: usize| {
            model.sequences.variety() >= ORDERS_PER_COUNT * counts && model.runs >= SCENARIOS_PER_COUNT * counts as u64
        };
        let is_interleaved = model.runs >= MIN_SCENARIOS && model.tallies.variety().is_some_and(is_shuffled);
        Trust { is_interleaved, is_log: !model.logs.is_empty(), technique: Technique::for_sequences(&model.scope) }
    }

    /// Where events interleave, the next order may well be rejected although no held-out one was.
    pub fn covers(self, sequences: &SequenceModel) -> bool {
        !self.is_log && !self.is_interleaved
            || sequences.false_alarm_rate(self.technique, self.is_interleaved.into()) <= MAX_FALSE_ALARMS
    }
}
