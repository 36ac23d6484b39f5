//! Deals records out to scenarios: one for each file, or one for each id.

use std::path::Path;

use precedent_secrets::Secrets;
use precedent_trace::log::{Attribute, Scenario};
use regex::bytes::Regex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::kinds::shown;
use super::records::Record;

/// In all scenarios together. Later ones are not followed.
const MAX_ATTRIBUTES: usize = 1_000_000;

pub(super) struct Scenarios<'a> {
    has_ids: bool,
    action: Option<Regex>,
    secrets: &'a Secrets,
    keeps_lines: bool,
    scenarios: Vec<Scenario>,
    by_hash: FxHashMap<u64, u32>,
    of_file: u32,
    /// Those of the latest record.
    latest: Vec<u32>,
    attributes: usize,
}

impl<'a> Scenarios<'a> {
    pub fn new(has_ids: bool, action: Option<Regex>, secrets: &'a Secrets, keeps_lines: bool) -> Scenarios<'a> {
        let (scenarios, by_hash, of_file, latest, attributes) = Default::default();
        Scenarios { has_ids, action, secrets, keeps_lines, scenarios, by_hash, of_file, latest, attributes }
    }

    pub fn begin_file(&mut self, path: &Path) {
        self.of_file = self.scenarios.len() as u32;
        let (name, is_leftover) = (path.display().to_string(), self.has_ids);
        self.scenarios.push(Scenario { name, is_leftover, ..Scenario::default() });
    }

    pub fn add(&mut self, record: &Record, kind: u32, line: u32, values: &[u32]) {
        self.find(record);
        let action = self.action.as_ref().and_then(|action| action.find(&record.text));
        for &index in &self.latest {
            let scenario = &mut self.scenarios[index as usize];
            let position = scenario.records.len() as u32;
            scenario.records.push(kind);
            scenario.lines.extend(self.keeps_lines.then_some(line));
            scenario.actions.extend(action.map(|name| (position, shown(name.as_bytes(), self.secrets))));
            if self.attributes < MAX_ATTRIBUTES && !record.may_be_cut {
                self.attributes += values.len();
                let attribute = |(index, &hash)| Attribute { record: position, index, hash };
                scenario.attributes.extend((0..).zip(values).map(attribute));
            }
        }
    }

    pub fn finish(mut self) -> Vec<Scenario> {
        self.scenarios.retain(|scenario| !scenario.records.is_empty());
        self.scenarios
    }

    /// A record that names several ids belongs to each.
    fn find(&mut self, record: &Record) {
        let previous = self.latest.first().copied();
        self.latest.clear();
        for place in &record.ids {
            let id = &record.text[place.clone()];
            let (hash, next) = (xxh3_64(id), self.scenarios.len() as u32);
            let is_stump = record.may_be_cut && place.end == record.text.len() && !self.by_hash.contains_key(&hash);
            let begins_so = |scenario: &Scenario| scenario.name.as_bytes().starts_with(id);
            let whole = is_stump.then(|| self.scenarios.iter().rposition(begins_so)).flatten();
            let index = whole.map_or_else(|| *self.by_hash.entry(hash).or_insert(next), |index| index as u32);
            if index == next {
                self.scenarios.push(Scenario { name: shown(id, self.secrets), ..Scenario::default() });
            }
            self.latest.push(index);
        }
        self.latest.sort_unstable();
        self.latest.dedup();
        if self.latest.is_empty() {
            // A line that is cut before its id most likely goes on with the one before.
            let is_same_file = |_: &u32| record.may_be_cut && record.line > 1;
            self.latest.push(previous.filter(is_same_file).unwrap_or(self.of_file));
        }
    }
}
