//! Guards: what held of the arguments at one point in a sequence of calls.
//!
//! A sample has the arguments of the enclosing call in its first slots, and those that it passes on in the others.

mod inference;
mod judge;
mod learning;
mod telling;

use precedent_trace::{Slots, Value};

pub(crate) use inference::Alternative;
pub(crate) use judge::{Breach, GuardJudge};
pub(crate) use learning::SampleLearner;

use super::claim::{Claim, Fact, Predicate};
use super::contract::{Declaration, goes_without_saying};
use super::implication::Knowledge;
use super::table::Table;
use super::variable::{Root, Variable};
use super::witnesses::Witnesses;
use super::wording::Wording;

/// Of each of the two calls. A fixed number lets the overloads of a method share their witnesses.
pub(crate) const MAX_ARGUMENTS: usize = 8;

/// The most telling rules come first, and none follows from those before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Guard {
    rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
struct Rule {
    claim: Claim,
    /// For a set that rests on few samples: the cells that belong to other branches. No others break it.
    foreign: Option<Vec<i64>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    pub own: Slots<'a>,
    pub passed: Slots<'a>,
}

/// The name of each slot of a sample.
pub(crate) struct SlotNames(Vec<String>);

impl Guard {
    pub fn and(&self, other: &Guard) -> Guard {
        Guard { rules: [&self.rules[..], &other.rules[..]].concat() }
    }

    pub fn knowledge(&self) -> Knowledge {
        let mut knowledge = Knowledge::default();
        self.rules.iter().for_each(|rule| knowledge.add(&rule.claim));
        knowledge
    }

    pub fn follows_from(&self, knowledge: &Knowledge) -> bool {
        self.rules.iter().all(|rule| knowledge.implies(&rule.claim))
    }

    /// `None` if it allows anything.
    pub fn text(&self, names: &SlotNames) -> Option<String> {
        let (declaration, witnesses) = (Declaration { slot_names: &names.0, types: Vec::new() }, Witnesses::default());
        let has_values = |variable: &Variable| {
            let mut sets = self.rules.iter().filter(|rule| matches!(rule.claim.predicate, Predicate::OneOf(_)));
            sets.any(|rule| rule.claim.variables[0].has_place_of(variable))
        };
        let shown = self.rules.iter().filter(|Rule { claim, .. }| match claim.predicate {
            Predicate::NotNull | Predicate::InstanceOf(_) if has_values(&claim.variables[0]) => false,
            _ => !goes_without_saying(claim, &declaration, &witnesses),
        });
        let wording = Wording { slot_names: &names.0, witnesses: &witnesses };
        shown.map(|rule| wording.fact(&rule.fact())).reduce(|all, next| format!("{all} && {next}"))
    }
}

impl Rule {
    fn fact(&self) -> Fact {
        Fact { condition: None, claim: self.claim.clone(), is_enforced: true }
    }
}

impl<'a> Sample<'a> {
    /// A table with changes mirrors nothing to the exit, so all its variables are of the entry.
    fn table() -> Table {
        Table::new(2 * MAX_ARGUMENTS, true)
    }

    fn slots(self) -> impl Iterator<Item = (usize, Value<'a>)> {
        self.own.iter().enumerate().chain((MAX_ARGUMENTS..).zip(self.passed.iter()))
    }
}

impl SlotNames {
    /// A name that both calls use is the callee's, and the other becomes `caller.name`.
    pub fn new(own: &[String], passed: &[String]) -> SlotNames {
        let qualified = |name: &String| if passed.contains(name) { format!("caller.{name}") } else { name.clone() };
        let mut names: Vec<String> = own.iter().map(qualified).collect();
        names.resize(MAX_ARGUMENTS, String::new());
        names.extend_from_slice(passed);
        SlotNames(names)
    }
}

fn is_passed(variable: &Variable) -> bool {
    matches!(variable.root, Root::Slot(MAX_ARGUMENTS..))
}
