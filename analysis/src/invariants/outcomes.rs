//! How a method's calls ended.

use std::collections::BTreeMap;

use precedent_trace::{Definitions, ShapeId};
use serde::{Deserialize, Serialize};

use super::confidence::Confidence;
use crate::finding_log::Description;
use crate::method_key::simple_name;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Outcomes {
    pub returned: u64,
    /// By the exception's class.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub threw: BTreeMap<String, u64>,
}

const UNKNOWN_CLASS: &str = "an exception";

/// Whether a thread is interrupted in a call or between two is a matter of timing.
const INTERRUPTIONS: [&str; 2] = ["java.lang.InterruptedException", "java.nio.channels.ClosedByInterruptException"];

impl Outcomes {
    pub fn add_throws(&mut self, class: &str, count: u64) {
        let known = self.threw.entry(class.to_owned()).or_default();
        *known = known.saturating_add(count);
    }

    pub fn merge(&mut self, other: Outcomes) {
        self.returned = self.returned.saturating_add(other.returned);
        other.threw.iter().for_each(|(class, &count)| self.add_throws(class, count));
    }

    pub fn calls(&self) -> u64 {
        self.threw.values().fold(self.returned, |calls, &count| calls.saturating_add(count))
    }

    pub fn fact(&self) -> Option<String> {
        let classes = self.threw.keys().map(|class| simple_name(class)).collect::<Vec<_>>().join(" or ");
        self.is_trusted().then(|| match (self.returned, self.threw.len()) {
            (_, 0) => "never throws".to_owned(),
            (0, _) => format!("always throws {classes}"),
            _ => format!("throws only {classes}"),
        })
    }

    pub fn may_return(&self) -> bool {
        self.returned > 0 || !self.is_trusted() || self.threw.keys().any(|class| INTERRUPTIONS.contains(&&**class))
    }

    pub fn may_throw(&self, class: &str) -> bool {
        let could_be_known =
            self.threw.contains_key(UNKNOWN_CLASS) || (class == UNKNOWN_CLASS && !self.threw.is_empty());
        self.threw.contains_key(class) || could_be_known || INTERRUPTIONS.contains(&class) || !self.is_trusted()
    }

    /// `thrown` is `None` for a call that returned.
    pub fn describe(&self, thrown: Option<&str>) -> Description {
        let (summary, observed) = match thrown {
            Some(class) => (format!("threw {}, which it never did", simple_name(class)), format!("threw {class}")),
            None => ("returned, where it always threw".to_owned(), "returned".to_owned()),
        };
        Description { summary, expected: self.fact().unwrap_or_default(), observed }
    }

    fn is_trusted(&self) -> bool {
        self.calls() >= Confidence::among(1).coin_flips()
    }
}

pub(super) fn exception_class(definitions: &Definitions, shape: Option<ShapeId>) -> &str {
    shape.map_or(UNKNOWN_CLASS, |shape| &definitions[shape].class)
}
