//! A text file as users bring it: gzipped or not, UTF-8 or UTF-16, with any line ends.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use memchr::{memchr, memchr2};

use crate::tracked::Tracked;

const READ_BYTES: usize = 256 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Text has no zero byte, and few binary files go this far without one.
const SNIFFED_BYTES: usize = 4096;

/// The path that stands for standard input.
const STANDARD_INPUT: &str = "-";

pub(crate) struct TextLines {
    path: PathBuf,
    input: Box<dyn Read>,
    buffer: Vec<u8>,
    /// The part of the buffer that was read but not yet given out.
    start: usize,
    end: usize,
    is_exhausted: bool,
    max_line_bytes: usize,
    /// Of the last line given out, from 1.
    number: u64,
}

/// Each path is a file, standard input, or a folder whose visible files all count. None comes twice.
pub fn text_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        add_files(path, &mut files).map_err(|error| unreadable(path, error))?;
        if files.len() == before {
            bail!("there is no file in {}", path.display());
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

impl TextLines {
    pub fn open(path: &Path, max_line_bytes: usize) -> Result<TextLines> {
        let input = decoded(path).map_err(|error| unreadable(path, error))?;
        let (buffer, start, end, is_exhausted, number) = Default::default();
        let mut lines =
            TextLines { path: path.to_owned(), input, buffer, start, end, is_exhausted, max_line_bytes, number };
        lines.refill()?;
        if memchr(0, &lines.buffer[..lines.end.min(SNIFFED_BYTES)]).is_some() {
            bail!("{} is a binary file; give text, plain or gzipped", path.display());
        }
        Ok(lines)
    }

    /// Without its end. Its bytes may be invalid UTF-8.
    #[inline]
    pub fn next(&mut self) -> Result<Option<&[u8]>> {
        Ok(self.next_with_end()?.map(|(line, _)| line))
    }

    /// Also gives whether the line had an end.
    #[inline]
    pub fn next_with_end(&mut self) -> Result<Option<(&[u8], bool)>> {
        let mut searched = 0;
        let (length, ending) = loop {
            let rest = &self.buffer[self.start..self.end];
            match memchr2(b'\n', b'\r', &rest[searched..]).map(|at| searched + at) {
                Some(at) if rest[at] == b'\n' => break (at, 1),
                Some(at) if at + 1 < rest.len() || self.is_exhausted => {
                    break (at, 1 + usize::from(rest.get(at + 1) == Some(&b'\n')));
                }
                None if self.is_exhausted && rest.is_empty() => return Ok(None),
                None if self.is_exhausted => break (rest.len(), 0),
                _ if rest.len() > self.max_line_bytes => return Err(self.too_long()),
                found => searched = found.unwrap_or(rest.len()),
            }
            self.refill()?;
        };
        if length > self.max_line_bytes {
            return Err(self.too_long());
        }
        self.number += 1;
        self.start += length + ending;
        Ok(Some((&self.buffer[self.start - length - ending..][..length], ending > 0)))
    }

    fn too_long(&self) -> anyhow::Error {
        let (path, line, megabytes) = (self.path.display(), self.number + 1, self.max_line_bytes >> 20);
        anyhow!("cannot read {path}: line {line} is longer than the limit of {megabytes} MB")
    }

    fn refill(&mut self) -> Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        self.buffer.resize(self.buffer.len().max(self.end + READ_BYTES), 0);
        let wanted = self.end + SNIFFED_BYTES;
        while self.end < wanted && !self.is_exhausted {
            let read = self.input.read(&mut self.buffer[self.end..]).map_err(|error| unreadable(&self.path, error))?;
            self.end += read;
            self.is_exhausted = read == 0;
        }
        Ok(())
    }
}

fn decoded(path: &Path) -> io::Result<Box<dyn Read>> {
    let raw: Box<dyn Read> =
        if path == Path::new(STANDARD_INPUT) { Box::new(io::stdin()) } else { Box::new(Tracked(File::open(path)?)) };
    let mut raw = BufReader::new(raw);
    let plain: Box<dyn Read> =
        if raw.fill_buf()?.starts_with(&GZIP_MAGIC) { Box::new(MultiGzDecoder::new(raw)) } else { Box::new(raw) };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain)))
}

fn add_files(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries: Vec<PathBuf> = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    entries.retain(|entry| entry.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    entries.retain(|entry| !(entry.is_symlink() && entry.is_dir()));
    entries.sort();
    entries.iter().try_for_each(|entry| add_files(entry, files))
}

fn unreadable(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow!("cannot read {}: {error}", path.display())
}
