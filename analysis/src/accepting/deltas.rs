//! What a check keeps of each finding, so that it can be accepted later.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Amendments, Change, Changes, Owner};
use crate::invariants::{ABOUT_CLASSES, Offenders};
use crate::paths::Paths;
use crate::remembered::NewOutcomes;
use crate::{Finding, FindingKind, MethodKey, Model};

/// Of one finding. Those past it are reported again, and can be accepted then.
const MAX_CHANGES: usize = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deltas {
    by_id: BTreeMap<String, Delta>,
    /// By id, for the findings about remembered results.
    results: BTreeMap<String, NewOutcomes>,
    /// By id, for the findings about paths.
    paths: BTreeMap<String, Paths>,
    /// Hashes of the facts with one right value that some call kept, and that so did not change everywhere.
    upheld: BTreeSet<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Delta {
    owner: Owner,
    changes: Changes,
    /// The whole names of the events that are missing, added or moved.
    pub events: BTreeSet<String>,
    /// Those of them that are added.
    pub added: BTreeSet<String>,
}

impl Delta {
    pub fn new(owner: Owner) -> Delta {
        Delta { owner, changes: Changes::default(), events: BTreeSet::new(), added: BTreeSet::new() }
    }

    pub fn add(&mut self, change: Change, offenders: Offenders) {
        if self.changes.0.len() < MAX_CHANGES || self.changes.0.contains_key(&change) {
            self.changes.add(change, offenders);
        }
    }

    fn merge(&mut self, other: Delta) {
        other.changes.0.into_iter().for_each(|(change, offenders)| self.add(change, offenders));
        self.events.extend(other.events);
        self.added.extend(other.added);
    }
}

impl Deltas {
    pub fn merge(&mut self, other: Deltas) {
        other.by_id.into_iter().for_each(|(id, delta)| self.add(id, delta));
        other.results.into_iter().for_each(|(id, outcomes)| self.results_of(id).merge(outcomes));
        other.paths.into_iter().for_each(|(id, paths)| self.paths_of(id).merge(paths));
        self.upheld.extend(other.upheld);
    }

    /// For texts that turned out to be secrets after they were checked. `mask` takes their place in the findings' words.
    pub fn forget_texts(&mut self, findings: &mut [Finding], is_secret: impl Fn(&str) -> bool, mask: &str) {
        let secrets = RefCell::new(BTreeSet::new());
        let is_secret = |text: &str| is_secret(text).then(|| secrets.borrow_mut().insert(text.to_owned())).is_some();
        let offenders = self.by_id.values_mut().flat_map(|delta| delta.changes.0.values_mut());
        offenders.for_each(|offenders| offenders.forget_texts(&is_secret));
        self.results.values_mut().for_each(|outcomes| outcomes.forget_texts(&is_secret));
        for secret in secrets.into_inner() {
            for finding in findings.iter_mut() {
                let words = [&mut finding.summary, &mut finding.observed].into_iter().chain(&mut finding.given);
                words.for_each(|words| *words = words.replace(&secret, mask));
            }
        }
    }

    /// Those of one finding, from a run that goes on. Later calls may still keep a fact, so its values are not replaced.
    pub fn excerpt(&self, id: &str, is_hidden: impl Fn(&str) -> bool) -> Deltas {
        fn only<T: Clone>(map: &BTreeMap<String, T>, id: &str) -> BTreeMap<String, T> {
            map.get(id).map(|found| (id.to_owned(), found.clone())).into_iter().collect()
        }
        let (mut by_id, mut results) = (only(&self.by_id, id), only(&self.results, id));
        for (change, offenders) in by_id.values_mut().flat_map(|delta| &mut delta.changes.0) {
            offenders.replaces = false;
            if !matches!(change, Change::Fact(key) if key.starts_with(ABOUT_CLASSES)) {
                offenders.forget_texts(&is_hidden);
            }
        }
        results.values_mut().for_each(|outcomes| outcomes.forget_texts(&is_hidden));
        Deltas { by_id, results, paths: only(&self.paths, id), upheld: BTreeSet::new() }
    }

    pub(crate) fn results_of(&mut self, id: String) -> &mut NewOutcomes {
        self.results.entry(id).or_default()
    }

    pub(crate) fn paths_of(&mut self, id: String) -> &mut Paths {
        self.paths.entry(id).or_default()
    }

    pub(crate) fn add(&mut self, id: String, delta: Delta) {
        self.by_id.entry(id).or_insert_with(|| Delta::new(delta.owner.clone())).merge(delta);
    }

    pub(crate) fn of_method(&mut self, id: String, method: &precedent_trace::Method) -> &mut Delta {
        self.by_id.entry(id).or_insert_with(|| Delta::new(Owner::Method(method.into())))
    }

    pub(crate) fn uphold(&mut self, method: &MethodKey, fact: &str) {
        self.upheld.insert(hash_of_fact(method, fact));
    }

    pub(super) fn get(&self, finding: &Finding) -> Option<&Delta> {
        self.by_id.get(&finding.id)
    }

    /// Makes the findings the precedent, without their consequences. Doing it again changes nothing.
    pub(super) fn accept<'a>(&self, findings: impl Iterator<Item = &'a Finding>, model: &mut Model) {
        let (mut amendments, mut outcomes) = (Amendments::default(), Vec::new());
        for finding in findings {
            if finding.kind == FindingKind::Unended
                && let Some(method) = model.methods.get_mut(&finding.method_key())
            {
                method.endings.unended = method.endings.unended.max(1);
            }
            outcomes.extend(self.results.get(&finding.id));
            self.paths.get(&finding.id).into_iter().for_each(|paths| model.paths.accept(finding.method_key(), paths));
            let Some(Delta { owner, changes, .. }) = self.get(finding) else { continue };
            // Other work brings other values, and those of the learned work are as right as they were.
            let is_known_work = finding.scenarios.is_subset(&model.scenarios);
            for (change, mut offenders) in changes.0.clone() {
                let is_upheld = matches!((owner, &change), (Owner::Method(method), Change::Fact(fact))
                    if self.upheld.contains(&hash_of_fact(method, fact)));
                offenders.replaces &= is_known_work && !is_upheld;
                amendments.of_mut(owner).add(change, offenders);
            }
        }
        NewOutcomes::accept(outcomes.into_iter(), &mut model.memory);
        model.accepted.adopt(amendments);
    }

    /// Lets the finding's added events come anywhere in its sequences, if they are wanted. Says whether any was.
    pub(super) fn free(&self, finding: &Finding, is_wanted: impl Fn(&str) -> bool, model: &mut Model) -> bool {
        let Some(Delta { owner, added, .. }) = self.get(finding) else { return false };
        let wanted: Vec<&String> = added.iter().filter(|event| is_wanted(event)).collect();
        for &event in &wanted {
            model.accepted.of_mut(owner).add(Change::FreeEvent(event.clone()), Offenders::default());
        }
        !wanted.is_empty()
    }
}

fn hash_of_fact(method: &MethodKey, fact: &str) -> u64 {
    xxh3_64(format!("{method}{} {fact}", method.descriptor).as_bytes())
}
