//! Expands the frames of a `StackMapTable` (JVMS 4.7.4), each of which is stored as a change to the one before.

use super::code::Code;
use super::descriptor;
use super::instruction::Kind;
use super::reader::Reader;
use crate::Malformed;

/// A verification type. A long or a double is one of these, but two slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type<'a> {
    Top,
    Int,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    /// A class constant.
    Class(u16),
    /// A class that may have no constant yet, as a parameter's need not.
    Named(&'a [u8]),
    /// Made by the `new` at this offset.
    Uninitialized(u16),
}

/// A cursor over a method's frames. It starts at the implicit frame that the descriptor gives.
#[derive(Clone)]
pub struct Frames<'a> {
    pub locals: Vec<Type<'a>>,
    pub stack: Vec<Type<'a>>,
    reader: Reader<'a>,
    remaining: u16,
    least_next_offset: u32,
}

pub const STACK_MAP_TABLE: &[u8] = b"StackMapTable";

pub mod frame_type {
    pub const SAME: u8 = 0;
    pub const ONE_STACK_ITEM: u8 = 64;
    pub const FIRST_RESERVED: u8 = 128;
    pub const ONE_STACK_ITEM_EXTENDED: u8 = 247;
    pub const SAME_EXTENDED: u8 = 251;
    pub const FULL: u8 = 255;
}

impl<'a> Frames<'a> {
    pub fn of(code: &Code<'_, 'a>) -> Result<Self, Malformed> {
        let mut locals = Vec::with_capacity(code.max_locals.into());
        if code.class.starts_uninitialized(code.method) {
            locals.push(Type::UninitializedThis);
        } else if !code.method.is_static() {
            locals.push(Type::Named(code.class.name));
        }
        locals.extend(descriptor::raw_parameters(code.method.descriptor).map(Type::of));

        let table = code.attributes_named(STACK_MAP_TABLE).next().filter(|_| code.class.uses_frames());
        let mut reader = Reader::new(table.unwrap_or(&[0, 0]));
        Ok(Frames { locals, stack: Vec::new(), remaining: reader.u16()?, reader, least_next_offset: 0 })
    }

    /// Moves to the next frame and returns its offset.
    pub fn advance(&mut self) -> Result<Option<u32>, Malformed> {
        use frame_type::*;
        let Some(remaining) = self.remaining.checked_sub(1) else { return Ok(None) };
        self.remaining = remaining;
        self.stack.clear();
        let reader = &mut self.reader;
        let frame_type = reader.u8()?;
        let delta = match frame_type {
            SAME..FIRST_RESERVED => u16::from(frame_type % ONE_STACK_ITEM),
            FIRST_RESERVED..ONE_STACK_ITEM_EXTENDED => return Err(Malformed("a frame has an unknown type")),
            ONE_STACK_ITEM_EXTENDED.. => reader.u16()?,
        };
        match frame_type {
            SAME..ONE_STACK_ITEM => {}
            ONE_STACK_ITEM..=ONE_STACK_ITEM_EXTENDED => self.stack.push(Type::parse(reader)?),
            FULL => (self.locals, self.stack) = (reader.table(Type::parse)?, reader.table(Type::parse)?),
            SAME_EXTENDED.. => {
                for _ in SAME_EXTENDED..frame_type {
                    self.locals.push(Type::parse(reader)?);
                }
            }
            _ => {
                let kept = self.locals.len().checked_sub(usize::from(SAME_EXTENDED - frame_type));
                self.locals.truncate(kept.ok_or(Malformed("a frame drops more locals than there are"))?);
            }
        }
        let offset = self.least_next_offset.saturating_add(delta.into());
        self.least_next_offset = offset.saturating_add(1);
        Ok(Some(offset))
    }
}

impl<'a> Type<'a> {
    pub fn slots(&self) -> usize {
        if matches!(self, Type::Long | Type::Double) { 2 } else { 1 }
    }

    fn of(field_descriptor: &'a [u8]) -> Self {
        match (Kind::of(field_descriptor), field_descriptor) {
            (Kind::Int, _) => Type::Int,
            (Kind::Long, _) => Type::Long,
            (Kind::Float, _) => Type::Float,
            (Kind::Double, _) => Type::Double,
            (Kind::Reference, [b'L', name @ .., b';']) => Type::Named(name),
            (Kind::Reference, array) => Type::Named(array),
        }
    }

    fn parse(reader: &mut Reader) -> Result<Self, Malformed> {
        Ok(match reader.u8()? {
            0 => Type::Top,
            1 => Type::Int,
            2 => Type::Float,
            3 => Type::Double,
            4 => Type::Long,
            5 => Type::Null,
            6 => Type::UninitializedThis,
            7 => Type::Class(reader.u16()?),
            8 => Type::Uninitialized(reader.u16()?),
            _ => return Err(Malformed("a frame holds an unknown type")),
        })
    }
}
