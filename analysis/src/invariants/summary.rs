//! The witnesses for one variable. They have a fixed size, and add up in any order.

use precedent_trace::{Definitions, ShapeId};
use serde::{Deserialize, Serialize};

use super::column::{Column, NULL, class_name, real_of, text_cell, variety_bit};
use super::property::Properties;
use super::scans;
use super::variable::Sort;
use crate::Runs;
use crate::ambient::Ambient;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Summary {
    pub count: u64,
    pub runs: u64,
    pub nulls: u64,
    /// See [`variety_bit`]. Classes have none.
    pub variety: u32,
    /// The lowest and the highest cell, for ordered sorts. An extreme that echoes its run counts for no run.
    pub range: Option<[Seen<i64>; 2]>,
    /// Sorted. `None` once there are too many, or one of them echoes its run.
    pub values: Option<Vec<Seen<Literal>>>,
    pub properties: Properties,
}

/// Longer texts are only compared with each other.
pub(super) const MAX_LITERAL_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Seen<T> {
    pub value: T,
    pub hits: u64,
    pub runs: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Literal {
    Cell(i64),
    /// A text or a class's name.
    Text(String),
    /// A collection's cell, and its elements spelled out.
    Contents(i64, String),
}

impl Summary {
    pub fn new() -> Summary {
        Summary {
            count: 0,
            runs: 1,
            nulls: 0,
            variety: 0,
            range: None,
            values: Some(Vec::new()),
            properties: Properties::default(),
        }
    }

    pub fn constant(sort: Sort, seen: Seen<Literal>) -> Summary {
        let Seen { hits, runs, .. } = seen;
        let cell = seen.value.cell();
        Summary {
            count: hits,
            runs,
            nulls: 0,
            variety: if sort == Sort::Class { 0 } else { variety_bit(cell) },
            range: sort.is_ordered().then_some([Seen { value: cell, hits, runs }; 2]),
            properties: properties_of(sort, std::slice::from_ref(&seen)),
            values: Some(vec![seen]),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.range.map_or(self.only_value().is_some(), |[low, high]| low.value == high.value)
    }

    pub fn needs_text(&self) -> bool {
        self.values.is_some() || self.properties.needs_text()
    }

    pub fn only_value(&self) -> Option<&Seen<Literal>> {
        self.values.as_ref().filter(|values| values.len() == 1)?.first()
    }

    /// Adds a batch from the run that is being learned.
    pub fn absorb(&mut self, column: Column<'_>, definitions: &Definitions, ambient: &Ambient, scratch: &mut Vec<i64>) {
        let (cells, sort) = (column.values(scratch), column.sort);
        let Some(&first) = cells.first() else { return };
        self.properties.absorb(column);
        let (low, high) = scans::extremes(cells);
        let is_constant = low == high;
        let samples = if is_constant { &cells[..1] } else { cells };
        let hits_of = |value| match is_constant {
            true => cells.len() as u64,
            false => scans::count_pairs(cells, cells, |cell, _| cell == value),
        };
        self.count += cells.len() as u64;
        if sort == Sort::Class {
            self.nulls += if is_constant && first != NULL { 0 } else { hits_of(NULL) };
        } else if self.variety != u32::MAX {
            // A flag has no values but its extremes.
            let distinct = if high.abs_diff(low) <= 1 { &[low, high] } else { cells };
            self.variety |= distinct.iter().fold(0, |bits, &cell| bits | variety_bit(cell));
        }
        if sort.is_ordered() {
            let extreme = |value, matters: bool| Seen {
                value,
                hits: if matters { hits_of(value) } else { 0 },
                runs: u64::from(matters && !echoes(ambient, column, value)),
            };
            let low = extreme(low, self.range.is_none_or(|[known, _]| low <= known.value));
            let high = extreme(high, self.range.is_none_or(|[_, known]| high >= known.value));
            self.widen([low, high], Runs::Same);
        }
        let mut added = Vec::new();
        for &cell in samples {
            let Some(values) = &self.values else { break };
            if added.contains(&cell) || (sort == Sort::Class && cell < 0) {
                continue;
            }
            added.push(cell);
            let value = Literal::of(column, cell, definitions);
            match value.filter(|new| values.iter().any(|seen| seen.value == *new) || !echoes(ambient, column, cell)) {
                Some(value) => self.add_value(Seen { value, hits: hits_of(cell), runs: 1 }, sort, Runs::Same),
                None => self.values = None,
            }
        }
    }

    /// For a variable that follows the clock, whatever its values are.
    pub fn distrust_values(&mut self) {
        self.values = None;
        self.properties.prefix.iter_mut().for_each(String::clear);
        self.range.iter_mut().flatten().for_each(|extreme| extreme.runs = 0);
    }

    pub fn merge(&mut self, other: &Summary, sort: Sort, runs: Runs) {
        self.count = self.count.saturating_add(other.count);
        self.runs = runs.add(self.runs, other.runs);
        self.nulls = self.nulls.saturating_add(other.nulls);
        self.variety |= other.variety;
        self.properties.merge(&other.properties);
        if let Some(range) = other.range {
            self.widen(range, runs);
        }
        match &other.values {
            Some(values) => values.iter().for_each(|seen| self.add_value(seen.clone(), sort, runs)),
            None => self.values = None,
        }
    }

    fn widen(&mut self, range: [Seen<i64>; 2], runs: Runs) {
        let Some(known) = &mut self.range else { return self.range = Some(range) };
        for (end, (known, new)) in known.iter_mut().zip(range).enumerate() {
            if new.value == known.value {
                known.add(&new, runs);
            } else if (new.value < known.value) == (end == 0) {
                *known = new;
            }
        }
    }

    fn add_value(&mut self, new: Seen<Literal>, sort: Sort, runs: Runs) {
        let Some(values) = &mut self.values else { return };
        match values.binary_search_by(|seen| seen.value.cmp(&new.value)) {
            Ok(index) => values[index].add(&new, runs),
            Err(index) if values.len() < max_values(sort) => values.insert(index, new),
            Err(_) => self.values = None,
        }
    }
}

impl<T> Seen<T> {
    fn add(&mut self, other: &Seen<T>, runs: Runs) {
        self.hits = self.hits.saturating_add(other.hits);
        self.runs = runs.add(self.runs, other.runs);
    }
}

impl Literal {
    /// `None` if the value cannot be written down.
    pub fn of(column: Column<'_>, cell: i64, definitions: &Definitions) -> Option<Literal> {
        let short_text = || column.text(cell).filter(|text| text.len() <= MAX_LITERAL_BYTES).map(str::to_owned);
        match column.sort {
            Sort::Class => Some(Literal::Text(class_name(&definitions[ShapeId(cell as u32)]).to_owned())),
            Sort::Text => short_text().map(Literal::Text),
            Sort::Contents => short_text().map(|text| Literal::Contents(cell, text)),
            Sort::Identity => None,
            _ => Some(Literal::Cell(cell)),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Literal::Text(text) | Literal::Contents(_, text) => Some(text),
            Literal::Cell(_) => None,
        }
    }

    pub fn cell(&self) -> i64 {
        match self {
            Literal::Cell(cell) | Literal::Contents(cell, _) => *cell,
            Literal::Text(text) => text_cell(text),
        }
    }
}

/// Those of a single variable that had only these values.
pub(super) fn properties_of(sort: Sort, values: &[Seen<Literal>]) -> Properties {
    let mut properties = Properties::default();
    for seen in values {
        match (&seen.value, sort) {
            (Literal::Cell(cell), Sort::Integer) => properties.add_number(*cell),
            (Literal::Text(text), Sort::Text) => properties.add_text(text),
            _ => {}
        }
    }
    properties
}

/// Whether a cell of this column only echoes the run.
pub(super) fn echoes(ambient: &Ambient, column: Column<'_>, cell: i64) -> bool {
    match column.sort {
        Sort::Integer => ambient.echoes_integer(cell),
        Sort::Real => ambient.is_instant(real_of(cell) as i64),
        Sort::Text | Sort::Contents => column.text(cell).is_some_and(|text| ambient.echoes_text(text)),
        _ => false,
    }
}

pub(super) fn max_values(sort: Sort) -> usize {
    match sort {
        Sort::Class => 8,
        Sort::Char | Sort::Integer | Sort::Real | Sort::Float | Sort::Text | Sort::Contents | Sort::Size => 3,
        Sort::Boolean | Sort::Missed | Sort::Identity | Sort::Length => 1,
    }
}
