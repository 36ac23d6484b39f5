//! Relocates the type annotations of a method's code (JVMS 4.7.20).

use super::Point;
use super::layout::Layout;
use super::output::{put_offset, put_u16};
use crate::classfile::reader::Reader;
use crate::{Malformed, SkipReason};

/// `handler_rows` gives the new row of each original exception handler.
pub fn write_type_annotations(
    out: &mut Vec<u8>,
    old: &[u8],
    layout: &Layout,
    handler_rows: &[u16],
) -> Result<(), SkipReason> {
    let mut reader = Reader::new(old);
    let count = reader.u16()?;
    put_u16(out, count);
    for _ in 0..count {
        write_target(out, &mut reader, layout, handler_rows)?;
        let unchanged = reader.rest();
        let path_length = reader.u8()?;
        reader.take(2 * usize::from(path_length))?;
        skip_annotation(&mut reader, MAX_NESTING)?;
        out.extend_from_slice(&unchanged[..unchanged.len() - reader.rest().len()]);
    }
    Ok(())
}

const LOCAL_VARIABLE: u8 = 0x40;
const RESOURCE_VARIABLE: u8 = 0x41;
const EXCEPTION_PARAMETER: u8 = 0x42;
const INSTANCEOF: u8 = 0x43;
const CAST: u8 = 0x47;
const METHOD_REFERENCE_TYPE_ARGUMENT: u8 = 0x4B;

/// Bounds the recursion, which runs on the stack of whichever thread loads the class.
const MAX_NESTING: u32 = 32;

fn write_target(out: &mut Vec<u8>, old: &mut Reader, layout: &Layout, handler_rows: &[u16]) -> Result<(), Malformed> {
    let target_type = old.u8()?;
    out.push(target_type);
    match target_type {
        LOCAL_VARIABLE | RESOURCE_VARIABLE => {
            let count = old.u16()?;
            put_u16(out, count);
            for _ in 0..count {
                let (start, length) = layout.scope(old.u16()?, old.u16()?);
                put_offset(out, start);
                put_offset(out, length);
                put_u16(out, old.u16()?);
            }
        }
        EXCEPTION_PARAMETER => {
            let row = old.u16()?;
            put_u16(out, handler_rows.get(usize::from(row)).copied().unwrap_or(row));
        }
        INSTANCEOF..=METHOD_REFERENCE_TYPE_ARGUMENT => {
            put_offset(out, layout.offset(Point::Start(layout.code.index_from(old.u16()?.into()))));
            if target_type >= CAST {
                out.push(old.u8()?);
            }
        }
        // Targets outside code hold no offsets. Some releases of javac put them here all the same.
        0x13..=0x15 => {}
        0x00 | 0x01 | 0x16 => out.push(old.u8()?),
        0x10..=0x12 | 0x17 => put_u16(out, old.u16()?),
        _ => return Err(Malformed("a type annotation has an unknown target")),
    }
    Ok(())
}

fn skip_annotation(reader: &mut Reader, nesting_left: u32) -> Result<(), Malformed> {
    let _type = reader.u16()?;
    for _ in 0..reader.u16()? {
        let _name = reader.u16()?;
        skip_value(reader, nesting_left)?;
    }
    Ok(())
}

fn skip_value(reader: &mut Reader, nesting_left: u32) -> Result<(), Malformed> {
    let nesting_left = nesting_left.checked_sub(1).ok_or(Malformed("annotations are nested too deeply"))?;
    match reader.u8()? {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => reader.take(2).map(drop),
        b'e' => reader.take(4).map(drop),
        b'@' => skip_annotation(reader, nesting_left),
        b'[' => (0..reader.u16()?).try_for_each(|_| skip_value(reader, nesting_left)),
        _ => Err(Malformed("an annotation holds an unknown kind of value")),
    }
}
