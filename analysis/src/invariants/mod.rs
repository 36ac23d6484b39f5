//! Facts about the values at a method's entry and exit.
//!
//! Calls are flattened into columns (`table`), which are folded into `witnesses` for each `case` in which a call can
//! end. Witnesses are what a model stores and merges. Facts follow from them (`inference`) whenever they are shown
//! (`contract`) or checked (`checking`).

mod amending;
mod arithmetic;
mod batch_checker;
mod candidates;
mod case;
mod checking;
mod claim;
mod class_invariants;
mod column;
mod confidence;
mod contents;
mod contract;
pub(crate) mod guard;
mod implication;
mod inference;
mod law;
mod learning;
mod outcomes;
mod property;
mod relation;
mod scans;
mod subscripts;
mod summary;
mod table;
mod text;
mod variable;
mod violations;
mod witnesses;
mod wording;

use std::collections::BTreeMap;

pub(crate) use amending::Offenders;
pub(crate) use checking::ValueChecker;
pub(crate) use claim::ABOUT_CLASSES;
pub use claim::Claim;
pub(crate) use class_invariants::ClassInvariants;
pub(crate) use contract::Declaration;
pub use implication::Knowledge;
pub(crate) use learning::ValueLearner;

use crate::accepting::Changes;
use crate::{MethodKey, Runs};
use case::Case;
use outcomes::Outcomes;
use summary::{Literal, Seen};
use variable::{Sort, Variable};
use witnesses::Witnesses;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueModel {
    cases: BTreeMap<Case, Witnesses>,
}

/// Short Java-like expressions, best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub entry: Vec<String>,
    pub exit: Vec<String>,
    /// The invariants of the receiver's class. They hold at entry and at exit, and are not repeated there.
    pub receiver: Vec<String>,
}

impl Facts {
    /// Those at entry and those at exit, each with the class's. A constructor has no receiver at entry.
    pub fn whole(self, method: &MethodKey) -> [Vec<String>; 2] {
        let at_entry = if method.name == "<init>" { Vec::new() } else { self.receiver.clone() };
        [[self.entry, at_entry].concat(), [self.exit, self.receiver].concat()]
    }
}

impl ValueModel {
    /// What held at every entry, for [`Knowledge`] to compare with what held of other calls to the method.
    pub fn precondition(&self) -> Vec<Claim> {
        let claims = self.witnesses(|_| true).map_or(Vec::new(), |all| inference::claims_of(&all, 1));
        claims.into_iter().map(|(claim, _)| claim).filter(|claim| !claim.is_about_exit()).collect()
    }

    pub(crate) fn facts(&self, declaration: &Declaration<'_>, class: &ClassInvariants, accepted: &Changes) -> Facts {
        contract::facts(self, declaration, class, accepted)
    }

    pub(crate) fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        let shows_secret = |seen: &Seen<Literal>| seen.value.text().is_some_and(is_secret);
        for witnesses in self.cases.values_mut() {
            let has_secret = |(variable, summary): &(Variable, summary::Summary)| {
                variable.sort != Sort::Class
                    && (summary.values.iter().flatten().any(shows_secret)
                        || summary.properties.prefix.as_deref().is_some_and(is_secret))
            };
            if witnesses.variables.iter().any(has_secret) {
                *witnesses = witnesses.with_summaries(|entry| {
                    if has_secret(entry) {
                        entry.1.distrust_values();
                    }
                });
            }
        }
    }

    pub(crate) fn merge(&mut self, other: ValueModel, runs: Runs) {
        other.cases.into_iter().for_each(|(case, witnesses)| self.add(case, witnesses, runs));
    }

    fn add(&mut self, case: Case, witnesses: Witnesses, runs: Runs) {
        let known = self.cases.remove(&case).map(|known| Witnesses::merged(&[&known, &witnesses], runs));
        self.cases.insert(case, known.unwrap_or(witnesses));
    }

    /// Those of all the calls in some cases. Which runs the cases share is not known, so all are taken to.
    fn witnesses(&self, is_wanted: impl Fn(&Case) -> bool) -> Option<Witnesses> {
        let parts: Vec<&Witnesses> =
            self.cases.iter().filter(|(case, _)| is_wanted(case)).map(|(_, witnesses)| witnesses).collect();
        (!parts.is_empty()).then(|| Witnesses::merged(&parts, Runs::Same))
    }

    fn outcomes(&self, accepted: &Changes) -> Outcomes {
        Outcomes::of(self.cases.iter().map(|(case, witnesses)| (case, witnesses.calls)), accepted)
    }
}
