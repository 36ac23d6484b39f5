//! The witnesses for equations among the numbers that every call had.
//!
//! A hull finds all linear laws at once, at a cost per call that grows with the number of laws and not with the number
//! of triples. Constants, and values that are at exit what they were at entry, are left out of the stored hulls.

mod approximate;
mod exact;
mod formula;
mod learning;

use std::collections::BTreeSet;

pub(super) use approximate::{ApproximateHull, is_near_zero, small_denominator};
pub(super) use exact::ExactHull;
pub(super) use formula::{Formula, Operation};
pub(super) use learning::ArithmeticLearner;

use super::column::{real_cell, real_of};
use super::variable::{Root, Sort, Variable};
use super::witnesses::Witnesses;

const MAX_WHOLE: usize = 32;
const MAX_REAL: usize = 10;
/// The whole numbers that stand beside the real ones.
const MAX_WHOLE_BESIDE_REAL: usize = 6;
const MAX_IN_FORMULAS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Arithmetic {
    /// `None` if there is no equation.
    pub whole: Option<ExactHull>,
    pub real: Option<ApproximateHull>,
    /// Those for which [`presumes`] is wrong.
    pub surprises: BTreeSet<Formula>,
}

/// Positions among sorted variables. In the hulls' lists the outputs come first, so that equations are solved for them.
pub(super) struct Numbers {
    pub whole: Vec<usize>,
    pub real: Vec<usize>,
    pub in_formulas: Vec<usize>,
}

/// What a part of the calls showed, in a form that can be added to other parts'.
pub(super) struct Evidence {
    /// Each hull's variables, and its points.
    pub whole: (Vec<Variable>, Vec<Vec<i64>>),
    pub real: (Vec<Variable>, Vec<Vec<f64>>),
    pub formulas: BTreeSet<(Operation, [Variable; 3])>,
}

/// How far a value may be off, relative to its size.
pub(super) fn tolerance(sort: Sort) -> f64 {
    if sort == Sort::Float { 1e-6 } else { 1e-11 }
}

impl Numbers {
    /// The limits count all numbers, so that no part of the calls can have left out one that the whole keeps.
    pub fn among(
        variables: &[&Variable],
        is_always_present: impl Fn(usize) -> bool,
        is_finite: impl Fn(usize) -> bool,
    ) -> Numbers {
        let first = |limit: usize, is_wanted: &dyn Fn(Sort) -> bool| -> Vec<usize> {
            let is_number = |variable: &Variable| {
                let is_inner_length = variable.sort == Sort::Length && variable.depth > 0;
                is_wanted(variable.sort)
                    && variable.subscript.is_none()
                    && !variable.is_element()
                    && !is_inner_length
                    && variable.root != Root::Thrown
            };
            (0..variables.len())
                .filter(|&index| is_number(variables[index]))
                .take(limit)
                .filter(|&index| is_always_present(index))
                .collect()
        };
        let outputs_first = |mut list: Vec<usize>| {
            list.sort_by_key(|&index| {
                (
                    !variables[index].at_exit,
                    variables[index].root != Root::Returned,
                    !variables[index].sort.is_real(),
                    std::cmp::Reverse(index),
                )
            });
            list
        };
        let mut real = first(MAX_REAL, &Sort::is_real);
        real.retain(|&index| is_finite(index));
        if !real.is_empty() {
            real.extend(first(MAX_WHOLE_BESIDE_REAL, &|sort| sort == Sort::Integer));
        }
        let whole = first(MAX_WHOLE, &|sort| sort.family() == Sort::Integer);
        Numbers {
            whole: outputs_first(whole),
            real: outputs_first(real),
            in_formulas: first(MAX_IN_FORMULAS, &Sort::is_ordered),
        }
    }

    pub fn of(witnesses: &Witnesses) -> Numbers {
        let summary = |index: usize| &witnesses.variables[index].1;
        let is_finite = |index| {
            summary(index).range.is_some_and(|range| range.iter().all(|end| end.value.abs() < real_cell(f64::INFINITY)))
        };
        Numbers::among(&witnesses.names(), |index| summary(index).count == witnesses.calls, is_finite)
    }
}

/// The variables of a list that a stored hull is about.
pub(super) fn varying(witnesses: &Witnesses, list: &[usize]) -> Vec<usize> {
    list.iter()
        .copied()
        .filter(|&index| witnesses.speaker(index) == index && !witnesses.variables[index].1.is_constant())
        .collect()
}

pub(super) fn tolerances(witnesses: &Witnesses, list: &[usize]) -> Vec<f64> {
    list.iter().map(|&index| tolerance(witnesses.variables[index].0.sort)).collect()
}

impl Arithmetic {
    /// `witnesses` are those of all the parts together, complete but for this.
    pub fn from_parts(witnesses: &Witnesses, mut parts: Vec<Evidence>) -> Arithmetic {
        let numbers = Numbers::of(witnesses);
        let (whole_list, real_list) = (varying(witnesses, &numbers.whole), varying(witnesses, &numbers.real));
        let mut whole = ExactHull::new(whole_list.len());
        let mut real = ApproximateHull::new(tolerances(witnesses, &real_list));
        // A few points with rounding errors fit a known law far more surely than that law fits their extrapolation.
        parts.sort_by(|left, right| {
            (right.real.1.len(), &right.real.1)
                .partial_cmp(&(left.real.1.len(), &left.real.1))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        for part in &parts {
            projected(witnesses, &whole_list, &part.whole).for_each(|point| whole.add(&point));
            projected(witnesses, &real_list, &part.real).for_each(|point| real.add(&point));
        }
        let holds = |&(operation, sides): &Formula| {
            let formula = || (operation, sides.map(|index| witnesses.variables[index].0.clone()));
            parts.iter().all(|part| !part.formulas.is_empty() && part.formulas.contains(&formula()))
        };
        let mut surprises = formula::candidates(&witnesses.names(), &numbers.in_formulas);
        surprises.retain(|formula| holds(formula) != presumes(witnesses, formula));
        Arithmetic {
            whole: Some(whole).filter(|hull| !hull.is_full() && !whole_list.is_empty()),
            real: (!real.is_full() && !real_list.is_empty())
                .then(|| ApproximateHull::through(tolerances(witnesses, &real_list), &real.points())),
            surprises: surprises.into_iter().collect(),
        }
    }
}

impl Evidence {
    pub fn of(witnesses: &Witnesses) -> Evidence {
        let (numbers, Arithmetic { whole, real, .. }) = (Numbers::of(witnesses), &witnesses.arithmetic);
        let named = |(operation, sides): Formula| (operation, sides.map(|index| witnesses.variables[index].0.clone()));
        let real_of = |sort: Sort, cell: i64| if sort.is_real() { real_of(cell) } else { cell as f64 };
        Evidence {
            whole: expanded(witnesses, &numbers.whole, whole.as_ref().map(ExactHull::points), |_, cell| cell),
            real: expanded(witnesses, &numbers.real, real.as_ref().map(ApproximateHull::points), real_of),
            formulas: formulas(witnesses).into_iter().map(named).collect(),
        }
    }
}

/// Those that held in every call.
pub(super) fn formulas(witnesses: &Witnesses) -> Vec<Formula> {
    let mut formulas = formula::candidates(&witnesses.names(), &Numbers::of(witnesses).in_formulas);
    formulas.retain(|formula| presumes(witnesses, formula) != witnesses.arithmetic.surprises.contains(formula));
    formulas
}

/// Whether the summaries alone suggest that a formula holds: as it does at both ends of every range.
fn presumes(witnesses: &Witnesses, &(operation, sides): &Formula) -> bool {
    let [result, left, right] = sides.map(|index| witnesses.speaker(index));
    let is_constant = |index: usize| witnesses.variables[index].1.is_constant();
    if !(result == left || result == right || is_constant(result) && (is_constant(left) || is_constant(right))) {
        return false;
    }
    let end = |index: usize, end: usize| witnesses.variables[index].1.range.map_or(0, |range| range[end].value);
    [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().all(|[left_end, right_end]| {
        let cells = [
            end(result, if result == left { left_end } else { right_end }),
            end(left, left_end),
            end(right, right_end),
        ];
        operation.holds(sides.map(|index| witnesses.variables[index].0.sort), cells, 1.0)
    })
}

fn projected<'a, T: Copy>(
    witnesses: &Witnesses,
    list: &[usize],
    (variables, points): &'a (Vec<Variable>, Vec<Vec<T>>),
) -> impl Iterator<Item = Vec<T>> + 'a {
    let position = |&index: &usize| variables.iter().position(|variable| *variable == witnesses.variables[index].0);
    let positions: Option<Vec<usize>> = list.iter().map(position).collect();
    points.iter().filter_map(move |point| Some(positions.as_ref()?.iter().map(|&position| point[position]).collect()))
}

/// Puts the constants and the unchanged values back in. Without a hull, every variable is free.
fn expanded<T: Copy + From<i8>>(
    witnesses: &Witnesses,
    list: &[usize],
    points: Option<Vec<Vec<T>>>,
    number: impl Fn(Sort, i64) -> T,
) -> (Vec<Variable>, Vec<Vec<T>>) {
    let varying = varying(witnesses, list);
    let corner = |one: usize| (0..varying.len()).map(|at| T::from(i8::from(at == one))).collect();
    let points = points.unwrap_or_else(|| (0..=varying.len()).map(corner).collect());
    let value = |point: &[T], index: usize| match varying.iter().position(|&own| own == witnesses.speaker(index)) {
        Some(position) => point[position],
        None => number(
            witnesses.variables[index].0.sort,
            witnesses.variables[index].1.range.map_or(0, |[low, _]| low.value),
        ),
    };
    let variables = list.iter().map(|&index| witnesses.variables[index].0.clone()).collect();
    (variables, points.iter().map(|point| list.iter().map(|&index| value(point, index)).collect()).collect())
}
