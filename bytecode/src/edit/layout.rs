//! Decides where everything goes in the edited code.

use std::ops::Range;

use super::{CatchAll, Edit, Point, Side};
use crate::classfile::code::Code;
use crate::classfile::instruction::{MAX_CODE_LENGTH, switch_padding};
use crate::{Malformed, SkipReason};

/// The new offsets of a method's old instructions and of its new pieces.
pub struct Layout<'l, 'a> {
    pub code: &'l Code<'l, 'a>,
    pub edit: &'l Edit,
    /// The pieces that original handlers must not cover, in code order.
    pub unshared: Vec<Range<u32>>,
    pub catch_alls: Vec<PlacedCatchAll<'l>>,
    /// One for each instruction, and one for the end of the original code.
    places: Vec<Place>,
}

pub struct PlacedCatchAll<'l> {
    pub handler: &'l CatchAll,
    pub offset: u32,
    pub covers: Vec<Range<u32>>,
}

impl<'l, 'a> Layout<'l, 'a> {
    pub fn new(code: &'l Code<'l, 'a>, edit: &'l Edit) -> Result<Self, SkipReason> {
        let mut places = Vec::with_capacity(code.instructions.len() + 1);
        let mut unshared = Vec::new();
        let mut insertions = edit.insertions.iter().peekable();
        let mut place_pieces = |index, side, mut offset: u32| {
            while let Some(insertion) = insertions.next_if(|next| next.instruction == index && next.side == side) {
                let end = offset + insertion.piece.len() as u32;
                if !insertion.shares_handlers && !code.handlers.is_empty() {
                    unshared.push(offset..end);
                }
                offset = end;
            }
            offset
        };
        let mut offset = edit.prologue.len() as u32;
        for (index, instruction) in code.instructions.iter().enumerate() {
            let start = place_pieces(index, Side::Before, offset);
            let mut length = instruction.bytes.len();
            if instruction.is_switch() {
                length = length - switch_padding(instruction.offset) + switch_padding(start);
            }
            let end = start + length as u32;
            places.push(Place { landing: offset, start, end });
            offset = place_pieces(index, Side::After, end);
        }
        places.push(Place { landing: offset, start: offset, end: offset });

        let mut layout = Layout { code, edit, unshared, catch_alls: Vec::new(), places };
        for handler in &edit.catch_alls {
            let covers = layout.joined(&handler.covers);
            if !covers.is_empty() {
                layout.catch_alls.push(PlacedCatchAll { handler, offset, covers });
                offset += handler.piece.len() as u32;
            }
        }
        check_length(code.bytes.len(), offset as usize)?;
        Ok(layout)
    }

    pub fn offset(&self, point: Point) -> u32 {
        match point {
            Point::Landing(index) => self.places[index].landing,
            Point::Start(index) => self.places[index].start,
            Point::End(index) => self.places[index].end,
        }
    }

    /// Where a jump to the instruction at an old offset lands now.
    pub fn landing(&self, old_offset: u32) -> Result<u32, Malformed> {
        Ok(self.offset(Point::Landing(self.code.index_at(old_offset)?)))
    }

    /// The new offset of a range's boundary in a table that describes the source. The prologue counts as part of what
    /// starts at 0. Compilers leave odd offsets in these tables, so one inside an instruction means the next.
    pub fn source_boundary(&self, old_offset: u32) -> u32 {
        if old_offset == 0 { 0 } else { self.offset(Point::Landing(self.code.index_from(old_offset))) }
    }

    /// The new start and length of a variable's scope.
    pub fn scope(&self, old_start: u16, old_length: u16) -> (u32, u32) {
        let start = self.source_boundary(old_start.into());
        (start, self.source_boundary(u32::from(old_start) + u32::from(old_length)) - start)
    }

    fn joined(&self, ranges: &[Range<Point>]) -> Vec<Range<u32>> {
        let mut joined: Vec<Range<u32>> = Vec::new();
        for range in ranges.iter().map(|range| self.offset(range.start)..self.offset(range.end)) {
            match joined.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ if range.is_empty() => {}
                _ => joined.push(range),
            }
        }
        joined
    }
}

struct Place {
    landing: u32,
    start: u32,
    end: u32,
}

/// HotSpot's `HugeMethodLimit`: a longer method is only ever interpreted.
const LONGEST_COMPILED_METHOD: usize = 8_000;

fn check_length(old: usize, new: usize) -> Result<(), SkipReason> {
    if old <= LONGEST_COMPILED_METHOD && new > LONGEST_COMPILED_METHOD {
        Err(SkipReason::CompileLimit)
    } else if new > MAX_CODE_LENGTH {
        Err(SkipReason::CodeTooLong)
    } else {
        Ok(())
    }
}
