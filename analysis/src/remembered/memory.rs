//! A model's remembered results, and their lines in its text.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde_json::Value as Json;

use super::code::Versions;
use super::comparison::agree;
use super::doubts::Doubts;
use super::transcript::{INPUT_PARTS, Record, Transcript};
use super::tree::Tree;
use crate::Runs;
use crate::model_text::{Lines, invalid};

/// For all scenarios together. Past it, the longest are cut to the same length.
pub(super) const MAX_BYTES: usize = 5_000_000;
const UNSTABLE_PART: &str = "....";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Memory {
    pub(super) classes: Versions,
    /// By scenario.
    pub(super) transcripts: BTreeMap<String, Transcript>,
}

/// Reads the lines in their order.
#[derive(Default)]
pub(crate) struct MemoryReader {
    pub memory: Memory,
    names: HashSet<Arc<str>>,
}

pub(super) type Line = (u32, String, String, String, u16, u8, Json);

impl Memory {
    pub fn calls(&self) -> usize {
        self.transcripts.values().map(|transcript| transcript.records.len()).sum()
    }

    pub(crate) fn forget_results(&mut self) {
        self.transcripts.clear();
    }

    /// Whether a learned run loaded the class.
    pub(crate) fn has_seen(&self, class: &str) -> bool {
        self.classes.contains_key(class)
    }

    /// How many of the calls have held in two runs.
    pub fn confirmed_calls(&self) -> usize {
        self.transcripts
            .values()
            .flat_map(|transcript| &transcript.records)
            .filter(|record| record.is_confirmed)
            .count()
    }

    /// If `other` ran other code, it is taken for the later version.
    pub(crate) fn merge(&mut self, other: Memory, runs: Runs) {
        let is_changed = |(class, new): (_, &_)| self.classes.get(class).is_some_and(|old| old.is_disjoint(new));
        let has_changed = runs == Runs::Distinct && other.classes.iter().any(is_changed);
        self.transcripts.values_mut().for_each(|transcript| transcript.setting.is_stale |= has_changed);
        for (class, versions) in other.classes {
            let known = self.classes.entry(class).or_default();
            if has_changed {
                known.clear();
            }
            known.extend(versions);
        }
        other.transcripts.into_iter().for_each(|(scenario, transcript)| self.add(scenario, transcript, runs));
        self.trim(MAX_BYTES);
    }

    pub(crate) fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        let records = self.transcripts.values_mut().flat_map(|transcript| &mut transcript.records);
        records.for_each(|record| record.outcome.forget_texts(is_secret));
    }

    pub(crate) fn rename_scenarios(&mut self, rename: impl Fn(&str) -> String) {
        std::mem::take(&mut self.transcripts)
            .into_iter()
            .for_each(|(name, each)| self.add(rename(&name), each, Runs::Same));
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        self.classes.iter().for_each(|class| lines.push_outer("code", &class));
        for (scenario, transcript) in &self.transcripts {
            lines.push_outer("results", &(scenario, transcript.setting));
            transcript.records.iter().for_each(|record| lines.push("call", &line_of(record)));
        }
    }

    pub(super) fn add(&mut self, scenario: String, new: Transcript, runs: Runs) {
        let merged = match self.transcripts.remove(&scenario) {
            None => new,
            Some(old) if old.setting.is_stale && !new.setting.is_stale => old.succeeded_by(new, agree),
            Some(old) if new.setting.is_stale && !old.setting.is_stale => old,
            Some(mut old) => {
                old.meet(new, runs);
                old
            }
        };
        self.transcripts.insert(scenario, merged);
    }

    /// With room to spare, for a JVM that is still learning: `slack` times the limit.
    pub(super) fn trim_to(&mut self, slack: usize) {
        self.trim(slack * MAX_BYTES);
    }

    fn trim(&mut self, mut room: usize) {
        let mut weights: Vec<usize> = self.transcripts.values().map(Transcript::weight).collect();
        weights.sort_unstable();
        for (index, weight) in weights.iter().enumerate() {
            let share = room / (weights.len() - index);
            if *weight > share {
                return self.transcripts.values_mut().for_each(|transcript| transcript.trim(share));
            }
            room -= weight;
        }
    }
}

impl MemoryReader {
    pub fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> {
        match tag {
            "code" => self.memory.classes.extend([serde_json::from_str(json)?]),
            "results" => {
                let (scenario, setting) = serde_json::from_str(json)?;
                self.memory.transcripts.insert(scenario, Transcript { setting, records: Vec::new() });
            }
            _ => {
                let record =
                    self.record_of(serde_json::from_str(json)?).ok_or_else(|| invalid("the call is malformed"))?;
                let mut last =
                    self.memory.transcripts.last_entry().ok_or_else(|| invalid("the call has no scenario"))?;
                last.get_mut().records.push(record);
            }
        }
        Ok(())
    }

    pub(super) fn record_of(
        &mut self,
        (position, method, identity, input, doubts, runs, outcome): Line,
    ) -> Option<Record> {
        let mut share = |name: &str| {
            self.names.get(name).cloned().unwrap_or_else(|| {
                let name = Arc::<str>::from(name);
                self.names.insert(name.clone());
                name
            })
        };
        let (slot, key) = identity.split_at_checked(8)?;
        let part =
            |index: usize| input.get(4 * index..4 * index + 4).map_or(Some(0), |hex| u16::from_str_radix(hex, 16).ok());
        Some(Record {
            position,
            slot: u32::from_str_radix(slot, 16).ok()?,
            method: share(&method),
            key: u64::from_str_radix(key, 16).ok(),
            input: std::array::from_fn(part),
            doubts: Doubts(doubts),
            is_confirmed: runs > 1,
            outcome: Tree::from_json(outcome, &mut share)?,
        })
    }
}

pub(super) fn line_of(record: &Record) -> Line {
    let key = record.key.map_or(String::new(), |key| format!("{key:x}"));
    let parts = INPUT_PARTS - record.input.iter().rev().take_while(|part| **part == Some(0)).count();
    let spelled = |part: &Option<u16>| part.map_or(UNSTABLE_PART.to_owned(), |part| format!("{part:04x}"));
    let (identity, input) = (format!("{:08x}{key}", record.slot), record.input[..parts].iter().map(spelled).collect());
    let runs = 1 + u8::from(record.is_confirmed);
    (record.position, record.method.to_string(), identity, input, record.doubts.0, runs, record.outcome.to_json())
}
