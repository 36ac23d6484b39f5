//! One variable's values in a batch of calls. Every sort is coded as an `i64`, so all share the same loops.

use std::ops::Range;

use precedent_trace::{Layout, Owner, Shape, Text};
use xxhash_rust::xxh3::xxh3_64;

use super::variable::Variable;

pub(super) struct Column {
    pub variable: Variable,
    pub cells: Vec<i64>,
    /// Each cell's row. Empty for as long as every row so far has exactly one cell.
    rows: Vec<u32>,
    /// Whether anyone will ask for the text behind a cell.
    pub keeps_text: bool,
    texts: Vec<(i64, Range<usize>)>,
    letters: String,
}

/// A class cell is a shape id or one of these.
pub(super) const NULL: i64 = -1;
pub(super) const NOT_NULL: i64 = -2;

pub(super) const LIBRARY_CLASS: &str = "(library class)";

/// Longer texts are only compared with each other.
const MAX_TEXT_BYTES: usize = 200;

impl Column {
    pub fn new(variable: Variable) -> Column {
        let (cells, rows, texts, letters) = Default::default();
        Column { variable, cells, rows, keeps_text: true, texts, letters }
    }

    /// Adds one cell for each row from `first_row` on.
    #[inline]
    pub fn extend(&mut self, first_row: u32, cells: impl ExactSizeIterator<Item = i64>) {
        if self.cells.len() != first_row as usize || !self.rows.is_empty() {
            if self.rows.is_empty() {
                self.rows.extend(0..self.cells.len() as u32);
            }
            self.rows.extend(first_row..first_row + cells.len() as u32);
        }
        self.cells.extend(cells);
    }

    /// Gives a text's cell, and keeps the text if it may be needed.
    #[inline]
    pub fn encode(&mut self, text: Text<'_>) -> i64 {
        let cell = text.cut.map_or_else(|| text_cell(text.kept), |hash| hash as i64);
        let is_wanted = self.keeps_text && text.cut.is_none() && text.kept.len() <= MAX_TEXT_BYTES;
        if is_wanted && self.texts.last().is_none_or(|(last, _)| *last != cell) {
            self.texts.push((cell, self.letters.len()..self.letters.len() + text.kept.len()));
            self.letters.push_str(text.kept);
        }
        cell
    }

    pub fn text(&self, cell: i64) -> Option<&str> {
        self.texts.iter().find(|(known, _)| *known == cell).map(|(_, range)| &self.letters[range.clone()])
    }

    #[inline]
    pub fn row(&self, index: usize) -> u32 {
        self.rows.get(index).copied().unwrap_or(index as u32)
    }

    /// Visits the rows in which both columns have a cell. Neither may hold elements.
    #[inline(always)]
    pub fn join(&self, other: &Column, mut visit: impl FnMut(u32, i64, i64)) {
        if self.rows.is_empty() && other.rows.is_empty() {
            let cells = self.cells.iter().zip(&other.cells).enumerate();
            return cells.for_each(|(row, (&left, &right))| visit(row as u32, left, right));
        }
        let (mut left, mut right) = (0, 0);
        while left < self.cells.len() && right < other.cells.len() {
            let (left_row, right_row) = (self.row(left), other.row(right));
            if left_row == right_row {
                visit(left_row, self.cells[left], other.cells[right]);
            }
            left += usize::from(left_row <= right_row);
            right += usize::from(right_row <= left_row);
        }
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.rows.clear();
        self.texts.clear();
        self.letters.clear();
    }
}

#[inline]
pub(super) fn text_cell(text: &str) -> i64 {
    xxh3_64(text.as_bytes()) as i64
}

/// Keeps the order and the sign. There is one zero, and one NaN, which lies above infinity.
#[inline]
pub(super) fn real_cell(real: f64) -> i64 {
    let magnitude = if real.is_nan() { f64::NAN.abs() } else { real.abs() }.to_bits() as i64;
    if real < 0.0 { -magnitude } else { magnitude }
}

pub(super) fn real_of(cell: i64) -> f64 {
    f64::from_bits(cell.unsigned_abs()).copysign(cell as f64)
}

/// As much of a class as is behaviour.
pub(super) fn class_name(shape: &Shape) -> &str {
    match (shape.owner, &shape.layout) {
        (Owner::Library, _) => LIBRARY_CLASS,
        (Owner::Jdk, Layout::List | Layout::Set) => "Collection",
        (Owner::Jdk, Layout::Map) => "Map",
        _ => shape.class.strip_prefix("java.lang.").unwrap_or(&shape.class),
    }
}

/// One of 32 bits. The bits set by many cells are a lower bound on how many were distinct, and merge by `|`.
#[inline(always)]
pub(super) fn variety_bit(cell: i64) -> u32 {
    1 << (((cell ^ cell >> 32) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59)
}
