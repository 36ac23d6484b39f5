//! The smallest units of a chunk's bytes. The shim's `Wire.java` writes them, and `docs/formats.md` has the grammar.

/// Bytes that the shim cannot have written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its events are damaged")]
pub struct Corrupt;

/// A text that turned out to be a secret after it was written is overwritten with these bytes, and at least as many.
pub const WIPED: [u8; 6] = [0xff; 6];

const LONGEST_NUMBER: usize = 9;

/// An event starts with a number whose two low bits are one of these.
pub(crate) mod event {
    pub const ENTERED: u64 = 0;
    pub const RETURNED: u64 = 1;
    // 2 is a throw.
    pub const ABANDONED: u64 = 3;

    // These whole headers are no exits.
    pub const CONFIGURED: u64 = 7;
    pub const STEPPED: u64 = 11;
    /// Where an exit's header has what the call read, above the 16 bits of the return instruction.
    pub const READS_SHIFT: u32 = 18;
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

/// The bytes that are left. A function that is not inlined takes one by value and returns it, so that the caller's stays
/// in registers.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8]) -> Reader<'a> {
        Reader(bytes)
    }

    #[inline(always)]
    pub fn rest(self) -> &'a [u8] {
        self.0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The first byte's trailing zeros count the bytes that follow, so neither side loops or mispredicts a branch.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64, Corrupt> {
        let Some(bytes) = self.0.first_chunk::<LONGEST_NUMBER>() else {
            let (value, length) = last_number(self.0);
            return self.bytes(length).map(|_| value);
        };
        let (value, length) = unpack(bytes);
        self.0 = &self.0[length..];
        Ok(value)
    }

    /// A number that mostly takes one byte. The branch lets the processor read on before the byte has arrived.
    #[inline(always)]
    pub fn tag(&mut self) -> Result<u64, Corrupt> {
        match self.0 {
            [first, rest @ ..] if first & 1 == 1 => {
                self.0 = rest;
                Ok(u64::from(first >> 1))
            }
            _ => self.number(),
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

    /// Passes over `expected`, if it comes next.
    #[inline(always)]
    pub fn skip(&mut self, expected: &[u8]) -> bool {
        let Some((next, rest)) = self.0.split_at_checked(expected.len()) else { return false };
        // Most values are short, and two blocks that may overlap cost less than a call to `memcmp`.
        let is_same = match expected.len() {
            16..=32 => {
                next.first_chunk::<16>() == expected.first_chunk() && next.last_chunk::<16>() == expected.last_chunk()
            }
            _ => next == expected,
        };
        self.0 = if is_same { rest } else { self.0 };
        is_same
    }
}

/// From fewer bytes than the longest number has. If the number is cut off, its length is more than there are.
#[cold]
fn last_number(bytes: &[u8]) -> (u64, usize) {
    let mut padded = [0; LONGEST_NUMBER];
    padded[..bytes.len()].copy_from_slice(bytes);
    unpack(&padded)
}

/// A number and its length.
#[inline(always)]
fn unpack(bytes: &[u8; LONGEST_NUMBER]) -> (u64, usize) {
    /// By the count of bytes that follow the first.
    const VALUE_BITS: [u64; 8] = [bits(7), bits(14), bits(21), bits(28), bits(35), bits(42), bits(49), bits(56)];
    const fn bits(count: u32) -> u64 {
        (1 << count) - 1
    }
    match bytes {
        [0, word @ ..] => (u64::from_le_bytes(*word), LONGEST_NUMBER),
        [word @ .., _] => {
            let following = word[0].trailing_zeros() as usize;
            (u64::from_le_bytes(*word) >> (following + 1) & VALUE_BITS[following], following + 1)
        }
    }
}
