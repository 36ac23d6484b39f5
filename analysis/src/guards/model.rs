//! What a model keeps for a method's guards: the witnesses of each step of each distinct sequence.

use std::collections::BTreeMap;

use super::open_calls::Digest;
use crate::Runs;
use crate::invariants::ValueModel;
use crate::model::keep_better_names;
use crate::model_text::{Lines, invalid};

/// Of one sequence, after compression and with its end.
pub(super) const MAX_LENGTH: usize = crate::order::MAX_LENGTH + 1;
/// Of all a method's sequences together.
pub(super) const MAX_STEPS: usize = 1024;

/// Empty unless the model was learned with GK-tail.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GuardModel {
    /// The last name in each sequence says how the call ended.
    pub(super) sequences: BTreeMap<Vec<String>, Vec<Step>>,
    /// A limit was passed. Then nothing is kept, whichever came first.
    is_irregular: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Step {
    /// Those of the callee's arguments. At a sequence's end, those of the method's own.
    pub names: Vec<String>,
    pub samples: ValueModel,
}

impl GuardModel {
    pub(crate) fn merge(&mut self, other: GuardModel, runs: Runs) {
        if other.is_irregular {
            self.make_irregular();
        }
        other.sequences.into_iter().for_each(|(sequence, steps)| self.add(sequence, steps, runs));
    }

    pub(crate) fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        self.sequences.values_mut().flatten().for_each(|step| step.samples.forget_texts(is_secret));
    }

    /// Must come last among a method's lines, since the witnesses use the tags of the method's own.
    pub(crate) fn write(&self, lines: &mut Lines) {
        if self.is_irregular {
            lines.push("guarded", &());
        }
        for (sequence, steps) in &self.sequences {
            lines.push("guarded", sequence);
            for step in steps {
                lines.push("step", &step.names);
                step.samples.write(lines);
            }
        }
    }

    /// Whether a line with this tag is for [`GuardModel::read`].
    pub(crate) fn reads(&self, tag: &str) -> bool {
        tag == "guarded" || !self.sequences.is_empty()
    }

    pub(crate) fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> {
        if tag == "guarded" {
            return self.begin_sequence(serde_json::from_str(json)?);
        }
        let misplaced = || invalid(format_args!("{tag:?} belongs to no step"));
        let (sequence, steps) = self.sequences.iter_mut().next_back().ok_or_else(misplaced)?;
        match tag {
            "step" if steps.len() < sequence.len() => steps.push(Step::of(serde_json::from_str(json)?)),
            _ => steps.last_mut().ok_or_else(misplaced)?.samples.read(tag, json)?,
        }
        Ok(())
    }

    pub(super) fn add(&mut self, sequence: Vec<String>, steps: Vec<Step>, runs: Runs) {
        let known = self.sequences.entry(sequence).or_default();
        known.resize_with(steps.len().max(known.len()), Step::default);
        known.iter_mut().zip(steps).for_each(|(known, step)| known.merge(step, runs));
        if self.is_irregular || self.is_past_the_limits() {
            self.make_irregular();
        }
    }

    pub(super) fn make_irregular(&mut self) {
        *self = GuardModel { sequences: BTreeMap::new(), is_irregular: true };
    }

    fn begin_sequence(&mut self, sequence: Option<Vec<String>>) -> serde_json::Result<()> {
        let Some(sequence) = sequence else {
            self.make_irregular();
            return Ok(());
        };
        let is_in_order = self.sequences.last_key_value().map_or(!sequence.is_empty(), |(last, _)| *last < sequence);
        self.sequences.insert(sequence, Vec::new());
        let is_sound = is_in_order && !self.is_irregular && !self.is_past_the_limits();
        is_sound.then_some(()).ok_or_else(|| invalid("the sequence is empty, too long or out of order"))
    }

    fn is_past_the_limits(&self) -> bool {
        let lengths = || self.sequences.keys().map(Vec::len);
        lengths().any(|length| length > MAX_LENGTH) || lengths().sum::<usize>() > MAX_STEPS
    }
}

impl Step {
    fn of(names: Vec<String>) -> Step {
        Step { names, samples: ValueModel::default() }
    }

    pub fn merge(&mut self, other: Step, runs: Runs) {
        keep_better_names(&mut self.names, other.names);
        self.samples.merge(other.samples, runs);
    }
}

impl Digest for Step {
    fn add(&mut self, later: Step) {
        self.merge(later, Runs::Same);
    }
}
