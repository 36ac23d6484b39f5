//! Learns and checks files of sequences.

use std::path::Path;

use anyhow::{Result, bail};
use precedent_analysis::accepting::Deltas;
use precedent_analysis::order::{Names, SequenceChecker, SequenceLearner};
use precedent_analysis::{Finding, Model, Place};
use precedent_import::{SequenceReader, SequenceSink, text_files};

use crate::arguments::Request;
use crate::inputs::secret_words;
use crate::status::counted;

/// How much was read.
#[derive(Clone, Copy, Default)]
pub struct Volume {
    pub sequences: u64,
    pub events: u64,
}

/// Where a sequence stands.
pub struct Line<'a> {
    pub path: &'a Path,
    pub number: u64,
    is_only_file: bool,
}

/// Also says how much was read.
pub fn learn(request: &Request) -> Result<(Model, String)> {
    let (mut names, mut learner) = (Names::default(), SequenceLearner::default());
    let volume = read(request, &mut names, |_, events, _| Ok(learner.observe(events)?))?;
    let scope = request.options.scope_pairs();
    Ok((Model { scope, ..learner.finish(&names) }, volume.to_string()))
}

pub fn check(request: &Request, model: &Model) -> Result<(Vec<Finding>, Deltas, String)> {
    let mut names = Names::default();
    let mut checker = SequenceChecker::new(model, &mut names);
    let volume = read(request, &mut names, |line, events, names| {
        let place =
            || Place { caller: None, file: Some(line.path.display().to_string()), line: line.number.try_into().ok() };
        checker.observe(events, names, || line.scenario(), place);
        Ok(())
    })?;
    let (findings, deltas) = checker.finish();
    Ok((findings, deltas, volume.to_string()))
}

pub fn read(
    request: &Request,
    names: &mut Names,
    mut take: impl FnMut(Line<'_>, &[u32], &Names) -> Result<()>,
) -> Result<Volume> {
    let files = text_files(&request.files)?;
    let (mut reader, mut volume) = (SequenceReader::new(&secret_words(request)), Volume::default());
    for path in &files {
        let take = |number, events: &[u32], names: &Names| {
            volume.sequences += 1;
            volume.events += events.len() as u64;
            take(Line { path, number, is_only_file: files.len() == 1 }, events, names)
        };
        reader.read(path, &mut Sink { names, take })?;
    }
    if volume.sequences == 0 {
        bail!("there is no sequence in {}; give one a line, with white space between its events", files[0].display());
    }
    Ok(volume)
}

impl Line<'_> {
    pub fn scenario(&self) -> String {
        if self.is_only_file { self.number.to_string() } else { format!("{}:{}", self.path.display(), self.number) }
    }
}

impl std::fmt::Display for Volume {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} in {}", counted(self.events, "event"), counted(self.sequences, "sequence"))
    }
}

struct Sink<'a, Take> {
    names: &'a mut Names,
    take: Take,
}

impl<Take: FnMut(u64, &[u32], &Names) -> Result<()>> SequenceSink for Sink<'_, Take> {
    fn number(&mut self, event: &str) -> u32 {
        self.names.symbol(event)
    }

    #[inline]
    fn sequence(&mut self, line: u64, events: &[u32]) -> Result<()> {
        (self.take)(line, events, self.names)
    }
}
