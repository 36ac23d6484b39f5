//! Counts the distinct sequences of each method in one scenario.

use rustc_hash::FxHashMap;

use super::model::{MAX_SEQUENCES, Support};
use super::{CallSequences, OrderModel, Symbol};

#[derive(Default)]
pub(crate) struct OrderLearner {
    /// Most calls make no calls, so those are counted without hashing.
    empty: Support,
    sequences: FxHashMap<Box<[Symbol]>, Support>,
}

impl OrderLearner {
    #[inline]
    pub fn observe(&mut self, sequence: &[Symbol], is_first_call: bool) {
        if sequence.is_empty() {
            self.empty = Support { calls: self.empty.calls + 1, was_first: self.empty.was_first || is_first_call };
        } else if let Some(support) = self.sequences.get_mut(sequence) {
            support.calls += 1;
        } else if self.sequences.len() <= MAX_SEQUENCES {
            self.sequences.insert(sequence.into(), Support { calls: 1, was_first: is_first_call });
        }
    }

    pub fn finish(self, names: &CallSequences) -> OrderModel {
        let mut model = OrderModel::default();
        let empty = (self.empty.calls > 0).then(|| (Box::default(), self.empty));
        for (sequence, support) in self.sequences.into_iter().chain(empty) {
            model.add(sequence.iter().map(|&symbol| names.name(symbol).to_owned()).collect(), support);
        }
        model
    }
}
