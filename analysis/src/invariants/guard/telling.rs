//! Sets of values that tell alternatives apart, such as `choice == 3`.
//!
//! Alone, a few calls with one small number prove nothing. But if each alternative keeps to its own numbers, run after
//! run, the number decides among them.

use std::collections::BTreeSet;

use super::{Alternative, Rule};
use crate::invariants::claim::{Claim, Predicate};
use crate::invariants::column::variety_bit;
use crate::invariants::confidence::Confidence;
use crate::invariants::inference::MAX_NEAR_DEPTH;
use crate::invariants::summary::{Literal, Summary};
use crate::invariants::variable::{Sort, Variable};
use crate::invariants::witnesses::Witnesses;

/// The chance that is left to an accidental separation, shared among the variables.
const SEPARATION_RISK: f64 = 0.05;

type Values<'a> = BTreeSet<&'a Literal>;

/// One variable in one alternative.
struct Sighting<'a> {
    alternative: usize,
    summary: &'a Summary,
    trials: u64,
    /// `None` if there were too many.
    values: Option<Values<'a>>,
}

/// For each alternative. `all` has the witnesses of them all.
pub(super) fn telling_sets(
    alternatives: &[Alternative],
    all: &Witnesses,
    is_wanted: impl Fn(&Variable) -> bool,
) -> Vec<Vec<Rule>> {
    let may_tell = |(variable, summary): &&(Variable, Summary)| {
        matches!(variable.sort.family(), Sort::Boolean | Sort::Char | Sort::Integer | Sort::Real | Sort::Text)
            && variable.sort != Sort::Length
            && !variable.path.contains('[')
            && variable.depth <= MAX_NEAR_DEPTH
            && !summary.is_constant()
            && is_wanted(variable)
            && all.is_fairly_sampled(variable)
    };
    let variables: Vec<&Variable> = all.variables.iter().filter(may_tell).map(|(variable, _)| variable).collect();
    let confidence = Confidence::among(variables.len() * alternatives.len());
    let mut rules = vec![Vec::new(); alternatives.len()];
    for variable in &variables {
        let sightings = sightings_of(variable, alternatives);
        let groups = separate_groups(&sightings);
        let decides = chance_of_separation(&sightings, &groups) * variables.len() as f64 <= SEPARATION_RISK;
        let one_of =
            |values: &Values<'_>| Claim::new(Predicate::OneOf(values.iter().copied().cloned().collect()), [*variable]);
        for sighting in &sightings {
            let rule = match (&sighting.values, sighting.group(&groups)) {
                (Some(values), _) if sighting.is_settled(values, &sightings, confidence) => {
                    Rule { claim: one_of(values), foreign: None }
                }
                (_, Some(group)) if decides => {
                    let foreign = groups.iter().filter(|other| *other != group).flatten();
                    Rule { claim: one_of(group), foreign: Some(foreign.map(|value| value.cell()).collect()) }
                }
                _ => continue,
            };
            rules[sighting.alternative].push(rule);
        }
    }
    rules
}

impl<'a> Sighting<'a> {
    fn group<'g>(&self, groups: &'g [Values<'a>]) -> Option<&'g Values<'a>> {
        groups.iter().find(|group| self.keeps_to(group))
    }

    fn keeps_to(&self, values: &Values<'a>) -> bool {
        self.values.as_ref().is_some_and(|own| own.is_subset(values))
    }

    /// Whether it had so many calls that another value would have shown, also one as rare as where these values mix
    /// with others.
    fn is_settled(&self, values: &Values<'a>, all: &[Sighting<'a>], confidence: Confidence) -> bool {
        let others = || all.iter().filter(|other| !other.keeps_to(values));
        let mixed_share = share(values, others().filter(|other| other.share(values) > 0.0));
        let chance_of_another = (1.0 - mixed_share).min(1.0 / (values.len() + 1) as f64);
        self.summary.values.iter().flatten().all(|seen| seen.runs >= 2)
            && others().next().is_some()
            && confidence.rules_out(chance_of_another, self.trials)
    }

    /// The part of its samples that had one of the values. An estimate if it had too many to keep, but 0 is certain.
    fn share(&self, values: &Values<'_>) -> f64 {
        let Summary { count, variety, range, .. } = *self.summary;
        if let Some(own) = &self.summary.values {
            let shared = own.iter().filter(|seen| values.contains(&seen.value));
            return shared.map(|seen| seen.hits as f64).sum::<f64>() / count as f64;
        }
        let is_in_range = |cell: &i64| range.is_none_or(|[low, high]| (low.value..=high.value).contains(cell));
        let cells = values.iter().map(|value| value.cell()).filter(is_in_range);
        let bits = cells.fold(0, |bits, cell| bits | variety_bit(cell));
        f64::from((bits & variety).count_ones()) / f64::from(variety.count_ones().max(1))
    }
}

fn sightings_of<'a>(variable: &Variable, alternatives: &'a [Alternative]) -> Vec<Sighting<'a>> {
    let sighting = |(alternative, Alternative { witnesses, calls }): (usize, &'a Alternative)| {
        let summary = witnesses.summary(variable)?;
        let values = summary.values.as_ref().map(|values| values.iter().map(|seen| &seen.value).collect());
        Some(Sighting { alternative, summary, trials: summary.count.min(*calls), values })
    };
    alternatives.iter().enumerate().filter_map(sighting).collect()
}

/// The smallest sets of values that each alternative either keeps to or never had, where two runs showed each value.
fn separate_groups<'a>(sightings: &[Sighting<'a>]) -> Vec<Values<'a>> {
    let mut groups: Vec<Values<'a>> = Vec::new();
    for values in sightings.iter().filter_map(|sighting| sighting.values.as_ref()) {
        let joined = groups.extract_if(.., |group| !group.is_disjoint(values)).flatten();
        let joined = joined.chain(values.iter().copied()).collect();
        groups.push(joined);
    }
    let seen = sightings.iter().flat_map(|sighting| sighting.summary.values.iter().flatten());
    let confirmed: Values<'a> = seen.filter(|seen| seen.runs >= 2).map(|seen| &seen.value).collect();
    groups.retain(|group| {
        let mut others = sightings.iter().filter(|sighting| !sighting.keeps_to(group)).peekable();
        group.is_subset(&confirmed) && others.peek().is_some() && others.all(|other| other.share(group) == 0.0)
    });
    groups
}

/// The chance that values which have nothing to do with the alternatives stay in the group of each one's first.
fn chance_of_separation(sightings: &[Sighting<'_>], groups: &[Values<'_>]) -> f64 {
    let logarithm = |sighting: &Sighting<'_>| match sighting.group(groups) {
        Some(group) => share(group, sightings.iter()).log2() * sighting.trials.saturating_sub(1) as f64,
        // Among many alternatives some keep to a value by luck, so each that did not counts against the others.
        None if sighting.summary.runs >= 2 => 1.0,
        None => 0.0,
    };
    sightings.iter().map(logarithm).sum::<f64>().exp2()
}

fn share<'a>(values: &Values<'_>, sightings: impl Iterator<Item = &'a Sighting<'a>>) -> f64 {
    let (hits, trials) = sightings.fold((0.0, 0.0), |(hits, trials), sighting| {
        (hits + sighting.share(values) * sighting.trials as f64, trials + sighting.trials as f64)
    });
    hits / f64::max(trials, 1.0)
}
