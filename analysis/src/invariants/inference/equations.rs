//! Claims that are equations of two or more numbers.

use super::{Claims, Inference};
use crate::invariants::arithmetic::{self, Numbers, Operation};
use crate::invariants::claim::{Claim, Predicate};
use crate::invariants::confidence::distinct;
use crate::invariants::variable::Variable;

const MAX_TERMS: usize = 4;
/// Any n points lie on a plane of n variables, so it takes this many more to show a law.
const SPARE_POINTS: u64 = 4;
/// A law with numbers beyond this has a concrete value in it.
const PLAIN_NUMBER: f64 = 1.0;

impl Inference<'_> {
    pub(super) fn equations(&self) -> Claims {
        let (witnesses, numbers) = (self.witnesses, Numbers::of(self.witnesses));
        let mut claims = Vec::new();
        if let Some(hull) = &witnesses.arithmetic.whole {
            let list = arithmetic::varying(witnesses, &numbers.whole);
            claims.extend(hull.laws().filter_map(|law| {
                self.linear(&list, &law, hull.dimension(), |number| number as f64, Predicate::Linear)
            }));
        }
        if let Some(hull) = &witnesses.arithmetic.real {
            let list = arithmetic::varying(witnesses, &numbers.real);
            let laws = hull
                .equations()
                .iter()
                .filter_map(|law| self.linear(&list, law, hull.dimension(), |number| number, Predicate::NearlyLinear));
            claims.extend(laws.filter(|(claim, _)| claim.variables.iter().any(|variable| variable.sort.is_real())));
        }
        for (operation, sides) in arithmetic::formulas(witnesses) {
            let variables = sides.map(|index| &witnesses.variables[index].0);
            if sides.iter().all(|&index| witnesses.speaker(index) == index) && self.is_formula(operation, sides) {
                claims.push((Claim::new(Predicate::Equals(operation), variables), true));
            }
        }
        claims
    }

    fn linear<T: Copy>(
        &self,
        list: &[usize],
        law: &[T],
        dimension: usize,
        number: impl Fn(T) -> f64,
        predicate: impl Fn(Vec<T>) -> Predicate,
    ) -> Option<(Claim, bool)> {
        let terms: Vec<(usize, T)> = list
            .iter()
            .copied()
            .zip(law.iter().copied())
            .filter(|(_, coefficient)| number(*coefficient) != 0.0)
            .collect();
        let variables: Vec<&Variable> = terms.iter().map(|(index, _)| &self.witnesses.variables[*index].0).collect();
        let coefficients: Vec<T> =
            terms.iter().map(|(_, coefficient)| *coefficient).chain(law.last().copied()).collect();
        let values = || terms.iter().map(|(index, _)| distinct(&self.witnesses.variables[*index].1));
        let is_plain_equality = coefficients.iter().map(|&coefficient| number(coefficient)).eq([1.0, -1.0, 0.0]);
        let has_points = values().min()? >= 3
            && values().max()? >= terms.len() as u64 + 2
            && self.distinct_calls >= dimension as u64 + 1 + SPARE_POINTS
            && self.witnesses.calls >= self.confidence.coin_flips();
        if !(2..=MAX_TERMS).contains(&terms.len())
            || is_plain_equality
            || !has_points
            || !have_to_do_with_each_other(&variables)
        {
            return None;
        }
        let is_concrete = coefficients.iter().any(|&coefficient| number(coefficient).abs() > PLAIN_NUMBER);
        let is_enforced = !is_concrete || self.witnesses.variables[terms[0].0].1.runs >= 2;
        Some((Claim::new(predicate(coefficients), variables), is_enforced))
    }

    fn is_formula(&self, operation: Operation, sides: [usize; 3]) -> bool {
        let [result, left, right] = sides.map(|index| &self.witnesses.variables[index].1);
        // With one operand always the result, or always 0 or 1, it holds for a simpler reason.
        let is_own = [left, right].iter().all(|operand| {
            operand.range != result.range || operand.variety != result.variety || operand.variety == u32::MAX
        });
        let differs_from = |operand: usize| {
            let (first, second) = (operand.min(sides[0]), operand.max(sides[0]));
            let is_pair = self.witnesses.pairs().binary_search(&(first, second)).is_ok();
            if is_pair {
                !self
                    .witnesses
                    .relation_of_kind(first, second, &self.witnesses.kind(first, second))
                    .order
                    .is_always_equal()
            } else {
                is_own
            }
        };
        let least = if matches!(operation, Operation::Min | Operation::Max) { 4 } else { 3 };
        distinct(result) >= 5
            && distinct(left).min(distinct(right)) >= least
            && self.distinct_calls.saturating_mul(2).min(self.witnesses.calls) >= self.confidence.coin_flips().max(12)
            && differs_from(sides[1])
            && differs_from(sides[2])
    }
}

/// How two arguments go together is the caller's doing, often through one loop's counter.
fn have_to_do_with_each_other(variables: &[&Variable]) -> bool {
    variables[0].at_exit || variables.iter().all(|variable| variable.root == variables[0].root)
}
