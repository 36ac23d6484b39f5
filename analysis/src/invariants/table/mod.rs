//! A batch of one method's calls, as columns. Once every path has been met, a call allocates nothing.

mod flattening;

use precedent_trace::ShapeId;
use rustc_hash::FxHashMap;

use super::column::{Bulk, Column, Rows, rows_where};
use super::contents;
use super::variable::{ELEMENT_STEPS, Root, SORTS, Sort, Variable};

pub(super) struct Table {
    /// If not, each slot is at exit what it was at entry, and one column serves both.
    has_changes: bool,
    rows: usize,
    /// It grows with the number of batches, so that a method that is seldom called takes little memory.
    capacity: usize,
    batches: usize,
    /// Column after column.
    cells: Vec<i64>,
    present: Vec<Rows>,
    bulks: Vec<Bulk>,
    variables: Vec<Variable>,
    /// Each sequence's column, and the place of its collection.
    sequences: Vec<(usize, u32)>,
    /// The result, the exception, each slot at entry and at exit, and then whatever was reached from those.
    places: Vec<Place>,
    place_by_step: FxHashMap<(u32, String), u32>,
    /// Where in `members` the places of a shape's inspectors start.
    members_by_shape: FxHashMap<(u32, ShapeId), usize>,
    members: Vec<Member>,
}

/// The end of a path.
struct Place {
    columns: [u32; SORTS],
    is_element: bool,
    last_shape: Option<(ShapeId, usize)>,
    elements: [u32; ELEMENT_STEPS.len()],
    /// For what lies in a collection, that collection's place.
    collection: u32,
    /// For a collection, the rows in which its order is an accident.
    unordered: Rows,
    variable: Variable,
}

/// One inspector of one shape, at one place.
#[derive(Clone, Copy)]
struct Member {
    place: u32,
    /// The column of a primitive that is always there, which needs no look at what kind of value it is.
    column: u32,
    sort: Sort,
}

/// The calls that fill the next rows, each by its [shift](precedent_trace::Repeats::shifts).
pub(super) trait Shifts: AsRef<[u32]> + Copy {}

impl<T: AsRef<[u32]> + Copy> Shifts for T {}

/// A type of its own leaves no loop in the code for a single call.
pub(super) const ONE_CALL: [u32; 1] = [0];

const FIRST_CAPACITY: usize = 4;
const BATCHES_TO_GROW: usize = 4;
/// A table of many columns has fewer rows.
const MAX_CELLS: usize = 8192;
const NONE: u32 = u32::MAX;

impl Table {
    pub fn new(slots: usize, has_changes: bool) -> Table {
        let slots = (0..slots).flat_map(|slot| [(Root::Slot(slot), false), (Root::Slot(slot), true)]);
        let roots = [(Root::Returned, true), (Root::Thrown, true)].into_iter().chain(slots);
        let places =
            roots.map(|(root, at_exit)| Place::new(Variable::new(root, "", Sort::Class, at_exit), NONE)).collect();
        let (cells, present, bulks, variables, sequences, place_by_step, members_by_shape, members) =
            Default::default();
        let (rows, capacity, batches) = (0, FIRST_CAPACITY, 0);
        Table {
            has_changes,
            rows,
            capacity,
            batches,
            cells,
            present,
            bulks,
            variables,
            sequences,
            places,
            place_by_step,
            members_by_shape,
            members,
        }
    }

    pub fn room(&self) -> usize {
        self.capacity - self.rows
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn width(&self) -> usize {
        self.variables.len()
    }

    pub fn variable(&self, column: usize) -> &Variable {
        &self.variables[column]
    }

    /// Every variable with its column, sorted.
    pub fn layout(&self) -> Vec<(Variable, usize)> {
        let mut layout = Vec::new();
        for (column, variable) in self.variables.iter().enumerate() {
            let is_inside = variable.depth > 0 || matches!(variable.sort, Sort::Size | Sort::Contents);
            let is_mirrored = !self.has_changes && !variable.at_exit && is_inside;
            layout.extend(
                [(variable.clone(), column)].into_iter().chain(is_mirrored.then(|| (variable.at(true), column))),
            );
        }
        layout.sort_unstable();
        layout
    }

    #[inline]
    pub fn column(&self, index: usize) -> Column<'_> {
        let cells = &self.cells[index * self.capacity..][..self.rows];
        Column { sort: self.variables[index].sort, present: self.present[index], cells, bulk: &self.bulks[index] }
    }

    pub fn keep_text(&mut self, column: usize, is_needed: bool) {
        self.bulks[column].keeps_text = is_needed;
    }

    /// Must come between the last row and the reading of columns.
    pub fn close(&mut self) {
        for index in 0..self.sequences.len() {
            let (sequence, collection) = self.sequences[index];
            let collection = &self.places[collection as usize];
            let (elements, sizes) =
                (self.column(sequence), self.column(collection.columns[Sort::Size as usize] as usize));
            let complete = rows_where(elements.present, |row| elements.at(row).len() as i64 == sizes.cells[row]);
            (self.bulks[sequence].complete, self.bulks[sequence].ordered) =
                (complete, complete & !collection.unordered);
        }
    }

    pub fn clear(&mut self) {
        self.present.fill(0);
        for (bulk, variable) in self.bulks.iter_mut().zip(&self.variables) {
            bulk.elements.clear();
            // Spelling a collection out costs much, so the first few are remembered.
            if variable.sort != Sort::Contents || bulk.texts.len() > contents::REMEMBERED {
                bulk.texts.clear();
                bulk.letters.clear();
            }
        }
        self.sequences.iter().for_each(|&(_, collection)| self.places[collection as usize].unordered = 0);
        self.batches += usize::from(std::mem::take(&mut self.rows) == self.capacity);
        if self.batches == BATCHES_TO_GROW && self.capacity < Rows::BITS as usize && 2 * self.cells.len() <= MAX_CELLS {
            (self.batches, self.capacity) = (0, 2 * self.capacity);
            self.cells.resize(2 * self.cells.len(), 0);
        }
    }

    #[inline(always)]
    fn end_rows(&mut self, shifts: impl Shifts) -> bool {
        self.rows += shifts.as_ref().len();
        self.rows == self.capacity
    }

    #[inline(always)]
    fn fill(&mut self, place: u32, sort: Sort, shifts: impl Shifts, cell_at: impl Fn(u32) -> i64) {
        if self.places[place as usize].is_element {
            self.cell(place, sort, cell_at(0));
        } else {
            let column = self.column_of(place, sort);
            self.fill_column(column, shifts, cell_at);
        }
    }

    #[inline(always)]
    fn fill_column(&mut self, column: usize, shifts: impl Shifts, cell_at: impl Fn(u32) -> i64) {
        let shifts = shifts.as_ref();
        let cells = &mut self.cells[column * self.capacity + self.rows..][..shifts.len()];
        cells.iter_mut().zip(shifts).for_each(|(cell, &shift)| *cell = cell_at(shift));
        self.present[column] |= Rows::MAX >> (Rows::BITS as usize - shifts.len()) << self.rows;
    }

    /// For what only a single call can have. Returns the column.
    #[inline(always)]
    fn cell(&mut self, place: u32, sort: Sort, value: i64) -> usize {
        let column = self.column_of(place, sort);
        self.put(column, self.rows, value);
        column
    }

    #[inline(always)]
    fn put(&mut self, column: usize, row: usize, mut value: i64) {
        let (cell, present) = (&mut self.cells[column * self.capacity + row], &mut self.present[column]);
        if let Bulk { is_element: true, elements, .. } = &mut self.bulks[column] {
            let start = if *present >> row != 0 { *cell >> 32 } else { elements.len() as i64 };
            elements.push(value);
            value = start << 32 | elements.len() as i64;
        }
        *cell = value;
        *present |= 1 << row;
    }

    #[inline(always)]
    fn column_of(&mut self, place: u32, sort: Sort) -> usize {
        let column = self.places[place as usize].columns[sort as usize] as usize;
        if column < self.present.len() { column } else { self.add_column(place, sort) }
    }

    #[cold]
    fn add_column(&mut self, place: u32, sort: Sort) -> usize {
        let (column, place) = (self.variables.len(), &mut self.places[place as usize]);
        place.columns[sort as usize] = column as u32;
        self.variables.push(place.variable.with_sort(sort));
        self.bulks.push(Bulk { is_element: place.is_element, keeps_text: true, ..Bulk::default() });
        self.present.push(0);
        self.cells.resize(self.cells.len() + self.capacity, 0);
        self.sequences.extend(self.variables[column].is_sequence().then_some((column, place.collection)));
        column
    }
}

impl Place {
    fn new(variable: Variable, collection: u32) -> Place {
        let (columns, elements) = ([NONE; SORTS], [NONE; ELEMENT_STEPS.len()]);
        Place {
            columns,
            is_element: collection != NONE,
            last_shape: None,
            elements,
            collection,
            unordered: 0,
            variable,
        }
    }
}
