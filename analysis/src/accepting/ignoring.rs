//! Keeps the findings that the `ignore` option names out of a report.

use std::collections::BTreeSet;

use precedent_options::{Key, Options};

use super::Deltas;
use super::selector::{Selector, consists_of, flattened, names_in};
use crate::{Finding, Model};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ignoring(Vec<Selector>);

pub struct Sifted {
    pub findings: Vec<Finding>,
    /// Not counting those that only followed from them.
    pub ignored: usize,
}

impl Ignoring {
    pub fn new(options: &Options, model: &Model) -> Ignoring {
        Ignoring(options.all(Key::Ignore).map(|entry| Selector::new(entry, model)).collect())
    }

    /// `fold` makes a report of findings. Calls to an ignored component go before it, so that they cause nothing.
    pub fn sift(&self, findings: Vec<Finding>, deltas: &Deltas, fold: impl Fn(Vec<Finding>) -> Vec<Finding>) -> Sifted {
        let is_masked = |finding: &Finding| finding.count > 0 && consists_of(finding, &self.0, deltas);
        let (masked, others): (Vec<_>, Vec<_>) = findings.into_iter().partition(is_masked);
        let mut ignored = masked.iter().map(|finding| &finding.id).collect::<BTreeSet<_>>().len();
        let findings = self.prune(fold(others), &mut ignored);
        Sifted { findings, ignored }
    }

    /// The ids of the findings that are left, consequences included.
    pub fn survivors(&self, findings: &[Finding], deltas: &Deltas) -> BTreeSet<String> {
        let sifted = self.sift(findings.to_vec(), deltas, crate::rank);
        flattened(&sifted.findings).into_iter().map(|finding| finding.id.clone()).collect()
    }

    /// A warning for each entry that is mistyped, or no longer needed.
    pub fn idle_entries(&self, findings: &[Finding], deltas: &Deltas, model: &Model) -> Vec<String> {
        let findings = flattened(findings);
        let is_idle = |selector: &&Selector| {
            !findings.iter().any(|finding| selector.touches(finding, deltas))
                && (selector.is_whole_id() || !selector.is_in(model))
        };
        let warning = |selector: &Selector| {
            let what =
                if selector.is_whole_id() { "no finding of this run" } else { "no finding and nothing in the model" };
            let hint = selector.hint(&findings, deltas, names_in(model));
            format!("'{}' is to be ignored, but names {what}{hint}", selector.text)
        };
        self.0.iter().filter(is_idle).map(warning).collect()
    }

    /// As [`idle_entries`](Self::idle_entries), before a run. Nothing can be said of ids yet.
    pub fn unknown_patterns(mut self, model: &Model) -> Vec<String> {
        self.0.retain(|selector| !selector.is_whole_id());
        self.idle_entries(&[], &Deltas::default(), model)
    }

    pub(crate) fn covers(&self, event: &str) -> bool {
        self.0.iter().any(|selector| selector.covers(event))
    }

    fn prune(&self, findings: Vec<Finding>, ignored: &mut usize) -> Vec<Finding> {
        let mut kept = Vec::new();
        for mut finding in findings {
            let mut consequences = std::mem::take(&mut finding.consequences);
            if self.0.iter().any(|selector| selector.names(&finding)) {
                *ignored += 1;
                // What also happened without it does not only follow from it.
                consequences.retain(|it| !it.scenarios.is_subset(&finding.scenarios) || are_siblings(it, &finding));
                kept.extend(self.prune(consequences, ignored));
            } else {
                kept.push(Finding { consequences: self.prune(consequences, ignored), ..finding });
            }
        }
        kept
    }
}

/// Two departures from one automaton are folded for brevity only. Ignoring one must not hide all that are to come.
pub(super) fn are_siblings(one: &Finding, other: &Finding) -> bool {
    one.explanation.is_some() && other.explanation.is_some() && one.kind == other.kind
}
