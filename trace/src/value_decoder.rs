//! From a reference's bytes to a stored value.

use crate::form::{Field, Form};
use crate::wire::{Corrupt, Reader, WIPED, tag};
use crate::{CollectionKind, Data, Definitions, Identity, Inspector, Known, Layout, ShapeId, Text, Value, ValueStore};

/// Far above any depth setting. It bounds recursion on a damaged file.
const MAX_NESTING: u32 = 128;

const FIRST_BYTES: [u128; 16] = {
    let mut masks = [0; 16];
    let mut count = 1;
    while count < masks.len() {
        masks[count] = masks[count - 1] << 8 | 0xff;
        count += 1;
    }
    masks
};

pub(crate) struct ValueDecoder<'a> {
    pub store: &'a mut ValueStore,
    pub definitions: &'a Definitions,
}

/// Aligned, so that `str::from_utf8` checks it in one step.
#[repr(align(16))]
struct TextBlock([u8; 16]);

impl ValueDecoder<'_> {
    /// Only the commonest kinds are decoded here, since it is inlined in several places.
    #[inline(always)]
    pub fn reference(&mut self, tag: u64, reader: &mut Reader<'_>, nesting: u32) -> Result<(), Corrupt> {
        let index = tag.wrapping_sub(tag::FIRST_SHAPE) as usize;
        let shape = ShapeId(index as u32);
        match self.definitions.forms.get(index) {
            Some(Form::Object(fields)) => *reader = self.object(shape, None, fields, *reader, nesting)?,
            Some(Form::Text) => self.text(shape, reader)?,
            Some(Form::Other) => *reader = self.other(shape, *reader, nesting)?,
            None => *reader = self.unshaped(tag, *reader, nesting)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn unshaped<'b>(&mut self, tag: u64, mut reader: Reader<'b>, nesting: u32) -> Result<Reader<'b>, Corrupt> {
        match tag {
            tag::NULL => self.store.push_null(),
            tag::NOT_CAPTURED => self.store.push_not_captured(),
            tag::MASKED => self.store.push_masked(),
            tag::CYCLE => self.store.push_cycle(),
            tag::SHALLOW => drop(self.store.open_object(self.next_shape(&mut reader)?, None)),
            tag::IDENTIFIED => {
                let identity = Identity { id: reader.number()?, turn: reader.number()? as u32 };
                let shape = self.next_shape(&mut reader)?;
                return match &self.definitions.forms[shape.index()] {
                    Form::Object(fields) if nesting > 0 => {
                        let position = self.store.position();
                        self.object(shape, Some(identity), fields, reader, nesting)
                            .inspect(|_| self.store.set_held(position))
                    }
                    Form::Object(fields) => self.object(shape, Some(identity), fields, reader, nesting),
                    Form::Text => self.any_text(shape, reader),
                    Form::Other => self.other(shape, reader, nesting),
                };
            }
            _ => return Err(Corrupt),
        }
        Ok(reader)
    }

    #[inline(never)]
    fn other<'b>(&mut self, shape: ShapeId, mut reader: Reader<'b>, nesting: u32) -> Result<Reader<'b>, Corrupt> {
        match &self.definitions[shape].layout {
            Layout::Known(known, parts) => self.known(shape, known, parts, reader, nesting),
            Layout::Inspectors(_) | Layout::Text | Layout::Enum => unreachable!("these have forms of their own"),
            &Layout::Boxed(primitive) => {
                self.store.push_primitive(primitive, reader.signed()?, Some(shape));
                Ok(reader)
            }
            &Layout::PrimitiveArray(primitive) => {
                let array = self.store.open_collection(shape, CollectionKind::List);
                let count = reader.tag()?;
                for _ in 0..count {
                    self.store.push_primitive(primitive, reader.signed()?, None);
                }
                self.close(array, count as u32, reader)
            }
            Layout::List => self.collection(shape, CollectionKind::List, reader, nesting),
            Layout::Set => self.collection(shape, CollectionKind::Set, reader, nesting),
            Layout::Map => self.collection(shape, CollectionKind::Map, reader, nesting),
        }
    }

    #[inline(never)]
    fn object<'b>(
        &mut self,
        shape: ShapeId,
        identity: Option<Identity>,
        fields: &[Field],
        mut reader: Reader<'b>,
        nesting: u32,
    ) -> Result<Reader<'b>, Corrupt> {
        let (object, inner) = (self.store.open_object(shape, identity), deeper(nesting)?);
        for &field in fields {
            match field {
                Field::Bare(kind) => self.store.push(kind, None, reader.signed()? as u64, 0),
                Field::Tagged(primitive) => match (reader.tag()?, primitive) {
                    (tag::PRIMITIVE, Some(kind)) => self.store.push(kind, None, reader.signed()? as u64, 0),
                    (tag, _) => self.reference(tag, &mut reader, inner)?,
                },
            }
        }
        self.store.close_object(object);
        Ok(reader)
    }

    #[inline(never)]
    fn known<'b>(
        &mut self,
        shape: ShapeId,
        known: &Known,
        parts: &[Inspector],
        reader: Reader<'b>,
        nesting: u32,
    ) -> Result<Reader<'b>, Corrupt> {
        let (mark, position) = (self.store.mark(), self.store.position());
        let reader = self.object(shape, None, &Field::all(parts), reader, nesting)?;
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
        Ok(reader)
    }

    fn collection<'b>(
        &mut self,
        shape: ShapeId,
        kind: CollectionKind,
        mut reader: Reader<'b>,
        nesting: u32,
    ) -> Result<Reader<'b>, Corrupt> {
        let (collection, inner) = (self.store.open_collection(shape, kind), deeper(nesting)?);
        let mut count = 0;
        loop {
            match reader.tag()? {
                tag::END => return self.close(collection, count, reader),
                tag => self.reference(tag, &mut reader, inner)?,
            }
            if kind == CollectionKind::Map {
                self.reference(reader.tag()?, &mut reader, inner)?;
            }
            count += 1;
        }
    }

    fn close<'b>(&mut self, collection: u32, count: u32, mut reader: Reader<'b>) -> Result<Reader<'b>, Corrupt> {
        let trailer = reader.tag()?;
        let hash = if trailer & 1 != 0 { Some(reader.number()?) } else { None };
        self.store.close_collection(collection, count, (trailer >> 2) as u32, trailer & 2 != 0, hash);
        Ok(reader)
    }

    /// Most texts are short and ASCII. Those are handled as one block, without a loop.
    #[inline(always)]
    pub fn text(&mut self, shape: ShapeId, reader: &mut Reader<'_>) -> Result<(), Corrupt> {
        let mut after = *reader;
        let header = after.tag()?;
        if let (count @ 0..16, 0, Some(&bytes)) = (header >> 2, header & 3, after.rest().first_chunk()) {
            let letters = u128::from_le_bytes(bytes) & FIRST_BYTES[count as usize];
            let block = TextBlock(letters.to_le_bytes());
            if letters & u128::from_le_bytes([0x80; 16]) == 0 {
                // Slicing tells the compiler the length, which makes the copy one instruction.
                let block = &str::from_utf8(&block.0).map_err(|_| Corrupt)?[..size_of::<TextBlock>()];
                self.store.push_short_text(shape, block, count as u32);
                after.bytes(count as usize)?;
                *reader = after;
                return Ok(());
            }
        }
        *reader = self.any_text(shape, *reader)?;
        Ok(())
    }

    #[inline(never)]
    fn any_text<'b>(&mut self, shape: ShapeId, mut reader: Reader<'b>) -> Result<Reader<'b>, Corrupt> {
        let header = reader.number()?;
        let (count, is_utf16) = ((header >> 2) as u32, header & 2 != 0);
        let bytes = reader.bytes((count as usize) << usize::from(is_utf16))?;
        let (length, cut) = match header & 1 {
            0 => (count, None),
            _ => (reader.number()? as u32, Some(reader.number()?)),
        };
        let decoded: String;
        let is_ascii = !is_utf16 && bytes.is_ascii();
        if !is_ascii && bytes.windows(WIPED.len()).any(|window| window == WIPED) {
            self.store.push_masked();
            return Ok(reader);
        }
        let kept = if is_utf16 {
            let units = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes);
            decoded = char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
            &decoded
        } else if is_ascii {
            str::from_utf8(bytes).map_err(|_| Corrupt)?
        } else {
            decoded = bytes.iter().copied().map(char::from).collect();
            &decoded
        };
        self.store.push_text(shape, Text { kept, length, cut });
        Ok(reader)
    }

    #[inline(always)]
    fn next_shape(&self, reader: &mut Reader<'_>) -> Result<ShapeId, Corrupt> {
        let index = reader.tag()?.wrapping_sub(tag::FIRST_SHAPE);
        if index < self.definitions.shapes.len() as u64 { Ok(ShapeId(index as u32)) } else { Err(Corrupt) }
    }
}

fn deeper(nesting: u32) -> Result<u32, Corrupt> {
    if nesting < MAX_NESTING { Ok(nesting + 1) } else { Err(Corrupt) }
}
