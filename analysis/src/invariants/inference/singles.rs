//! Claims about one variable.

use super::{Claims, Inference};
use crate::invariants::claim::{Claim, Predicate};
use crate::invariants::column::{LIBRARY_CLASS, real_of};
use crate::invariants::confidence::{HITS, distinct, magnitudes};
use crate::invariants::property::{ANY_CHARACTERS, Property};
use crate::invariants::summary::{Literal, Seen, Summary};
use crate::invariants::variable::{Sort, Variable};

const NULLNESS_SAMPLES: u64 = 12;
/// Random numbers that are printed have the same length most of the time.
const FIXED_LENGTH_SAMPLES: u64 = 200;
/// A sign or a separator may turn up in only a few of the texts.
const SPELLING_SAMPLES: u64 = 100;
const SHORTEST_PREFIX: usize = 3;

type Predicates = Vec<(Predicate, bool)>;

impl Inference<'_> {
    pub(super) fn of_singles(&self) -> Claims {
        let mut claims = Vec::new();
        for (index, (variable, summary)) in self.witnesses.variables.iter().enumerate() {
            let predicates = match variable.sort {
                // What is unchanged has been said at entry.
                _ if self.witnesses.speaker(index) != index && self.has_frame_fact(index) => continue,
                Sort::Missed | Sort::Identity => continue,
                Sort::Class => self.classes(summary),
                _ => [self.values(variable, summary), self.properties(variable, summary)].concat(),
            };
            claims.extend(
                predicates.into_iter().map(|(predicate, is_enforced)| (Claim::new(predicate, [variable]), is_enforced)),
            );
        }
        claims
    }

    fn classes(&self, summary: &Summary) -> Predicates {
        let mut claims = Vec::new();
        if self.trials(summary.count) >= self.confidence.coin_flips().max(NULLNESS_SAMPLES) {
            claims.extend((summary.nulls == 0).then_some((Predicate::NotNull, true)));
            claims.extend((summary.nulls == summary.count).then_some((Predicate::Null, true)));
        }
        let values = summary.values.as_deref().unwrap_or_default();
        let hits = values.iter().fold(0, |hits, seen| seen.hits.saturating_add(hits));
        let names = values
            .iter()
            .filter_map(|seen| if let Literal::Text(name) = &seen.value { Some(name.clone()) } else { None });
        let names: Vec<String> = names.collect();
        // A class that was seen only a few times makes others like it likely.
        let are_common = values.iter().all(|seen| seen.hits >= HITS);
        if names != [LIBRARY_CLASS] && are_common && self.confidence.rules_out_another(names.len(), self.trials(hits)) {
            claims.push((Predicate::InstanceOf(names), true));
        }
        claims
    }

    fn values(&self, variable: &Variable, summary: &Summary) -> Predicates {
        let text = self.witnesses.summary(&variable.with_sort(Sort::Text)).filter(|_| variable.sort == Sort::Length);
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
                claims.push((Predicate::OneOf(values.iter().map(|seen| seen.value.clone()).collect()), is_confirmed));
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
        let is_string = self.witnesses.position(&variable.with_sort(Sort::Length)).is_some();
        let is_unguessable = match &only.value {
            Literal::Text(text) => is_string && text.len() >= 3,
            Literal::Contents(_, spelled) => spelled.len() >= 12,
            Literal::Cell(cell) if variable.sort.is_real() => {
                real_of(*cell).fract() != 0.0 || real_of(*cell).abs() >= 100.0
            }
            Literal::Cell(cell) => variable.sort == Sort::Integer && cell.unsigned_abs() >= 100,
        };
        let trials = self.trials(only.hits).min(self.distinct_calls).max(only.runs);
        // A method without inputs, such as a constructor, has only one thing that it can do.
        let has_no_input = self.witnesses.variables.iter().all(|(variable, summary)| {
            variable.at_exit && (summary.is_constant() || matches!(variable.sort, Sort::Identity | Sort::Class))
        });
        let is_initial = has_no_input && variable.depth > 0 && self.trials(only.hits) >= self.confidence.coin_flips();
        is_unguessable || is_initial || trials >= self.confidence.coin_flips()
    }

    fn bounds(&self, sort: Sort, summary: &Summary) -> Predicates {
        let Some([low, high]) = summary.range else { return Vec::new() };
        let [bottom, top] = magnitudes(sort, summary);
        let needed = self.confidence.coin_flips();
        if top.is_nan() || top == bottom || self.trials(summary.count) < needed {
            return Vec::new();
        }
        // Values pile up against a limit. A mere extreme is no commoner than the many values inside.
        let is_limit = |extreme: Seen<i64>, near: f64| {
            !matches!(sort, Sort::Size | Sort::Length)
                && near.is_finite()
                && extreme.hits >= (summary.count / 8).max(2 * needed)
                && distinct(summary) >= 20
        };
        let bound = |extreme: Seen<i64>, near: f64, far: f64| {
            let is_sign_like = near == 0.0 || (near.abs() == 1.0 && !sort.is_real() && far > 1.0);
            let is_repeated = extreme.runs >= summary.runs.clamp(1, 2);
            if is_repeated && (is_limit(extreme, near) || (is_sign_like && extreme.hits >= HITS && far > 0.0)) {
                return Some((extreme.value, extreme.runs >= 2));
            }
            // Values that huddle far from zero may all come from one random start.
            let keeps_its_sign = near >= 0.0 && far >= 2.0 * near && distinct(summary) >= needed;
            (keeps_its_sign && extreme.runs > 0).then_some((0, summary.runs >= 2))
        };
        let is_count = matches!(sort, Sort::Size | Sort::Length);
        let at_least = bound(low, bottom, top).filter(|(bound, _)| !is_count || *bound > 0);
        let at_most = bound(high, -top, -bottom).filter(|_| !is_count);
        let at_least = at_least.map(|(bound, is_enforced)| (Predicate::AtLeast(bound), is_enforced));
        at_least
            .into_iter()
            .chain(at_most.map(|(bound, is_enforced)| (Predicate::AtMost(bound), is_enforced)))
            .collect()
    }

    fn properties(&self, variable: &Variable, summary: &Summary) -> Predicates {
        let (properties, needed) = (&summary.properties, self.confidence.coin_flips());
        let (trials, is_confirmed) = (self.trials(summary.count), summary.runs >= 2);
        let mut claims = Vec::new();
        if variable.sort == Sort::Integer && distinct(summary) > 3 {
            let [low, high] = magnitudes(variable.sort, summary);
            if properties.has(Property::NonZero)
                && low < 0.0
                && high > 0.0
                && self.confidence.rules_out(1.0 / (high - low + 1.0), trials.min(distinct(summary) * 100))
            {
                claims.push((Predicate::Has(Property::NonZero), is_confirmed));
            }
            claims.extend(
                properties.has(Property::PowerOfTwo).then_some((Predicate::Has(Property::PowerOfTwo), is_confirmed)),
            );
        }
        // Three elements are in order by chance one time in six.
        let long_ones = u64::from(properties.telling.count_ones());
        if variable.is_sequence() && variable.sort != Sort::Length && self.confidence.rules_out(5.0 / 6.0, long_ones) {
            let mut held =
                [Property::Ascending, Property::Descending].into_iter().filter(|&order| properties.has(order));
            let order = held.next();
            // Among many possible values, a few are distinct by chance.
            let per_call = summary.count as f64 / properties.sequences.max(1) as f64;
            let choices = if variable.sort == Sort::Integer {
                magnitudes(variable.sort, summary)
            } else {
                [1.0, if distinct(summary) < 29 { distinct(summary) as f64 } else { f64::INFINITY }]
            };
            let repeats = per_call * (per_call - 1.0) / 2.0 / (choices[1] - choices[0] + 1.0);
            let is_set = properties.has(Property::NoDuplicates)
                && !variable.path.ends_with(".keySet()[]")
                && self.confidence.rules_out(repeats.min(0.5), properties.sequences.min(self.distinct_calls));
            claims.extend(
                order
                    .into_iter()
                    .chain(is_set.then_some(Property::NoDuplicates))
                    .map(|property| (Predicate::Has(property), true)),
            );
        }
        let is_string =
            variable.sort == Sort::Text && self.witnesses.position(&variable.with_sort(Sort::Length)).is_some();
        if is_string && summary.values.is_none() && distinct(summary) >= 2 * needed {
            let prefix = properties.prefix.clone().filter(|prefix| prefix.len() >= SHORTEST_PREFIX);
            claims.extend(prefix.map(|prefix| (Predicate::BeginsWith(prefix), is_confirmed)));
            if properties.characters != ANY_CHARACTERS && distinct(summary).min(trials) >= SPELLING_SAMPLES {
                claims.push((Predicate::MadeOf(properties.characters), is_confirmed));
            }
        }
        claims
    }
}
