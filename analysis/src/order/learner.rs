//! Counts the distinct sequences of one method in one scenario.

use rustc_hash::FxHashMap;

use super::model::MAX_SEQUENCES;
use super::{CallSequences, OrderModel, Symbol};

#[derive(Default)]
pub(crate) struct OrderLearner {
    /// Most calls make no calls, so those are counted without hashing.
    empty: u64,
    sequences: FxHashMap<Box<[Symbol]>, u64>,
}

impl OrderLearner {
    #[inline(always)]
    pub fn observe(&mut self, sequence: &[Symbol]) {
        if sequence.is_empty() {
            self.empty += 1;
        } else {
            self.count(sequence);
        }
    }

    pub fn finish(self, names: &CallSequences) -> OrderModel {
        let mut model = OrderModel::default();
        let empty = (self.empty > 0).then(|| (Box::default(), self.empty));
        for (sequence, calls) in self.sequences.into_iter().chain(empty) {
            model.add(sequence.iter().map(|&symbol| names.name(symbol).to_owned()).collect(), calls);
        }
        model
    }

    fn count(&mut self, sequence: &[Symbol]) {
        if let Some(calls) = self.sequences.get_mut(sequence) {
            *calls += 1;
        } else if self.sequences.len() <= MAX_SEQUENCES {
            self.sequences.insert(sequence.into(), 1);
        }
    }
}
