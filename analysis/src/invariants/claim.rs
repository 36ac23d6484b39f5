//! What can be said about variables.

use std::cmp::Ordering;

use super::arithmetic::Operation;
use super::case::{Case, ResultKind};
use super::law::Law;
use super::property::Property;
use super::summary::Literal;
use super::variable::Variable;

/// Begins the subject of a claim whose values are names of classes.
pub(crate) const ABOUT_CLASSES: &str = "class";

/// A statement about one call's values. It says nothing of a call that lacks one of its variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub(super) predicate: Predicate,
    pub(super) variables: Vec<Variable>,
}

/// Of an element variable, a predicate for single values speaks of every element.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Predicate {
    NotNull,
    Null,
    /// Either both are null or neither is.
    NullTogether,
    InstanceOf(Vec<String>),
    OneOf(Vec<Literal>),
    AtLeast(i64),
    AtMost(i64),
    Has(Property),
    /// A bit for each kind of character that may occur.
    MadeOf(u8),
    BeginsWith(String),
    Compares(Comparison),
    Obeys(Law),
    /// A coefficient for each variable, and then a constant. The sum is 0.
    Linear(Vec<i64>),
    NearlyLinear(Vec<f64>),
    Equals(Operation),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Comparison {
    /// The order that the values have, if they are not equal.
    pub order: Ordering,
    pub may_tie: bool,
}

/// A claim that the calls bore out.
#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub condition: Option<Condition>,
    pub claim: Claim,
    /// If not, it waits for a second run, or is only there to be read.
    pub is_enforced: bool,
}

/// Which calls a fact is about. Without one, a fact about the entry is about all, and any other about those that returned.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Condition {
    Returned,
    Result(ResultKind),
    /// Any other result that was captured.
    NotResult(ResultKind),
    Site(u8),
    Threw(String),
}

impl Claim {
    pub(super) fn new<'a>(predicate: Predicate, variables: impl IntoIterator<Item = &'a Variable>) -> Claim {
        Claim { predicate, variables: variables.into_iter().cloned().collect() }
    }

    pub(super) fn is_about_exit(&self) -> bool {
        self.variables.iter().any(Variable::is_output)
    }

    /// Whether it says that a value is at exit what it was at entry.
    pub(super) fn is_frame(&self) -> bool {
        matches!(self.predicate, Predicate::Compares(Comparison::EQUAL) | Predicate::Obeys(Law::Same))
            && self.variables[0].is_exit_of(&self.variables[1])
    }

    /// Part of a finding's id, so it leaves out the learned values.
    pub(super) fn subject(&self) -> String {
        let kind = match &self.predicate {
            Predicate::NotNull | Predicate::Null => "null",
            Predicate::InstanceOf(_) => ABOUT_CLASSES,
            Predicate::OneOf(_) => "values",
            Predicate::AtLeast(_) => "low",
            Predicate::AtMost(_) => "high",
            Predicate::Has(_) | Predicate::MadeOf(_) | Predicate::BeginsWith(_) => "form",
            _ => "relation",
        };
        self.variables.iter().fold(kind.to_owned(), |subject, variable| subject + " " + &variable.key())
    }
}

impl Fact {
    pub fn applies_to(&self, case: &Case) -> bool {
        match &self.condition {
            Some(condition) => condition.covers(case),
            None => !self.claim.is_about_exit() || matches!(case, Case::Returned(..)),
        }
    }
}

impl Condition {
    pub fn covers(&self, case: &Case) -> bool {
        match (self, case) {
            (Condition::Returned, Case::Returned(..)) => true,
            (Condition::Result(own), Case::Returned(kind, _)) => own == kind,
            (Condition::NotResult(own), Case::Returned(kind, _)) => own != kind && *kind != ResultKind::Unknown,
            (Condition::Site(own), Case::Returned(_, site)) => own == site,
            (Condition::Threw(own), Case::Threw(class)) => own == class,
            _ => false,
        }
    }
}

impl Comparison {
    pub const EQUAL: Comparison = Comparison { order: Ordering::Equal, may_tie: true };

    #[inline(always)]
    pub fn holds(self, left: i64, right: i64) -> bool {
        (left < right) & self.order.is_lt()
            | (left > right) & self.order.is_gt()
            | (left == right) & (self.may_tie | self.order.is_eq())
    }

    pub fn reversed(self) -> Comparison {
        Comparison { order: self.order.reverse(), ..self }
    }

    pub fn operator(self) -> &'static str {
        match (self.order, self.may_tie) {
            (Ordering::Equal, _) => "==",
            (Ordering::Less, false) => "<",
            (Ordering::Less, true) => "<=",
            (Ordering::Greater, false) => ">",
            (Ordering::Greater, true) => ">=",
        }
    }
}
