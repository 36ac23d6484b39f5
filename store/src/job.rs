//! The folder through which the command line talks to the agents of one run.
//!
//! The command line leaves the options there, and holds a lock on them until the run is over. Each JVM holds a lock on
//! a file of its own for as long as it lives, writes a byte to it once it watches a class, and leaves a [`Delivery`]
//! beside it as it exits.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use precedent_analysis::accepting::Deltas;
use precedent_analysis::{Coverage, Finding};
use precedent_options::Options;
use precedent_trace::{Tally, Verdict};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

const OPTIONS: &str = "options";
const PRESENCE: &str = "jvm";
const DELIVERY: &str = "delivery";

/// What one JVM did.
#[derive(Debug, Serialize, Deserialize)]
pub struct Delivery {
    pub verdict: Verdict,
    pub tests: Tally,
    /// The patterns that matched a class, as given.
    pub matched_patterns: BTreeSet<String>,
    pub outcome: Result<Harvest, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Harvest {
    /// `model` is its text.
    Learned {
        model: String,
        activity: Activity,
        skipped_calls: u64,
    },
    Checked {
        findings: Vec<Finding>,
        deltas: Deltas,
        coverage: Coverage,
        activity: Activity,
    },
    Recorded {
        trace: PathBuf,
        bytes: u64,
    },
    /// By an agent on its own, to its own files.
    Written,
}

/// The components that were called.
pub type Activity = BTreeSet<String>;

/// The command line's side. The folder goes when this is dropped.
pub struct Job {
    /// First, so that it is released before the folder goes.
    _lock: File,
    directory: TempDir,
}

/// A JVM that loaded the agent, as the command line sees it.
pub struct Jvm {
    pub process: u32,
    presence: PathBuf,
}

/// The agent's side.
pub struct Presence {
    file: File,
    path: PathBuf,
    options: File,
}

impl Job {
    pub fn create(options: &Options) -> Result<Job> {
        let create = || {
            let directory = tempfile::Builder::new().prefix("precedent-").tempdir()?;
            precedent_os::create_private_directory(&directory.path().join(PRESENCE))?;
            let mut file = precedent_os::create_private_file(&directory.path().join(OPTIONS))?;
            file.write_all(options.to_agent_argument().as_bytes())?;
            file.lock()?;
            io::Result::Ok(Job { _lock: file, directory })
        };
        create().context("cannot make a temporary folder (point TMPDIR at a writable one)")
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    pub fn jvms(&self) -> io::Result<Vec<Jvm>> {
        let mut jvms = Vec::new();
        for entry in fs::read_dir(self.path().join(PRESENCE))? {
            let presence = entry?.path();
            let process = presence.file_name().and_then(|name| name.to_str()?.split_once('-')?.1.parse().ok());
            jvms.extend(process.map(|process| Jvm { process, presence }));
        }
        jvms.sort_by(|left, right| left.presence.cmp(&right.presence));
        Ok(jvms)
    }
}

impl Jvm {
    pub fn is_running(&self) -> bool {
        File::open(&self.presence).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    /// If not, it owes no delivery.
    pub fn watches(&self) -> bool {
        self.presence.metadata().is_ok_and(|metadata| metadata.len() > 0)
    }

    pub fn delivery(&self) -> Option<Delivery> {
        serde_json::from_slice(&fs::read(self.presence.with_extension(DELIVERY)).ok()?).ok()
    }
}

impl Presence {
    /// `name` is the JVM's start time and process id, joined by a dash. `None` if the run is over: a process that
    /// outlives its command still passes the agent on to the JVMs that it starts.
    pub fn announce(job: &Path, name: &str) -> Result<Option<(Presence, Options)>> {
        let options_file = match File::open(job.join(OPTIONS)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let path = job.join(PRESENCE).join(name);
        let file = precedent_os::create_private_file(&path);
        if is_released(&options_file) {
            return Ok(None);
        }
        let (file, options) = (file?, Options::from_agent_argument(&io::read_to_string(&options_file)?)?);
        file.lock()?;
        Ok(Some((Presence { file, path, options: options_file }, options)))
    }

    /// Whether the command line has finished with the run, or has died.
    pub fn is_run_over(&self) -> bool {
        is_released(&self.options)
    }

    pub fn wait_until_run_is_over(&self) -> io::Result<()> {
        loop {
            match self.options.lock_shared() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }

    /// From now on, the lack of a delivery is an error. It needs no disk block, so a full disk cannot hide it.
    pub fn begin_watching(&self) -> io::Result<()> {
        self.file.set_len(1)
    }

    /// The command line reads it only once this process is gone, and a part of it does not parse.
    pub fn deliver(&self, delivery: &Delivery) -> io::Result<()> {
        fs::write(self.path.with_extension(DELIVERY), serde_json::to_vec(delivery)?)
    }
}

fn is_released(options: &File) -> bool {
    options.try_lock_shared().is_ok()
}
