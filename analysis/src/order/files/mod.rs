//! Sequences that come from files, one scenario each. Their order is always enforced.

mod checker;
mod model;

use rustc_hash::FxHashMap;

pub use self::checker::SequenceChecker;
use self::model::{MAX_EXACT_EVENTS, MAX_WINDOWS, Window, windows_of};
pub use self::model::{SequenceModel, TooVaried};
use super::loops::{FILE_ROUNDS, compress};
use super::{Names, Symbol};

#[derive(Default)]
pub struct SequenceLearner {
    sequences: FxHashMap<Box<[Symbol]>, u64>,
    events: usize,
    /// These take over once the sequences are past their limit.
    windows: rustc_hash::FxHashSet<Window<Symbol>>,
    compressed: Vec<Symbol>,
}

impl SequenceLearner {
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
