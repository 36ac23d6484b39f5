//! Files of sequences: one scenario a line, its events split by white space.

use std::path::Path;

use anyhow::{Result, bail};
use precedent_secrets::{MASK, Secrets, Verdict};
use rustc_hash::FxHashMap;

use crate::text::TextLines;

const MAX_LINE_BYTES: usize = 512 << 20;
const MAX_DISTINCT_EVENTS: usize = 1_000_000;
const MAX_EVENT_BYTES: usize = 4096;

/// Numbers events in the same way for all the files that it reads.
pub struct SequenceReader {
    secrets: Secrets,
    numbers: FxHashMap<Box<[u8]>, u32>,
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
        SequenceReader { secrets, numbers: FxHashMap::default(), events: Vec::new() }
    }

    pub fn read(&mut self, path: &Path, sink: &mut impl SequenceSink) -> Result<()> {
        let (mut lines, mut number) = (TextLines::open(path, MAX_LINE_BYTES)?, 0);
        while let Some(line) = lines.next()? {
            number += 1;
            self.events.clear();
            for word in line.split(|&byte| byte <= b' ').filter(|word| !word.is_empty()) {
                match self.numbers.get(word) {
                    Some(&event) => self.events.push(event),
                    None => self
                        .add(word, sink)
                        .map_err(|error| error.context(format!("{}, line {number}", path.display())))?,
                }
            }
            if !self.events.is_empty() {
                sink.sequence(number, &self.events)?;
            }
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
