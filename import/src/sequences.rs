//! Files of sequences: one scenario a line, its events split by white space.

use std::path::Path;

use anyhow::{Context, Result, bail};
use precedent_secrets::{MASK, Secrets, Verdict};
use rustc_hash::FxHashMap;

use crate::text::TextLines;

const MAX_LINE_BYTES: usize = 512 << 20;
const MAX_DISTINCT_EVENTS: usize = 1_000_000;
const MAX_EVENT_BYTES: usize = 4096;

const RECENT_WORDS: usize = 4096;

/// Fewer than 32 bytes, and then zeros.
type ShortWord = [u64; 4];

/// Numbers events in the same way for all the files that it reads.
pub struct SequenceReader {
    secrets: Secrets,
    numbers: FxHashMap<Box<[u8]>, u32>,
    /// The latest short words, by their hash.
    recent: Box<[(ShortWord, u32); RECENT_WORDS]>,
    events: Vec<u32>,
}

/// Takes the sequences of a file.
pub trait SequenceSink {
    /// Asked once for each spelling.
    fn number(&mut self, event: &str) -> u32;
    /// `line` counts from 1. A blank line is no sequence.
    fn sequence(&mut self, line: u64, events: &[u32]) -> Result<()>;
}

impl SequenceReader {
    pub fn new(secret_words: &[String]) -> SequenceReader {
        let secrets = Secrets::new(secret_words, std::iter::empty());
        SequenceReader {
            secrets,
            numbers: FxHashMap::default(),
            recent: Box::new([([0; 4], 0); RECENT_WORDS]),
            events: Vec::new(),
        }
    }

    pub fn read(&mut self, path: &Path, sink: &mut impl SequenceSink) -> Result<()> {
        let (mut lines, mut number) = (TextLines::open(path, MAX_LINE_BYTES)?, 0);
        while let Some(line) = lines.next()? {
            number += 1;
            self.split(line, sink).with_context(|| format!("{}, line {number}", path.display()))?;
            if !self.events.is_empty() {
                sink.sequence(number, &self.events)?;
            }
        }
        Ok(())
    }

    fn split(&mut self, mut line: &[u8], sink: &mut impl SequenceSink) -> Result<()> {
        self.events.clear();
        while let Some((&first, rest)) = line.split_first() {
            if first <= b' ' {
                line = rest;
                continue;
            }
            let (short, length) = first_word(line);
            let place =
                short.iter().fold(0, |hash: u64, part| hash.rotate_left(9) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let recent = &mut self.recent[(place >> 52) as usize % RECENT_WORDS];
            // `==` would load two parts at once, and wait for the stores that have just written them.
            let difference = recent.0.iter().zip(short).fold(0, |bits, (known, part)| bits | known ^ part);
            if length < size_of::<ShortWord>() && difference == 0 {
                self.events.push(recent.1);
            } else if let Some(&event) = self.numbers.get(&line[..length]) {
                *recent = (short, event);
                self.events.push(event);
            } else {
                self.add(&line[..length], sink)?;
            }
            line = line.get(length + 1..).unwrap_or_default();
        }
        Ok(())
    }

    #[cold]
    fn add(&mut self, word: &[u8], sink: &mut impl SequenceSink) -> Result<()> {
        if word.len() > MAX_EVENT_BYTES {
            bail!("an event is longer than the limit of {MAX_EVENT_BYTES} bytes; split events by white space");
        } else if self.numbers.len() == MAX_DISTINCT_EVENTS {
            bail!("there are more than the limit of {MAX_DISTINCT_EVENTS} distinct events");
        }
        // Unicode has more kinds of space, and files that were joined have byte-order marks inside.
        let text = String::from_utf8_lossy(word);
        for event in
            text.split(|letter: char| letter.is_whitespace() || letter == '\u{feff}').filter(|it| !it.is_empty())
        {
            self.events.push(sink.number(if self.secrets.verdict(event) == Verdict::Secret { MASK } else { event }));
            if event == text {
                self.numbers.extend(self.events.last().map(|&number| (word.into(), number)));
            }
        }
        Ok(())
    }
}

/// The word's beginning and its length. It looks for a space or a control character in eight bytes at once.
#[inline(always)]
fn first_word(line: &[u8]) -> (ShortWord, usize) {
    const EACH: u64 = u64::MAX / 255;
    let mut short = [0; 4];
    for (index, part) in short.iter_mut().enumerate() {
        let rest = &line[8 * index..];
        let padded = || rest.iter().rev().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte));
        *part = rest.first_chunk().map_or_else(padded, |&bytes| u64::from_le_bytes(bytes));
        let spaces = part.wrapping_sub(EACH * u64::from(b' ' + 1)) & !*part & EACH << 7;
        if spaces != 0 {
            let length = spaces.trailing_zeros() / 8;
            *part &= (1 << (8 * length)) - 1;
            return (short, 8 * index + length as usize);
        }
    }
    (short, line.iter().position(|&byte| byte <= b' ').unwrap_or(line.len()))
}
