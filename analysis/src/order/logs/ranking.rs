//! Cause first: the gravest new record, and of equally grave ones the earliest.

use std::cmp::Reverse;

use precedent_trace::log::{RecordKind, Severity};
use rustc_hash::FxHashMap;

use crate::Finding;

/// This many of the first findings may have others folded beneath them.
const MAX_CAUSES: usize = 100;

/// Of a new event's first record.
pub(super) struct Gravity {
    severity: Severity,
    exception: Option<String>,
    line: u32,
}

impl Gravity {
    pub fn of(kind: &RecordKind, line: u32) -> Gravity {
        Gravity { severity: kind.severity, exception: kind.exception.clone(), line }
    }

    /// A stack trace weighs more than a level.
    fn weight(&self) -> u8 {
        if self.exception.is_some() { 3 + u8::from(self.severity > Severity::Plain) } else { self.severity as u8 }
    }

    /// Trouble upsets the order and the counts of other events, and its exception is passed on.
    fn explains(&self, effect: &Finding, gravity: Option<&Gravity>) -> bool {
        let is_named = |class: &String| effect.summary.contains(class);
        self.weight() > 0
            && gravity.is_none_or(|it| it.line > self.line && self.exception.as_ref().is_some_and(is_named))
    }
}

/// `gravities` are by the index of a finding.
pub(super) fn ranked(findings: Vec<Finding>, gravities: &FxHashMap<usize, Gravity>) -> Vec<Finding> {
    let mut all: Vec<_> = findings.into_iter().enumerate().map(|(index, it)| (it, gravities.get(&index))).collect();
    all.sort_by_key(|(_, gravity)| {
        (Reverse(gravity.map_or(0, Gravity::weight)), gravity.is_some(), gravity.map(|it| it.line))
    });
    let mut leaders: Vec<(Finding, Option<&Gravity>)> = Vec::new();
    for (finding, gravity) in all {
        let is_cause = |(cause, its): &&mut (Finding, Option<&Gravity>)| {
            its.is_some_and(|its| its.explains(&finding, gravity)) && finding.scenarios.is_subset(&cause.scenarios)
        };
        match leaders.iter_mut().take(MAX_CAUSES).find(is_cause) {
            Some((cause, _)) => cause.consequences.push(Finding { cause: Some(cause.id.clone()), ..finding }),
            None => leaders.push((finding, gravity)),
        }
    }
    leaders.into_iter().map(|(finding, _)| finding).collect()
}
