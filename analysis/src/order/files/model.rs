//! What a model keeps of a file's sequences: all the distinct ones, or, past a limit, each run of three events in them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::automata::{Automaton, START};
use crate::model_text::{Lines, invalid};
use crate::order::loops::FILE_ROUNDS;
use crate::order::{Names, Symbol, Technique};

/// In all distinct sequences, once their loops are cut.
pub(super) const MAX_EXACT_EVENTS: usize = 500_000;
pub(super) const MAX_WINDOWS: usize = 1_500_000;
const HELD_OUT_ONE_IN: u64 = 3;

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
        technique.learn(&self.samples(names), FILE_ROUNDS, names)
    }

    pub(super) fn variety(&self) -> usize {
        self.sequences.len()
    }

    /// The share of good sequences that the automaton is expected to reject. Those that came once stand for the unseen
    /// ones (Good-Turing), so some of them are held out and tried on an automaton of the rest. `margin` more are taken to fail.
    pub(super) fn false_alarm_rate(&self, technique: Technique, margin: usize) -> f64 {
        let (mut names, mut singles) = (Names::default(), 0);
        let (held_out, rest): (Vec<_>, Vec<_>) = self.samples(&mut names).into_iter().partition(|(_, count)| {
            singles += u64::from(*count == 1);
            *count == 1 && singles % HELD_OUT_ONE_IN == 1
        });
        if rest.is_empty() || held_out.is_empty() {
            return f64::from(rest.is_empty());
        }
        let automaton = technique.learn(&rest, FILE_ROUNDS, &names);
        let rejected = held_out.iter().filter(|(sequence, _)| !automaton.accepts(sequence)).count();
        (rejected + margin) as f64 / held_out.len() as f64 * singles as f64
            / self.sequences.values().sum::<u64>() as f64
    }

    fn samples(&self, names: &mut Names) -> Vec<(Vec<Symbol>, u64)> {
        let numbered = |sequence: &str| sequence.split(' ').map(|name| names.symbol(name)).collect();
        self.sequences.keys().map(String::as_str).map(numbered).zip(self.sequences.values().copied()).collect()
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
