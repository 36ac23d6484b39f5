//! From the witnesses of points that could be taken for each other to the guard of each.

use super::telling::telling_sets;
use super::{Guard, Rule, is_passed};
use crate::Runs;
use crate::invariants::ValueModel;
use crate::invariants::claim::{Claim, Predicate};
use crate::invariants::confidence::HITS;
use crate::invariants::implication::Knowledge;
use crate::invariants::inference::{Stance, claims_of, stance};
use crate::invariants::witnesses::Witnesses;

/// One of a method's sequences, or one of the points at which it calls a given method.
pub(crate) struct Alternative {
    pub(super) witnesses: Witnesses,
    /// How many enclosing calls it rests on. The rounds of a loop are not independent samples.
    pub(super) calls: u64,
}

impl Alternative {
    /// `enclosing` has one sample for each enclosing call.
    pub fn new(samples: &ValueModel, enclosing: &ValueModel) -> Alternative {
        let calls = enclosing.cases.values().next().map_or(0, |witnesses| witnesses.calls);
        Alternative { witnesses: samples.witnesses(|_| true).unwrap_or_default(), calls }
    }
}

impl Guard {
    /// Over the enclosing call's arguments. What holds of them in every sequence is the method's own precondition,
    /// and guards nothing.
    pub fn of_sequences(sequences: &[Alternative]) -> Vec<Guard> {
        let all = pooled(sequences);
        let precondition = Guard::of(Vec::new(), enforced(&all, 1)).knowledge();
        let is_special = |claim: &Claim| stance(&all, claim) != Stance::Always && !precondition.implies(claim);
        let sets = telling_sets(sequences, &all, |variable| !is_passed(variable));
        let guard = |(sequence, sets)| Guard::of(sets, laws(sequence, sequences.len()).filter(is_special));
        sequences.iter().zip(sets).map(guard).collect()
    }

    /// Over the arguments that are passed on, alone or with those of the enclosing call.
    pub fn of_calls(points: &[Alternative]) -> Vec<Guard> {
        let all = pooled(points);
        let calls = points.iter().fold(0, |calls, point| point.calls.saturating_add(calls));
        let common: Vec<Claim> = enforced(&all, 1).filter(|_| calls >= HITS).collect();
        let guard = |(point, sets)| {
            let claims = laws(point, points.len()).chain(common.iter().cloned());
            Guard::of(sets, claims.filter(|claim| claim.variables.iter().any(is_passed)))
        };
        points.iter().zip(telling_sets(points, &all, is_passed)).map(guard).collect()
    }

    fn of(sets: Vec<Rule>, claims: impl Iterator<Item = Claim>) -> Guard {
        let (mut guard, mut known) = (Guard::default(), Knowledge::default());
        for rule in sets.into_iter().chain(claims.map(|claim| Rule { claim, foreign: None })) {
            if !known.implies(&rule.claim) {
                known.add(&rule.claim);
                guard.rules.push(rule);
            }
        }
        guard
    }
}

/// Which runs the alternatives share is not known, so all are taken to.
fn pooled(alternatives: &[Alternative]) -> Witnesses {
    Witnesses::merged(&alternatives.iter().map(|alternative| &alternative.witnesses).collect::<Vec<_>>(), Runs::Same)
}

fn enforced(witnesses: &Witnesses, rivals: usize) -> impl Iterator<Item = Claim> + use<> {
    claims_of(witnesses, rivals).into_iter().filter_map(|(claim, is_enforced)| is_enforced.then_some(claim))
}

/// Without sets of values: whether one is an accident shows only beside the other alternatives.
fn laws(alternative: &Alternative, rivals: usize) -> impl Iterator<Item = Claim> + use<> {
    enforced(&alternative.witnesses, rivals).filter(|claim| !matches!(claim.predicate, Predicate::OneOf(_)))
}
