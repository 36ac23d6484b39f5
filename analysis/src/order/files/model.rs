//! What a model keeps of a file's sequences: all the distinct ones, or, past a limit, each run of three events in them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::automata::{Automaton, START};
use crate::model_text::{Lines, invalid};
use crate::order::loops::FILE_ROUNDS;
use crate::order::{Names, Technique};

/// In all distinct sequences, once their loops are cut.
pub(super) const MAX_EXACT_EVENTS: usize = 500_000;
pub(super) const MAX_WINDOWS: usize = 1_500_000;

/// `None` stands before the first event and after the last.
pub(super) type Window<T> = [Option<T>; 3];

/// Events have no white space, so a space joins them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SequenceModel {
    sequences: BTreeMap<String, u64>,
    events: usize,
    windows: BTreeSet<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the sequences hold more than the limit of {MAX_WINDOWS} distinct runs of three events")]
pub struct TooVaried;

pub(super) fn windows_of<T: Copy>(sequence: &[T]) -> impl Iterator<Item = Window<T>> {
    sequence.iter().copied().map(Some).chain([None]).scan([None; 3], |window, event| {
        *window = [window[1], window[2], event];
        Some(*window)
    })
}

impl SequenceModel {
    pub fn is_empty(&self) -> bool {
        self.sequences.is_empty() && self.windows.is_empty()
    }

    /// Each distinct sequence, or else each run of three.
    pub fn statements(&self) -> impl Iterator<Item = &str> {
        self.sequences.keys().chain(&self.windows).map(String::as_str)
    }

    pub(crate) fn merge(&mut self, other: SequenceModel) {
        other.windows.into_iter().for_each(|window| self.add_joined_window(window));
        other.sequences.into_iter().for_each(|(sequence, count)| self.add_sequence(sequence, count));
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        self.sequences.iter().for_each(|counted| lines.push("sequence", &counted));
        self.windows.iter().for_each(|window| lines.push("window", window));
    }

    pub(crate) fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> {
        if tag == "sequence" {
            return serde_json::from_str(json).map(|(sequence, count)| self.add_sequence(sequence, count));
        }
        let window: String = serde_json::from_str(json)?;
        let is_whole = window.split(' ').count() == 3;
        is_whole.then(|| self.add_joined_window(window)).ok_or_else(|| invalid("a window has three events"))
    }

    pub(in crate::order) fn automaton(&self, technique: Technique, names: &mut Names) -> Automaton {
        if !self.windows.is_empty() {
            return self.automaton_of_windows(names);
        }
        let numbered = |sequence: &str| sequence.split(' ').map(|name| names.symbol(name)).collect();
        let sequences = self.sequences.keys().map(String::as_str).map(numbered);
        let samples: Vec<_> = sequences.zip(self.sequences.values().copied()).collect();
        technique.learn(&samples, FILE_ROUNDS, names)
    }

    pub(super) fn has_learned(&self, sequence: &str) -> bool {
        self.sequences.contains_key(sequence)
    }

    pub(super) fn add_sequence(&mut self, sequence: String, count: u64) {
        if !self.windows.is_empty() {
            return self.add_windows_of(&sequence);
        }
        let length = sequence.split(' ').count();
        let known = self.sequences.entry(sequence).or_insert_with(|| {
            self.events += length;
            0
        });
        *known = known.saturating_add(count);
        if self.events > MAX_EXACT_EVENTS {
            self.give_up_sequences();
        }
    }

    pub(super) fn add_window(&mut self, window: Window<&str>) {
        self.add_joined_window(window.map(Option::unwrap_or_default).join(" "));
    }

    fn add_joined_window(&mut self, window: String) {
        self.windows.insert(window);
        self.give_up_sequences();
    }

    fn add_windows_of(&mut self, sequence: &str) {
        windows_of(&sequence.split(' ').collect::<Vec<_>>()).for_each(|window| self.add_window(window));
    }

    fn give_up_sequences(&mut self) {
        self.events = 0;
        std::mem::take(&mut self.sequences).into_keys().for_each(|sequence| self.add_windows_of(&sequence));
    }

    /// A state is the last two events.
    fn automaton_of_windows(&self, names: &mut Names) -> Automaton {
        let mut automaton = Automaton::new();
        let mut states = FxHashMap::from_iter([((None, None), START)]);
        for window in &self.windows {
            let mut events = window.split(' ').map(|name| (!name.is_empty()).then(|| names.symbol(name)));
            let [first, second, third] = std::array::from_fn(|_| events.next().flatten());
            let mut state = |pair| *states.entry(pair).or_insert_with(|| automaton.add_state());
            match (state((first, second)), third.map(|_| state((second, third)))) {
                (from, Some(to)) => automaton.add_transition(from, third, to),
                (from, None) => automaton.make_final(from),
            }
        }
        automaton
    }
}
