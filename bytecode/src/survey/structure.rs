//! A hash of what reflection shows of a class, which is all that a library can know of it without calling it.

use xxhash_rust::xxh3::xxh3_64;

use crate::classfile::pool::Constant;
use crate::classfile::reader::Reader;
use crate::{Class, Malformed, Pool, access};

/// Annotations nest no deeper in any class that a compiler wrote.
const MAX_NESTING: u32 = 32;

/// Fields count in their order, which serialisers follow, and methods in any. Synthetic members do not count.
pub fn structure_hash(class: &Class) -> Result<u64, Malformed> {
    let mut outline = Outline { pool: &class.pool, bytes: Vec::new() };
    let mut reader = Reader::new(class.after_pool());
    outline.add(reader.take(2)?);
    for _class_and_superclass in 0..2 {
        outline.add(class.pool.class_name(reader.u16()?).unwrap_or_default());
    }
    reader.table(|interface| class.pool.class_name(interface.u16()?).map(|name| outline.add(name)))?;
    let fields = reader.table(|field| member_hash(&class.pool, field))?;
    let mut methods = reader.table(|method| member_hash(&class.pool, method))?;
    methods.sort_unstable();
    fields.into_iter().chain(methods).flatten().for_each(|hash| outline.add(&hash.to_le_bytes()));
    outline.attributes(&mut reader)?;
    Ok(xxh3_64(&outline.bytes))
}

fn member_hash(pool: &Pool, reader: &mut Reader) -> Result<Option<u64>, Malformed> {
    let mut outline = Outline { pool, bytes: Vec::new() };
    let (flags, name) = (reader.u16()?, pool.utf8(reader.u16()?)?);
    outline.add(&flags.to_le_bytes());
    outline.add(name);
    outline.text(reader)?;
    outline.attributes(reader)?;
    // JaCoCo gives an interface an initialiser. Kotlin does not flag its lambdas as synthetic.
    let is_hidden =
        flags & access::SYNTHETIC != 0 || name == b"<clinit>" || name.windows(7).any(|part| part == b"$lambda");
    Ok((!is_hidden).then(|| xxh3_64(&outline.bytes)))
}

/// The parts of a class or a member, with each constant in place of its index.
struct Outline<'p, 'a> {
    pool: &'p Pool<'a>,
    bytes: Vec<u8>,
}

impl Outline<'_, '_> {
    fn add(&mut self, part: &[u8]) {
        self.bytes.extend((part.len() as u16).to_le_bytes().iter().chain(part));
    }

    fn text(&mut self, reader: &mut Reader) -> Result<(), Malformed> {
        self.pool.utf8(reader.u16()?).map(|text| self.add(text))
    }

    fn attributes(&mut self, reader: &mut Reader) -> Result<(), Malformed> {
        let mut attributes = reader.table(|row| {
            let attribute = row.attribute()?;
            Ok((self.pool.utf8(attribute.name_index)?, attribute.body))
        })?;
        attributes.sort_unstable_by_key(|&(name, _)| name);
        for (name, body) in attributes {
            let body = &mut Reader::new(body);
            match name {
                b"Signature" => self.text(body)?,
                b"AnnotationDefault" => self.element(body, 0)?,
                b"RuntimeVisibleAnnotations" => self.annotations(body)?,
                b"RuntimeVisibleParameterAnnotations" => (0..body.u8()?).try_for_each(|_| self.annotations(body))?,
                _ => {}
            }
        }
        Ok(())
    }

    /// JVMS 4.7.16.
    fn annotations(&mut self, reader: &mut Reader) -> Result<(), Malformed> {
        reader.table(|annotation| self.annotation(annotation, 0)).map(|_| self.add(&[]))
    }

    fn annotation(&mut self, reader: &mut Reader, nesting: u32) -> Result<(), Malformed> {
        self.text(reader)?;
        reader.table(|pair| self.text(pair).and_then(|()| self.element(pair, nesting))).map(drop)
    }

    fn element(&mut self, reader: &mut Reader, nesting: u32) -> Result<(), Malformed> {
        match reader.u8()? {
            _ if nesting == MAX_NESTING => Err(Malformed("annotations nest too deeply")),
            b's' | b'c' => self.text(reader),
            b'e' => self.text(reader).and_then(|()| self.text(reader)),
            b'@' => self.annotation(reader, nesting + 1),
            b'[' => reader.table(|element| self.element(element, nesting + 1)).map(|_| self.add(&[])),
            _ => match self.pool.constant(reader.u16()?)? {
                Constant::Bits(bits) => {
                    self.add(&bits.to_le_bytes());
                    Ok(())
                }
                _ => Err(Malformed("an annotation's number is none")),
            },
        }
    }
}
