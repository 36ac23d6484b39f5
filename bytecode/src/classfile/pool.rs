//! The constant pool (JVMS 4.4). Strings stay bytes, as they may hold lone surrogates that `str` cannot.

use std::borrow::Cow;

use super::reader::Reader;
use crate::Malformed;

/// An index of a constant pool's entries.
pub struct Pool<'a> {
    bytes: &'a [u8],
    /// Where each entry's tag is. Index 0 and the upper halves of longs and doubles hold `UNUSABLE`.
    positions: Vec<u32>,
}

/// A reference to a field or a method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Member<'a> {
    pub class: &'a [u8],
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
}

/// What `ldc` can load without running code.
pub(crate) enum Constant<'a> {
    /// An integer's value, or a floating-point number's raw bits.
    Bits(i64),
    Text(&'a [u8]),
    Class,
}

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

impl<'a> Pool<'a> {
    /// Reads the form that JVMTI's `GetConstantPool` returns: `count` is one more than the last index, and `bytes`
    /// starts with the first entry.
    pub fn parse(count: u16, bytes: &'a [u8]) -> Result<Self, Malformed> {
        use tag::*;
        let count = usize::from(count);
        let mut reader = Reader::new(bytes);
        let mut positions = Vec::with_capacity(count);
        positions.push(UNUSABLE);
        while positions.len() < count {
            // 65,535 entries of at most 65,538 bytes each could pass four gigabytes.
            let position = u32::try_from(bytes.len() - reader.rest().len());
            positions.push(position.map_err(|_| Malformed("the constant pool is too large"))?);
            let length = match reader.u8()? {
                UTF8 => usize::from(reader.u16()?),
                CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 2,
                METHOD_HANDLE => 3,
                INTEGER | FLOAT | FIELD | METHOD | INTERFACE_METHOD | NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => 4,
                LONG | DOUBLE => {
                    positions.push(UNUSABLE);
                    8
                }
                _ => return Err(Malformed("a constant has an unknown tag")),
            };
            reader.take(length)?;
        }
        if positions.len() != count {
            return Err(Malformed("the constant pool's count does not fit its entries"));
        }
        Ok(Pool { bytes: &bytes[..bytes.len() - reader.rest().len()], positions })
    }

    pub(crate) fn count(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub(crate) fn utf8(&self, index: u16) -> Result<&'a [u8], Malformed> {
        let mut entry = self.entry(index, &[tag::UTF8])?;
        let length = entry.u16()?;
        entry.take(length.into())
    }

    pub(crate) fn class_name(&self, index: u16) -> Result<&'a [u8], Malformed> {
        self.utf8(self.entry(index, &[tag::CLASS])?.u16()?)
    }

    /// Passes ask this of every instruction, and most have no constant.
    #[inline(always)]
    pub(crate) fn member(&self, index: u16) -> Result<Member<'a>, Malformed> {
        if index == 0 { Err(Malformed("a member has the index 0")) } else { self.member_at(index) }
    }

    fn member_at(&self, index: u16) -> Result<Member<'a>, Malformed> {
        let mut entry = self.entry(index, &[tag::FIELD, tag::METHOD, tag::INTERFACE_METHOD])?;
        let class = self.class_name(entry.u16()?)?;
        let (name, descriptor) = self.name_and_type(entry.u16()?)?;
        Ok(Member { class, name, descriptor })
    }

    /// The name and descriptor of a dynamic constant or call site.
    pub(crate) fn dynamic(&self, index: u16) -> Result<(&'a [u8], &'a [u8]), Malformed> {
        let mut entry = self.entry(index, &[tag::DYNAMIC, tag::INVOKE_DYNAMIC])?;
        let _bootstrap_method = entry.u16()?;
        self.name_and_type(entry.u16()?)
    }

    pub(crate) fn class_names(&self) -> impl Iterator<Item = &'a [u8]> {
        self.indexes().filter_map(|index| self.class_name(index).ok())
    }

    pub(crate) fn method_handle_targets(&self) -> impl Iterator<Item = Member<'a>> {
        self.indexes().filter_map(|index| Some(self.method_handle(index).ok()?.1))
    }

    /// Its kind of reference, and its target.
    pub(crate) fn method_handle(&self, index: u16) -> Result<(u8, Member<'a>), Malformed> {
        let mut entry = self.entry(index, &[tag::METHOD_HANDLE])?;
        Ok((entry.u8()?, self.member(entry.u16()?)?))
    }

    pub(crate) fn method_type(&self, index: u16) -> Result<&'a [u8], Malformed> {
        self.utf8(self.entry(index, &[tag::METHOD_TYPE])?.u16()?)
    }

    /// Which row of the `BootstrapMethods` attribute a call site uses.
    pub(crate) fn bootstrap_number(&self, index: u16) -> Result<u16, Malformed> {
        self.entry(index, &[tag::INVOKE_DYNAMIC])?.u16()
    }

    pub(crate) fn constant(&self, index: u16) -> Result<Constant<'a>, Malformed> {
        if let Ok(mut entry) = self.entry(index, &[tag::INTEGER, tag::FLOAT]) {
            Ok(Constant::Bits(entry.i32()?.into()))
        } else if let Ok(mut entry) = self.entry(index, &[tag::LONG, tag::DOUBLE]) {
            Ok(Constant::Bits(i64::from(entry.i32()?) << 32 | i64::from(entry.u32()?)))
        } else if let Ok(mut entry) = self.entry(index, &[tag::STRING]) {
            self.utf8(entry.u16()?).map(Constant::Text)
        } else {
            self.class_name(index).map(|_| Constant::Class)
        }
    }

    pub(crate) fn indexes(&self) -> impl Iterator<Item = u16> {
        1..self.positions.len() as u16
    }

    fn name_and_type(&self, index: u16) -> Result<(&'a [u8], &'a [u8]), Malformed> {
        let mut entry = self.entry(index, &[tag::NAME_AND_TYPE])?;
        Ok((self.utf8(entry.u16()?)?, self.utf8(entry.u16()?)?))
    }

    fn entry(&self, index: u16, tags: &[u8]) -> Result<Reader<'a>, Malformed> {
        let position = self.positions.get(usize::from(index)).copied().unwrap_or(UNUSABLE);
        match self.bytes.get(position as usize..) {
            Some([tag, rest @ ..]) if tags.iter().any(|wanted| wanted == tag) => Ok(Reader::new(rest)),
            _ => Err(Malformed("an index names no constant of the right kind")),
        }
    }
}

/// Decodes a pool string, with U+FFFD for a lone surrogate.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    simd_cesu8::mutf8::decode_lossy(bytes)
}

const UNUSABLE: u32 = u32::MAX;
