//! Finds and replays traces: those that `record` keeps, and Daikon's.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use precedent_trace::chunk::{Chunk, SLOT_BYTES, SLOTS};
use precedent_trace::file::{BUFFER_EXTENSION, Block, EXTENSION, ReadError, Reader};
use precedent_trace::{Decoder, Definitions, Observer, Run, Tally, Verdict};

use crate::daikon::{Dtrace, is_named_for_daikon};
use crate::tracked::Tracked;

/// The trace of one JVM.
pub struct Trace {
    pub path: PathBuf,
    pub run: Run,
    dtrace: Option<Dtrace>,
}

pub struct Replayed {
    /// A trace that breaks off is good as far as it goes.
    pub verdict: Verdict,
    pub warning: Option<String>,
    /// If not, the trace does not tell which call made which.
    pub has_nesting: bool,
    source: Source,
}

enum Source {
    Decoded(Box<Decoder>),
    Imported(Box<Definitions>),
}

impl Replayed {
    pub fn definitions(&self) -> &Definitions {
        match &self.source {
            Source::Decoded(decoder) => decoder.definitions(),
            Source::Imported(definitions) => definitions,
        }
    }

    pub fn tests(&self) -> Tally {
        match &self.source {
            Source::Decoded(decoder) => decoder.tally(),
            Source::Imported(_) => Tally::default(),
        }
    }

    pub(crate) fn of_import(
        definitions: Definitions,
        verdict: Verdict,
        warning: Option<String>,
        has_nesting: bool,
    ) -> Replayed {
        Replayed { verdict, warning, has_nesting, source: Source::Imported(definitions.into()) }
    }
}

impl Trace {
    /// Each path is a trace or a folder of traces. They come in the order in which they began.
    pub fn find(paths: &[PathBuf]) -> Result<Vec<Trace>> {
        let mut traces = Vec::new();
        for path in paths {
            for file in files_at(path)? {
                traces.push(Trace::open(&file).map_err(|error| unusable(&file, error))?);
            }
        }
        traces.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
        traces.dedup_by_key(|trace| trace.path.canonicalize().unwrap_or_else(|_| trace.path.clone()));
        Ok(traces)
    }

    /// Each path is a `.dtrace`, a `.decls` or a folder of them. Each trace is a run of its own, with the given scope.
    pub fn find_daikon(paths: &[PathBuf], scope: &[(String, String)], secret_words: &[String]) -> Result<Vec<Trace>> {
        let trace = |dtrace: Dtrace| {
            let run = Run { id: dtrace.path.display().to_string(), scope: scope.to_vec(), ..Run::default() };
            Trace { path: dtrace.path.clone(), run, dtrace: Some(dtrace) }
        };
        Ok(Dtrace::find(paths, secret_words)?.into_iter().map(trace).collect())
    }

    /// On an error, the observer has seen every event before it.
    pub fn replay(&self, observer: &mut impl Observer) -> Result<Replayed> {
        match &self.dtrace {
            Some(dtrace) => dtrace.replay(observer),
            None => self.decode(observer).map_err(|error| unusable(&self.path, error)),
        }
    }

    /// Whether the replay showed the text to be a secret, perhaps only after an innocent use of it.
    pub fn is_secret(&self, text: &str) -> bool {
        self.dtrace.as_ref().is_some_and(|dtrace| dtrace.secrets.verdict(text) == precedent_secrets::Verdict::Secret)
    }

    fn open(path: &Path) -> Result<Trace, ReadError> {
        match reader(path)?.read()? {
            Block::Run(run) => Ok(Trace { path: path.to_owned(), run, dtrace: None }),
            _ => Err(ReadError::Damaged),
        }
    }

    fn sort_key(&self) -> (i64, &str, u32) {
        (self.run.started_millis, &self.run.id, self.run.process)
    }

    fn decode(&self, observer: &mut impl Observer) -> Result<Replayed, ReadError> {
        // Read first: a JVM that still runs moves chunks from the buffer to the file.
        let buffer = fs::read(self.path.with_extension(BUFFER_EXTENSION)).ok();
        let mut reader = reader(&self.path)?;
        let (mut decoder, mut verdict) = (Box::<Decoder>::default(), None);
        let mut last_tickets = VecDeque::new();
        loop {
            match reader.read() {
                Ok(Block::Run(_)) => {}
                Ok(Block::Definitions(definitions)) => {
                    definitions.into_iter().for_each(|definition| decoder.define(definition));
                }
                Ok(Block::Chunk { ticket, thread, scenario, events }) => {
                    let chunk = Chunk { ticket, thread, scenario, events };
                    decoder.decode(&chunk, observer).map_err(|_| ReadError::Damaged)?;
                    last_tickets.push_front(ticket);
                    last_tickets.truncate(SLOTS);
                }
                Ok(Block::Conclusion(conclusion)) => {
                    decoder.conclude(conclusion, observer).map_err(|_| ReadError::Damaged)?;
                }
                Ok(Block::End(ending)) => verdict = Some(ending),
                Err(ReadError::CutOff) if verdict.is_some() || buffer.is_some() => break,
                Err(error) => return Err(error),
            }
        }
        if let (None, Some(buffer)) = (verdict, buffer) {
            let mut chunks: Vec<Chunk> = buffer.chunks(SLOT_BYTES).filter_map(Chunk::in_slot).collect();
            chunks.sort_by_key(|chunk| chunk.ticket);
            // The JVM may have died between appending a chunk and freeing its slot.
            for chunk in chunks.iter().filter(|chunk| !last_tickets.contains(&chunk.ticket)) {
                decoder.decode(chunk, observer).map_err(|_| ReadError::Damaged)?;
            }
        }
        decoder.finish(observer);
        let path = self.path.display();
        let warning = format!("the JVM of {path} was killed or still runs; read to its last whole event");
        Ok(Replayed {
            verdict: verdict.unwrap_or(Verdict::Stopped),
            warning: verdict.is_none().then_some(warning),
            has_nesting: true,
            source: Source::Decoded(decoder),
        })
    }
}

fn reader(path: &Path) -> Result<Reader<BufReader<Tracked>>, ReadError> {
    Reader::new(BufReader::new(Tracked(File::open(path)?)))
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        // A shell's `DIR/*` names the buffer of a killed JVM too.
        let is_buffer = path.extension().is_some_and(|extension| extension == BUFFER_EXTENSION);
        return Ok(vec![if is_buffer { path.with_extension(EXTENSION) } else { path.to_owned() }]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| unusable(path, error.into()))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    if files.is_empty() {
        bail!("there is no trace in {}; make one with 'precedent record -o DIR -- COMMAND'", path.display());
    }
    Ok(files)
}

fn unusable(path: &Path, error: ReadError) -> anyhow::Error {
    let remedy = match error {
        ReadError::Newer(_) => "upgrade Precedent",
        ReadError::CutOff | ReadError::Damaged => "copy its whole folder again, or record it again",
        ReadError::Foreign if is_named_for_daikon(path) => "for Daikon's files, use --from daikon",
        ReadError::Foreign | ReadError::Io(_) => "give a folder that 'precedent record' wrote, or a command after --",
    };
    anyhow!("cannot read the trace {}: {error}; {remedy}", path.display())
}
