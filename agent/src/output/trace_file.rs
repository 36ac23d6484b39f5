//! The trace that a recording agent writes, and the buffer file beside it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use precedent_os::create_private_file;
use precedent_store::job::Harvest;
use precedent_trace::chunk::Chunk;
use precedent_trace::file::{BUFFER_EXTENSION, Block, EXTENSION, Writer};
use precedent_trace::{Definition, Run, Verdict};

pub struct TraceFile {
    path: PathBuf,
    writer: Mutex<Writer<File>>,
    buffer: File,
}

impl TraceFile {
    pub fn create(directory: &Path, name: &str, run: Run) -> Result<TraceFile> {
        let path = directory.join(name).with_extension(EXTENSION);
        let create = || {
            fs::create_dir_all(directory)?;
            let mut writer = Writer::new(create_private_file(&path)?)?;
            writer.write(&Block::Run(run))?;
            io::Result::Ok((Mutex::new(writer), create_private_file(&path.with_extension(BUFFER_EXTENSION))?))
        };
        let created = create().inspect_err(|_| drop(fs::remove_file(&path)));
        let (writer, buffer) = created.with_context(|| format!("cannot write a trace in {}", directory.display()))?;
        Ok(TraceFile { path, writer, buffer })
    }

    pub fn buffer_file(&self) -> &File {
        &self.buffer
    }

    pub fn define(&self, definitions: Vec<Definition>) -> Result<()> {
        self.write(&Block::Definitions(definitions))
    }

    pub fn append(&self, chunk: Chunk<'_>) -> Result<()> {
        self.write(&chunk.into())
    }

    pub fn end(&self, verdict: Verdict) -> Result<Harvest> {
        self.write(&Block::End(verdict))?;
        Ok(Harvest::Recorded { trace: self.path.clone(), bytes: self.path.metadata()?.len() })
    }

    /// Without its buffer, a trace that the agent gave up on reads as cut off.
    pub fn clean_up(&self, keeps_trace: bool) {
        drop(fs::remove_file(self.path.with_extension(BUFFER_EXTENSION)));
        if !keeps_trace {
            drop(fs::remove_file(&self.path));
        }
    }

    fn write(&self, block: &Block<'_>) -> Result<()> {
        self.writer.lock().write(block).with_context(|| format!("cannot write the trace {}", self.path.display()))
    }
}
