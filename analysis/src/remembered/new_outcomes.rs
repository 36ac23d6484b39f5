//! The calls behind one changed result, kept so that they can take the place of the remembered ones.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::memory::{Line, MAX_BYTES, Memory, MemoryReader, line_of};
use super::transcript::{Record, Transcript};
use crate::Runs;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(String, Line)>", into = "Vec<(String, Line)>")]
pub(crate) struct NewOutcomes {
    /// By scenario and slot.
    records: BTreeMap<String, BTreeMap<u32, Record>>,
    weight: usize,
}

impl NewOutcomes {
    pub fn merge(&mut self, other: NewOutcomes) {
        for (scenario, records) in other.records {
            records.into_values().for_each(|record| self.add(&scenario, record));
        }
    }

    pub fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        let records = self.records.values_mut().flat_map(BTreeMap::values_mut);
        records.for_each(|record| record.outcome.forget_texts(is_secret));
    }

    /// They are enforced at once. What was unstable stays masked.
    pub fn accept(&self, memory: &mut Memory) {
        for (scenario, records) in &self.records {
            let Some(old) = memory.transcripts.get_mut(scenario) else { continue };
            let new = Transcript { records: records.values().cloned().collect(), ..Transcript::default() };
            for record in old.succeeded_by(new, |_, _| true).records.into_iter().filter(|record| record.is_confirmed) {
                let is_same_call = |old: &&mut Record| match record.key {
                    _ if old.slot == record.slot && old.has_input_of(&record) => old.method == record.method,
                    key => key.is_some() && old.key == key,
                };
                old.records.iter_mut().filter(is_same_call).for_each(|old| old.outcome = record.outcome.clone());
            }
        }
    }

    /// Where the runs of one check disagree, the new outcome is masked.
    pub(super) fn add(&mut self, scenario: &str, record: Record) {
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
            reader.record_of(line).into_iter().for_each(|record| outcomes.add(&scenario, record));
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
