//! A bounds-checked cursor over big-endian bytes.

use crate::Malformed;

#[derive(Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
}

/// An attribute of a class, a member or a method's code (JVMS 4.7).
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub name_index: u16,
    pub body: &'a [u8],
}

const CUT_OFF: Malformed = Malformed("a structure is cut off");

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Reader { rest: bytes }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        self.rest.split_off(..length).ok_or(CUT_OFF)
    }

    pub fn u8(&mut self) -> Result<u8, Malformed> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Malformed> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Malformed> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn i32(&mut self) -> Result<i32, Malformed> {
        self.array().map(i32::from_be_bytes)
    }

    pub fn attribute(&mut self) -> Result<Attribute<'a>, Malformed> {
        let name_index = self.u16()?;
        let length = self.u32()?;
        Ok(Attribute { name_index, body: self.take(length as usize)? })
    }

    /// Reads a two-byte count, then that many items.
    pub fn table<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
        let count = usize::from(self.u16()?);
        let mut items = Vec::with_capacity(count.min(self.rest.len()));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn finish(self) -> Result<(), Malformed> {
        if self.rest.is_empty() { Ok(()) } else { Err(Malformed("a structure is followed by stray bytes")) }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (first, rest) = self.rest.split_first_chunk().ok_or(CUT_OFF)?;
        self.rest = rest;
        Ok(*first)
    }
}
