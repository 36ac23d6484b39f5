//! The part of a model that was accepted, not learned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::invariants::Offenders;
use crate::model_text::Lines;
use crate::{MethodKey, Model};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Amendments(BTreeMap<Owner, Changes>);

/// Whose rules a change is to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Owner {
    Sequences,
    Objects(String),
    Method(MethodKey),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Change {
    /// A fact about values, by its key.
    Fact(String),
    /// A call may throw this, or else return.
    Ending(Option<String>),
    /// One departure from an automaton at one place, as a hash and in words.
    Departure(u64, String),
    /// This event may come anywhere.
    FreeEvent(String),
    /// The callee, and the subject of a rule in its guards.
    Guard(String, String),
}

/// Only facts and guards have offenders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(Change, Offenders)>", into = "Vec<(Change, Offenders)>")]
pub(crate) struct Changes(pub BTreeMap<Change, Offenders>);

impl Amendments {
    /// Each owner with a change that its facts do not show.
    pub fn in_words(&self) -> impl Iterator<Item = (String, String)> {
        self.0.iter().flat_map(|(owner, changes)| {
            let owner = match owner {
                Owner::Sequences => "sequences".to_owned(),
                Owner::Objects(class) => format!("objects of {class}"),
                Owner::Method(key) => key.with_parameters(),
            };
            changes.0.keys().filter_map(Change::in_words).map(move |words| (owner.clone(), words))
        })
    }

    pub(crate) fn of(&self, owner: &Owner) -> &Changes {
        static NONE: Changes = Changes(BTreeMap::new());
        self.0.get(owner).unwrap_or(&NONE)
    }

    pub(crate) fn of_method(&self, key: &MethodKey) -> &Changes {
        self.of(&Owner::Method(key.clone()))
    }

    pub(super) fn of_mut(&mut self, owner: &Owner) -> &mut Changes {
        self.0.entry(owner.clone()).or_default()
    }

    /// Offenders that replace a rule's values also replace those that were accepted for it before.
    pub(super) fn adopt(&mut self, newer: Amendments) {
        for (owner, changes) in newer.0 {
            let known = self.of_mut(&owner);
            for (change, offenders) in changes.0 {
                if offenders.replaces {
                    known.0.remove(&change);
                }
                known.add(change, offenders);
            }
        }
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        for (owner, changes) in &self.0 {
            changes.0.iter().for_each(|(change, offenders)| lines.push("accepted", &(owner, change, offenders)));
        }
    }

    pub(crate) fn read(&mut self, json: &str) -> serde_json::Result<()> {
        serde_json::from_str(json).map(|(owner, change, offenders)| self.of_mut(&owner).add(change, offenders))
    }
}

impl Model {
    /// Must come before the methods are merged. The calls of the other side may have had the values that were
    /// replaced, and what was learned is never a finding.
    pub(crate) fn merge_amendments(&mut self, other: &mut Model) {
        for (amendments, methods) in [(&mut self.accepted, &other.methods), (&mut other.accepted, &self.methods)] {
            for (owner, changes) in &mut amendments.0 {
                if matches!(owner, Owner::Method(key) if methods.contains_key(key)) {
                    changes.0.values_mut().for_each(|offenders| offenders.replaces = false);
                }
            }
        }
        self.accepted.adopt(std::mem::take(&mut other.accepted));
    }
}

impl Change {
    fn in_words(&self) -> Option<String> {
        match self {
            Change::Fact(_) | Change::Ending(_) => None,
            Change::Departure(_, words) => Some(words.clone()),
            Change::FreeEvent(name) => Some(format!("{name} may come anywhere")),
            Change::Guard(callee, _) => Some(format!("other values at {callee}")),
        }
    }
}

impl Changes {
    pub fn add(&mut self, change: Change, offenders: Offenders) {
        self.0.entry(change).or_default().merge(offenders);
    }

    pub fn free_events(&self) -> impl Iterator<Item = &str> {
        self.0.keys().filter_map(|change| if let Change::FreeEvent(name) = change { Some(&**name) } else { None })
    }
}

impl From<Vec<(Change, Offenders)>> for Changes {
    fn from(entries: Vec<(Change, Offenders)>) -> Changes {
        Changes(entries.into_iter().collect())
    }
}

impl From<Changes> for Vec<(Change, Offenders)> {
    fn from(changes: Changes) -> Vec<(Change, Offenders)> {
        changes.0.into_iter().collect()
    }
}
