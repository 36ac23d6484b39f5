//! What can be true of one number, one sequence or one text, beyond its range and its values.

use super::column::{Column, Rows, each_row, highest_cell, mix, rows_where, variety_bit};
use super::variable::Sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Property {
    NonZero,
    PowerOfTwo,
    Ascending,
    Descending,
    NoDuplicates,
}

/// The witnesses for one variable's properties.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Properties {
    /// One bit for each [`Property`] that some value lacked.
    pub broken: u8,
    /// For a sequence: the calls in which it was complete and not empty.
    pub sequences: u64,
    /// For a sequence: the variety of those long enough to show an order.
    pub telling: u32,
    /// For a text: the kinds of character met, or [`ANY_CHARACTERS`].
    pub characters: u8,
    /// For a text: what all began with.
    pub prefix: Option<String>,
}

/// In the order of their bits.
pub(super) const CHARACTER_KINDS: [&str; 3] = ["0-9", "a-z", "A-Z"];
pub(super) const ANY_CHARACTERS: u8 = 15;

const MAX_PREFIX_BYTES: usize = 24;

impl Property {
    pub const OF_NUMBERS: [Property; 2] = [Property::NonZero, Property::PowerOfTwo];
    pub const OF_SEQUENCES: [Property; 3] = [Property::Ascending, Property::Descending, Property::NoDuplicates];

    pub fn holds_of_number(self, cell: i64) -> bool {
        if self == Property::NonZero { cell != 0 } else { cell > 0 && cell & (cell - 1) == 0 }
    }

    /// The rows that lack it. An order that is an accident of hashing is none.
    pub fn failing(self, column: Column<'_>) -> Rows {
        let top = highest_cell(column.sort);
        let sorted_by = |is_in_order: fn(&i64, &i64) -> bool| {
            let is_sorted = |cells: &[i64]| {
                cells.is_sorted_by(is_in_order) && (cells.len() < 2 || cells.iter().all(|&cell| cell <= top))
            };
            column.bulk.complete & !rows_where(column.bulk.ordered, |row| is_sorted(column.at(row)))
        };
        match self {
            Property::NonZero => column.failing(|cell| Property::NonZero.holds_of_number(cell)),
            Property::PowerOfTwo => column.failing(|cell| Property::PowerOfTwo.holds_of_number(cell)),
            Property::Ascending => sorted_by(i64::le),
            Property::Descending => sorted_by(i64::ge),
            Property::NoDuplicates => {
                let mut sorted = Vec::new();
                rows_where(column.bulk.complete, |row| {
                    column.at(row).clone_into(&mut sorted);
                    sorted.sort_unstable();
                    sorted.windows(2).any(|pair| pair[0] == pair[1])
                })
            }
        }
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Properties {
    pub fn has(&self, property: Property) -> bool {
        self.broken & property.bit() == 0
    }

    pub fn absorb(&mut self, column: Column<'_>) {
        if column.sort == Sort::Integer {
            self.test(&Property::OF_NUMBERS, column);
        }
        if column.bulk.complete != 0 {
            self.absorb_sequences(column);
        }
        if column.sort == Sort::Text && self.needs_text() {
            column.texts().for_each(|text| self.add_text(text));
        }
    }

    pub fn add_number(&mut self, cell: i64) {
        let lacking = Property::OF_NUMBERS.iter().filter(|property| !property.holds_of_number(cell));
        self.broken = lacking.fold(self.broken, |broken, property| broken | property.bit());
    }

    #[inline]
    pub fn add_text(&mut self, text: &str) {
        if self.characters != ANY_CHARACTERS {
            self.characters = widened(self.characters | characters_of(text));
        }
        match &mut self.prefix {
            Some(prefix) if text.as_bytes().starts_with(prefix.as_bytes()) => {}
            Some(prefix) => prefix.truncate(shared_length(prefix, text)),
            None => {
                // Digits and paths vary from run to run, however alike they are within one.
                let is_fixed = |byte: &u8| byte.is_ascii() && !byte.is_ascii_digit() && !matches!(byte, b'/' | b'\\');
                self.prefix = Some(text.bytes().take(MAX_PREFIX_BYTES).take_while(is_fixed).map(char::from).collect());
            }
        }
    }

    pub fn needs_text(&self) -> bool {
        self.characters != ANY_CHARACTERS || self.prefix.as_ref().is_none_or(|prefix| !prefix.is_empty())
    }

    pub fn merge(&mut self, other: &Properties) {
        self.broken |= other.broken;
        self.sequences = self.sequences.saturating_add(other.sequences);
        self.telling = if self.has_no_order() { 0 } else { self.telling | other.telling };
        self.characters = widened(self.characters | other.characters);
        match (&mut self.prefix, &other.prefix) {
            (Some(prefix), Some(other)) => prefix.truncate(shared_length(prefix, other)),
            (prefix @ None, other) => prefix.clone_from(other),
            (Some(_), None) => {}
        }
    }

    fn absorb_sequences(&mut self, column: Column<'_>) {
        self.sequences += u64::from(column.bulk.complete.count_ones());
        if !column.sort.is_ordered() {
            self.broken |= Property::Ascending.bit() | Property::Descending.bit();
        }
        self.test(&Property::OF_SEQUENCES, column);
        if self.has_no_order() {
            self.telling = 0;
        } else if self.telling != u32::MAX {
            let long = each_row(column.bulk.complete)
                .map(|row| column.at(row))
                .filter(|cells| cells.len() >= 3 && cells.first() != cells.last());
            self.telling =
                long.fold(self.telling, |bits, cells| bits | variety_bit(cells.iter().copied().fold(0, mix)));
        }
    }

    fn test(&mut self, properties: &[Property], column: Column<'_>) {
        for &property in properties {
            if self.has(property) && property.failing(column) != 0 {
                self.broken |= property.bit();
            }
        }
    }

    fn has_no_order(&self) -> bool {
        !Property::OF_SEQUENCES.iter().any(|&property| self.has(property))
    }
}

#[inline]
pub(super) fn characters_of(text: &str) -> u8 {
    let kind = |byte: u8| match byte {
        b'0'..=b'9' => 1,
        b'a'..=b'z' => 2,
        b'A'..=b'Z' => 4,
        _ => 8,
    };
    text.bytes().fold(0, |kinds, byte| kinds | kind(byte))
}

fn widened(characters: u8) -> u8 {
    if characters >= 8 { ANY_CHARACTERS } else { characters }
}

/// A prefix is ASCII, so any length is a character boundary.
fn shared_length(prefix: &str, text: &str) -> usize {
    prefix.bytes().zip(text.bytes()).take_while(|(left, right)| left == right).count()
}
