//! The smallest units of a chunk's bytes. The shim's `Wire.java` writes them, and `docs/formats.md` has the grammar.

/// Bytes that the shim cannot have written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its events are damaged")]
pub struct Corrupt;

/// A text that turned out to be a secret after it was written is overwritten with these bytes, and at least as many.
pub const WIPED: [u8; 6] = [0xff; 6];

/// An event starts with a number whose two low bits are one of these.
pub(crate) mod event {
    pub const ENTERED: u64 = 0;
    pub const RETURNED: u64 = 1;
    pub const THREW: u64 = 2;
    pub const ABANDONED: u64 = 3;
}

/// A reference starts with one of these.
pub(crate) mod tag {
    pub const NULL: u64 = 0;
    pub const NOT_CAPTURED: u64 = 1;
    pub const MASKED: u64 = 2;
    pub const CYCLE: u64 = 3;
    pub const UNCHANGED: u64 = 4;
    pub const END: u64 = 5;
    pub const SHALLOW: u64 = 6;
    pub const IDENTIFIED: u64 = 7;
    pub const PRIMITIVE: u64 = 8;
    pub const FIRST_SHAPE: u64 = 9;
}

pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// The first byte's trailing zeros count the bytes that follow, so neither side loops or mispredicts a branch.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64, Corrupt> {
        match self.0.first_chunk::<8>() {
            Some(&word) if word[0] != 0 => {
                let (value, length) = unpack(u64::from_le_bytes(word));
                self.0 = &self.0[length..];
                Ok(value)
            }
            _ => self.long_or_last_number(),
        }
    }

    #[inline(always)]
    pub fn signed(&mut self) -> Result<i64, Corrupt> {
        self.number().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    #[inline(always)]
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], Corrupt> {
        self.0.split_off(..count).ok_or(Corrupt)
    }

    fn long_or_last_number(&mut self) -> Result<u64, Corrupt> {
        let first = *self.0.first().ok_or(Corrupt)?;
        let mut word = [0; 8];
        if first == 0 {
            word.copy_from_slice(&self.bytes(9)?[1..]);
            return Ok(u64::from_le_bytes(word));
        }
        let bytes = self.bytes(first.trailing_zeros() as usize + 1)?;
        word[..bytes.len()].copy_from_slice(bytes);
        Ok(unpack(u64::from_le_bytes(word)).0)
    }
}

#[inline(always)]
fn unpack(word: u64) -> (u64, usize) {
    let length = word.trailing_zeros() + 1;
    ((word << (64 - 8 * length)) >> (64 - 7 * length), length as usize)
}
