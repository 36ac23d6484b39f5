//! Finds the rows of a batch that break a claim.

use precedent_trace::{Definitions, Layout, Owner, Shape, ShapeId};

use super::arithmetic::{is_near_zero, tolerance};
use super::claim::Predicate;
use super::column::{Column, LIBRARY_CLASS, NULL, Rows, class_name, highest_cell, rows_where};
use super::law::{Law, Operand, divides};
use super::property::{Property, characters_of};
use super::scans;
use super::summary::echoes;
use super::variable::Sort;
use crate::ambient::Ambient;

/// A check allows this many times the rounding error that learning did.
const SLACK: f64 = 20.0;

pub(super) struct Judge<'a> {
    pub definitions: &'a Definitions,
    pub ambient: &'a Ambient,
}

impl Judge<'_> {
    pub fn failing(&self, predicate: &Predicate, columns: &[Column<'_>]) -> Rows {
        let (left, right) = (columns[0], columns[columns.len() - 1]);
        let shared = columns.iter().fold(Rows::MAX, |rows, column| rows & column.present);
        let is_instant =
            |column: Column<'_>, row: usize| column.sort == Sort::Integer && self.ambient.is_instant(column.at(row)[0]);
        match predicate {
            Predicate::Has(property) if Property::OF_SEQUENCES.contains(property) => {
                property.failing(left)
                    & (left.bulk.ordered | if *property == Property::NoDuplicates { Rows::MAX } else { 0 })
            }
            Predicate::Compares(_)
                if std::ptr::eq(left.cells, right.cells)
                    && predicate == &Predicate::Compares(super::claim::Comparison::EQUAL) =>
            {
                0
            }
            Predicate::Compares(comparison) => {
                let top = highest_cell(left.sort);
                let holds = |left: i64, right: i64| comparison.holds(left, right) & ((left > top) == (right > top));
                if left.count_beside(right, |left, right| !holds(left, right)) == 0 {
                    return 0;
                }
                rows_where(shared, |row| {
                    !(holds(left.cells[row], right.cells[row]) || is_instant(left, row) && is_instant(right, row))
                })
            }
            Predicate::Obeys(Law::Divides)
                if left.cells.iter().zip(right.cells).all(|(&left, &right)| divides(left, right)) =>
            {
                0
            }
            Predicate::Obeys(Law::Differs)
                if !left.bulk.is_element && left.count_beside(right, |left, right| left == right) == 0 =>
            {
                0
            }
            Predicate::Obeys(law) => rows_where(Operand::shared_rows(left, right), |row| {
                Operand::pair(left, right, row).is_some_and(|operands| !law.holds(operands, left.sort))
            }),
            Predicate::Linear(terms) if left.bulk.is_element => {
                rows_where(left.bulk.ordered & right.bulk.ordered, |row| {
                    let is_on_line = |(&left, &right): (&i64, &i64)| sum(terms, [left, right].into_iter()) == 0;
                    left.at(row).len() != right.at(row).len() || !left.at(row).iter().zip(right.at(row)).all(is_on_line)
                })
            }
            Predicate::Linear(terms) if scans::surely_cancel(terms, columns.iter().map(|column| column.cells)) => 0,
            Predicate::Linear(terms) => rows_where(shared, |row| {
                sum(terms, columns.iter().map(|column| column.cells[row])) != 0 && !is_instant(left, row)
            }),
            Predicate::NearlyLinear(terms) => {
                let tolerance = SLACK * columns.iter().map(|column| tolerance(column.sort)).fold(0.0, f64::max);
                let mut point = Vec::new();
                rows_where(shared, |row| {
                    point.clear();
                    point.extend(columns.iter().map(|column| column.number(column.cells[row])));
                    // With an input that is NaN or infinite, the law has nothing to say.
                    point[1..].iter().all(|input| input.is_finite()) && !is_near_zero(terms, &point, tolerance)
                })
            }
            Predicate::NullTogether => {
                rows_where(shared, |row| (left.cells[row] == NULL) != (right.cells[row] == NULL))
            }
            Predicate::Equals(operation) => operation.failing([columns[0], columns[1], columns[2]], SLACK),
            _ => {
                let suspects = self.suspects(predicate, left);
                rows_where(suspects, |row| left.at(row).iter().any(|&cell| self.is_offender(predicate, left, cell)))
            }
        }
    }

    /// For a claim about single values. One that only echoes the run breaks none.
    pub fn is_offender(&self, predicate: &Predicate, column: Column<'_>, cell: i64) -> bool {
        let holds = match predicate {
            Predicate::NotNull => cell != NULL,
            Predicate::Null => cell == NULL,
            Predicate::InstanceOf(classes) => cell < 0 || is_among(&self.definitions[ShapeId(cell as u32)], classes),
            Predicate::OneOf(values) => values.iter().any(|value| value.cell() == cell),
            Predicate::AtLeast(low) => (*low..=highest_cell(column.sort)).contains(&cell),
            Predicate::AtMost(high) => cell <= *high,
            Predicate::Has(property) if Property::OF_NUMBERS.contains(property) => property.holds_of_number(cell),
            Predicate::MadeOf(_) | Predicate::BeginsWith(_) => {
                column.text(cell).is_none_or(|text| is_spelled_as(predicate, text))
            }
            _ => true,
        };
        !holds && !echoes(self.ambient, column, cell)
    }

    /// What to show of a row that failed: each column's value, or its offending elements.
    pub fn evidence<'c>(
        &self,
        predicate: &Predicate,
        columns: &[Column<'c>],
        row: usize,
    ) -> Vec<(Column<'c>, &'c [i64])> {
        let shown = |&column: &Column<'c>| {
            let cells = column.at(row);
            let offender = cells.iter().position(|&cell| self.is_offender(predicate, column, cell));
            (column, offender.map_or(cells, |index| &cells[index..=index]))
        };
        columns.iter().map(shown).collect()
    }

    /// Quickly rules out nearly all rows.
    fn suspects(&self, predicate: &Predicate, column: Column<'_>) -> Rows {
        match predicate {
            Predicate::NotNull => column.failing(|cell| cell != NULL),
            Predicate::Null => column.failing(|cell| cell == NULL),
            Predicate::InstanceOf(_) => {
                let first = column.present.trailing_zeros() as usize;
                let usual = (column.present != 0)
                    .then(|| column.at(first)[0])
                    .filter(|&cell| !self.is_offender(predicate, column, cell))
                    .unwrap_or(NULL);
                column.failing(|cell| (cell == usual) | (cell < 0))
            }
            Predicate::OneOf(values) => {
                let [first, second, third] = [0, 1, 2].map(|index| values[index % values.len()].cell());
                column.failing(|cell| (cell == first) | (cell == second) | (cell == third))
            }
            Predicate::AtLeast(low) => {
                let top = highest_cell(column.sort);
                column.failing(|cell| (cell >= *low) & (cell <= top))
            }
            Predicate::AtMost(high) => column.failing(|cell| cell <= *high),
            Predicate::Has(property) => property.failing(column),
            _ if column.texts().all(|text| is_spelled_as(predicate, text)) => 0,
            _ => column.present,
        }
    }
}

fn is_spelled_as(predicate: &Predicate, text: &str) -> bool {
    match predicate {
        Predicate::MadeOf(kinds) => characters_of(text) & !kinds == 0,
        Predicate::BeginsWith(start) => text.starts_with(start),
        _ => true,
    }
}

#[inline]
fn sum(terms: &[i64], values: impl Iterator<Item = i64>) -> i128 {
    let constant = terms.last().copied().unwrap_or(0);
    terms.iter().zip(values).fold(constant.into(), |sum, (&term, value)| sum + i128::from(term) * i128::from(value))
}

/// A library may put a class of its own in place of a JDK object, or the reverse, but not in place of a string or a box.
fn is_among(shape: &Shape, classes: &[String]) -> bool {
    const VALUES: [&str; 9] = ["String", "Boolean", "Character", "Byte", "Short", "Integer", "Long", "Float", "Double"];
    let has = |name: &str| classes.iter().any(|class| class == name);
    match shape.owner {
        _ if has(class_name(shape)) => true,
        Owner::Library => classes.iter().any(|class| !VALUES.contains(&class.as_str())),
        Owner::Jdk => has(LIBRARY_CLASS) && !matches!(shape.layout, Layout::Text | Layout::Boxed(_)),
        Owner::Own | Owner::Unwatched => false,
    }
}
