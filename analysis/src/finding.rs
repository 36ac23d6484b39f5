//! Findings, as reports show them and agents deliver them.

use std::collections::BTreeSet;

use precedent_trace::{ForkCode, Routine};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::method_key::simple_name;

use crate::MethodKey;
use crate::finding_log::Description;
use crate::order::Explanation;

/// One departure from the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The same from run to run.
    pub id: String,
    pub kind: FindingKind,
    pub summary: String,
    pub count: u64,
    pub scenarios: BTreeSet<String>,
    /// The declaring class and the name. Empty where the input has no methods.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub method: String,
    /// The method's descriptor.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub signature: String,
    #[serde(flatten)]
    pub place: Place,
    /// The arguments of the first occurrence, in words.
    #[serde(rename = "with", skip_serializing_if = "Option::is_none")]
    pub given: Option<String>,
    pub expected: String,
    pub observed: String,
    #[serde(flatten)]
    pub explanation: Option<Explanation>,
    /// From `diagnose`: how well the method accounts for the failures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suspicion: Option<f64>,
    /// Where its file was found, from the working directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The text of its line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(flatten)]
    pub sighting: Option<Sighting>,
    /// How many calls had ended when it first occurred.
    pub position: u64,
    /// The id of the finding that it follows from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    pub consequences: Vec<Finding>,
}

/// From the most telling to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// The method threw what it never had, or returned where it always threw.
    Exception,
    /// The result, or the receiver or an argument at exit, is not as remembered or breaks a fact.
    Result,
    /// The method called its caller back in another way.
    Callback,
    /// The method made calls to other components in a new order.
    Order,
    /// An object's methods were called in a new order.
    Protocol,
    /// A call was still open when the JVM exited.
    Unended,
    /// A fact about the receiver or arguments at entry is broken.
    Input,
    /// A call took a new path through its method's branches.
    Path,
    /// The method's code has changed, so its paths cannot be checked.
    Code,
    /// A log or a sequence has an event that none had.
    Event,
    /// Known events occurred in new company, or in new numbers.
    Counts,
    /// A record's value is related to those of other records in a new way.
    Flow,
}

/// Where the first occurrence was called from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

/// The circumstances of the first occurrence, from an agent that checks on its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// In UTC, as RFC 3339 has it.
    pub time: String,
    pub thread: String,
    /// The last recorded calls that ended on the thread, oldest first.
    pub earlier_calls: Vec<String>,
}

impl Finding {
    /// It has not occurred yet. `identity` is a hash of what tells it from other findings in any run.
    pub(crate) fn new(identity: u64, kind: FindingKind, description: Description, place: Place) -> Finding {
        let Description { summary, expected, observed } = description;
        let (given, cause, count, scenarios, method, signature, explanation, position, consequences) =
            Default::default();
        let id = format!("{:08x}", identity as u32);
        Finding {
            id,
            kind,
            summary,
            count,
            scenarios,
            method,
            signature,
            place,
            given,
            cause,
            suspicion: None,
            path: None,
            source: None,
            sighting: None,
            expected,
            observed,
            explanation,
            position,
            consequences,
        }
    }

    /// At a fork. `subject` tells it from the method's other findings of its kind.
    pub(crate) fn in_routine(
        routine: &Routine,
        fork: ForkCode,
        kind: FindingKind,
        subject: u64,
        description: Description,
    ) -> Finding {
        let place = Place { caller: None, file: routine.file.clone(), line: routine.line_of(fork) };
        Finding::in_method(routine.into(), kind, subject, description, place)
    }

    pub(crate) fn in_method(
        key: MethodKey,
        kind: FindingKind,
        subject: u64,
        description: Description,
        place: Place,
    ) -> Finding {
        let identity = format!("{key}{} {} {subject}", key.descriptor, serde_json::json!(kind));
        let summary = format!("{}.{} {}", simple_name(&key.class), key.name, description.summary);
        let finding = Finding::new(xxh3_64(identity.as_bytes()), kind, description, place);
        Finding { summary, method: key.to_string(), signature: key.descriptor, ..finding }
    }

    pub fn method_key(&self) -> MethodKey {
        let (class, name) = self.method.rsplit_once('.').unwrap_or_default();
        MethodKey { class: class.to_owned(), name: name.to_owned(), descriptor: self.signature.clone() }
    }
}
