//! Counts the distinct sequences of one method in one scenario.

use precedent_trace::Definitions;
use rustc_hash::FxHashMap;

use super::model::MAX_SEQUENCES;
use super::{Names, OrderModel, Step};

#[derive(Default)]
pub(crate) struct OrderLearner {
    /// Most calls make no calls, so those are counted without hashing.
    empty: u64,
    sequences: FxHashMap<Box<[Step]>, u64>,
}

impl OrderLearner {
    #[inline(always)]
    pub fn observe(&mut self, sequence: &[Step]) {
        if sequence.is_empty() {
            self.empty += 1;
        } else {
            self.count(sequence);
        }
    }

    pub fn observe_empty(&mut self, calls: u64) {
        self.empty += calls;
    }

    pub fn finish(self, names: &Names, definitions: &Definitions) -> OrderModel {
        let mut model = OrderModel::default();
        if self.sequences.len() > MAX_SEQUENCES {
            model.make_irregular();
        }
        let empty = (self.empty > 0).then(|| (Box::default(), self.empty));
        for (steps, calls) in self.sequences.into_iter().chain(empty) {
            model.add_steps(&steps, calls, names, definitions);
        }
        model
    }

    fn count(&mut self, sequence: &[Step]) {
        if let Some(calls) = self.sequences.get_mut(sequence) {
            *calls += 1;
        } else if self.sequences.len() <= MAX_SEQUENCES {
            self.sequences.insert(sequence.into(), 1);
        }
    }
}
