//! Source lines (JVMS 4.7.12).

use super::code::Code;
use super::reader::Reader;
use crate::Malformed;

/// All line entries of a method, by offset. Those that share an offset keep their order.
pub struct Lines(pub Vec<LineEntry>);

#[derive(Clone, Copy)]
pub struct LineEntry {
    pub start: u32,
    pub line: u16,
}

pub const LINE_NUMBER_TABLE: &[u8] = b"LineNumberTable";

impl Lines {
    pub fn of(code: &Code) -> Result<Self, Malformed> {
        let mut entries = Vec::new();
        for body in code.attributes_named(LINE_NUMBER_TABLE) {
            let table = Reader::new(body).table(|row| Ok(LineEntry { start: row.u16()?.into(), line: row.u16()? }))?;
            if entries.is_empty() {
                entries = table;
            } else {
                entries.extend(table);
            }
        }
        entries.sort_by_key(|entry| entry.start);
        Ok(Lines(entries))
    }

    pub fn first(&self) -> Option<u32> {
        self.0.first().map(|entry| entry.line.into())
    }

    /// The line that a stack trace shows. HotSpot takes the first entry at the offset, or else the last one before it.
    pub fn at(&self, offset: u32) -> Option<u32> {
        let (before, rest) = self.0.split_at(self.0.partition_point(|entry| entry.start < offset));
        rest.first().filter(|entry| entry.start == offset).or(before.last()).map(|entry| entry.line.into())
    }
}
