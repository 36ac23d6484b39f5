//! Flattens a batch of one method's calls into columns. Once every path has been met, a call allocates nothing.
//!
//! Cells first go to a tape, in the order in which they are met. Calls that follow each other mostly have the same
//! paths, so the tape can then be dealt to the columns in long strides, which is faster than cell by cell.

use precedent_trace::{Call, Collection, CollectionKind, Data, Definitions, Ending, Layout, Outcome, ShapeId, Value};
use rustc_hash::FxHashMap;

use super::column::{Column, NOT_NULL, NULL, real_cell};
use super::variable::{ELEMENT_STEPS, Root, SORTS, Sort, Variable};

pub(super) struct Table {
    pub columns: Vec<Column>,
    tape: Vec<Cell>,
    /// Where each row ends on the tape.
    row_ends: Vec<usize>,
    tape_end: usize,
    /// The result, the exception, each slot at entry and at exit, and then whatever was reached from those.
    places: Vec<Place>,
    place_by_step: FxHashMap<(u32, String), u32>,
    /// Where in `members` the places of a shape's inspectors start.
    members_by_shape: FxHashMap<(u32, ShapeId), usize>,
    members: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Cell {
    value: i64,
    /// The place and the sort in one number, to be compared at once.
    column: u32,
}

/// The end of a path.
struct Place {
    columns: [u32; SORTS],
    last_shape: Option<(ShapeId, usize)>,
    elements: [u32; ELEMENT_STEPS.len()],
    variable: Variable,
}

const BATCH_ROWS: usize = 128;
const BATCH_CELLS: usize = 4096;
const MAX_DEPTH: usize = 8;
const NONE: u32 = u32::MAX;

impl Table {
    pub fn new(slots: usize) -> Table {
        let slots = (0..slots).flat_map(|slot| [(Root::Slot(slot), false), (Root::Slot(slot), true)]);
        let roots = [(Root::Returned, true), (Root::Thrown, true)].into_iter().chain(slots);
        let places = roots.map(|(root, at_exit)| Place::new(Variable::new(root, "", Sort::Class, at_exit))).collect();
        let (columns, tape, row_ends, place_by_step, members_by_shape, members) = Default::default();
        Table { columns, tape, row_ends, tape_end: 0, places, place_by_step, members_by_shape, members }
    }

    /// Adds a row, and says whether the batch is full.
    #[inline]
    pub fn push(&mut self, call: &Call<'_>, ending: &Ending<'_>) -> bool {
        let definitions = call.definitions;
        let mut at = self.tape_end;
        for (slot, value) in call.entry.iter().enumerate() {
            at = self.value(at, 2 + 2 * slot as u32, value, definitions);
        }
        match ending.outcome {
            Outcome::Returned { value, .. } => {
                if let Some(value) = value {
                    at = self.value(at, 0, value, definitions);
                }
                // A call can change what a slot holds, but not which value it is.
                for (slot, value) in ending.exit.iter().enumerate().filter(|(_, value)| value.shape().is_some()) {
                    at = self.contents(at, 3 + 2 * slot as u32, value, definitions);
                }
            }
            Outcome::Threw(exception) => at = self.contents(at, 1, exception, definitions),
            Outcome::Unfinished => {}
        }
        self.tape_end = at;
        self.row_ends.push(at);
        self.row_ends.len() >= BATCH_ROWS || at >= BATCH_CELLS
    }

    /// Moves the rows that were pushed into the columns, which must be clear.
    pub fn fill_columns(&mut self) {
        let (tape, mut row_ends) = (std::mem::take(&mut self.tape), std::mem::take(&mut self.row_ends));
        let (mut row, mut start) = (0, 0);
        while row < row_ends.len() {
            let first = &tape[start..row_ends[row]];
            let is_alike = |ends: &&[usize]| {
                let cells = &tape[ends[0]..ends[1]];
                let differences =
                    cells.iter().zip(first).fold(0, |bits, (cell, known)| bits | (cell.column ^ known.column));
                cells.len() == first.len() && differences == 0
            };
            let rows = 1 + row_ends[row..].windows(2).take_while(is_alike).count();
            let stretch = &tape[start..start + rows * first.len()];
            for (offset, cell) in first.iter().enumerate() {
                let (place, sort) = (cell.column / SORTS as u32, Sort::ALL[cell.column as usize % SORTS]);
                let cells = stretch.chunks_exact(first.len()).map(|row| row[offset].value);
                self.column(place, sort).extend(row as u32, cells);
            }
            (row, start) = (row + rows, start + stretch.len());
        }
        row_ends.clear();
        (self.tape, self.row_ends, self.tape_end) = (tape, row_ends, 0);
    }

    pub fn clear_columns(&mut self) {
        self.columns.iter_mut().for_each(Column::clear);
    }

    /// Like the other writers, it takes and gives the position on the tape, which so stays in a register.
    #[inline(always)]
    fn value(&mut self, mut at: usize, place: u32, value: Value<'_>, definitions: &Definitions) -> usize {
        let shape = value.shape();
        if let Some(shape) = shape {
            at = self.cell(at, place, Sort::Class, shape.0.into());
        }
        let (sort, cell) = match value.data() {
            Data::NotCaptured => return at,
            Data::Null => (Sort::Class, NULL),
            Data::Masked | Data::Cycle => (Sort::Class, NOT_NULL),
            Data::Boolean(boolean) => (Sort::Boolean, boolean.into()),
            Data::Char(unit) => (Sort::Char, unit.into()),
            Data::Integer(integer) => (Sort::Integer, integer),
            Data::Float(real) => (Sort::Real, real_cell(real.into())),
            Data::Double(real) => (Sort::Real, real_cell(real)),
            Data::Text(text) => {
                if shape.is_some_and(|shape| !matches!(definitions[shape].layout, Layout::Enum)) {
                    at = self.cell(at, place, Sort::Length, text.length.into());
                }
                (Sort::Text, self.column(place, Sort::Text).encode(text))
            }
            Data::Object(_) | Data::Collection(_) => return self.contents(at, place, value, definitions),
        };
        self.cell(at, place, sort, cell)
    }

    fn contents(&mut self, mut at: usize, place: u32, value: Value<'_>, definitions: &Definitions) -> usize {
        match (value.data(), value.shape()) {
            _ if self.places[place as usize].variable.depth >= MAX_DEPTH => {}
            (Data::Object(object), Some(shape)) if object.inspected().next().is_some() => {
                let first = match self.places[place as usize].last_shape {
                    Some((last, first)) if last == shape => first,
                    _ => self.members_of(place, shape, definitions),
                };
                for (index, member) in object.inspected().enumerate() {
                    at = self.value(at, self.members[first + index], member, definitions);
                }
            }
            (Data::Collection(collection), _) => at = self.collection(at, place, collection, definitions),
            _ => {}
        }
        at
    }

    /// A map's keys are data, and never become part of a path.
    #[inline(never)]
    fn collection(&mut self, at: usize, place: u32, collection: Collection<'_>, definitions: &Definitions) -> usize {
        let mut at = self.cell(at, place, Sort::Size, collection.size().into());
        let is_map = collection.kind() == CollectionKind::Map;
        for (index, element) in collection.elements().enumerate() {
            let step = if is_map { 1 + index % 2 } else { 0 };
            if self.places[place as usize].elements[step] == NONE {
                self.places[place as usize].elements[step] = self.step(place, ELEMENT_STEPS[step].to_owned());
            }
            at = self.value(at, self.places[place as usize].elements[step], element, definitions);
        }
        at
    }

    #[inline(always)]
    fn cell(&mut self, at: usize, place: u32, sort: Sort, value: i64) -> usize {
        let column = place * SORTS as u32 + sort as u32;
        match self.tape.get_mut(at) {
            Some(cell) => *cell = Cell { value, column },
            None => self.lengthen_tape(Cell { value, column }),
        }
        at + 1
    }

    #[cold]
    fn lengthen_tape(&mut self, cell: Cell) {
        self.tape.push(cell);
    }

    #[inline(always)]
    fn column(&mut self, place: u32, sort: Sort) -> &mut Column {
        let mut index = self.places[place as usize].columns[sort as usize] as usize;
        if index >= self.columns.len() {
            index = self.add_column(place, sort);
        }
        &mut self.columns[index]
    }

    #[cold]
    fn add_column(&mut self, place: u32, sort: Sort) -> usize {
        let place = &mut self.places[place as usize];
        place.columns[sort as usize] = self.columns.len() as u32;
        self.columns.push(Column::new(Variable { sort, ..place.variable.clone() }));
        self.columns.len() - 1
    }

    #[inline(never)]
    fn members_of(&mut self, place: u32, shape: ShapeId, definitions: &Definitions) -> usize {
        let unused = self.members.len();
        let first = *self.members_by_shape.entry((place, shape)).or_insert(unused);
        if let (true, Layout::Inspectors(inspectors)) = (first == unused, &definitions[shape].layout) {
            for inspector in inspectors {
                let member = self.step(place, format!(".{}", inspector.name));
                self.members.push(member);
            }
        }
        self.places[place as usize].last_shape = Some((shape, first));
        first
    }

    fn step(&mut self, place: u32, step: String) -> u32 {
        *self.place_by_step.entry((place, step)).or_insert_with_key(|(_, step)| {
            let Variable { root, path, at_exit, .. } = &self.places[place as usize].variable;
            let variable = Variable::new(*root, &[path, step.as_str()].concat(), Sort::Class, *at_exit);
            self.places.push(Place::new(variable));
            self.places.len() as u32 - 1
        })
    }
}

impl Place {
    fn new(variable: Variable) -> Place {
        Place { columns: [NONE; SORTS], last_shape: None, elements: [NONE; ELEMENT_STEPS.len()], variable }
    }
}
