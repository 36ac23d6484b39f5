//! What can hold between two values, beyond comparing them.

use super::column::{Column, Rows, highest_cell, mix, real_of, variety_bit};
use super::variable::{Sort, Variable};

/// Each reads "left ... right".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Law {
    Differs,
    Divides,
    // Of texts. Sequences can be reversed and ordered lexically too.
    Contains,
    StartsWith,
    EndsWith,
    Reverses,
    PrecedesOrEquals,
    // Of a sequence and a single value.
    Holds,
    AllAtMost,
    AllBelow,
    AllAtLeast,
    AllAbove,
    AllEqual,
    SumsTo,
    // Of two sequences.
    Same,
    Permutes,
    Includes,
    EachAtMost,
    EachBelow,
}

/// A law, and whether it takes the pair's variables the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Oriented(pub Law, pub bool);

/// One side of a law in one call.
#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    Single(i64),
    Text(&'a str),
    /// With whether the order is no accident.
    Sequence(&'a [i64], bool),
}

/// Rounding differs with the order of a sum's terms.
const SUM_TOLERANCE: f64 = 1e-6;

/// The laws to try on a pair. Their positions are the bits of a relation's witnesses.
pub(super) fn laws_between(left: &Variable, right: &Variable) -> Vec<Oriented> {
    use Law::*;
    let family = left.sort.family();
    let (symmetric, directed): (&[Law], &[Law]) = match (left.is_element(), right.is_element(), family) {
        (false, false, Sort::Text) if right.is_exit_of(left) && left.subscript.is_none() => {
            (&[], &[StartsWith, EndsWith])
        }
        (false, false, _) if right.is_exit_of(left) => (&[], &[]),
        (false, false, Sort::Integer) if left.depth.min(right.depth) == 0 => (&[Differs], &[Divides]),
        (false, false, Sort::Identity) if left.depth + right.depth == 0 => (&[Differs], &[]),
        (false, false, Sort::Text) if left.subscript.is_none() && right.subscript.is_none() => {
            (&[Differs, Reverses], &[Contains, StartsWith, EndsWith, PrecedesOrEquals])
        }
        (false, false, _) => (&[], &[]),
        (true, true, Sort::Integer | Sort::Real) => {
            (&[Same, Differs, Reverses, Permutes], &[Includes, EachAtMost, EachBelow, PrecedesOrEquals])
        }
        (true, true, _) => (&[Same, Reverses, Permutes], &[Includes]),
        (_, is_swapped, _) => {
            let laws = [Holds, AllEqual, AllAtMost, AllBelow, AllAtLeast, AllAbove, SumsTo];
            return laws[..if left.sort.is_ordered() { laws.len() } else { 2 }]
                .iter()
                .map(|&law| Oriented(law, is_swapped))
                .collect();
        }
    };
    let both_ways = directed.iter().flat_map(|&law| [Oriented(law, false), Oriented(law, true)]);
    symmetric.iter().map(|&law| Oriented(law, false)).chain(both_ways).collect()
}

impl<'a> Operand<'a> {
    /// The rows in which both sides are known. An empty sequence has no row.
    pub fn shared_rows(left: Column<'_>, right: Column<'_>) -> Rows {
        let known = |column: Column<'_>| if column.bulk.is_element { column.bulk.complete } else { column.present };
        known(left) & known(right)
    }

    /// `None` for a text that was cut.
    #[inline(always)]
    pub fn pair(left: Column<'a>, right: Column<'a>, row: usize) -> Option<[Operand<'a>; 2]> {
        if left.sort == Sort::Text && !left.bulk.is_element && !right.bulk.is_element {
            return Some([Operand::Text(left.text_at(row)?), Operand::Text(right.text_at(row)?)]);
        }
        Some([left, right].map(|column| match column.bulk.is_element {
            true => Operand::Sequence(column.at(row), column.bulk.ordered >> row & 1 != 0),
            false => Operand::Single(column.cells[row]),
        }))
    }

    /// A bit of variety, if these two could easily have broken a law.
    #[inline]
    pub fn evidence([left, right]: [Operand<'_>; 2]) -> u32 {
        let weight = |operand: Operand<'_>| match operand {
            Operand::Single(cell) => Some(cell),
            Operand::Text(text) => (!text.is_empty()).then(|| super::column::text_cell(text)),
            Operand::Sequence(cells, _) => (cells.len() >= 2).then(|| cells.iter().copied().fold(0, mix)),
        };
        let is_trivial = matches!((left, right), (Operand::Single(left), Operand::Single(right)) if left.unsigned_abs().min(right.unsigned_abs()) < 2);
        weight(left)
            .zip(weight(right))
            .filter(|(left, right)| left != right && !is_trivial)
            .map_or(0, |(left, right)| variety_bit(mix(mix(0, left), right)))
    }
}

impl Oriented {
    #[inline(always)]
    pub fn holds(self, [left, right]: [Operand<'_>; 2], sort: Sort) -> bool {
        self.0.holds(if self.1 { [right, left] } else { [left, right] }, sort)
    }
}

impl Law {
    #[inline(always)]
    pub fn holds(self, operands: [Operand<'_>; 2], sort: Sort) -> bool {
        match operands {
            [Operand::Single(left), Operand::Single(right)] => match self {
                Law::Differs => left != right,
                _ => divides(left, right),
            },
            [Operand::Text(left), Operand::Text(right)] => self.holds_of_texts(left, right),
            [Operand::Sequence(cells, _), Operand::Single(single)] => self.holds_of_elements(cells, single, sort),
            [Operand::Sequence(left, is_ordered), Operand::Sequence(right, is_too)] => {
                self.holds_of_sequences(left, right, is_ordered && is_too, sort)
            }
            _ => false,
        }
    }

    /// The laws that follow from it, for the same two sides.
    pub fn consequences(self) -> &'static [Law] {
        match self {
            Law::StartsWith | Law::EndsWith => &[Law::Contains],
            Law::AllBelow => &[Law::AllAtMost],
            Law::AllAbove => &[Law::AllAtLeast],
            Law::AllEqual => &[Law::Holds, Law::AllAtMost, Law::AllAtLeast],
            Law::Same => &[Law::Permutes, Law::Includes, Law::EachAtMost, Law::PrecedesOrEquals],
            Law::Reverses => &[Law::Permutes, Law::Includes],
            Law::Permutes => &[Law::Includes],
            Law::EachBelow => &[Law::EachAtMost, Law::PrecedesOrEquals, Law::Differs],
            Law::EachAtMost => &[Law::PrecedesOrEquals],
            _ => &[],
        }
    }

    /// Whether it holds of any value and itself.
    pub fn is_reflexive(self) -> bool {
        matches!(self, Law::Same | Law::Permutes | Law::Includes | Law::PrecedesOrEquals)
    }

    pub fn is_symmetric(self) -> bool {
        matches!(self, Law::Differs | Law::Reverses | Law::Same | Law::Permutes)
    }

    fn holds_of_texts(self, left: &str, right: &str) -> bool {
        match self {
            Law::Contains => left.contains(right),
            Law::StartsWith => left.starts_with(right),
            Law::EndsWith => left.ends_with(right),
            Law::Reverses => left.chars().eq(right.chars().rev()),
            Law::PrecedesOrEquals => left.encode_utf16().le(right.encode_utf16()),
            _ => left != right,
        }
    }

    fn holds_of_elements(self, cells: &[i64], single: i64, sort: Sort) -> bool {
        let all = |holds: fn(&i64, &i64) -> bool| {
            cells.iter().all(|cell| holds(cell, &single) && *cell.max(&single) <= highest_cell(sort))
        };
        match self {
            Law::Holds => cells.contains(&single),
            Law::AllEqual => cells.iter().all(|&cell| cell == single),
            Law::AllAtMost => all(i64::le),
            Law::AllBelow => all(i64::lt),
            Law::AllAtLeast => all(i64::ge),
            Law::AllAbove => all(i64::gt),
            _ if sort.is_real() => {
                let (sum, scale) = cells
                    .iter()
                    .map(|&cell| real_of(cell))
                    .fold((0.0, 0.0), |(sum, scale), term| (sum + term, scale + term.abs()));
                (sum - real_of(single)).abs() <= SUM_TOLERANCE * scale
            }
            _ => cells.iter().map(|&cell| i128::from(cell)).sum::<i128>() == i128::from(single),
        }
    }

    fn holds_of_sequences(self, left: &[i64], right: &[i64], is_ordered: bool, sort: Sort) -> bool {
        let sorted = |cells: &[i64]| {
            let mut cells = cells.to_vec();
            cells.sort_unstable();
            cells
        };
        let each = |holds: fn(&i64, &i64) -> bool| {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| holds(left, right) && *right <= highest_cell(sort))
        };
        match self {
            Law::Same => left == right,
            Law::Differs => left != right,
            Law::Permutes => left == right || left.len() == right.len() && sorted(left) == sorted(right),
            Law::Includes => left == right || right.iter().all(|cell| left.contains(cell)),
            _ if !is_ordered => false,
            Law::Reverses => left.iter().eq(right.iter().rev()),
            Law::EachAtMost => each(i64::le),
            Law::EachBelow => each(i64::lt),
            _ => left <= right,
        }
    }
}

/// A division of 32 bits takes half the time.
#[inline(always)]
pub(super) fn divides(left: i64, right: i64) -> bool {
    match (left.unsigned_abs(), right.unsigned_abs()) {
        (0, right) => right == 0,
        (left, right) if (left | right) >> 32 == 0 => (right as u32).is_multiple_of(left as u32),
        (left, right) => right.is_multiple_of(left),
    }
}
