//! Follows the equations through the batches of one table.

use super::{ApproximateHull, Evidence, ExactHull, Formula, Numbers, formula, tolerance};
use crate::invariants::column::real_cell;
use crate::invariants::subscripts::Columns;
use crate::invariants::variable::Variable;

/// Only a number that the first batch had can be in every call, so its lists only ever shrink.
pub(in crate::invariants) struct ArithmeticLearner {
    layout: Vec<(Variable, usize)>,
    numbers: Numbers,
    /// The hulls' columns. One may serve two variables.
    whole_columns: Vec<usize>,
    real_columns: Vec<usize>,
    whole: ExactHull,
    real: ApproximateHull,
    formulas: Vec<Formula>,
}

impl ArithmeticLearner {
    pub fn new(layout: &[(Variable, usize)]) -> ArithmeticLearner {
        let variables: Vec<&Variable> = layout.iter().map(|(variable, _)| variable).collect();
        let numbers = Numbers::among(&variables, |_| true, |_| true);
        let columns_of = |list: &[usize]| {
            // The later of two that share a column is the input, which the equations are to be in terms of.
            let is_last = |(at, index): &(usize, &usize)| {
                list[at + 1..].iter().all(|other| layout[*other].1 != layout[**index].1)
            };
            list.iter().enumerate().filter(is_last).map(|(_, &index)| layout[index].1).collect::<Vec<_>>()
        };
        let (whole_columns, real_columns) = (columns_of(&numbers.whole), columns_of(&numbers.real));
        let (whole, real) = (ExactHull::new(whole_columns.len()), real_hull(layout, &real_columns));
        let formulas = formula::candidates(&variables, &numbers.in_formulas);
        ArithmeticLearner { layout: layout.to_vec(), numbers, whole_columns, real_columns, whole, real, formulas }
    }

    pub fn absorb(&mut self, columns: &Columns) {
        let rows = columns.table.rows();
        let is_present = |column: usize| columns.get(column).present.count_ones() as usize == rows;
        if let Some(kept) = remaining(&mut self.whole_columns, is_present) {
            let points = std::mem::replace(&mut self.whole, ExactHull::new(kept.len())).points();
            points.iter().for_each(|point| self.whole.add(&kept.iter().map(|&at| point[at]).collect::<Vec<_>>()));
        }
        if !self.whole.is_full() {
            self.whole
                .add_columns(&self.whole_columns.iter().map(|&column| columns.get(column).cells).collect::<Vec<_>>());
        }

        let infinity = real_cell(f64::INFINITY);
        let is_finite = |column: usize| {
            !columns.get(column).sort.is_real()
                || columns.get(column).failing(|cell| cell.wrapping_abs() < infinity) == 0
        };
        if let Some(kept) = remaining(&mut self.real_columns, |column| is_present(column) && is_finite(column)) {
            let points = std::mem::replace(&mut self.real, real_hull(&self.layout, &self.real_columns)).points();
            points.iter().for_each(|point| self.real.add(&kept.iter().map(|&at| point[at]).collect::<Vec<_>>()));
        }
        let mut point = Vec::new();
        for row in (0..rows).take(if self.real_columns.is_empty() || self.real.is_full() { 0 } else { rows }) {
            point.clear();
            point.extend(
                self.real_columns
                    .iter()
                    .map(|&column| columns.get(column))
                    .map(|column| column.number(column.cells[row])),
            );
            self.real.add(&point);
        }

        self.formulas.retain(|(operation, sides)| {
            let sides = sides.map(|index| self.layout[index].1);
            sides.into_iter().all(is_present) && operation.always_holds(sides.map(|column| columns.get(column)))
        });
    }

    pub fn finish(self) -> Evidence {
        let named = |&(operation, sides): &Formula| (operation, sides.map(|index| self.layout[index].0.clone()));
        Evidence {
            whole: self.by_variable(&self.numbers.whole, &self.whole_columns, self.whole.points()),
            real: self.by_variable(&self.numbers.real, &self.real_columns, self.real.points()),
            formulas: self.formulas.iter().map(named).collect(),
        }
    }

    fn by_variable<T: Copy>(
        &self,
        list: &[usize],
        columns: &[usize],
        points: Vec<Vec<T>>,
    ) -> (Vec<Variable>, Vec<Vec<T>>) {
        let placed = |&index: &usize| {
            Some((self.layout[index].0.clone(), columns.iter().position(|&column| column == self.layout[index].1)?))
        };
        let (variables, positions): (Vec<Variable>, Vec<usize>) = list.iter().filter_map(placed).unzip();
        (variables, points.iter().map(|point| positions.iter().map(|&position| point[position]).collect()).collect())
    }
}

fn real_hull(layout: &[(Variable, usize)], columns: &[usize]) -> ApproximateHull {
    let sort_of = |column: &usize| layout.iter().find(|(_, own)| own == column).map(|(variable, _)| variable.sort);
    ApproximateHull::new(columns.iter().filter_map(sort_of).map(tolerance).collect())
}

/// Drops the columns that fail the test. If there were any, it gives the former positions of the others.
fn remaining(columns: &mut Vec<usize>, is_kept: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
    if columns.iter().all(|&column| is_kept(column)) {
        return None;
    }
    let kept: Vec<usize> = (0..columns.len()).filter(|&at| is_kept(columns[at])).collect();
    *columns = kept.iter().map(|&at| columns[at]).collect();
    Some(kept)
}
