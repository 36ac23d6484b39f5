//! From witnesses to facts. `docs/invariants.md` states these rules for users.

mod equations;
mod pairs;
mod singles;
mod stance;

use std::cmp::Ordering;
use std::collections::BTreeSet;

pub(super) use stance::{Stance, stance};

use super::ValueModel;
use super::case::{Case, ResultKind};
use super::claim::{Claim, Comparison, Condition, Fact, Predicate};
use super::confidence::{Confidence, distinct};
use super::implication::Knowledge;
use super::law::Law;
use super::relation::Order;
use super::variable::{Root, Sort};
use super::witnesses::Witnesses;

/// The witnesses of some calls, being read.
struct Inference<'a> {
    witnesses: &'a Witnesses,
    /// How many sets of calls the method's facts are drawn from. Each adds to the chance of an accident.
    rivals: usize,
    confidence: Confidence,
    /// At least this many calls differed in some value.
    distinct_calls: u64,
}

/// Facts that others add to. A claim about the entry is not explained by what came after it.
#[derive(Default)]
pub(super) struct Background {
    before: Knowledge,
    after: Knowledge,
}

/// Claims, each with whether it is enforced.
type Claims = Vec<(Claim, bool)>;

/// Deeper inside an object lies mostly other methods' business: what one is given there, what relates there, and what
/// differs there with the outcome, is an accident of the workload.
pub(super) const MAX_NEAR_DEPTH: usize = 2;

/// The facts that have enough samples, those without a condition first, and each group the most basic first.
pub(super) fn infer(model: &ValueModel) -> Vec<Fact> {
    let unconditional = |(claim, is_enforced)| Fact { condition: None, claim, is_enforced };
    let is_uniform = model.cases.keys().all(|case| matches!(case, Case::Returned(..)));
    let mut claims = model.witnesses(|_| true).map_or(Vec::new(), |all| claims_of(&all, 1));
    if !is_uniform {
        claims.retain(|(claim, _)| !claim.is_about_exit());
        let returned = model
            .witnesses(|case| Condition::Returned.covers(case))
            .map_or(Vec::new(), |returned| claims_of(&returned, 1));
        claims.extend(returned.into_iter().filter(|(claim, _)| claim.is_about_exit()));
    }
    let mut facts: Vec<Fact> = claims.into_iter().map(unconditional).collect();
    let conditions = conditions(model);
    for condition in &conditions {
        let Some(witnesses) = model.witnesses(|case| condition.covers(case)) else { continue };
        let is_exception = matches!(condition, Condition::Threw(_));
        let known = Background::of(facts.iter().filter(|fact| fact.condition.is_none()), is_exception);
        let reasons = reasons(model, condition, &witnesses);
        for (claim, is_enforced) in reasons.into_iter().chain(claims_of(&witnesses, conditions.len() + 1)) {
            let is_repeat =
                || facts.iter().any(|fact| fact.condition.as_ref() == Some(condition) && fact.claim == claim);
            if says_something(model, condition, &claim) && !known.implies(&claim) && !is_repeat() {
                // A harmless edit renumbers return instructions.
                facts.push(Fact {
                    condition: Some(condition.clone()),
                    claim,
                    is_enforced: is_enforced && !matches!(condition, Condition::Site(_)),
                });
            }
        }
    }
    facts
}

impl Background {
    /// What holds of a call that threw is only what held at entry.
    pub fn of<'a>(facts: impl Iterator<Item = &'a Fact>, is_exception: bool) -> Background {
        let mut background = Background::default();
        facts.filter(|fact| !(is_exception && fact.claim.is_about_exit())).for_each(|fact| background.add(&fact.claim));
        background
    }

    pub fn add(&mut self, claim: &Claim) {
        self.after.add(claim);
        if !claim.is_about_exit() {
            self.before.add(claim);
        }
    }

    pub fn implies(&self, claim: &Claim) -> bool {
        if claim.is_about_exit() { &self.after } else { &self.before }.implies(claim)
    }
}

/// The comparisons at entry that went one way under the condition, and always the other way in some other case. That
/// needs no estimate of chances: the other case shows that the values do cross.
fn reasons(model: &ValueModel, condition: &Condition, witnesses: &Witnesses) -> Claims {
    let needed = Confidence::among(witnesses.variables.len()).coin_flips();
    let mut claims = Vec::new();
    for (left, right) in witnesses.pairs() {
        let sides = [left, right].map(|index| &witnesses.variables[index]);
        if sides.iter().any(|(variable, summary)| {
            variable.is_output()
                || variable.subscript.is_some()
                || !variable.sort.is_ordered()
                || distinct(summary) < needed
        }) {
            continue;
        }
        let seen = witnesses.relation_of_kind(left, right, &witnesses.kind(left, right)).order;
        let order = if seen.below > 0 { Ordering::Less } else { Ordering::Greater };
        let claim =
            Claim::new(Predicate::Compares(Comparison { order, may_tie: seen.equal > 0 }), sides.map(|side| &side.0));
        let is_opposed = |other: &Witnesses| other.calls >= needed && stance(other, &claim) == Stance::Never;
        let mut others = model.cases.iter().filter(|(case, _)| !condition.covers(case)).map(|(_, other)| other);
        if seen != Order::BROKEN && seen.count() - seen.equal >= needed && others.any(is_opposed) {
            claims.push((claim, true));
        }
    }
    claims
}

/// All the claims that the witnesses justify, the most basic first.
pub(super) fn claims_of(witnesses: &Witnesses, rivals: usize) -> Claims {
    let inference = Inference {
        witnesses,
        rivals,
        confidence: Confidence::among(rivals * witnesses.variables.len()),
        distinct_calls: witnesses
            .variables
            .iter()
            .map(|(_, summary)| distinct(summary))
            .max()
            .unwrap_or(0)
            .min(witnesses.calls),
    };
    let mut claims = inference.of_pairs();
    claims.extend(inference.equations());
    claims.extend(inference.of_singles());
    for (claim, is_enforced) in &mut claims {
        let depths =
            || claim.variables.iter().map(|variable| variable.depth + usize::from(variable.sort == Sort::Length));
        // That a text far inside is never empty is up to whoever put it there, at exit as at entry.
        let bounds_length = claim.variables[0].sort == Sort::Length && matches!(claim.predicate, Predicate::AtLeast(_));
        let is_remote = if claim.is_about_exit() && !bounds_length {
            claim.variables.len() > 1 && !claim.is_frame() && depths().min() > Some(MAX_NEAR_DEPTH)
        } else {
            depths().max() > Some(MAX_NEAR_DEPTH)
        };
        *is_enforced &= !is_remote;
    }
    if witnesses.variables.iter().any(|(variable, _)| variable.sort == Sort::Missed) {
        for (claim, is_enforced) in claims.iter_mut().filter(|(claim, _)| !claim.is_frame()) {
            *is_enforced &= claim.variables.iter().all(|variable| witnesses.is_fairly_sampled(variable));
        }
    }
    claims.sort_by_cached_key(|(claim, _)| {
        let rank = match claim.predicate {
            _ if claim.is_frame() && claim.variables[0].sort != Sort::Size => 0,
            Predicate::Compares(comparison)
                if comparison.order.is_eq()
                    && matches!(claim.variables[0].sort, Sort::Size | Sort::Length)
                    && claim.variables[0].sort == claim.variables[1].sort =>
            {
                3
            }
            Predicate::Compares(comparison) if comparison.order.is_eq() => 1,
            Predicate::Obeys(Law::Same | Law::Reverses | Law::Permutes | Law::AllEqual) | Predicate::OneOf(_) => 2,
            Predicate::Linear(_) | Predicate::NearlyLinear(_) | Predicate::Equals(_) => 3,
            Predicate::Obeys(Law::Differs | Law::Divides | Law::Contains | Law::Includes | Law::PrecedesOrEquals) => 6,
            Predicate::Obeys(Law::AllAtMost | Law::AllAtLeast | Law::EachAtMost) | Predicate::Has(_) => 5,
            _ => 4,
        };
        let depths =
            claim.variables.iter().map(|variable| variable.depth + 2 * usize::from(variable.subscript.is_some()));
        (claim.is_about_exit(), rank, depths.sum::<usize>(), claim.variables.len())
    });
    claims
}

/// The ways of ending that the calls can be told apart by.
fn conditions(model: &ValueModel) -> Vec<Condition> {
    let mut conditions = Vec::new();
    let (mut kinds, mut sites) = (BTreeSet::new(), BTreeSet::new());
    for case in model.cases.keys() {
        match case {
            Case::Returned(kind, site) => drop((kinds.insert(*kind), sites.insert(*site))),
            Case::Threw(class) => conditions.push(Condition::Threw(class.clone())),
            Case::Unfinished => {}
        }
    }
    if !conditions.is_empty() && !kinds.is_empty() {
        conditions.insert(0, Condition::Returned);
    }
    kinds.remove(&ResultKind::Unknown);
    if kinds.len() > 1 {
        let special = kinds.iter().copied().filter(|kind| *kind != ResultKind::Other);
        conditions.extend(special.clone().map(Condition::Result));
        conditions.extend(special.take(1).filter(|_| kinds.contains(&ResultKind::Other)).map(Condition::NotResult));
    }
    let cases_of = |condition: &Condition| model.cases.keys().filter(|case| condition.covers(case)).collect::<Vec<_>>();
    let is_new = |site: &Condition| sites.len() > 1 && conditions.iter().all(|known| cases_of(known) != cases_of(site));
    let sites: Vec<Condition> = sites.iter().copied().map(Condition::Site).filter(is_new).collect();
    [conditions, sites].concat()
}

/// A claim about the entry is a reason for the outcome only if calls with some other outcome never met it.
fn says_something(model: &ValueModel, condition: &Condition, claim: &Claim) -> bool {
    let is_result_itself = |variable: &super::Variable| variable.root == Root::Returned && variable.depth == 0;
    let repeats_condition = matches!(condition, Condition::Result(_)) && claim.variables.iter().any(is_result_itself)
        || matches!(claim.predicate, Predicate::NotNull) && is_result_itself(&claim.variables[0]);
    if repeats_condition || claim.variables.iter().any(|variable| variable.depth > MAX_NEAR_DEPTH) {
        return false;
    } else if claim.is_about_exit() {
        return *condition != Condition::Returned;
    }
    let mut others = model.cases.iter().filter(|(case, _)| !condition.covers(case) && **case != Case::Unfinished);
    others.any(|(_, other)| other.calls >= super::confidence::HITS && stance(other, claim) == Stance::Never)
}

impl Inference<'_> {
    /// The elements of one collection are not independent samples.
    fn trials(&self, count: u64) -> u64 {
        count.min(self.witnesses.calls)
    }
}
