//! The lines of a sample: its point, perhaps a nonce, and a name, a value and a modification bit for each variable.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::Fault;
use super::declarations::{Variable, plain_name};
use super::records::{is_aside, split_line};

pub const NONCE_LINE: &str = "this_invocation_nonce\n";

pub struct Head<'a> {
    pub point: &'a [u8],
    /// A hash of the text that pairs an exit with its entry.
    pub nonce: Option<u64>,
    /// Where the variables begin.
    pub length: usize,
}

impl Head<'_> {
    #[inline]
    pub fn of(record: &[u8]) -> Head<'_> {
        let (point, rest) = split_line(record);
        let (nonce, rest) = match rest.strip_prefix(NONCE_LINE.as_bytes()).map(split_line) {
            Some((nonce, rest)) => (Some(xxh3_64(nonce)), rest),
            None => (None, rest),
        };
        Head { point, nonce, length: record.len() - rest.len() }
    }
}

/// Adds where the value of each variable stands, from `position` to the record's end.
#[inline]
pub fn find_values(
    record: &[u8],
    mut position: usize,
    variables: &[Variable],
    values: &mut Vec<Range<usize>>,
) -> Result<(), Fault> {
    for variable in variables {
        let start = match record[position..].starts_with(&variable.line) {
            true => position + variable.line.len(),
            false => past_respelled_name(record, position, &variable.name)?,
        };
        let end = line_end(record, start);
        position = match record[end..] {
            [b'\n', b'0'..=b'2', b'\n', ..] => end + 3,
            [b'\n', b'0'..=b'2'] => end + 2,
            _ => return Err(Fault::at(end + 1, format!("the value of {} needs a 0, 1 or 2 after it", variable.name))),
        };
        values.push(start..end);
    }
    let is_idle = |line: &[u8]| line.trim_ascii().is_empty() || is_aside(line);
    match position == record.len() || record[position..].split(|&byte| byte == b'\n').all(is_idle) {
        true => Ok(()),
        false => Err(Fault::at(position, "the record goes on after its last declared variable")),
    }
}

/// Most values are short, and eight bytes at a time find their end sooner than a call would.
#[inline]
fn line_end(record: &[u8], start: usize) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let mut position = start;
    while let Some(&bytes) = record[position..].first_chunk() {
        let differences = u64::from_le_bytes(bytes) ^ (ONES * u64::from(b'\n'));
        let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zeros != 0 {
            return position + zeros.trailing_zeros() as usize / 8;
        }
        position += 8;
    }
    position + record[position..].iter().take_while(|&&byte| byte != b'\n').count()
}

/// A declaration of one format may serve a trace of the other.
#[cold]
fn past_respelled_name(record: &[u8], position: usize, name: &str) -> Result<usize, Fault> {
    let (line, rest) = split_line(&record[position..]);
    match plain_name(line) == name {
        true => Ok(record.len() - rest.len()),
        false => Err(Fault::at(position, format!("the declaration has the variable {name} here"))),
    }
}
