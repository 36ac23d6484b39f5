//! Makes one report of the findings of any number of JVMs and runs: each cause once, with what follows from it beneath.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Finding, FindingKind};

/// Most important first.
pub fn rank(findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
    let (found, mut findings, mut indexes) = (findings, Vec::<Finding>::new(), BTreeMap::new());
    for finding in found.into_iter().filter(|finding| finding.count > 0) {
        let index = *indexes.entry(finding.id.clone()).or_insert(findings.len());
        match findings.get_mut(index) {
            Some(known) => absorb(known, finding),
            None => findings.push(finding),
        }
    }
    // The sort is stable, so the findings of one call stay in the order of their discovery.
    findings.sort_by_key(|finding| (finding.position, finding.kind != FindingKind::Input, finding.kind));
    let leaders = leaders(&findings);

    let mut groups: BTreeMap<usize, (Option<Finding>, Vec<Finding>)> = BTreeMap::new();
    for (index, finding) in findings.into_iter().enumerate() {
        let (leader, consequences) = groups.entry(leaders[index]).or_default();
        let finding = Finding { cause: None, ..finding };
        if leaders[index] == index { *leader = Some(finding) } else { consequences.push(finding) }
    }
    let whole = |(leader, consequences): (Option<Finding>, _)| Some(Finding { consequences, ..leader? });
    let mut ranked: Vec<Finding> = groups.into_values().filter_map(whole).collect();
    // A new input is usually an echo of some other call's new outcome.
    ranked.sort_by_key(|finding| (finding.kind == FindingKind::Code, finding.kind == FindingKind::Input));
    ranked
}

/// For each finding, the one at the top of its group.
fn leaders(findings: &[Finding]) -> Vec<usize> {
    let mut groups = Groups((0..findings.len()).collect());
    let indexes: BTreeMap<&str, usize> = findings.iter().map(|finding| finding.id.as_str()).zip(0..).collect();
    for (index, finding) in findings.iter().enumerate() {
        let Some(&cause) = finding.cause.as_deref().and_then(|id| indexes.get(id)) else { continue };
        // That a method skipped a call says more than the result that this led to.
        let explains = finding.kind == FindingKind::Order
            && finding.method == findings[cause].method
            && findings[cause].kind == FindingKind::Result
            && groups.top(cause) == cause;
        if explains { groups.fold(cause, index) } else { groups.fold(index, cause) }
    }
    // A method's broken facts fold beneath the one that broke first, and so do its departures from one automaton.
    let mut firsts = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        if groups.top(index) == index {
            let topic = (&finding.method, &finding.signature, finding.explanation.as_ref().map(|_| finding.kind));
            groups.fold(index, *firsts.entry(topic).or_insert(index));
        }
    }
    // The caller that skipped a call is the cause, and the object that missed it only a witness.
    let of_kind = |kind| findings.iter().enumerate().filter(move |(_, finding)| finding.kind == kind);
    for (index, protocol) in of_kind(FindingKind::Protocol) {
        let cause = of_kind(FindingKind::Order).find(|(_, order)| !events(order).is_disjoint(&events(protocol)));
        if let Some((cause, _)) = cause.filter(|_| findings[groups.top(index)].kind == FindingKind::Protocol) {
            groups.fold(groups.top(index), cause);
        }
    }
    (0..findings.len()).map(|index| groups.top(index)).collect()
}

/// Each finding's parent, or itself.
struct Groups(Vec<usize>);

impl Groups {
    fn top(&self, mut index: usize) -> usize {
        while self.0[index] != index {
            index = self.0[index];
        }
        index
    }

    fn fold(&mut self, index: usize, cause: usize) {
        let top = self.top(cause);
        if top != index {
            self.0[index] = top;
        }
    }
}

fn events(finding: &Finding) -> BTreeSet<&String> {
    finding.explanation.iter().flat_map(|explanation| &explanation.events).collect()
}

fn absorb(known: &mut Finding, mut other: Finding) {
    if (other.position, &other.observed) < (known.position, &known.observed) {
        std::mem::swap(known, &mut other);
    }
    known.count += other.count;
    known.scenarios.extend(other.scenarios);
    known.cause = known.cause.take().filter(|_| other.cause.is_some());
}
