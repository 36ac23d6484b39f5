//! What a model keeps of logs, beside their sequences and tallies.

use std::collections::{BTreeMap, BTreeSet};

use super::events::{event_of, title_of};
use super::flows::Flows;
use crate::model_text::{Lines, invalid};
use crate::order::{Names, SequenceModel};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LogModel {
    /// Each a template and an exception.
    pub(super) events: BTreeSet<(String, Option<String>)>,
    pub(super) parts: BTreeMap<String, SequenceModel>,
    pub(super) flows: Flows,
}

impl LogModel {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn templates(&self) -> impl Iterator<Item = &str> {
        self.events.iter().map(|(template, _)| template.as_str()).collect::<BTreeSet<_>>().into_iter()
    }

    /// Each event in words.
    pub fn titles(&self) -> impl Iterator<Item = String> {
        self.events.iter().map(|(template, exception)| title_of(template, exception.as_deref()))
    }

    pub(crate) fn merge(&mut self, other: LogModel) {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => self.flows = other.flows,
            (false, false) => self.flows.meet(other.flows),
            (false, true) => {}
        }
        self.events.extend(other.events);
        other.parts.into_iter().for_each(|(name, part)| self.parts.entry(name).or_default().merge(part));
    }

    /// It must come after the sequences of the whole, since those that follow a part belong to it.
    pub(crate) fn write(&self, lines: &mut Lines) {
        self.events.iter().for_each(|event| lines.push("template", event));
        self.flows.write(lines);
        for (name, part) in &self.parts {
            lines.push_outer("part", name);
            part.write(lines);
        }
    }

    pub(crate) fn has_parts(&self) -> bool {
        !self.parts.is_empty()
    }

    pub(crate) fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> {
        match tag {
            "template" => drop(self.events.insert(serde_json::from_str(json)?)),
            "flow" => self.flows.read(json)?,
            "part" => drop(self.parts.insert(serde_json::from_str(json)?, SequenceModel::default())),
            _ => self.parts.last_entry().ok_or_else(|| invalid("it has no part"))?.get_mut().read(tag, json)?,
        }
        Ok(())
    }

    pub(in crate::order) fn entitle(&self, names: &mut Names) {
        for (template, exception) in &self.events {
            event_of(template, exception.as_deref(), names);
        }
    }
}
