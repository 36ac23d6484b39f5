//! The trace file: a version line, then checksummed blocks.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};

use crate::chunk::Chunk;
use crate::{Conclusion, Definition, Run, ScenarioId, Verdict};

pub const EXTENSION: &str = "trace";
/// Beside a trace stands the JVM's buffer while it runs. After `kill -9` it holds the last events.
pub const BUFFER_EXTENSION: &str = "buffer";

const MAGIC: &str = "precedent trace ";
const VERSION: u32 = 1;
const MAX_BLOCK_BYTES: usize = 64 << 20;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Block<'a> {
    /// Always first.
    Run(Run),
    Definitions(Vec<Definition>),
    Chunk {
        ticket: u64,
        thread: u64,
        scenario: ScenarioId,
        #[serde(serialize_with = "as_bytes")]
        events: &'a [u8],
    },
    /// Last, unless the JVM was killed. A second one overrules the first, when the command around the JVM failed.
    End(Verdict),
    /// Follows all the chunks of its scenario.
    Conclusion(Conclusion),
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it is not a Precedent trace")]
    Foreign,
    #[error("it has format version {0}, and this Precedent reads version {VERSION}")]
    Newer(u32),
    #[error("it is cut off")]
    CutOff,
    #[error("it is damaged")]
    Damaged,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Writer<W> {
    output: W,
    block: Vec<u8>,
}

pub struct Reader<R> {
    input: R,
    block: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut output: W) -> io::Result<Writer<W>> {
        output.write_all(format!("{MAGIC}{VERSION}\n").as_bytes())?;
        Ok(Writer::resume(output))
    }

    /// Appends to a trace that has its version line.
    pub fn resume(output: W) -> Writer<W> {
        Writer { output, block: Vec::new() }
    }

    /// One write per block, so that the process's death loses nothing that was handed over.
    pub fn write(&mut self, block: &Block<'_>) -> io::Result<()> {
        let mut bytes = std::mem::take(&mut self.block);
        bytes.resize(8, 0);
        self.block = postcard::to_extend(block, bytes).map_err(io::Error::other)?;
        let (header, body) = self.block.split_at_mut(8);
        header[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
        header[4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        self.output.write_all(&self.block)
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut input: R) -> Result<Reader<R>, ReadError> {
        let mut line = Vec::new();
        input.by_ref().take(64).read_until(b'\n', &mut line)?;
        let line = String::from_utf8_lossy(&line);
        match line.strip_prefix(MAGIC).and_then(|version| version.strip_suffix('\n')?.parse().ok()) {
            Some(VERSION) => Ok(Reader { input, block: Vec::new() }),
            Some(version) if version > VERSION => Err(ReadError::Newer(version)),
            _ if format!("{MAGIC}{VERSION}").starts_with(&*line) => Err(ReadError::CutOff),
            _ => Err(ReadError::Foreign),
        }
    }

    /// A whole trace has a [`Block::End`], so running out of bytes is always [`ReadError::CutOff`].
    pub fn read(&mut self) -> Result<Block<'_>, ReadError> {
        let mut header = [[0; 4]; 2];
        fill(&mut self.input, header.as_flattened_mut())?;
        let [length, checksum] = header.map(u32::from_le_bytes);
        if length as usize > MAX_BLOCK_BYTES {
            return Err(ReadError::Damaged);
        }
        self.block.resize(length as usize, 0);
        fill(&mut self.input, &mut self.block)?;
        if crc32fast::hash(&self.block) != checksum {
            return Err(ReadError::Damaged);
        }
        postcard::from_bytes(&self.block).map_err(|_| ReadError::Damaged)
    }
}

impl<'a> From<Chunk<'a>> for Block<'a> {
    fn from(Chunk { ticket, thread, scenario, events }: Chunk<'a>) -> Block<'a> {
        Block::Chunk { ticket, thread, scenario, events }
    }
}

fn fill(input: &mut impl Read, bytes: &mut [u8]) -> Result<(), ReadError> {
    input.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => ReadError::CutOff,
        _ => ReadError::Io(error),
    })
}

/// Serde would otherwise write the slice a byte at a time.
fn as_bytes<S: serde::Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
