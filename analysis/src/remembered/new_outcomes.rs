//! The calls behind one changed result, kept so that they can take the place of the remembered ones.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::doubts::Doubts;
use super::memory::{Line, MAX_BYTES, Memory, MemoryReader, line_of};
use super::rerun::Matching;
use super::transcript::{Record, Transcript};
use crate::Runs;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(String, Line)>", into = "Vec<(String, Line)>")]
pub(crate) struct NewOutcomes {
    /// By scenario and slot. The position is 1 for a call that was found by its place, and 0 for one found by its key.
    records: BTreeMap<String, BTreeMap<u32, Record>>,
    weight: usize,
}

impl NewOutcomes {
    pub fn merge(&mut self, other: NewOutcomes) {
        for (scenario, records) in other.records {
            records.into_values().for_each(|record| self.insert(&scenario, record));
        }
    }

    pub fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        let records = self.records.values_mut().flat_map(BTreeMap::values_mut);
        records.for_each(|record| record.outcome.forget_texts(is_secret));
    }

    /// They are enforced at once. What was unstable stays masked.
    pub fn accept<'a>(all: impl Iterator<Item = &'a NewOutcomes>, memory: &mut Memory) {
        let mut by_scenario = BTreeMap::<&String, Transcript>::new();
        for (scenario, records) in all.flat_map(|outcomes| &outcomes.records) {
            by_scenario.entry(scenario).or_default().records.extend(records.values().cloned());
        }
        for (scenario, new) in by_scenario {
            let Some(old) = memory.transcripts.get_mut(scenario) else { continue };
            let mut new = old.succeeded_by(new, |_, _| true).records;
            new.retain(|record| record.is_confirmed);
            let (in_step, out_of_step): (Vec<_>, Vec<_>) = new.iter().partition(|record| record.position > 0);
            let by_slot: FxHashMap<u32, &Record> = in_step.into_iter().map(|record| (record.slot, record)).collect();
            let by_key: FxHashMap<u64, &Record> =
                out_of_step.into_iter().filter_map(|record| Some((record.key?, record))).collect();
            for old in &mut old.records {
                let new = by_slot.get(&old.slot).or_else(|| by_key.get(&old.key?));
                if let Some(new) = new.filter(|new| new.has_name_of(old)) {
                    (old.key, old.outcome) = (new.key, new.outcome.clone());
                    old.doubts |= new.doubts | Doubts::ACCEPTED;
                }
            }
        }
    }

    /// A call that was found by its place replaces that record alone, since others with its key may not have changed.
    pub(super) fn add(&mut self, scenario: &str, record: Record, matching: Matching) {
        self.insert(scenario, Record { position: matching.in_step.into(), ..record });
    }

    /// Where the runs of one check disagree, the new outcome is masked.
    fn insert(&mut self, scenario: &str, record: Record) {
        let records = self.records.entry(scenario.to_owned()).or_default();
        if let Some(known) = records.get_mut(&record.slot) {
            known.meet(record, Runs::Same);
        } else if self.weight < MAX_BYTES {
            self.weight += record.weight();
            records.insert(record.slot, record);
        }
    }
}

impl From<Vec<(String, Line)>> for NewOutcomes {
    fn from(lines: Vec<(String, Line)>) -> NewOutcomes {
        let (mut outcomes, mut reader) = (NewOutcomes::default(), MemoryReader::default());
        for (scenario, line) in lines {
            reader.record_of(line).into_iter().for_each(|record| outcomes.insert(&scenario, record));
        }
        outcomes
    }
}

impl From<NewOutcomes> for Vec<(String, Line)> {
    fn from(outcomes: NewOutcomes) -> Vec<(String, Line)> {
        let scenarios = outcomes.records.iter();
        scenarios.flat_map(|(name, records)| records.values().map(|record| (name.clone(), line_of(record)))).collect()
    }
}
