//! The `Code` attribute (JVMS 4.7.3).

use std::ops::Range;

use super::class::Class;
use super::descriptor;
use super::instruction::{Instruction, decode};
use super::method::Method;
use super::reader::{Attribute, Reader};
use crate::Malformed;

/// A method with its code decoded.
pub struct Code<'c, 'a> {
    pub class: &'c Class<'a>,
    pub method: &'c Method<'a>,
    /// Where the attribute's body is in the class file.
    pub position: Range<usize>,
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: &'a [u8],
    pub instructions: Vec<Instruction<'a>>,
    pub handlers: Vec<Handler>,
    /// Each attribute with its name.
    pub attributes: Vec<(&'a [u8], Attribute<'a>)>,
}

#[derive(Clone, Copy)]
pub struct Handler {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    /// A class constant, or 0 to catch everything.
    pub catch_type: u16,
}

/// A row of a `LocalVariableTable`, or of a `LocalVariableTypeTable` with a signature for a descriptor.
pub struct LocalVariable {
    pub start: u16,
    pub length: u16,
    pub name_index: u16,
    pub descriptor_index: u16,
    pub slot: u16,
}

impl<'c, 'a> Code<'c, 'a> {
    pub fn parse(class: &'c Class<'a>, method: &'c Method<'a>) -> Result<Self, Malformed> {
        let position = method.code.clone().ok_or(Malformed("a method has no code"))?;
        let mut reader = Reader::new(class.bytes.get(position.clone()).unwrap_or_default());
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        let bytes = reader.take(length as usize)?;
        let handlers = reader.table(|row| {
            let (start, end, target) = (row.u16()?.into(), row.u16()?.into(), row.u16()?.into());
            Ok(Handler { start, end, target, catch_type: row.u16()? })
        })?;
        let attributes = reader.table(|row| {
            let attribute = row.attribute()?;
            Ok((class.pool.utf8(attribute.name_index)?, attribute))
        })?;
        reader.finish()?;

        let parameter_slots = usize::from(!method.is_static()) + descriptor::parameter_slots(method.descriptor);
        if parameter_slots > usize::from(max_locals).min(MAX_PARAMETER_SLOTS) {
            return Err(Malformed("a method has more parameters than room for them"));
        }
        let instructions = decode(bytes)?;
        Ok(Code { class, method, position, max_stack, max_locals, bytes, instructions, handlers, attributes })
    }

    /// The bodies of the attributes with this name.
    pub fn attributes_named(&self, name: &[u8]) -> impl Iterator<Item = &'a [u8]> {
        self.attributes.iter().filter(move |(found, _)| *found == name).map(|(_, attribute)| attribute.body)
    }

    /// The index of the instruction that starts at `offset`.
    pub fn index_at(&self, offset: u32) -> Result<usize, Malformed> {
        let found = self.instructions.binary_search_by_key(&offset, |instruction| instruction.offset);
        found.map_err(|_| Malformed("an offset is not the start of an instruction"))
    }

    /// The index of the first instruction at or after `offset`, or else the number of instructions.
    pub fn index_from(&self, offset: u32) -> usize {
        self.instructions.partition_point(|instruction| instruction.offset < offset)
    }
}

impl LocalVariable {
    pub fn parse_table(body: &[u8]) -> Result<Vec<Self>, Malformed> {
        Reader::new(body).table(|row| {
            let (start, length) = (row.u16()?, row.u16()?);
            Ok(LocalVariable { start, length, name_index: row.u16()?, descriptor_index: row.u16()?, slot: row.u16()? })
        })
    }
}

/// JVMS 4.3.3.
const MAX_PARAMETER_SLOTS: usize = 255;
