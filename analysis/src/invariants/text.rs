//! Witnesses as lines of the model file: `outcomes`, then a line for each place, then `pairs` for each variable that has
//! stored relations.
//! A place's tag is `entry`, `exit`, or `both` when the two have the same witnesses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::from_str;

use super::ValueModel;
use super::column::{real_cell, real_of};
use super::relation::Relation;
use super::summary::{Literal, Seen, Summary, max_values};
use super::variable::{Sort, Variable};
use crate::model_text::{Lines, invalid};

type StoredPlace = BTreeMap<Sort, StoredSummary>;
/// A value, its hits and its runs.
type StoredSeen = (Literal, u64, u64);
/// Below, equal, above, ties, and the step or 0.
type StoredRelation = (u64, u64, u64, u32, i64);

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum StoredSummary {
    Constant(StoredSeen),
    Varied {
        n: u64,
        runs: u64,
        #[serde(default, skip_serializing_if = "is_default")]
        nulls: u64,
        #[serde(default, skip_serializing_if = "is_default")]
        variety: u32,
        #[serde(skip_serializing_if = "is_default")]
        range: Option<[StoredSeen; 2]>,
        #[serde(skip_serializing_if = "is_default")]
        values: Option<Vec<StoredSeen>>,
    },
}

impl ValueModel {
    pub(crate) fn write(&self, lines: &mut Lines) {
        lines.push("outcomes", &self.outcomes);
        let mut places: BTreeMap<String, [StoredPlace; 2]> = BTreeMap::new();
        for (variable, summary) in &self.variables {
            let place = &mut places.entry(variable.place()).or_default()[usize::from(variable.at_exit)];
            place.insert(variable.sort, store_summary(variable.sort, summary));
        }
        for (place, [entry, exit]) in &places {
            let sides = if entry == exit { &[("both", entry)][..] } else { &[("entry", entry), ("exit", exit)] };
            sides.iter().filter(|(_, side)| !side.is_empty()).for_each(|(tag, side)| lines.push(tag, &(place, side)));
        }
        let mut pairs: BTreeMap<String, BTreeMap<String, StoredRelation>> = BTreeMap::new();
        for ((left, right), &Relation { below, equal, above, ties, step }) in &self.relations {
            pairs.entry(left.key()).or_default().insert(right.key(), (below, equal, above, ties, step.unwrap_or(0)));
        }
        pairs.iter().for_each(|pair| lines.push("pairs", &pair));
    }

    pub(crate) fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> {
        match tag {
            "outcomes" => self.outcomes = from_str(json)?,
            "entry" => self.read_place(json, &[false])?,
            "exit" => self.read_place(json, &[true])?,
            "both" => self.read_place(json, &[false, true])?,
            "pairs" => {
                let (left, others): (String, BTreeMap<String, StoredRelation>) = from_str(json)?;
                for (right, (below, equal, above, ties, step)) in others {
                    let relation = Relation { below, equal, above, ties, step: (step != 0).then_some(step) };
                    let pair = (self.known_variable(&left)?, self.known_variable(&right)?);
                    self.relations.insert(pair, relation.normalised());
                }
            }
            _ => return Err(invalid(format_args!("unknown entry {tag:?}"))),
        }
        Ok(())
    }

    fn read_place(&mut self, json: &str, sides: &[bool]) -> serde_json::Result<()> {
        let (place, summaries): (String, StoredPlace) = from_str(json)?;
        for (sort, stored) in summaries {
            let summary = load_summary(sort, stored).ok_or_else(|| invalid("impossible values"))?;
            for &at_exit in sides {
                let variable = Variable::parse(&place, sort, at_exit).ok_or_else(|| invalid("no such variable"))?;
                if self.variables.insert(variable, summary.clone()).is_some() {
                    return Err(invalid("a variable is repeated"));
                }
            }
        }
        Ok(())
    }

    fn known_variable(&self, key: &str) -> serde_json::Result<Variable> {
        let variable = Variable::from_key(key).filter(|variable| self.variables.contains_key(variable));
        variable.ok_or_else(|| invalid("no such variable"))
    }
}

fn store_summary(sort: Sort, summary: &Summary) -> StoredSummary {
    let store = |value: &Literal, hits, runs| match value {
        Literal::Cell(cell) if sort == Sort::Real => (Literal::Text(format!("{:?}", real_of(*cell))), hits, runs),
        _ => (value.clone(), hits, runs),
    };
    let store_value = |seen: &Seen<Literal>| store(&seen.value, seen.hits, seen.runs);
    match summary.only_value() {
        Some(only) if *summary == Summary::constant(sort, only.clone()) => StoredSummary::Constant(store_value(only)),
        _ => StoredSummary::Varied {
            n: summary.count,
            runs: summary.runs,
            nulls: summary.nulls,
            variety: summary.variety,
            range: summary.range.map(|range| range.map(|end| store(&Literal::Cell(end.value), end.hits, end.runs))),
            values: summary.values.as_ref().map(|values| values.iter().map(store_value).collect()),
        },
    }
}

fn load_summary(sort: Sort, stored: StoredSummary) -> Option<Summary> {
    let load = |(value, hits, runs): StoredSeen| {
        let value = match (sort, value) {
            (Sort::Real, Literal::Text(real)) => Literal::Cell(real_cell(real.parse().ok()?)),
            (Sort::Class | Sort::Text, text @ Literal::Text(_)) => text,
            (Sort::Real | Sort::Class | Sort::Text, _) | (_, Literal::Text(_)) => return None,
            (_, cell) => cell,
        };
        (hits > 0).then_some(Seen { value, hits, runs })
    };
    let load_end = |end| load(end).map(|Seen { value, hits, runs }| Seen { value: value.cell(), hits, runs });
    let summary = match stored {
        StoredSummary::Constant(only) => Summary::constant(sort, load(only)?),
        StoredSummary::Varied { n, runs, nulls, variety, range, values } => {
            let range = match range {
                Some([low, high]) => Some([load_end(low)?, load_end(high)?]),
                None => None,
            };
            let values = match values {
                Some(values) => Some(values.into_iter().map(load).collect::<Option<Vec<_>>>()?),
                None => None,
            };
            Summary { count: n, runs, nulls, variety, range, values }
        }
    };
    let has_sound_range =
        summary.range.map_or(!sort.is_ordered(), |[low, high]| sort.is_ordered() && low.value <= high.value);
    let has_sound_values = summary.values.as_ref().is_none_or(|values| {
        let sizes = usize::from(sort != Sort::Class)..=max_values(sort);
        sizes.contains(&values.len()) && values.is_sorted_by(|left, right| left.value < right.value)
    });
    (has_sound_range && has_sound_values && summary.count >= summary.nulls.max(1)).then_some(summary)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
