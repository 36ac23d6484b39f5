//! What all the remembered calls together say about one place in a method's outcome.
//!
//! Two runs can agree on a value by chance. That many calls all did so is less likely, and that one did not is a warning.

use rustc_hash::FxHashMap;

use super::memory::Memory;
use super::pattern::HOLE;
use super::transcript::Record;
use super::tree::{Tree, digest};

#[derive(Default)]
pub(super) struct Evidence(FxHashMap<(u64, bool), Tally>);

/// A method, and the names of the members that lead to a value. All elements of a collection are one place.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub hash: u64,
    /// How many of a library's objects enclose it.
    pub libraries: u8,
    /// Callers use each of the library's getters that lead to it.
    pub is_asked: bool,
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    pub values: u32,
    /// The most holes that one of them has.
    pub holes: usize,
    /// A few distinct ones.
    pub integers: Vec<i64>,
}

impl Place {
    pub fn of(record: &Record) -> Place {
        Place { hash: digest(&record.method), libraries: 0, is_asked: true }
    }

    pub fn within(self, member: &str) -> Place {
        Place { hash: digest((self.hash, member)), ..self }
    }
}

impl Evidence {
    pub fn of(memory: &Memory) -> Evidence {
        let mut evidence = Evidence::default();
        let records = memory.transcripts.values().flat_map(|transcript| &transcript.records);
        for record in records.filter(|record| record.is_confirmed) {
            evidence.add(&record.outcome, Place::of(record), record.is_blurred());
        }
        evidence
    }

    /// Among the calls whose values are in doubt, or among the others.
    pub fn at(&self, place: Place, is_blurred: bool) -> Option<&Tally> {
        self.0.get(&(place.hash, is_blurred))
    }

    fn add(&mut self, tree: &Tree, place: Place, is_blurred: bool) {
        match tree {
            Tree::Members(members) => {
                members.iter().for_each(|(name, value)| self.add(value, place.within(name), is_blurred))
            }
            Tree::Items(items) => items.kept.iter().for_each(|item| self.add(item, place.within("[]"), is_blurred)),
            Tree::Typed(_, value) => self.add(value, place, is_blurred),
            Tree::Unknown => {}
            leaf => {
                let tally = self.0.entry((place.hash, is_blurred)).or_default();
                tally.values += 1;
                tally.holes = tally.holes.max(holes_in(leaf));
                if let Tree::Integer(integer) = leaf
                    && tally.integers.len() < 3
                    && !tally.integers.contains(integer)
                {
                    tally.integers.push(*integer);
                }
            }
        }
    }
}

/// A value that is nothing but a hole has more than any other.
pub(super) fn holes_in(leaf: &Tree) -> usize {
    match leaf {
        Tree::Unstable => usize::MAX,
        Tree::Text(text) if text.chars().eq([HOLE]) => usize::MAX,
        Tree::Text(text) => text.matches(HOLE).count(),
        _ => 0,
    }
}

impl Record {
    pub fn is_blurred(&self) -> bool {
        self.key.is_none() || self.doubts.blur_values()
    }
}
