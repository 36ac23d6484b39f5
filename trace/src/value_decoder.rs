//! From a reference's bytes to a stored value.

use crate::wire::{Corrupt, Reader, WIPED, tag};
use crate::{CollectionKind, Data, Definitions, Identity, Inspector, Known, Layout, ShapeId, Text, Value, ValueStore};

/// Far above any depth setting. It bounds recursion on a damaged file.
const MAX_NESTING: u32 = 128;

pub(crate) struct ValueDecoder<'a, 'bytes> {
    pub reader: &'a mut Reader<'bytes>,
    pub store: &'a mut ValueStore,
    pub definitions: &'a Definitions,
}

impl ValueDecoder<'_, '_> {
    #[inline]
    pub fn reference(&mut self, tag: u64, nesting: u32) -> Result<(), Corrupt> {
        match tag {
            tag::NULL => self.store.push_null(),
            tag::NOT_CAPTURED => self.store.push_not_captured(),
            tag::MASKED => self.store.push_masked(),
            tag::CYCLE => self.store.push_cycle(),
            tag::UNCHANGED | tag::END | tag::PRIMITIVE => return Err(Corrupt),
            tag::SHALLOW => {
                let shape = self.next_shape()?;
                self.store.open_object(shape, None);
            }
            tag::IDENTIFIED => {
                let identity = Identity { id: self.reader.number()?, turn: self.reader.number()? as u32 };
                let shape = self.next_shape()?;
                self.shaped(shape, Some(identity), nesting)?;
            }
            _ => self.shaped(self.shape(tag)?, None, nesting)?,
        }
        Ok(())
    }

    fn shaped(&mut self, shape: ShapeId, identity: Option<Identity>, nesting: u32) -> Result<(), Corrupt> {
        if nesting > MAX_NESTING {
            return Err(Corrupt);
        }
        let definitions = self.definitions;
        match &definitions[shape].layout {
            Layout::Inspectors(inspectors) => self.object(shape, identity, inspectors, nesting)?,
            Layout::Known(known, parts) => self.known(shape, known, parts, nesting)?,
            Layout::Text | Layout::Enum => self.text(shape)?,
            &Layout::Boxed(primitive) => self.store.push_primitive(primitive, self.reader.signed()?, Some(shape)),
            &Layout::PrimitiveArray(primitive) => {
                let array = self.store.open_collection(shape, CollectionKind::List);
                let count = self.reader.number()?;
                for _ in 0..count {
                    self.store.push_primitive(primitive, self.reader.signed()?, None);
                }
                self.close(array, count as u32)?;
            }
            Layout::List => self.collection(shape, CollectionKind::List, nesting)?,
            Layout::Set => self.collection(shape, CollectionKind::Set, nesting)?,
            Layout::Map => self.collection(shape, CollectionKind::Map, nesting)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn object(
        &mut self,
        shape: ShapeId,
        identity: Option<Identity>,
        inspectors: &[Inspector],
        nesting: u32,
    ) -> Result<(), Corrupt> {
        let object = self.store.open_object(shape, identity);
        for inspector in inspectors {
            let tag = if inspector.is_bare { tag::PRIMITIVE } else { self.reader.number()? };
            match inspector.primitive {
                Some(primitive) if tag == tag::PRIMITIVE => {
                    self.store.push_primitive(primitive, self.reader.signed()?, None)
                }
                _ => self.reference(tag, nesting + 1)?,
            }
        }
        self.store.close_object(object);
        Ok(())
    }

    #[inline(never)]
    fn known(&mut self, shape: ShapeId, known: &Known, parts: &[Inspector], nesting: u32) -> Result<(), Corrupt> {
        let (mark, position) = (self.store.mark(), self.store.position());
        self.object(shape, None, parts, nesting)?;
        let Data::Object(object) = self.store.value(position).data() else { return Err(Corrupt) };
        let parts: Vec<Value> = object.inspected().collect();
        let (is_masked, spelled) = (parts.iter().any(|part| matches!(part.data(), Data::Masked)), known.spell(&parts));
        self.store.truncate(mark);
        match spelled {
            _ if is_masked => self.store.push_masked(),
            Some(kept) => {
                self.store.push_text(shape, Text { kept: &kept, length: kept.encode_utf16().count() as u32, cut: None })
            }
            None => drop(self.store.open_object(shape, None)),
        }
        Ok(())
    }

    #[inline]
    fn child(&mut self, nesting: u32) -> Result<(), Corrupt> {
        let tag = self.reader.number()?;
        self.reference(tag, nesting + 1)
    }

    fn collection(&mut self, shape: ShapeId, kind: CollectionKind, nesting: u32) -> Result<(), Corrupt> {
        let collection = self.store.open_collection(shape, kind);
        let mut count = 0;
        loop {
            match self.reader.number()? {
                tag::END => return self.close(collection, count),
                tag => self.reference(tag, nesting + 1)?,
            }
            if kind == CollectionKind::Map {
                self.child(nesting)?;
            }
            count += 1;
        }
    }

    fn close(&mut self, collection: u32, count: u32) -> Result<(), Corrupt> {
        let trailer = self.reader.number()?;
        let hash = if trailer & 1 != 0 { Some(self.reader.number()?) } else { None };
        self.store.close_collection(collection, count, (trailer >> 2) as u32, trailer & 2 != 0, hash);
        Ok(())
    }

    #[inline]
    fn text(&mut self, shape: ShapeId) -> Result<(), Corrupt> {
        let header = self.reader.number()?;
        let (count, is_utf16) = ((header >> 2) as u32, header & 2 != 0);
        let bytes = self.reader.bytes((count as usize) << usize::from(is_utf16))?;
        let (length, cut) = match header & 1 {
            0 => (count, None),
            _ => (self.reader.number()? as u32, Some(self.reader.number()?)),
        };
        let decoded: String;
        let is_ascii = !is_utf16 && bytes.is_ascii();
        if !is_ascii && bytes.windows(WIPED.len()).any(|window| window == WIPED) {
            self.store.push_masked();
            return Ok(());
        }
        let kept = if is_utf16 {
            let units = bytes.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
            decoded = char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
            &decoded
        } else if is_ascii {
            str::from_utf8(bytes).map_err(|_| Corrupt)?
        } else {
            decoded = bytes.iter().copied().map(char::from).collect();
            &decoded
        };
        self.store.push_text(shape, Text { kept, length, cut });
        Ok(())
    }

    fn next_shape(&mut self) -> Result<ShapeId, Corrupt> {
        let tag = self.reader.number()?;
        self.shape(tag)
    }

    #[inline]
    fn shape(&self, tag: u64) -> Result<ShapeId, Corrupt> {
        let index = tag.wrapping_sub(tag::FIRST_SHAPE);
        if index < self.definitions.shapes.len() as u64 { Ok(ShapeId(index as u32)) } else { Err(Corrupt) }
    }
}
