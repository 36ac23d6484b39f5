//! The derived variables `a[i]` and `a[i - 1]`. One exists only if its index was in range in every call, which is also
//! the sign that the index and the sequence have to do with each other.

use super::column::{Bulk, Column, Rows, each_row};
use super::table::Table;
use super::variable::{Sort, Subscript, Variable};

const MAX_SEQUENCES: usize = 4;
const MAX_INDEXES: usize = 6;

/// A table's own columns, and after them the derived ones.
pub(super) struct Columns {
    pub table: Table,
    derived: Vec<Derived>,
}

/// Derived columns are numbered from here, so that the table can still grow.
const FIRST_DERIVED: usize = usize::MAX / 2;

struct Derived {
    source: (usize, usize, bool),
    present: Rows,
    cells: Vec<i64>,
    bulk: Bulk,
}

/// The derived variables that the sorted `variables` allow.
pub(super) fn candidates<'a>(variables: impl Iterator<Item = &'a Variable> + Clone) -> Vec<Variable> {
    let is_list = |variable: &&Variable| {
        variable.is_sequence()
            && variable.path.ends_with("[]")
            && variable.extent().path.len() + 2 == variable.path.len()
            && variable.depth <= 2
            && !matches!(variable.sort, Sort::Size | Sort::Length)
    };
    let is_index = |variable: &&Variable| {
        variable.depth <= 1 && variable.sort == Sort::Integer && !variable.is_element() && variable.subscript.is_none()
    };
    let mut derived = Vec::new();
    for sequence in variables.clone().filter(is_list).take(MAX_SEQUENCES) {
        for index in variables.clone().filter(is_index).take(MAX_INDEXES) {
            let subscripted = |is_previous| Variable {
                subscript: Some(Subscript { index: index.clone(), is_previous }.into()),
                ..sequence.clone()
            };
            derived.extend([false, true].map(subscripted));
        }
    }
    derived.sort_unstable();
    derived
}

impl Columns {
    pub fn new(table: Table) -> Columns {
        Columns { table, derived: Vec::new() }
    }

    /// The variable's column, given the table's sorted layout. A derived one is filled from now on.
    pub fn bind(&mut self, variable: &Variable, layout: &[(Variable, usize)]) -> Option<usize> {
        let find = |wanted: &Variable| {
            layout.binary_search_by(|(known, _)| known.cmp(wanted)).ok().map(|found| layout[found].1)
        };
        let Some(subscript) = &variable.subscript else { return find(variable) };
        let source =
            (find(&Variable { subscript: None, ..variable.clone() })?, find(&subscript.index)?, subscript.is_previous);
        let index = self.derived.iter().position(|known| known.source == source).unwrap_or_else(|| {
            self.derived.push(Derived { source, present: 0, cells: Vec::new(), bulk: Bulk::default() });
            self.derived.len() - 1
        });
        self.derived[index].fill(&self.table);
        Some(FIRST_DERIVED + index)
    }

    /// Fills the derived columns that are still wanted.
    pub fn derive(&mut self, is_wanted: impl Fn(usize) -> bool) {
        let wanted = (FIRST_DERIVED..).zip(&mut self.derived).filter(|(column, _)| is_wanted(*column));
        wanted.for_each(|(_, derived)| derived.fill(&self.table));
    }

    pub fn is_derived(column: usize) -> bool {
        column >= FIRST_DERIVED
    }

    #[inline]
    pub fn get(&self, column: usize) -> Column<'_> {
        let Some(derived) = column.checked_sub(FIRST_DERIVED).map(|index| &self.derived[index]) else {
            return self.table.column(column);
        };
        let sort = self.table.variable(derived.source.0).sort;
        Column { sort, present: derived.present, cells: &derived.cells, bulk: &derived.bulk }
    }
}

impl Derived {
    fn fill(&mut self, table: &Table) {
        let (sequence, index) = (table.column(self.source.0), table.column(self.source.1));
        self.present = 0;
        self.cells.resize(table.rows(), 0);
        for row in each_row(sequence.bulk.ordered & index.present) {
            let position = usize::try_from(index.cells[row].wrapping_sub(self.source.2.into()));
            if let Some(&element) = position.ok().and_then(|position| sequence.at(row).get(position)) {
                self.cells[row] = element;
                self.present |= 1 << row;
            }
        }
    }
}
