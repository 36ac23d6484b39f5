//! What a model keeps: in how many scenarios each event occurred, and each distinct profile up to a limit.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Profile;
use crate::model_text::Lines;
use crate::order::{Names, Symbol};

/// In all distinct profiles.
const MAX_ENTRIES: usize = 200_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tallies {
    pub(super) scenarios: u64,
    pub(super) events: BTreeMap<String, u64>,
    /// Empty once they are past their limit.
    pub(super) profiles: BTreeMap<Vec<(String, u32)>, u64>,
}

#[derive(Default)]
pub(in crate::order) struct Counter {
    /// By symbol. All zero between two scenarios.
    counts: Vec<u32>,
    profile: Vec<(Symbol, u32)>,
}

#[derive(Default)]
pub(in crate::order) struct TallyLearner {
    counter: Counter,
    scenarios: u64,
    events: FxHashMap<Symbol, u64>,
    profiles: FxHashMap<Box<Profile>, u64>,
    entries: usize,
}

impl Counter {
    pub fn profile(&mut self, sequence: &[Symbol]) -> &Profile {
        self.profile.clear();
        for &event in sequence {
            let count = crate::learner::entry_at(&mut self.counts, event as usize);
            if *count == 0 {
                self.profile.push((event, 0));
            }
            *count += 1;
        }
        self.profile.iter_mut().for_each(|(event, count)| *count = std::mem::take(&mut self.counts[*event as usize]));
        &self.profile
    }
}

impl TallyLearner {
    pub fn observe(&mut self, sequence: &[Symbol]) {
        self.scenarios += 1;
        let profile = self.counter.profile(sequence);
        if let Some(count) = self.profiles.get_mut(profile) {
            *count += 1;
        } else if self.entries <= MAX_ENTRIES {
            self.entries += profile.len();
            self.profiles.insert(profile.into(), 1);
        } else {
            profile.iter().for_each(|&(event, _)| *self.events.entry(event).or_default() += 1);
        }
    }

    /// The event has precedent, though in no whole scenario.
    pub fn mention(&mut self, event: Symbol) {
        self.events.entry(event).or_default();
    }

    pub fn finish(mut self, names: &Names) -> Tallies {
        let mut tallies = Tallies { scenarios: self.scenarios, ..Tallies::default() };
        for (profile, scenarios) in self.profiles {
            profile.iter().for_each(|&(event, _)| *self.events.entry(event).or_default() += scenarios);
            let named = || profile.iter().map(|&(event, count)| (names.name(event).to_owned(), count)).collect();
            tallies.profiles.extend((self.entries <= MAX_ENTRIES).then(|| (named(), scenarios)));
        }
        tallies.events = self.events.into_iter().map(|(event, count)| (names.name(event).to_owned(), count)).collect();
        tallies
    }
}

impl Tallies {
    pub(crate) fn merge(&mut self, other: Tallies) {
        let is_past_limit = |tallies: &Tallies| tallies.scenarios > 0 && tallies.profiles.is_empty();
        let was_past_limit = is_past_limit(self) || is_past_limit(&other);
        self.scenarios += other.scenarios;
        other.events.into_iter().for_each(|(event, count)| *self.events.entry(event).or_default() += count);
        other.profiles.into_iter().for_each(|(profile, count)| *self.profiles.entry(profile).or_default() += count);
        if was_past_limit || self.profiles.keys().map(Vec::len).sum::<usize>() > MAX_ENTRIES {
            self.profiles.clear();
        }
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        if !self.events.is_empty() {
            lines.push("tallied", &self.scenarios);
        }
        self.events.iter().for_each(|counted| lines.push("event", &counted));
        self.profiles.iter().for_each(|counted| lines.push("profile", &counted));
    }

    pub(crate) fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> {
        match tag {
            "tallied" => self.scenarios = serde_json::from_str(json)?,
            "event" => self.events.extend([serde_json::from_str::<(String, u64)>(json)?]),
            _ => self.profiles.extend([serde_json::from_str::<(Vec<(String, u32)>, u64)>(json)?]),
        }
        Ok(())
    }

    pub(in crate::order) fn knows(&self, event: &str) -> bool {
        self.events.contains_key(event)
    }

    /// How many distinct ways there were to count the events, whatever their order.
    pub(in crate::order) fn variety(&self) -> Option<usize> {
        let unordered: BTreeSet<BTreeSet<_>> = self.profiles.keys().map(|profile| profile.iter().collect()).collect();
        Some(unordered.len()).filter(|&variety| variety > 0)
    }
}
