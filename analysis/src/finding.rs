//! Findings, as reports show them and agents deliver them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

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
    pub expected: String,
    pub observed: String,
    #[serde(flatten)]
    pub explanation: Option<Explanation>,
    /// How many calls had ended when it first occurred.
    pub position: u64,
    pub consequences: Vec<Finding>,
}

/// From the most telling to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// The method threw what it never had, or returned where it always threw.
    Exception,
    /// A fact about the result, or about the receiver or arguments at exit, is broken.
    Result,
    /// The method made calls to other components in a new order.
    Order,
    /// An object's methods were called in a new order.
    Protocol,
    /// A call was still open when the JVM exited.
    Unended,
    /// A fact about the receiver or arguments at entry is broken.
    Input,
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

/// Makes one report of the findings of any number of JVMs and runs, most important first. The broken facts of a
/// method fold beneath the one that broke first.
pub fn rank(findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let mut by_id: BTreeMap<String, Finding> = BTreeMap::new();
    for finding in findings {
        match by_id.get_mut(&finding.id) {
            Some(known) => known.absorb(finding),
            None => drop(by_id.insert(finding.id.clone(), finding)),
        }
    }
    let mut distinct: Vec<Finding> = by_id.into_values().collect();
    distinct.sort_by_key(|finding| (finding.position, finding.kind != FindingKind::Input, finding.kind));

    let mut ranked: Vec<Finding> = Vec::new();
    let mut leaders: BTreeMap<(String, String, Option<FindingKind>), usize> = BTreeMap::new();
    for finding in distinct {
        let group =
            (finding.method.clone(), finding.signature.clone(), finding.explanation.as_ref().map(|_| finding.kind));
        match *leaders.entry(group).or_insert(ranked.len()) {
            leader if leader < ranked.len() => ranked[leader].consequences.push(finding),
            _ => ranked.push(finding),
        }
    }
    // The caller that skipped a call is the cause, and the object that missed it only a witness.
    let protocols: Vec<Finding> = ranked.extract_if(.., |finding| finding.kind == FindingKind::Protocol).collect();
    for finding in protocols {
        match ranked.iter_mut().find(|cause| cause.kind == FindingKind::Order && cause.shares_an_event_with(&finding)) {
            Some(cause) => cause.consequences.push(finding),
            None => ranked.insert(ranked.partition_point(|other| other.position <= finding.position), finding),
        }
    }
    // A new input is usually an echo of some other call's new outcome.
    ranked.sort_by_key(|finding| finding.kind == FindingKind::Input);
    ranked
}

impl Finding {
    /// It has not occurred yet. `identity` is a hash of what tells it from other findings in any run.
    pub(crate) fn new(identity: u64, kind: FindingKind, description: Description, place: Place) -> Finding {
        let Description { summary, expected, observed } = description;
        let (count, scenarios, method, signature, explanation, position, consequences) = Default::default();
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
            expected,
            observed,
            explanation,
            position,
            consequences,
        }
    }

    pub fn method_key(&self) -> MethodKey {
        let (class, name) = self.method.rsplit_once('.').unwrap_or_default();
        MethodKey { class: class.to_owned(), name: name.to_owned(), descriptor: self.signature.clone() }
    }

    fn shares_an_event_with(&self, other: &Finding) -> bool {
        let events = |finding: &Finding| {
            let explanations =
                [finding].into_iter().chain(&finding.consequences).filter_map(|it| it.explanation.as_ref());
            explanations.flat_map(|it| it.events.clone()).collect::<BTreeSet<String>>()
        };
        !events(self).is_disjoint(&events(other))
    }

    fn absorb(&mut self, mut other: Finding) {
        if (other.position, &other.observed) < (self.position, &self.observed) {
            std::mem::swap(self, &mut other);
        }
        self.count += other.count;
        self.scenarios.extend(other.scenarios);
    }
}
