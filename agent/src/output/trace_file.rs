//! The trace that a recording agent writes, and the buffer file beside it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use precedent_os::create_private_file;
use precedent_store::job::Harvest;
use precedent_trace::chunk::SLOT_BYTES;
use precedent_trace::file::{BUFFER_EXTENSION, Block, EXTENSION, Writer};
use precedent_trace::{Definition, Run, Verdict};

use crate::buffer::BUFFER_BYTES;

/// A trace leaves the host a tenth of its disk, or this much if that is less.
const HOST_RESERVE_BYTES: u64 = 256 << 20;

/// A mask may be longer than the secret that it replaces.
const ROOM_FOR_MASKS: usize = 32;

pub struct TraceFile {
    path: PathBuf,
    writer: Mutex<Writer<File>>,
    buffer: File,
    /// Where the block with the scenario's name starts, and the name as it stands there.
    scenario: Mutex<Option<(u64, String)>>,
}

impl TraceFile {
    pub fn create(directory: &Path, name: &str, run: Run) -> Result<TraceFile> {
        let path = directory.join(name).with_extension(EXTENSION);
        let create = || {
            fs::create_dir_all(directory)?;
            let file = create_private_file(&path)?;
            ensure_room(&file, BUFFER_BYTES)?;
            let mut writer = Writer::new(file)?;
            writer.write(&Block::Run(run))?;
            io::Result::Ok((Mutex::new(writer), create_private_file(&path.with_extension(BUFFER_EXTENSION))?))
        };
        let created = create().inspect_err(|_| drop(fs::remove_file(&path)));
        let (writer, buffer) = created.with_context(|| format!("cannot write a trace in {}", directory.display()))?;
        Ok(TraceFile { path, writer, buffer, scenario: Mutex::new(None) })
    }

    pub fn buffer_file(&self) -> &File {
        &self.buffer
    }

    pub fn define(&self, definitions: Vec<Definition>) -> Result<()> {
        self.write(&Block::Definitions(definitions))
    }

    /// No other thread may be writing yet.
    pub fn define_scenario(&self, name: &str) -> Result<()> {
        let padded = format!("{name}{:ROOM_FOR_MASKS$}", "");
        *self.scenario.lock() = Some((self.path.metadata()?.len(), padded.clone()));
        self.define(vec![Definition::Scenario(padded)])
    }

    /// Overwrites the name with one of the same length, when an argument has turned out to be a secret.
    pub fn mask_scenario(&self, mask: impl Fn(&str) -> String) -> Result<()> {
        let Some((start, name)) = &mut *self.scenario.lock() else { return Ok(()) };
        let mut masked = mask(name.trim_end());
        if masked == name.trim_end() {
            return Ok(());
        }
        while masked.len() > name.len() {
            masked.pop();
        }
        *name = format!("{masked}{}", " ".repeat(name.len() - masked.len()));
        let mut file = File::options().write(true).open(&self.path)?;
        file.seek(SeekFrom::Start(*start))?;
        Ok(Writer::resume(file).write(&Block::Definitions(vec![Definition::Scenario(name.clone())]))?)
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

    pub fn write(&self, block: &Block<'_>) -> Result<()> {
        let written = ensure_room(&self.buffer, SLOT_BYTES).and_then(|()| self.writer.lock().write(block));
        written.with_context(|| format!("cannot write the trace {}", self.path.display()))
    }
}

/// The application's own writes would fail on a disk that a trace had filled.
fn ensure_room(file: &File, bytes: usize) -> io::Result<()> {
    let disk = precedent_os::disk_space(file)?;
    if disk.available.saturating_sub(bytes as u64) < HOST_RESERVE_BYTES.min(disk.total / 10) {
        return Err(io::Error::new(io::ErrorKind::StorageFull, "the disk is nearly full"));
    }
    Ok(())
}
