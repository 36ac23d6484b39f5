//! What can be said about variables.

use std::cmp::Ordering;

use super::summary::Literal;
use super::variable::Variable;

#[derive(Clone, Debug)]
pub(super) struct Fact<'model> {
    pub variable: &'model Variable,
    pub claim: Claim<'model>,
    /// If not, it waits for a second run.
    pub is_enforced: bool,
    /// It is checked at exit, but a reader has already seen it at entry.
    pub repeats_entry: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Claim<'model> {
    NotNull,
    Null,
    InstanceOf(Vec<&'model str>),
    OneOf(Vec<&'model Literal>),
    AtLeast(i64),
    AtMost(i64),
    Compares(Comparison, &'model Variable),
    /// It is the other variable plus a constant.
    Steps(i64, &'model Variable),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Comparison {
    /// The order that the values have, if they are not equal.
    pub order: Ordering,
    pub may_tie: bool,
}

impl<'model> Fact<'model> {
    pub fn other(&self) -> Option<&'model Variable> {
        match self.claim {
            Claim::Compares(_, other) | Claim::Steps(_, other) => Some(other),
            _ => None,
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = &'model Variable> + use<'model> {
        std::iter::once(self.variable).chain(self.other())
    }

    pub fn is_about_exit(&self) -> bool {
        self.variables().any(|variable| variable.at_exit)
    }
}

impl Claim<'_> {
    /// Part of a finding's id, so it leaves out the learned values.
    pub fn name(&self) -> &'static str {
        match self {
            Claim::NotNull | Claim::Null => "null",
            Claim::InstanceOf(_) => "class",
            Claim::OneOf(_) => "values",
            Claim::AtLeast(_) => "low",
            Claim::AtMost(_) => "high",
            Claim::Compares(..) | Claim::Steps(..) => "relation",
        }
    }
}

impl Comparison {
    pub const EQUAL: Comparison = Comparison { order: Ordering::Equal, may_tie: true };

    #[inline(always)]
    pub fn holds(self, left: i64, right: i64) -> bool {
        (left.cmp(&right) == self.order) | (self.may_tie & (left == right))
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
