//! The calls of one scenario, as far as its runs agree.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::doubts::Doubts;
use super::pattern::with_holes_of;
use super::tree::Tree;
use crate::Runs;

/// An input's values are dealt out among this many hashes, so that a random one does not hide a change in the next.
pub(super) const INPUT_PARTS: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Transcript {
    pub setting: Setting,
    /// Sorted by position, and then by slot.
    pub records: Vec<Record>,
}

/// How the scenario ran. Where its runs differed, a number is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Setting {
    pub java: u32,
    /// A hash of the scenarios that came before it in its JVM. 0 if others ran beside it.
    pub after: u32,
    /// Some calls were made in only some of the runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_gaps: bool,
    /// The model has learned other code since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stale: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Record {
    /// Counts from 1 on the scenario's main thread. 0 on any other, where calls have no fixed order.
    pub position: u32,
    /// Stands for the call site, the method, and how often the one had called the other. On other threads, for the key.
    pub slot: u32,
    pub method: Arc<str>,
    /// Of the method, its arguments and the histories of its objects. `None` if the runs differed.
    pub key: Option<u64>,
    /// Of the arguments alone. `None` where the runs differed.
    pub input: [Option<u16>; INPUT_PARTS],
    pub doubts: Doubts,
    /// It has held in two runs.
    pub is_confirmed: bool,
    /// Its members are `return` or `threw`, `callbacks`, and, under its number, what changed in each slot.
    pub outcome: Tree,
}

impl Transcript {
    /// For another run of the same code. Only the calls that both made are kept.
    pub fn meet(&mut self, other: Transcript, runs: Runs) {
        let lengths = [self.records.len(), other.records.len()];
        let mut others: FxHashMap<u32, Record> =
            other.records.into_iter().map(|record| (record.slot, record)).collect();
        let mut is_shifted = false;
        self.records.retain_mut(|record| {
            let other = others.remove(&record.slot).filter(|other| other.method == record.method);
            is_shifted |= other.as_ref().is_some_and(|other| other.position != record.position);
            other.map(|other| record.meet(other, runs)).is_some()
        });
        self.sort();
        let agreed = |own: u32, other: u32| if own == other { own } else { 0 };
        let (own, other) = (self.setting, other.setting);
        let has_lost_calls = self.records.len() < lengths[0].min(lengths[1]);
        self.setting = Setting {
            java: agreed(own.java, other.java),
            after: agreed(own.after, other.after),
            has_gaps: own.has_gaps || other.has_gaps || is_shifted || has_lost_calls,
            is_stale: own.is_stale || other.is_stale,
        };
    }

    /// For a run of changed code, whose outcomes replace these. `confirms` says whether an old record vouches for a new one.
    pub fn succeeded_by(&self, mut new: Transcript, confirms: impl Fn(&Record, &Record) -> bool) -> Transcript {
        let index = Index::of(self);
        for record in new.records.iter_mut().filter(|record| !record.is_confirmed) {
            let by_slot = index.by_slot(record.slot).filter(|old| old.has_input_of(record));
            let mut olds = by_slot.into_iter().chain(index.by_key(record.key));
            if let Some(old) = olds.find(|old| old.has_name_of(record) && confirms(old, record)) {
                record.inherit_masks(old);
            }
        }
        new
    }

    pub fn sort(&mut self) {
        self.records.sort_by_key(|record| (record.position == 0, record.position, record.slot));
    }

    pub fn weight(&self) -> usize {
        self.records.iter().map(Record::weight).sum()
    }

    /// Keeps the beginning.
    pub fn trim(&mut self, weight: usize) {
        let mut total = 0;
        self.records.retain(|record| {
            total += record.weight();
            total <= weight
        });
    }
}

impl Record {
    pub fn weight(&self) -> usize {
        56 + self.method.len() + self.outcome.weight()
    }

    /// A guard against two hashes that collide.
    pub fn has_name_of(&self, other: &Record) -> bool {
        self.method.rsplit('.').next() == other.method.rsplit('.').next()
    }

    pub fn has_input_of(&self, new: &Record) -> bool {
        self.input.iter().zip(new.input).all(|(old, new)| old.is_none() || *old == new)
    }

    pub fn meet(&mut self, other: Record, runs: Runs) {
        self.position = self.position.min(other.position);
        self.key = self.key.filter(|_| self.key == other.key);
        self.input.iter_mut().zip(other.input).for_each(|(own, other)| *own = own.filter(|_| *own == other));
        self.doubts |= other.doubts;
        self.is_confirmed |= other.is_confirmed || runs == Runs::Distinct;
        self.outcome.meet(other.outcome);
    }

    fn inherit_masks(&mut self, old: &Record) {
        self.key = self.key.filter(|_| old.key.is_some());
        self.input.iter_mut().zip(old.input).for_each(|(own, old)| *own = own.filter(|_| old.is_some()));
        self.doubts |= old.doubts;
        self.is_confirmed = true;
        inherit_masks(&mut self.outcome, &old.outcome);
    }
}

/// What was unstable stays so, and all else is as it is now.
fn inherit_masks(new: &mut Tree, old: &Tree) {
    match (&mut *new, old) {
        (_, Tree::Unstable) => *new = Tree::Unstable,
        (Tree::Text(text), Tree::Text(pattern)) if old.has_holes() => *text = with_holes_of(pattern, text).into(),
        (Tree::Typed(_, new), Tree::Typed(_, old)) => inherit_masks(new, old),
        (Tree::Members(members), Tree::Members(_)) => {
            members
                .iter_mut()
                .for_each(|(name, new)| old.member(name).into_iter().for_each(|old| inherit_masks(new, old)));
        }
        (Tree::Items(new), Tree::Items(old)) => {
            new.hash = new.hash.filter(|_| old.hash.is_some());
            new.kept.iter_mut().zip(&old.kept).for_each(|(new, old)| inherit_masks(new, old));
        }
        _ => {}
    }
}

/// The two ways to find a record.
pub(super) struct Index<'a> {
    pub transcript: &'a Transcript,
    slots: FxHashMap<u32, &'a Record>,
    keys: FxHashMap<u64, Vec<&'a Record>>,
}

impl<'a> Index<'a> {
    pub fn of(transcript: &'a Transcript) -> Index<'a> {
        let mut keys: FxHashMap<u64, Vec<&Record>> = FxHashMap::default();
        for (key, record) in transcript.records.iter().filter_map(|record| Some((record.key?, record))) {
            let known = keys.entry(key).or_default();
            if known.len() < 2 && known.iter().all(|other| other.outcome != record.outcome) {
                known.push(record);
            }
        }
        Index { transcript, slots: transcript.records.iter().map(|record| (record.slot, record)).collect(), keys }
    }

    pub fn by_slot(&self, slot: u32) -> Option<&'a Record> {
        self.slots.get(&slot).copied()
    }

    /// A key that had several outcomes misses something that the call depends on.
    pub fn by_key(&self, key: Option<u64>) -> Option<&'a Record> {
        self.keys.get(&key?).filter(|records| records.len() == 1).map(|records| records[0])
    }
}
