//! Laws of three numbers that are not linear.

use crate::invariants::column::{Column, Rows, each_row, real_of, rows_where};
use crate::invariants::variable::{Root, Sort, Variable};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::invariants) enum Operation {
    Times,
    Over,
    Modulo,
    Min,
    Max,
}

/// The first variable is the operation on the other two. They are positions in a list of variables.
pub(in crate::invariants) type Formula = (Operation, [usize; 3]);

/// All the formulas worth trying on some of the sorted `variables`.
pub(super) fn candidates(variables: &[&Variable], numbers: &[usize]) -> Vec<Formula> {
    let mut formulas = Vec::new();
    for (&result, &left) in numbers.iter().flat_map(|result| numbers.iter().map(move |left| (result, left))) {
        for &right in numbers.iter().filter(|&&right| right != result && left != result) {
            let [z, x, y] = [result, left, right].map(|index| variables[index]);
            let holder = |variable: &Variable| {
                variable.holder_and_name().map(|(holder, _)| (variable.root, variable.at_exit, holder.to_owned()))
            };
            let is_from_inputs = z.at_exit && !x.at_exit && !y.at_exit;
            let fits = z.sort.is_real() || !x.sort.is_real() && !y.sort.is_real();
            let is_alike = z.sort.family() == x.sort.family() && z.sort.family() == y.sort.family();
            let is_result = is_from_inputs && z.root == Root::Returned;
            let mut add =
                |operation, is_wanted: bool| formulas.extend(is_wanted.then_some((operation, [result, left, right])));
            add(
                Operation::Times,
                fits && left <= right
                    && (is_from_inputs
                        || z.depth > 0 && z.depth == x.depth && holder(z) == holder(x) && holder(z) == holder(y)),
            );
            add(Operation::Over, fits && is_result && left != right);
            add(Operation::Modulo, is_alike && is_result && left != right && !z.sort.is_real());
            let is_choice =
                is_alike && left < right && (is_result || is_from_inputs && (z.is_exit_of(x) || z.is_exit_of(y)));
            [Operation::Min, Operation::Max].into_iter().for_each(|operation| add(operation, is_choice));
        }
    }
    formulas.sort_unstable();
    formulas
}

impl Operation {
    /// As Java works it out, except that whole numbers do not wrap around. `slack` widens the tolerance.
    #[inline]
    pub fn holds(self, sorts: [Sort; 3], cells: [i64; 3], slack: f64) -> bool {
        if !sorts[0].is_real() {
            let [result, left, right] = cells;
            let expected = match self {
                Operation::Times => left.checked_mul(right),
                Operation::Over => left.checked_div(right),
                Operation::Modulo => left.checked_rem(right),
                Operation::Min => Some(left.min(right)),
                Operation::Max => Some(left.max(right)),
            };
            return expected == Some(result);
        }
        let [result, left, right] =
            [0, 1, 2].map(|side| if sorts[side].is_real() { real_of(cells[side]) } else { cells[side] as f64 });
        let expected = match self {
            Operation::Times => left * right,
            Operation::Over | Operation::Modulo => left / right,
            _ if left.is_nan() || right.is_nan() => f64::NAN,
            Operation::Min => left.min(right),
            Operation::Max => left.max(right),
        };
        let tolerance = slack * sorts.into_iter().map(super::tolerance).fold(0.0, f64::max);
        // A cell does not keep the sign of a zero, which decides that of a quotient's infinity.
        let is_same_infinity = result.is_infinite() && (result == expected || right == 0.0 && expected.is_infinite());
        is_same_infinity
            || result.is_nan() && expected.is_nan()
            || expected.is_finite() && (result - expected).abs() <= tolerance * expected.abs()
    }

    pub fn failing(self, columns: [Column<'_>; 3], slack: f64) -> Rows {
        if self.holds_throughout(columns) {
            return 0;
        }
        let rows = columns.iter().fold(Rows::MAX, |rows, column| rows & column.present);
        rows_where(rows, |row| {
            !self.holds(columns.map(|column| column.sort), columns.map(|column| column.cells[row]), slack)
        })
    }

    /// The commonest survivors, in loops of their own.
    fn holds_throughout(self, [result, left, right]: [Column<'_>; 3]) -> bool {
        let mut rows = result
            .cells
            .iter()
            .zip(left.cells)
            .zip(right.cells)
            .map(|((&result, &left), &right)| (result, left, right));
        match self {
            _ if result.sort.is_real() => false,
            Operation::Times => rows.all(|(result, left, right)| left.checked_mul(right) == Some(result)),
            Operation::Min => rows.all(|(result, left, right)| left.min(right) == result),
            Operation::Max => rows.all(|(result, left, right)| left.max(right) == result),
            Operation::Over | Operation::Modulo => false,
        }
    }

    /// Most candidates fail at once.
    pub(super) fn always_holds(self, columns: [Column<'_>; 3]) -> bool {
        self.holds_throughout(columns)
            || each_row(columns[0].present)
                .all(|row| self.holds(columns.map(|column| column.sort), columns.map(|column| column.cells[row]), 1.0))
    }
}
