//! The findings that `accept` and `ignore` choose from.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Deltas;
use super::ignoring::are_siblings;
use super::selector::{Selector, consists_of, flattened, names_in};
use crate::{Finding, Model};

const SHOWN_IDS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct LastCheck {
    /// As they were reported.
    findings: Vec<Finding>,
    deltas: Deltas,
    /// The ids that have been accepted since.
    accepted: BTreeSet<String>,
}

/// What one `accept` did.
pub struct Acceptance<'a> {
    /// Consequences included.
    pub accepted: Vec<&'a Finding>,
    /// How many findings lost only their added calls.
    pub in_part: usize,
    /// How many of the report's findings still have something that is not accepted.
    pub left: usize,
}

/// A value for the `ignore` option.
pub struct IgnoreEntry {
    pub text: String,
    /// What an id was.
    pub comment: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum OperandError {
    #[error("'{given}' names no finding of the last check{hint}")]
    NoFinding { given: String, hint: String },
    #[error("'{given}' names no finding of the last check and nothing in the model{hint}")]
    Unknown { given: String, hint: String },
    #[error("'{given}' is the start of several ids, such as {ids}; give more of one")]
    Ambiguous { given: String, ids: String },
}

impl LastCheck {
    pub fn new(findings: Vec<Finding>, deltas: Deltas) -> LastCheck {
        if findings.is_empty() { LastCheck::default() } else { LastCheck { findings, deltas, ..LastCheck::default() } }
    }

    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    /// With no operand, all the findings. An error leaves the model as it was.
    pub fn accept(&mut self, operands: &[String], model: &mut Model) -> Result<Acceptance<'_>, OperandError> {
        let all = flattened(&self.findings);
        let selector = |operand: &String| match self.selector(operand, model)? {
            selector if all.iter().any(|finding| selector.touches(finding, &self.deltas)) => Ok(selector),
            selector => {
                let hint = selector.hint(&all, &self.deltas, BTreeSet::new());
                Err(OperandError::NoFinding { given: selector.text, hint })
            }
        };
        let selectors: Vec<Selector> = operands.iter().map(selector).collect::<Result<_, _>>()?;

        let (before, mut in_part) = (self.accepted.clone(), BTreeSet::new());
        for &finding in &all {
            if selectors.is_empty() || selectors.iter().any(|selector| selector.names(finding)) {
                self.accepted.extend(flattened(std::slice::from_ref(finding)).iter().map(|each| each.id.clone()));
                continue;
            }
            // A pervasive change says nothing of what else happened in its sequences, so consequences stay.
            if consists_of(finding, &selectors, &self.deltas) {
                self.accepted.insert(finding.id.clone());
            }
            if self.deltas.free(finding, |event| selectors.iter().any(|selector| selector.covers(event)), model) {
                in_part.insert(&finding.id);
            }
        }
        // All of them each time, since two findings may break one fact with different values.
        let is_accepted = |finding: &&Finding| self.accepted.contains(&finding.id);
        self.deltas.accept(all.iter().copied().filter(is_accepted), model);
        Ok(Acceptance {
            accepted: all.iter().copied().filter(is_accepted).filter(|each| !before.contains(&each.id)).collect(),
            in_part: in_part.into_iter().filter(|id| !self.accepted.contains(*id)).count(),
            left: self.findings.chunks(1).filter(|tree| !flattened(tree).iter().all(is_accepted)).count(),
        })
    }

    /// For an id, also those of the departures that were reported with it and would not go with it.
    pub fn entries_to_ignore(&self, operand: &str, model: &Model) -> Result<Vec<IgnoreEntry>, OperandError> {
        let (all, selector) = (flattened(&self.findings), self.selector(operand, model)?);
        if let Some(&finding) = all.iter().find(|finding| finding.id == selector.text) {
            let siblings = finding.consequences.iter().filter(|consequence| are_siblings(consequence, finding));
            let entry = |it: &Finding| IgnoreEntry { text: it.id.clone(), comment: Some(it.summary.clone()) };
            return Ok([finding].into_iter().chain(siblings).map(entry).collect());
        }
        if self.is_known(&selector, model) {
            return Ok(vec![IgnoreEntry { text: selector.text, comment: None }]);
        }
        let hint = selector.hint(&all, &self.deltas, names_in(model));
        Err(match selector.is_hexadecimal() {
            true => OperandError::NoFinding { given: selector.text, hint },
            false => OperandError::Unknown { given: selector.text, hint },
        })
    }

    fn is_known(&self, selector: &Selector, model: &Model) -> bool {
        flattened(&self.findings).iter().any(|finding| selector.touches(finding, &self.deltas)) || selector.is_in(model)
    }

    /// The start of an id stands for the whole, unless it is also a name, as `db` may be.
    fn selector(&self, operand: &str, model: &Model) -> Result<Selector, OperandError> {
        let (all, selector) = (flattened(&self.findings), Selector::new(operand, model));
        if !selector.is_hexadecimal() || self.is_known(&selector, model) {
            return Ok(selector);
        }
        let start = operand.to_ascii_lowercase();
        let ids: BTreeSet<&str> = all.iter().map(|finding| &*finding.id).filter(|id| id.starts_with(&start)).collect();
        match Vec::from_iter(ids.into_iter().take(SHOWN_IDS))[..] {
            [] => Ok(selector),
            [id] => Ok(Selector::new(id, model)),
            ref ids => Err(OperandError::Ambiguous { given: selector.text, ids: ids.join(", ") }),
        }
    }
}
