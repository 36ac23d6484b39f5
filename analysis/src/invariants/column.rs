//! One variable's values in a batch of at most 64 calls. Every sort is coded as an `i64`, so all share the same loops.

use std::ops::Range;

use precedent_trace::{Layout, Owner, Shape, Text};
use xxhash_rust::xxh3::xxh3_64;

use super::scans;
use super::variable::Sort;

/// One bit for each row of a batch.
pub(super) type Rows = u64;

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub sort: Sort,
    /// The rows that have a value.
    pub present: Rows,
    /// By row. For an element variable, each is a range of [`Bulk::elements`].
    pub cells: &'a [i64],
    pub bulk: &'a Bulk,
}

/// What does not fit in a cell.
#[derive(Default)]
pub(super) struct Bulk {
    pub is_element: bool,
    pub elements: Vec<i64>,
    /// The rows that have all the elements of their collection, and those of them in which the order is no accident.
    pub complete: Rows,
    pub ordered: Rows,
    /// Whether anyone will ask for the text behind a cell.
    pub keeps_text: bool,
    pub texts: Vec<KeptText>,
    pub letters: String,
}

pub(super) struct KeptText {
    pub cell: i64,
    pub letters: Range<usize>,
    pub is_whole: bool,
}

/// A class cell is a shape id or one of these.
pub(super) const NULL: i64 = -1;
pub(super) const NOT_NULL: i64 = -2;

pub(super) const LIBRARY_CLASS: &str = "(library class)";

impl<'a> Column<'a> {
    /// Every value in the batch. `scratch` is used only if some rows have none.
    #[inline]
    pub fn values<'s>(self, scratch: &'s mut Vec<i64>) -> &'s [i64]
    where
        'a: 's,
    {
        if self.bulk.is_element {
            return &self.bulk.elements;
        } else if self.present.count_ones() as usize == self.cells.len() {
            return self.cells;
        }
        scratch.clear();
        scratch.extend(each_row(self.present).map(|row| self.cells[row]));
        scratch
    }

    /// The row's one value, or all its elements.
    #[inline]
    pub fn at(self, row: usize) -> &'a [i64] {
        let cell = self.cells[row];
        if self.bulk.is_element {
            &self.bulk.elements[(cell >> 32) as usize..cell as u32 as usize]
        } else {
            &self.cells[row..=row]
        }
    }

    /// `None` if only its beginning was captured.
    pub fn text(self, cell: i64) -> Option<&'a str> {
        self.bulk.whole_text(self.bulk.texts.iter().find(|text| text.cell == cell)?)
    }

    /// For a text that is no element: there is one for each row that is present.
    #[inline]
    pub fn text_at(self, row: usize) -> Option<&'a str> {
        self.bulk.whole_text(self.bulk.texts.get((self.present & !(Rows::MAX << row)).count_ones() as usize)?)
    }

    /// Each text, or its beginning.
    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.bulk.texts.iter().map(|text| &self.bulk.letters[text.letters.clone()])
    }

    /// The rows with a value that fails the test. The first pass has no branch, and is nearly always the only one.
    #[inline(always)]
    pub fn failing(self, holds: impl Fn(i64) -> bool) -> Rows {
        let all = if self.bulk.is_element { &self.bulk.elements[..] } else { self.cells };
        if scans::all(all, &holds) {
            return 0;
        }
        rows_where(self.present, |row| !self.at(row).iter().all(|&cell| holds(cell)))
    }

    /// For two single values: in how many of the rows that have both they pass the test.
    #[inline(always)]
    pub fn count_beside(self, other: Column<'_>, test: impl Fn(i64, i64) -> bool) -> u64 {
        match self.present & other.present {
            rows if rows.count_ones() as usize == self.cells.len() => scans::count_pairs(self.cells, other.cells, test),
            rows => rows_where(rows, |row| test(self.cells[row], other.cells[row])).count_ones().into(),
        }
    }

    #[inline]
    pub fn number(self, cell: i64) -> f64 {
        if self.sort.is_real() { real_of(cell) } else { cell as f64 }
    }
}

impl Bulk {
    #[inline]
    pub fn keep(&mut self, cell: i64, text: &str, is_whole: bool) {
        self.texts.push(KeptText { cell, letters: self.letters.len()..self.letters.len() + text.len(), is_whole });
        self.letters.push_str(text);
    }

    fn whole_text(&self, text: &KeptText) -> Option<&str> {
        text.is_whole.then(|| &self.letters[text.letters.clone()])
    }
}

#[inline(always)]
pub(super) fn each_row(mut rows: Rows) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (rows != 0).then(|| rows.trailing_zeros() as usize)?;
        rows &= rows - 1;
        Some(row)
    })
}

#[inline(always)]
pub(super) fn rows_where(rows: Rows, mut test: impl FnMut(usize) -> bool) -> Rows {
    each_row(rows).fold(0, |found, row| found | Rows::from(test(row)) << row)
}

#[inline]
pub(super) fn text_cell(text: &str) -> i64 {
    xxh3_64(text.as_bytes()) as i64
}

/// A text that was cut is known by the hash of the whole.
#[inline(always)]
pub(super) fn cell_of_text(text: Text<'_>) -> i64 {
    match text.cut {
        Some(hash) => hash as i64,
        None => text_cell(text.kept),
    }
}

/// `bits` are as [`precedent_trace::Value::bits`] gives them.
#[inline(always)]
pub(super) fn cell_of_primitive(sort: Sort, bits: u64) -> i64 {
    match sort {
        Sort::Real => real_cell(f64::from_bits(bits)),
        Sort::Float => real_cell(f32::from_bits(bits as u32).into()),
        Sort::Boolean => (bits != 0).into(),
        _ => bits as i64,
    }
}

/// Keeps the order and the sign. There is one zero, and one NaN, which lies above infinity.
#[inline]
pub(super) fn real_cell(real: f64) -> i64 {
    let magnitude = if real.is_nan() { f64::NAN.abs() } else { real.abs() }.to_bits() as i64;
    if real < 0.0 { -magnitude } else { magnitude }
}

#[inline]
pub(super) fn real_of(cell: i64) -> f64 {
    f64::from_bits(cell.unsigned_abs()).copysign(cell as f64)
}

/// The highest cell that takes part in a comparison. NaN takes part in none.
pub(super) fn highest_cell(sort: Sort) -> i64 {
    if sort.is_real() { real_cell(f64::INFINITY) } else { i64::MAX }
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

/// Folds a cell into a hash.
#[inline(always)]
pub(super) fn mix(hash: i64, cell: i64) -> i64 {
    (hash.rotate_left(23) ^ cell).wrapping_add(1).wrapping_mul(0x2545_f491_4f6c_dd1d)
}

/// One of 32 bits. The bits set by many cells are a lower bound on how many were distinct, and merge by `|`.
#[inline(always)]
pub(super) fn variety_bit(cell: i64) -> u32 {
    1 << (((cell ^ cell >> 32) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59)
}
