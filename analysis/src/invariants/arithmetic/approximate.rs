//! The linear equations that hold of some floating-point numbers, to within their rounding.
//!
//! As with whole numbers, a point that breaks an equation gives up one and repairs the others. Coefficients that come
//! out next to a short decimal or a simple fraction are taken to be that, so rounding errors do not add up.

const MAX_DIGITS: usize = 8;
const MAX_DENOMINATOR: u32 = 60;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::invariants) struct ApproximateHull {
    /// How far each variable may be off, relative to its size.
    tolerances: Vec<f64>,
    /// The points that made it grow.
    basis: Vec<Vec<f64>>,
    /// Each has a coefficient for each variable and then a constant, and sums to 0.
    equations: Vec<Vec<f64>>,
}

impl ApproximateHull {
    pub fn new(tolerances: Vec<f64>) -> ApproximateHull {
        ApproximateHull { tolerances, basis: Vec::new(), equations: Vec::new() }
    }

    pub fn through(tolerances: Vec<f64>, points: &[Vec<f64>]) -> ApproximateHull {
        let mut hull = ApproximateHull::new(tolerances);
        points.iter().for_each(|point| hull.add(point));
        hull
    }

    /// A hull through these is the same to the last bit.
    pub fn basis(&self) -> &[Vec<f64>] {
        &self.basis
    }

    pub fn is_full(&self) -> bool {
        !self.basis.is_empty() && self.equations.is_empty()
    }

    pub fn dimension(&self) -> usize {
        self.basis.len().saturating_sub(1)
    }

    pub fn add(&mut self, point: &[f64]) {
        let width = point.len();
        if self.basis.is_empty() {
            let fixing = |variable: usize| {
                (0..=width).map(|at| if at == width { -point[variable] } else { f64::from(at == variable) }).collect()
            };
            self.equations = (0..width).map(fixing).collect();
            return self.basis.push(point.to_vec());
        }
        let Some(last) = self.equations.iter().rposition(|equation| !self.satisfies(equation, point)) else { return };
        let broken = self.equations.remove(last);
        self.basis.push(point.to_vec());
        for index in 0..last {
            if !self.satisfies(&self.equations[index], point) {
                let factor = sum(&self.equations[index], point).0 / sum(&broken, point).0;
                let repaired: Vec<f64> =
                    self.equations[index].iter().zip(&broken).map(|(own, other)| own - factor * other).collect();
                self.equations[index] = self.simplest(&repaired).unwrap_or(repaired);
            }
        }
    }

    /// Points that have this hull: always the same ones if its equations are all simple.
    pub fn points(&self) -> Vec<Vec<f64>> {
        let width = self.tolerances.len();
        if self.dimension() == 0
            || self.equations.iter().any(|equation| !equation.iter().all(|&number| is_simple(number)))
        {
            let mut basis = self.basis.clone();
            basis.sort_by(|left, right| left.partial_cmp(right).unwrap_or(std::cmp::Ordering::Equal));
            return basis;
        }
        let free = (0..width).filter(|&variable| self.equations.iter().all(|equation| pivot(equation) != variable));
        let point = |one: Option<usize>| {
            let mut point: Vec<f64> = (0..width).map(|variable| f64::from(Some(variable) == one)).collect();
            for equation in &self.equations {
                point[pivot(equation)] = 0.0 - equation[width] - one.map_or(0.0, |one| equation[one]);
            }
            point
        };
        [None].into_iter().chain(free.map(Some)).map(point).collect()
    }

    pub fn equations(&self) -> &[Vec<f64>] {
        &self.equations
    }

    #[inline]
    fn satisfies(&self, equation: &[f64], point: &[f64]) -> bool {
        let used = equation.iter().zip(&self.tolerances).filter(|(coefficient, _)| **coefficient != 0.0);
        is_near_zero(equation, point, used.fold(0.0, |loosest, (_, &tolerance)| tolerance.max(loosest)))
    }

    /// The same equation with the shortest coefficients that still fit the basis.
    fn simplest(&self, equation: &[f64]) -> Option<Vec<f64>> {
        let width = self.tolerances.len();
        let scale = self.basis.iter().map(|point| sum(equation, point).1).fold(0.0, f64::max);
        let reach = |variable: usize| {
            self.basis.iter().map(|point| point.get(variable).map_or(1.0, |value| value.abs())).fold(0.0, f64::max)
        };
        [1e-3, 1e-5, 1e-7, 1e-9, 1e-11].into_iter().find_map(|slack| {
            let snap = |variable: usize| match equation[variable] {
                number if number.abs() * reach(variable) <= slack * scale && variable != pivot(equation) => Some(0.0),
                number => simple_near(number, slack),
            };
            let snapped: Vec<f64> = (0..=width).map(snap).collect::<Option<_>>()?;
            self.basis.iter().all(|point| self.satisfies(&snapped, point)).then_some(snapped)
        })
    }
}

/// Whether the terms cancel, to within a tolerance relative to their sizes. With NaN or an infinity they do not.
#[inline]
pub(in crate::invariants) fn is_near_zero(equation: &[f64], point: &[f64], tolerance: f64) -> bool {
    let (sum, scale) = sum(equation, point);
    sum.abs() <= tolerance * scale && scale.is_finite()
}

/// The sum of the terms, and that of their sizes.
#[inline]
fn sum(equation: &[f64], point: &[f64]) -> (f64, f64) {
    let constant = equation[point.len()];
    let terms = equation.iter().zip(point).map(|(coefficient, value)| coefficient * value);
    terms.fold((constant, constant.abs()), |(sum, scale), term| (sum + term, scale + term.abs()))
}

fn pivot(equation: &[f64]) -> usize {
    equation.iter().position(|&coefficient| coefficient != 0.0).unwrap_or(0)
}

/// The smallest denominator of the number, if it has a small one.
pub(in crate::invariants) fn small_denominator(number: f64, slack: f64) -> Option<u32> {
    (1..=MAX_DENOMINATOR).find(|&denominator| {
        let numerator = number * f64::from(denominator);
        numerator.abs() < 1e4 && (numerator - numerator.round()).abs() <= slack * numerator.abs().min(1.0)
    })
}

fn simple_near(number: f64, slack: f64) -> Option<f64> {
    let fraction = small_denominator(number, slack)
        .map(|denominator| (number * f64::from(denominator)).round() / f64::from(denominator));
    let mut decimals = (0..MAX_DIGITS).filter_map(|digits| format!("{number:.digits$e}").parse::<f64>().ok());
    // A decimal must be clearly shorter than the slack allows, or any number would pass for one.
    let digits = (-slack.log10()).round() as usize - 1;
    fraction.or_else(|| decimals.by_ref().take(digits).find(|decimal| (decimal - number).abs() <= slack * number.abs()))
}

fn is_simple(number: f64) -> bool {
    number == 0.0 || simple_near(number, 1e-13) == Some(number)
}
