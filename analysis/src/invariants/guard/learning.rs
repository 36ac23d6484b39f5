//! Folds samples into witnesses.

use precedent_trace::Definitions;

use super::{Sample, SlotNames};
use crate::Runs;
use crate::ambient::Ambient;
use crate::invariants::ValueModel;
use crate::invariants::case::Case;
use crate::invariants::learning::BatchLearner;

pub(crate) struct SampleLearner(Box<BatchLearner>);

impl Default for SampleLearner {
    fn default() -> SampleLearner {
        SampleLearner(BatchLearner::new(Sample::table()))
    }
}

impl SampleLearner {
    pub fn observe(&mut self, sample: Sample<'_>, definitions: &Definitions, ambient: &Ambient) {
        if self.0.columns.table.push_entry(sample.slots(), definitions) {
            self.0.absorb(definitions, ambient, &mut Vec::new());
        }
    }

    /// A sample is a call that has only just begun, so all fall in the case of those that never ended.
    pub fn finish(mut self, names: &SlotNames, definitions: &Definitions, ambient: &Ambient) -> ValueModel {
        self.0.absorb(definitions, ambient, &mut Vec::new());
        let names: Vec<&str> = names.0.iter().map(String::as_str).collect();
        let mut model = ValueModel::default();
        model.add(Case::Unfinished, self.0.finish("", &names, ambient), Runs::Same);
        model
    }
}
