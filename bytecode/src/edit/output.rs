//! Writes the numbers and counted structures of the class file format.

use crate::SkipReason;

pub fn put_u16(out: &mut Vec<u8>, value: u16) {
    out.extend_from_slice(&value.to_be_bytes());
}

/// Writes an offset or a length within code whose size has been checked.
pub fn put_offset(out: &mut Vec<u8>, offset: u32) {
    put_u16(out, offset as u16);
}

/// Writes a two-byte count, then the items that `write` writes and counts.
pub fn put_counted(
    out: &mut Vec<u8>,
    write: impl FnOnce(&mut Vec<u8>) -> Result<usize, SkipReason>,
) -> Result<(), SkipReason> {
    let start = out.len();
    put_u16(out, 0);
    let count = narrow(write(out)?)?;
    out[start..start + 2].copy_from_slice(&count.to_be_bytes());
    Ok(())
}

/// Writes a four-byte length, then the bytes that `write` writes.
pub fn put_sized(
    out: &mut Vec<u8>,
    write: impl FnOnce(&mut Vec<u8>) -> Result<(), SkipReason>,
) -> Result<(), SkipReason> {
    let start = out.len();
    out.extend_from_slice(&[0; 4]);
    write(out)?;
    let length = u32::try_from(out.len() - start - 4).map_err(|_| SkipReason::MethodFull)?;
    out[start..start + 4].copy_from_slice(&length.to_be_bytes());
    Ok(())
}

pub fn narrow(count: usize) -> Result<u16, SkipReason> {
    u16::try_from(count).map_err(|_| SkipReason::MethodFull)
}
