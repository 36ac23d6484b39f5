//! From witnesses to facts. `docs/invariants.md` states these rules for users.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::column::{LIBRARY_CLASS, real_cell, real_of};
use super::confidence::{Confidence, HITS, chances_of_disorder, distinct};
use super::fact::{Claim, Comparison, Fact};
use super::relation::Relation;
use super::summary::{Literal, Seen, Summary};
use super::variable::{Root, Sort, Variable};
use super::{Summarised, ValueModel};
use crate::ambient::names_the_clock;

const NULLNESS_SAMPLES: u64 = 12;
/// The different values at which two variables must have met.
const MEETINGS: u32 = 3;
/// Random numbers that are printed have the same length most of the time.
const FIXED_LENGTH_SAMPLES: u64 = 200;

/// The facts that have enough samples and that no other implies, best first.
pub(super) fn infer(model: &ValueModel) -> Vec<Fact<'_>> {
    let inference = Inference {
        model,
        confidence: Confidence::among(model.variables.len()),
        distinct_calls: model.variables.values().map(distinct).max().unwrap_or(0),
    };
    let pairs = model.pairs();
    let pair_confidence = Confidence::among(pairs.len());
    let mut facts = Vec::new();
    // Of two variables that are always equal, the one at entry or else the left one speaks for both.
    let mut followers = FxHashSet::default();
    for (left, right) in pairs {
        let relation = model.relation(left.0, right.0);
        let Some(claim) = inference.relate(left, right, relation, pair_confidence) else { continue };
        let follower = if left.0.at_exit && !right.0.at_exit { left } else { right };
        if matches!(claim, Claim::Compares(Comparison::EQUAL, _)) && relation.equal == follower.1.count {
            followers.insert(follower.0);
        }
        // A step of one is a count. Any other is a concrete value.
        let is_enforced = !matches!(claim, Claim::Steps(step, _) if step.unsigned_abs() > 1) || left.1.runs >= 2;
        facts.push(Fact { variable: left.0, claim, is_enforced, repeats_entry: false });
    }
    facts.retain(|fact| match fact.claim {
        Claim::Compares(Comparison::EQUAL, other) if fact.variable.is_exit_of(other) => true,
        Claim::Compares(Comparison::EQUAL, other) => !(other.depth > 0 && model.is_unchanged(other)),
        _ => !fact.variables().any(|variable| followers.contains(variable)),
    });
    for (variable, summary) in model.variables.iter().filter(|(variable, _)| !followers.contains(variable)) {
        let repeats_entry = variable.at_exit && model.variables.get(&variable.at_entry()) == Some(summary);
        let claims = match variable.sort {
            Sort::Class => inference.classes(summary),
            _ => inference.values(variable, summary),
        };
        facts.extend(claims.into_iter().map(|(claim, is_enforced)| Fact {
            variable,
            claim,
            is_enforced,
            repeats_entry,
        }));
    }
    facts.sort_by_key(|fact| {
        let is_frame =
            matches!(fact.claim, Claim::Compares(Comparison::EQUAL, other) if fact.variable.is_exit_of(other));
        let depth = fact.variables().map(|variable| variable.depth).max();
        (!fact.is_enforced, is_frame, fact.variable.root != Root::Returned, depth, fact.other().is_some())
    });
    facts
}

struct Inference<'model> {
    model: &'model ValueModel,
    confidence: Confidence,
    /// At least this many calls differed in some value.
    distinct_calls: u64,
}

/// Claims, each with whether it is enforced.
type Claims<'model> = Vec<(Claim<'model>, bool)>;

impl ValueModel {
    /// Whether this is a slot's value at exit, and it always was what it had been at entry.
    pub(super) fn is_unchanged(&self, exit: &Variable) -> bool {
        let relation = self.relation(exit, &exit.at_entry());
        exit.at_exit && relation.equal > 0 && relation.equal == relation.count()
    }
}

impl<'model> Inference<'model> {
    /// The elements of one collection are not independent samples.
    fn trials(&self, count: u64) -> u64 {
        count.min(self.model.outcomes.calls())
    }

    fn classes(&self, summary: &'model Summary) -> Claims<'model> {
        let mut claims = Vec::new();
        if self.trials(summary.count) >= self.confidence.coin_flips().max(NULLNESS_SAMPLES) {
            claims.extend((summary.nulls == 0).then_some((Claim::NotNull, true)));
            claims.extend((summary.nulls == summary.count).then_some((Claim::Null, true)));
        }
        let values = summary.values.as_deref().unwrap_or_default();
        let hits = values.iter().fold(0, |hits, seen| seen.hits.saturating_add(hits));
        let names = values.iter().filter_map(|seen| match &seen.value {
            Literal::Text(name) => Some(name.as_str()),
            Literal::Cell(_) => None,
        });
        let names: Vec<&str> = names.collect();
        if names != [LIBRARY_CLASS] && self.confidence.rules_out_another(names.len(), self.trials(hits)) {
            claims.push((Claim::InstanceOf(names), true));
        }
        claims
    }

    fn values(&self, variable: &Variable, summary: &'model Summary) -> Claims<'model> {
        let text = self.model.variables.get(&Variable { sort: Sort::Text, ..variable.clone() });
        let text = text.filter(|_| variable.sort == Sort::Length);
        let mut claims = Vec::new();
        if let Some(values) = &summary.values {
            let is_justified = match (summary.only_value(), text) {
                (Some(_), Some(text)) => distinct(text) >= FIXED_LENGTH_SAMPLES,
                (Some(only), None) => self.is_constant(variable, only),
                (None, _) => {
                    values.iter().all(|seen| seen.hits >= HITS)
                        && self.confidence.rules_out_another(values.len(), self.trials(summary.count))
                }
            };
            if is_justified {
                let is_confirmed = values.iter().all(|seen| seen.runs >= 2);
                claims.push((Claim::OneOf(values.iter().map(|seen| &seen.value).collect()), is_confirmed));
                if is_confirmed || summary.runs < 2 {
                    return claims;
                }
                claims.clear();
            }
        }
        if text.is_none_or(|text| text.values.is_none()) {
            claims.extend(self.bounds(variable.sort, summary));
        }
        claims
    }

    /// Two runs do not agree on a string or a large number by chance. A small one, or an enum constant, needs more
    /// trials.
    fn is_constant(&self, variable: &Variable, only: &Seen<Literal>) -> bool {
        let sort = variable.sort;
        let is_string = self.model.variables.contains_key(&Variable { sort: Sort::Length, ..variable.clone() });
        let is_unguessable = match &only.value {
            Literal::Text(text) => is_string && text.len() >= 3,
            Literal::Cell(cell) if sort == Sort::Real => real_of(*cell).fract() != 0.0 || real_of(*cell).abs() >= 100.0,
            Literal::Cell(cell) => sort == Sort::Integer && cell.unsigned_abs() >= 100,
        };
        let trials = self.trials(only.hits).min(self.distinct_calls).max(only.runs);
        is_unguessable || trials >= self.confidence.coin_flips()
    }

    fn bounds(&self, sort: Sort, summary: &Summary) -> Claims<'model> {
        let Some([low, high]) = summary.range else { return Vec::new() };
        let [bottom, top] = magnitudes(sort, summary);
        let needed = self.confidence.coin_flips();
        let trials = self.trials(summary.count);
        if !(top - bottom).is_normal() || trials < needed {
            return Vec::new();
        }
        // Values pile up against a limit. A mere extreme is no commoner than the many values inside.
        let is_limit = |extreme: Seen<i64>| {
            sort == Sort::Integer && extreme.hits >= (summary.count / 8).max(2 * needed) && distinct(summary) >= 20
        };
        let bound = |extreme: Seen<i64>, near: f64, far: f64| {
            let is_sign_like = near == 0.0 || (near.abs() == 1.0 && sort != Sort::Real && far > 1.0);
            let is_repeated = extreme.runs >= summary.runs.clamp(1, 2);
            if is_repeated && (is_limit(extreme) || (is_sign_like && extreme.hits >= HITS && far > 0.0)) {
                return Some((extreme.value, extreme.runs >= 2));
            }
            // Values that huddle far from zero may all come from one random start.
            let keeps_its_sign = near >= 0.0 && far >= 2.0 * near && distinct(summary) >= needed;
            (keeps_its_sign && extreme.runs > 0).then_some((0, summary.runs >= 2))
        };
        let is_count = matches!(sort, Sort::Size | Sort::Length);
        let at_least = bound(low, bottom, top).filter(|(bound, _)| !is_count || *bound > 0);
        let at_most = bound(high, -top, -bottom).filter(|_| !is_count);
        let at_least = at_least.map(|(bound, is_enforced)| (Claim::AtLeast(bound), is_enforced));
        at_least.into_iter().chain(at_most.map(|(bound, is_enforced)| (Claim::AtMost(bound), is_enforced))).collect()
    }

    fn relate(
        &self,
        (variable, left): Summarised<'model>,
        (other, right): Summarised<'model>,
        relation: Relation,
        confidence: Confidence,
    ) -> Option<Claim<'model>> {
        let needed = confidence.coin_flips();
        let is_before_and_after = variable.is_exit_of(other);
        if relation == Relation::BROKEN || relation.count().min(self.distinct_calls.saturating_mul(3)) < needed {
            return None;
        }
        let meets = relation.ties.count_ones() >= MEETINGS;
        if relation.equal == relation.count() {
            // Two readings of a clock are equal until it ticks between them.
            let may_tick = names_the_clock(&variable.path) && variable.root != Root::Returned && variable.depth > 0;
            let is_justified = if is_before_and_after { self.distinct_calls >= needed || meets } else { meets };
            return (is_justified && !may_tick).then_some(Claim::Compares(Comparison::EQUAL, other));
        }
        if let Some(step) = relation.step {
            return (distinct(right) >= MEETINGS.into()).then_some(Claim::Steps(step, other));
        }
        let order = if relation.below > 0 { Ordering::Less } else { Ordering::Greater };
        let apart = relation.count() - relation.equal;
        let trials = relation.count().min(distinct(left).saturating_mul(distinct(right)));
        let ranges = [magnitudes(variable.sort, left), magnitudes(other.sort, right)];
        if apart < needed || trials < needed || ranges.iter().any(|range| range[1].is_nan()) {
            return None;
        }
        if is_before_and_after {
            return (distinct(left) >= needed).then_some(Claim::Compares(Comparison { order, may_tie: true }, other));
        }
        // Unrelated values are often ordered just because they differ in scale. A law shows where the values could
        // have crossed and did not.
        let [lower, upper] = if order == Ordering::Less { ranges } else { [ranges[1], ranges[0]] };
        let (crossing, tying) = chances_of_disorder(lower, upper);
        let logarithmic = |range: [f64; 2]| range.map(f64::asinh);
        let crossing = crossing.min(chances_of_disorder(logarithmic(lower), logarithmic(upper)).0);
        let is_strict = relation.equal == 0 && variable.sort != Sort::Real && confidence.rules_out(tying, trials);
        let is_justified = (meets && relation.equal >= HITS) || confidence.rules_out(crossing, trials);
        is_justified.then_some(Claim::Compares(Comparison { order, may_tie: !is_strict }, other))
    }
}

/// The cells that a lower bound allows. NaN is not among them.
pub(super) fn cells_from(sort: Sort, low: i64) -> std::ops::RangeInclusive<i64> {
    low..=if sort == Sort::Real { real_cell(f64::INFINITY) } else { i64::MAX }
}

fn magnitudes(sort: Sort, summary: &Summary) -> [f64; 2] {
    let magnitude = |extreme: Seen<i64>| if sort == Sort::Real { real_of(extreme.value) } else { extreme.value as f64 };
    summary.range.map_or([f64::NAN; 2], |range| range.map(magnitude))
}
