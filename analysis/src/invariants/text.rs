//! Witnesses as lines of the model file. Each `case` is followed by a line for each place, then by the relations and
//! equations that the places alone do not suggest. Those name variables by their position in the sorted list.
//! A place's tag is `entry`, `exit`, or `both` when the two have the same witnesses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::from_str;

use super::ValueModel;
use super::arithmetic::{self, ApproximateHull, ExactHull, Formula, Numbers};
use super::case::Case;
use super::column::{real_cell, real_of};
use super::property::Properties;
use super::relation::{Laws, Order, Relation};
use super::summary::{Literal, Seen, Summary, max_values, properties_of};
use super::variable::{Sort, Variable};
use super::witnesses::Witnesses;
use crate::model_text::{Lines, invalid};

type StoredPlace = BTreeMap<Sort, StoredSummary>;
/// A value, its hits and its runs.
type StoredSeen = (Literal, u64, u64);
/// Broken properties, sequences, their variety, kinds of character, and the prefix.
type StoredProperties = (u8, u64, u32, u8, Option<String>);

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
        /// Unless they follow from the values.
        #[serde(skip_serializing_if = "is_default")]
        form: Option<StoredProperties>,
    },
}

/// The two variables; below, equal, above, ties and the step or 0; then broken laws, their calls and their variety.
#[derive(Serialize, Deserialize)]
struct StoredRelation(
    usize,
    usize,
    (u64, u64, u64, u32, i64),
    #[serde(default, skip_serializing_if = "is_default")] (u16, u64, u32),
);

impl ValueModel {
    pub(crate) fn write(&self, lines: &mut Lines) {
        for (case, witnesses) in &self.cases {
            lines.push("case", &(case, witnesses.calls));
            write_places(witnesses, lines);
            let stored = |(&(left, right), relation): (&(usize, usize), &Relation)| {
                let (Order { below, equal, above, ties, step }, laws) = (relation.order, relation.laws);
                StoredRelation(
                    left,
                    right,
                    (below, equal, above, ties, step.unwrap_or(0)),
                    (laws.broken, laws.calls, laws.telling),
                )
            };
            if !witnesses.relations.is_empty() {
                lines.push("pairs", &witnesses.relations.iter().map(stored).collect::<Vec<_>>());
            }
            for (pair, relation) in &witnesses.relations {
                relation.line.iter().for_each(|line| lines.push("line", &(pair, line.equations())));
            }
            witnesses.arithmetic.whole.iter().for_each(|hull| lines.push("equations", &hull.equations()));
            witnesses.arithmetic.real.iter().for_each(|hull| lines.push("points", &hull.basis()));
            if !witnesses.arithmetic.surprises.is_empty() {
                lines.push("formulas", &witnesses.arithmetic.surprises);
            }
        }
    }

    pub(crate) fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> {
        if tag == "case" {
            let (case, calls): (Case, u64) = from_str(json)?;
            if calls == 0 || self.cases.last_key_value().is_some_and(|(last, _)| *last >= case) {
                return Err(invalid("the case is empty or out of order"));
            }
            self.cases.insert(case, Witnesses { calls, ..Witnesses::default() });
            return Ok(());
        }
        let unknown = || invalid(format_args!("unknown entry {tag:?}"));
        let witnesses = self.cases.values_mut().next_back().ok_or_else(unknown)?;
        let impossible = || invalid("impossible values");
        match tag {
            "entry" => read_place(witnesses, json, &[false])?,
            "exit" => read_place(witnesses, json, &[true])?,
            "both" => read_place(witnesses, json, &[false, true])?,
            "pairs" => {
                for StoredRelation(left, right, (below, equal, above, ties, step), (broken, calls, telling)) in
                    from_str::<Vec<_>>(json)?
                {
                    let order = Order { below, equal, above, ties, step: (step != 0).then_some(step) }.normalised();
                    (left < right && right < witnesses.variables.len()).then_some(()).ok_or_else(impossible)?;
                    witnesses
                        .relations
                        .insert((left, right), Relation { order, laws: Laws { broken, calls, telling }, line: None });
                }
            }
            "line" => {
                let (pair, equations): ((usize, usize), Vec<Vec<i64>>) = from_str(json)?;
                let line = ExactHull::from_equations(2, &equations).ok_or_else(impossible)?;
                witnesses.relations.get_mut(&pair).ok_or_else(impossible)?.line = Some(line.into());
            }
            "equations" => {
                let width = arithmetic::varying(witnesses, &Numbers::of(witnesses).whole).len();
                witnesses.arithmetic.whole =
                    Some(ExactHull::from_equations(width, &from_str::<Vec<_>>(json)?).ok_or_else(impossible)?);
            }
            "points" => {
                let list = arithmetic::varying(witnesses, &Numbers::of(witnesses).real);
                let points: Vec<Vec<f64>> = from_str(json)?;
                (!points.is_empty() && points.iter().all(|point| point.len() == list.len()))
                    .then_some(())
                    .ok_or_else(impossible)?;
                witnesses.arithmetic.real =
                    Some(ApproximateHull::through(arithmetic::tolerances(witnesses, &list), &points));
            }
            "formulas" => witnesses.arithmetic.surprises = from_str::<Vec<Formula>>(json)?.into_iter().collect(),
            _ => return Err(unknown()),
        }
        Ok(())
    }
}

fn write_places(witnesses: &Witnesses, lines: &mut Lines) {
    let mut places: BTreeMap<String, [StoredPlace; 2]> = BTreeMap::new();
    for (variable, summary) in &witnesses.variables {
        let place = &mut places.entry(variable.place()).or_default()[usize::from(variable.at_exit)];
        place.insert(variable.sort, store_summary(variable.sort, summary));
    }
    for (place, [entry, exit]) in &places {
        let sides = if entry == exit { &[("both", entry)][..] } else { &[("entry", entry), ("exit", exit)] };
        sides.iter().filter(|(_, side)| !side.is_empty()).for_each(|(tag, side)| lines.push(tag, &(place, side)));
    }
}

fn read_place(witnesses: &mut Witnesses, json: &str, sides: &[bool]) -> serde_json::Result<()> {
    if !witnesses.relations.is_empty() || witnesses.arithmetic != Default::default() {
        return Err(invalid("a place comes after the pairs"));
    }
    let (place, summaries): (String, StoredPlace) = from_str(json)?;
    for (sort, stored) in summaries {
        let summary = load_summary(sort, stored).ok_or_else(|| invalid("impossible values"))?;
        for &at_exit in sides {
            let variable = Variable::parse(&place, sort, at_exit).ok_or_else(|| invalid("no such variable"))?;
            let Err(position) = witnesses.variables.binary_search_by(|(known, _)| known.cmp(&variable)) else {
                return Err(invalid("a variable is repeated"));
            };
            witnesses.variables.insert(position, (variable, summary.clone()));
        }
    }
    Ok(())
}

fn store_summary(sort: Sort, summary: &Summary) -> StoredSummary {
    let store = |value: &Literal, hits, runs| match value {
        Literal::Cell(cell) if sort.is_real() => (Literal::Text(format!("{:?}", real_of(*cell))), hits, runs),
        _ => (value.clone(), hits, runs),
    };
    let store_value = |seen: &Seen<Literal>| store(&seen.value, seen.hits, seen.runs);
    let Properties { broken, sequences, telling, characters, prefix } = summary.properties.clone();
    let is_evident = summary.properties == properties_of(sort, summary.values.as_deref().unwrap_or_default());
    match summary.only_value() {
        Some(only) if *summary == Summary::constant(sort, only.clone()) => StoredSummary::Constant(store_value(only)),
        _ => StoredSummary::Varied {
            n: summary.count,
            runs: summary.runs,
            nulls: summary.nulls,
            variety: summary.variety,
            range: summary.range.map(|range| range.map(|end| store(&Literal::Cell(end.value), end.hits, end.runs))),
            values: summary.values.as_ref().map(|values| values.iter().map(store_value).collect()),
            form: (!is_evident).then_some((broken, sequences, telling, characters, prefix)),
        },
    }
}

fn load_summary(sort: Sort, stored: StoredSummary) -> Option<Summary> {
    let load = |(value, hits, runs): StoredSeen| {
        let value = match (sort.family(), value) {
            (Sort::Real, Literal::Text(real)) => Literal::Cell(real_cell(real.parse().ok()?)),
            (Sort::Class | Sort::Text, value @ Literal::Text(_)) | (Sort::Contents, value @ Literal::Contents(..)) => {
                value
            }
            (Sort::Missed | Sort::Boolean | Sort::Char | Sort::Integer, cell @ Literal::Cell(_)) => cell,
            _ => return None,
        };
        (hits > 0).then_some(Seen { value, hits, runs })
    };
    let load_end = |end| load(end).map(|Seen { value, hits, runs }| Seen { value: value.cell(), hits, runs });
    let summary = match stored {
        StoredSummary::Constant(only) => Summary::constant(sort, load(only)?),
        StoredSummary::Varied { n, runs, nulls, variety, range, values, form } => {
            let range = match range {
                Some([low, high]) => Some([load_end(low)?, load_end(high)?]),
                None => None,
            };
            let values = match values {
                Some(values) => Some(values.into_iter().map(load).collect::<Option<Vec<_>>>()?),
                None => None,
            };
            let properties = match form {
                Some((broken, sequences, telling, characters, prefix)) => {
                    Properties { broken, sequences, telling, characters, prefix }
                }
                None => properties_of(sort, values.as_deref().unwrap_or_default()),
            };
            Summary { count: n, runs, nulls, variety, range, values, properties }
        }
    };
    let has_sound_range =
        summary.range.map_or(!sort.is_ordered(), |[low, high]| sort.is_ordered() && low.value <= high.value);
    let has_sound_values = summary.values.as_ref().is_none_or(|values| {
        let sizes = usize::from(sort != Sort::Class)..=max_values(sort);
        sizes.contains(&values.len()) && values.is_sorted_by(|left, right| left.value < right.value)
    });
    let has_sound_prefix = summary.properties.prefix.as_ref().is_none_or(|prefix| prefix.is_ascii());
    (has_sound_range && has_sound_values && has_sound_prefix && summary.count >= summary.nulls.max(1))
        .then_some(summary)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
