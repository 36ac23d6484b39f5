//! Widens or replaces a fact, so that it allows the values that broke it and as little else as it can.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::claim::{Claim, Comparison, Fact, Predicate};
use super::column::{Column, highest_cell};
use super::property::characters_of;
use super::summary::Literal;
use super::variable::Sort;
use super::violations::Judge;
use crate::accepting::{Change, Changes};

/// With more, there will be others yet, and the fact is given up.
const MAX_OFFENDERS: usize = 4;

/// What broke a claim: values, classes or kinds of character, or for an equation what its variables added up to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Offenders {
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    values: BTreeSet<Literal>,
    /// They were too many, or cannot be listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unlisted: bool,
    /// They take the place of the learned value, which is then a finding.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replaces: bool,
}

impl Offenders {
    /// Of a row that broke the claim.
    pub(super) fn of(claim: &Claim, columns: &[Column<'_>], row: usize, judge: &Judge<'_>) -> Offenders {
        let column = columns[0];
        let cells = column.at(row).iter().copied().filter(|&cell| judge.is_offender(&claim.predicate, column, cell));
        let values: Option<BTreeSet<Literal>> = match &claim.predicate {
            Predicate::OneOf(_) | Predicate::InstanceOf(_) => {
                cells.map(|cell| Literal::of(column, cell, judge.definitions)).collect()
            }
            // No bound allows NaN.
            Predicate::AtLeast(_) | Predicate::AtMost(_) => {
                cells.map(|cell| (cell <= highest_cell(column.sort)).then_some(Literal::Cell(cell))).collect()
            }
            Predicate::MadeOf(_) => {
                cells.map(|cell| Some(Literal::Cell(characters_of(column.text(cell)?).into()))).collect()
            }
            _ => claim.coefficients().and_then(|coefficients| {
                let mut terms = coefficients.iter().zip(columns);
                let sum =
                    terms.try_fold(0, |sum: i64, (term, side)| sum.checked_add(term.checked_mul(side.cells[row])?));
                Some([Literal::Cell(sum?)].into())
            }),
        };
        let mut offenders = Offenders { replaces: claim.has_one_right_value(), ..Offenders::default() };
        offenders.merge(Offenders { unlisted: values.is_none(), values: values.unwrap_or_default(), replaces: false });
        offenders
    }

    pub fn merge(&mut self, other: Offenders) {
        self.values.extend(other.values);
        self.replaces |= other.replaces;
        if self.unlisted || other.unlisted || self.values.len() > MAX_OFFENDERS {
            self.give_up_values();
        }
    }

    pub fn include(&self, other: &Offenders) -> bool {
        self.unlisted || !other.unlisted && other.values.is_subset(&self.values)
    }

    pub fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        // Each is asked about, since the caller notes the secrets.
        if self.values.iter().filter_map(Literal::text).filter(|text| is_secret(text)).count() > 0 {
            self.give_up_values();
        }
    }

    fn give_up_values(&mut self) {
        (self.values, self.unlisted) = (BTreeSet::new(), true);
    }

    /// `None` if nothing is left of the claim.
    fn amend(&self, claim: &Claim) -> Option<Predicate> {
        let cells = || self.values.iter().map(Literal::cell);
        let (low, high) = (cells().min()?, cells().max()?);
        let is_replaced = self.replaces && claim.has_one_right_value();
        Some(match &claim.predicate {
            Predicate::OneOf(known) => Predicate::OneOf(united(known, is_replaced, self.values.iter().cloned())),
            Predicate::InstanceOf(known) => {
                let classes = self.values.iter().filter_map(Literal::text).map(str::to_owned);
                Predicate::InstanceOf(united(known, is_replaced, classes))
            }
            Predicate::AtLeast(bound) => Predicate::AtLeast(low.min(*bound)),
            Predicate::AtMost(bound) => Predicate::AtMost(high.max(*bound)),
            Predicate::MadeOf(kinds) => Predicate::MadeOf(cells().fold(*kinds, |kinds, cell| kinds | cell as u8)),
            _ if is_replaced && low == high => {
                Predicate::Linear([claim.coefficients()?, &[low.checked_neg()?]].concat())
            }
            Predicate::Compares(Comparison { order, may_tie }) => {
                let orders = BTreeSet::from([*order, low.cmp(&0), high.cmp(&0)]);
                let mut strict = orders.iter().copied().filter(|order| order.is_ne());
                let order = strict.next().unwrap_or(Ordering::Equal);
                let may_tie = *may_tie || cells().any(|difference| difference == 0);
                strict.next().is_none().then_some(Predicate::Compares(Comparison { order, may_tie }))?
            }
            _ => return None,
        })
    }
}

/// The facts as they stand after what was accepted.
pub(super) fn amended(facts: impl IntoIterator<Item = Fact>, changes: &Changes) -> Vec<Fact> {
    let amend = |mut fact: Fact| {
        if !changes.0.is_empty()
            && let Some(offenders) = changes.0.get(&Change::Fact(fact.key()))
        {
            fact.claim.predicate = offenders.amend(&fact.claim)?;
        }
        Some(fact)
    };
    facts.into_iter().filter_map(amend).collect()
}

impl Fact {
    /// Tells it from the method's other facts, and stays the same when it is amended.
    pub fn key(&self) -> String {
        let variety = match (&self.claim.predicate, self.claim.coefficients()) {
            (_, Some(coefficients)) => format!(" {coefficients:?}"),
            (Predicate::Obeys(law), _) => format!(" {law:?}"),
            (Predicate::Has(property), _) => format!(" {property:?}"),
            (Predicate::Equals(operation), _) => format!(" {operation:?}"),
            (Predicate::BeginsWith(_), _) => " prefix".to_owned(),
            _ => String::new(),
        };
        let condition = self.condition.as_ref().map_or(String::new(), |condition| format!(" if {condition:?}"));
        self.claim.subject() + &variety + &condition
    }
}

impl Claim {
    /// Whether it is a constant or an equation, which a change may move as a whole.
    pub(super) fn has_one_right_value(&self) -> bool {
        let is_exact = match &self.predicate {
            Predicate::OneOf(values) => values.len() == 1,
            Predicate::InstanceOf(classes) => classes.len() == 1,
            Predicate::Compares(Comparison::EQUAL) | Predicate::Linear(_) => self.coefficients().is_some(),
            _ => false,
        };
        // A call that changes nothing keeps a frame without being checked.
        is_exact && !self.is_frame() && !self.variables[0].is_element()
    }

    /// If it is about a sum of whole numbers. A comparison is about a difference.
    fn coefficients(&self) -> Option<&[i64]> {
        let are_whole = self.variables.iter().all(|side| side.sort.family() == Sort::Integer && !side.is_element());
        match &self.predicate {
            Predicate::Compares(_) if are_whole => Some(&[1, -1]),
            Predicate::Linear(terms) if are_whole => terms.get(..self.variables.len()),
            _ => None,
        }
    }
}

fn united<T: Clone + Ord>(known: &[T], is_replaced: bool, accepted: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(known.iter().filter(|_| !is_replaced).cloned().chain(accepted).collect::<BTreeSet<T>>())
}
