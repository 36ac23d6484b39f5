//! Every linear equation that holds of some whole numbers: their affine hull (Karr, 1976).
//!
//! It is kept modulo a large prime, in reduced row echelon form. That is exact, cannot overflow, and has one form
//! whatever the order of the points.

use crate::invariants::scans;

const PRIME: i128 = (1 << 55) - 55;
/// Fractions up to the square root of half the prime are told apart by their residues.
const LARGEST_PART: i128 = 1 << 27;
/// The coefficients of a law, as against those of a line that merely joins a few points.
const LARGEST_COEFFICIENT: i64 = 1 << 24;
const LARGEST_CONSTANT: i64 = 1 << 40;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::invariants) struct ExactHull {
    width: usize,
    /// Each has a coefficient for each variable and then a constant, and sums to 0. `None` before the first point.
    equations: Option<Vec<Vec<i64>>>,
}

impl ExactHull {
    pub fn new(width: usize) -> ExactHull {
        ExactHull { width, equations: None }
    }

    /// Without any equation.
    pub fn full(width: usize) -> ExactHull {
        ExactHull { width, equations: Some(Vec::new()) }
    }

    /// From what [`ExactHull::equations`] gave. `None` if they cannot have come from there.
    pub fn from_equations(width: usize, equations: &[Vec<i64>]) -> Option<ExactHull> {
        let monic = |equation: &Vec<i64>| {
            let pivot = equation
                .iter()
                .position(|&coefficient| reduced(coefficient.into()) != 0)
                .filter(|&pivot| pivot < width)?;
            (equation.len() == width + 1).then(|| scaled(equation, inverse(equation[pivot])))
        };
        let equations: Vec<Vec<i64>> = equations.iter().map(monic).collect::<Option<_>>()?;
        let is_reduced =
            equations.iter().all(|own| equations.iter().filter(|other| other[pivot(own)] != 0).count() == 1);
        (is_reduced && equations.is_sorted_by_key(|equation| pivot(equation)))
            .then_some(ExactHull { width, equations: Some(equations) })
    }

    pub fn is_full(&self) -> bool {
        self.equations.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn add(&mut self, point: &[i64]) {
        let Some(equations) = &mut self.equations else {
            let fixing = |variable: usize| {
                (0..=self.width)
                    .map(|at| {
                        if at == self.width { reduced(-i128::from(point[variable])) } else { i64::from(at == variable) }
                    })
                    .collect()
            };
            self.equations = Some((0..self.width).map(fixing).collect());
            return;
        };
        // The last equation that is broken repairs the others, which leaves their pivots where they are.
        let Some(last) = equations.iter().rposition(|equation| residue(equation, point) != 0) else { return };
        let broken = equations.remove(last);
        let unit = scaled(&broken, inverse(residue(&broken, point)));
        for equation in &mut equations[..last] {
            let residue = i128::from(residue(equation, point));
            let terms = equation.iter_mut().zip(&unit).filter(|(_, repair)| residue != 0 && **repair != 0);
            terms.for_each(|(coefficient, &repair)| {
                *coefficient = reduced(i128::from(*coefficient) - residue * i128::from(repair))
            });
        }
    }

    /// Adds the rows of some columns. Nearly all of them satisfy the equations, so that is tested first, term by term.
    pub fn add_columns(&mut self, columns: &[&[i64]]) {
        let rows = columns.first().map_or(0, |column| column.len());
        let breaks = |equation: &Vec<i64>| {
            if scans::surely_cancel(equation, columns.iter().copied()) {
                return false;
            }
            let mut sums = [i128::from(equation[self.width]); 64];
            for (&coefficient, column) in equation.iter().zip(columns).filter(|(coefficient, _)| **coefficient != 0) {
                sums.iter_mut()
                    .zip(*column)
                    .for_each(|(sum, &value)| *sum += i128::from(coefficient) * i128::from(value));
            }
            sums[..rows].iter().any(|&sum| sum != 0 && sum % PRIME != 0)
        };
        if self.equations.as_ref().is_none_or(|equations| equations.iter().any(breaks)) {
            (0..rows).for_each(|row| self.add(&columns.iter().map(|column| column[row]).collect::<Vec<_>>()));
        }
    }

    /// The fewest points that have this hull.
    pub fn points(&self) -> Vec<Vec<i64>> {
        let Some(equations) = &self.equations else { return Vec::new() };
        let free = (0..self.width).filter(|&variable| equations.iter().all(|equation| pivot(equation) != variable));
        let point = |one: Option<usize>| {
            let mut point: Vec<i64> = (0..self.width).map(|variable| (Some(variable) == one).into()).collect();
            for equation in equations {
                point[pivot(equation)] =
                    reduced(-i128::from(equation[self.width]) - i128::from(one.map_or(0, |one| equation[one])));
            }
            point
        };
        [None].into_iter().chain(free.map(Some)).map(point).collect()
    }

    /// With small whole coefficients, where an equation has such.
    pub fn equations(&self) -> Vec<Vec<i64>> {
        self.equations.iter().flatten().map(|equation| whole(equation).unwrap_or_else(|| equation.clone())).collect()
    }

    /// Those of [`ExactHull::equations`] that hold in the whole numbers, and not only modulo the prime.
    pub fn laws(&self) -> impl Iterator<Item = Vec<i64>> {
        self.equations.iter().flatten().filter_map(|equation| whole(equation))
    }

    /// How many variables can be chosen freely.
    pub fn dimension(&self) -> usize {
        self.width - self.equations.as_ref().map_or(self.width, Vec::len)
    }
}

fn pivot(equation: &[i64]) -> usize {
    equation.iter().position(|&coefficient| coefficient != 0).unwrap_or(0)
}

fn residue(equation: &[i64], point: &[i64]) -> i64 {
    let terms = equation.iter().zip(point).map(|(&coefficient, &value)| i128::from(coefficient) * i128::from(value));
    reduced(terms.sum::<i128>() + i128::from(equation[point.len()]))
}

/// The residue nearest to zero, so that a small number stands for itself.
#[inline]
fn reduced(number: i128) -> i64 {
    if number.abs() <= PRIME / 2 { number as i64 } else { ((number + PRIME / 2).rem_euclid(PRIME) - PRIME / 2) as i64 }
}

fn scaled(equation: &[i64], factor: i64) -> Vec<i64> {
    equation.iter().map(|&coefficient| reduced(i128::from(coefficient) * i128::from(factor))).collect()
}

/// Euclid's algorithm, stopped at the first remainder within the limit: that remainder over the result is the number.
fn denominator(number: i64, limit: i128) -> i128 {
    let (mut previous, mut current) = ((PRIME as i64, 0i64), (i128::from(number).rem_euclid(PRIME) as i64, 1i64));
    while i128::from(current.0) > limit {
        let quotient = previous.0 / current.0;
        (previous, current) = (current, (previous.0 - quotient * current.0, previous.1 - quotient * current.1));
    }
    current.1.into()
}

fn inverse(number: i64) -> i64 {
    reduced(denominator(number, 1))
}

fn whole(equation: &[i64]) -> Option<Vec<i64>> {
    let (mut equation, width) = (equation.to_vec(), equation.len() - 1);
    for variable in 0..width {
        if equation[variable].abs() > LARGEST_COEFFICIENT {
            equation = scaled(&equation, denominator(equation[variable], LARGEST_PART).abs() as i64);
        }
    }
    let is_small = equation[..width].iter().all(|coefficient| coefficient.abs() <= LARGEST_COEFFICIENT);
    (is_small && equation[width].abs() <= LARGEST_CONSTANT).then_some(equation)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laws(points: impl Iterator<Item = Vec<i64>>) -> Vec<Vec<i64>> {
        let mut points = points.peekable();
        let mut hull = ExactHull::new(points.peek().unwrap().len());
        points.for_each(|point| hull.add(&point));
        assert_eq!(ExactHull::from_equations(hull.width, &hull.equations()).as_ref(), Some(&hull));
        hull.laws().collect()
    }

    #[test]
    fn a_law_with_fractions_comes_out_whole() {
        assert_eq!(laws((0..9).map(|i| vec![2 * i + 7, 3 * i, i * i])), [[3, -2, 0, -21]]);
    }

    #[test]
    fn numbers_that_a_double_cannot_tell_apart_are_exact() {
        assert_eq!(laws((0..9).map(|i| vec![i64::MAX - i, i64::MAX - i - 1])), [[1, -1, -1]]);
        assert!(laws((0..9).map(|i| vec![i64::MAX - i * i, i64::MAX - i])).is_empty());
    }
}
