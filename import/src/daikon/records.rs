//! Splits a file into records, which blank lines separate. Comments, gzip and CRLF end here.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;

use flate2::read::MultiGzDecoder;
use memchr::{memchr, memchr_iter, memmem};

use super::Fault;
use crate::tracked::Tracked;

const READ_BYTES: usize = 128 << 10;
const MAX_RECORD_BYTES: usize = 256 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Records {
    input: Box<dyn Read>,
    buffer: Vec<u8>,
    /// The part of the buffer that was read but not yet given out.
    unread: Range<usize>,
    record: Range<usize>,
    lines_before_buffer: u64,
    blank_line: memmem::Finder<'static>,
    is_exhausted: bool,
    /// The gzip stream broke off.
    pub is_cut_off: bool,
}

impl Records {
    pub fn new(mut file: File) -> Result<Records, Fault> {
        let mut magic = Vec::new();
        file.rewind()?;
        file.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic)?;
        file.rewind()?;
        let file = Tracked(file);
        Ok(Records {
            input: if magic == GZIP_MAGIC { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) },
            buffer: Vec::new(),
            unread: 0..0,
            record: 0..0,
            lines_before_buffer: 0,
            blank_line: memmem::Finder::new(b"\n\n"),
            is_exhausted: false,
            is_cut_off: false,
        })
    }

    /// Moves to the next record, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Fault> {
        loop {
            let (start, rest) = (self.unread.start, &self.buffer[self.unread.clone()]);
            if rest.first() == Some(&b'\n') {
                self.unread.start += 1;
                continue;
            }
            let is_aside = is_aside(rest);
            let end = if is_aside { memchr(b'\n', rest) } else { self.blank_line.find(rest) };
            let length = match end {
                Some(end) => end + 1,
                None if !self.is_exhausted => {
                    self.refill()?;
                    continue;
                }
                None if rest.is_empty() => return Ok(false),
                None => rest.len(),
            };
            self.record = start..start + length;
            self.unread.start += length;
            if !is_aside {
                return Ok(true);
            }
            let version = self.text().strip_prefix(b"decl-version").map(<[u8]>::trim_ascii);
            if end.is_some() && version.is_some_and(|version| version != b"2.0") {
                return Err(self.locate(Fault::at(0, "only versions 1 and 2.0 of the format are known")));
            }
        }
    }

    /// Each line ends in a line feed, except perhaps the file's last.
    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.record.clone()]
    }

    /// Whether the file ends before the blank line that should close this record.
    #[inline]
    pub fn is_unclosed(&self) -> bool {
        self.unread.is_empty()
    }

    /// Turns a place in the record into a line of the file.
    pub fn locate(&self, fault: Fault) -> Fault {
        match fault {
            Fault::InRecord { offset, problem } => Fault::AtLine { line: self.line_at(offset), problem },
            located => located,
        }
    }

    pub fn line_at(&self, offset: usize) -> u64 {
        let end = (self.record.start + offset).min(self.unread.end);
        self.lines_before_buffer + memchr_iter(b'\n', &self.buffer[..end]).count() as u64 + 1
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Fault> {
        let is_first = self.buffer.is_empty();
        self.lines_before_buffer += memchr_iter(b'\n', &self.buffer[..self.unread.start]).count() as u64;
        self.buffer.copy_within(self.unread.clone(), 0);
        let kept = self.unread.len();
        (self.unread, self.record) = (0..kept, 0..0);
        if kept > MAX_RECORD_BYTES {
            return Err(self.locate(Fault::at(0, format!("the record is over {} MB long", MAX_RECORD_BYTES >> 20))));
        }
        // Doubling keeps the repeated search through a long record linear.
        let wanted = kept + kept.max(READ_BYTES);
        self.buffer.resize(wanted.max(self.buffer.len()), 0);
        while self.unread.end < wanted && !self.is_exhausted {
            match self.input.read(&mut self.buffer[self.unread.end..wanted]) {
                Ok(0) => self.is_exhausted = true,
                Ok(count) => self.unread.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    (self.is_exhausted, self.is_cut_off) = (true, true);
                }
                Err(error) => return Err(self.locate(Fault::at(self.unread.end, error))),
            }
        }
        if is_first && memchr(0, &self.buffer[..self.unread.end.min(16)]).is_some() {
            return Err(self.locate(Fault::at(0, "this is not UTF-8 text, plain or in gzip")));
        }
        if is_first && self.buffer.starts_with(BYTE_ORDER_MARK) {
            self.unread.start = BYTE_ORDER_MARK.len();
        }
        self.drop_carriage_returns(kept);
        Ok(())
    }

    /// One inside a string is escaped, so all of them belong to line ends.
    fn drop_carriage_returns(&mut self, from: usize) {
        let Some(first) = memchr(b'\r', &self.buffer[from..self.unread.end]) else { return };
        let mut end = from + first;
        for index in from + first..self.unread.end {
            self.buffer[end] = self.buffer[index];
            end += usize::from(self.buffer[index] != b'\r');
        }
        self.unread.end = end;
    }
}

/// A line that stands between records and says nothing about values.
#[inline]
pub fn is_aside(line: &[u8]) -> bool {
    line.starts_with(b"#")
        || line.starts_with(b"//")
        || line.starts_with(b"decl-version")
        || line.starts_with(b"var-comparability")
        || line.starts_with(b"input-language")
}

/// The first line without its end, and the rest.
#[inline]
pub fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    memchr(b'\n', text).map_or((text, &[]), |end| (&text[..end], &text[end + 1..]))
}
