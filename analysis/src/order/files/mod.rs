//! Sequences that come from files, one scenario each.

mod checker;
mod gathered;
mod judges;
mod model;
mod trust;

use rustc_hash::FxHashMap;

pub use self::checker::SequenceChecker;
pub(super) use self::gathered::{Breach, Gathered};
pub(super) use self::judges::{Case, OrderJudge, TallyJudge};
use self::model::{MAX_EXACT_EVENTS, MAX_WINDOWS, Window, windows_of};
pub use self::model::{SequenceModel, TooVaried};
pub(super) use self::trust::Trust;
use super::loops::{FILE_ROUNDS, compress};
use super::tallies::TallyLearner;
use super::{Names, Symbol};
use crate::Model;

#[derive(Default)]
pub struct SequenceLearner {
    order: SequenceCollector,
    tallies: TallyLearner,
    sequences: u64,
}

#[derive(Default)]
pub(super) struct SequenceCollector {
    sequences: FxHashMap<Box<[Symbol]>, u64>,
    events: usize,
    /// These take over once the sequences are past their limit.
    windows: rustc_hash::FxHashSet<Window<Symbol>>,
    compressed: Vec<Symbol>,
}

impl SequenceLearner {
    pub fn observe(&mut self, sequence: &[Symbol]) -> Result<(), TooVaried> {
        self.sequences += 1;
        self.tallies.observe(sequence);
        self.order.observe(sequence)
    }

    pub fn finish(self, names: &Names) -> Model {
        let (sequences, tallies) = (self.order.finish(names), self.tallies.finish(names));
        Model { runs: self.sequences, sequences, tallies, ..Model::default() }
    }
}

impl SequenceCollector {
    pub fn observe(&mut self, sequence: &[Symbol]) -> Result<(), TooVaried> {
        if self.events > MAX_EXACT_EVENTS {
            self.windows.extend(windows_of(sequence));
            return if self.windows.len() > MAX_WINDOWS { Err(TooVaried) } else { Ok(()) };
        }
        compress(sequence, FILE_ROUNDS, &mut self.compressed);
        if let Some(count) = self.sequences.get_mut(&self.compressed[..]) {
            *count += 1;
            return Ok(());
        }
        self.sequences.insert(self.compressed[..].into(), 1);
        self.events += self.compressed.len();
        if self.events > MAX_EXACT_EVENTS {
            std::mem::take(&mut self.sequences).into_keys().try_for_each(|sequence| self.observe(&sequence))?;
        }
        Ok(())
    }

    pub fn finish(self, names: &Names) -> SequenceModel {
        let mut model = SequenceModel::default();
        for (sequence, count) in self.sequences {
            model.add_sequence(sequence.iter().map(|&symbol| names.name(symbol)).collect::<Vec<_>>().join(" "), count);
        }
        self.windows
            .into_iter()
            .for_each(|window| model.add_window(window.map(|event| event.map(|it| names.name(it)))));
        model
    }
}
