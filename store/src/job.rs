//! The folder through which the command line talks to the agents of one run.
//!
//! The command line leaves the options there. Each JVM holds a lock on a file of its own for as long as it lives,
//! writes a byte to it once it watches a class, and leaves a [`Delivery`] beside it as it exits.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use precedent_analysis::{Coverage, Finding};
use precedent_options::Options;
use precedent_trace::Verdict;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

const OPTIONS: &str = "options";
const PRESENCE: &str = "jvm";
const DELIVERY: &str = "delivery";

/// What one JVM did.
#[derive(Debug, Serialize, Deserialize)]
pub struct Delivery {
    pub verdict: Verdict,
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
    },
    Checked {
        findings: Vec<Finding>,
        coverage: Coverage,
        activity: Activity,
    },
    Recorded {
        trace: PathBuf,
        bytes: u64,
    },
}

/// The components that were called.
pub type Activity = BTreeSet<String>;

/// The command line's side. The folder goes when this is dropped.
pub struct Job(TempDir);

/// A JVM that loaded the agent, as the command line sees it.
pub struct Jvm {
    pub process: u32,
    presence: PathBuf,
}

/// The agent's side.
pub struct Presence {
    file: File,
    path: PathBuf,
}

impl Job {
    pub fn create(options: &Options) -> Result<Job> {
        let create = || {
            let directory = tempfile::Builder::new().prefix("precedent-").tempdir()?;
            precedent_os::create_private_directory(&directory.path().join(PRESENCE))?;
            let mut file = precedent_os::create_private_file(&directory.path().join(OPTIONS))?;
            file.write_all(options.to_agent_argument().as_bytes())?;
            io::Result::Ok(Job(directory))
        };
        create().context("cannot make a temporary folder (point TMPDIR at a writable one)")
    }

    pub fn path(&self) -> &Path {
        self.0.path()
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
    /// `name` is the JVM's start time and process id, joined by a dash.
    pub fn announce(job: &Path, name: &str) -> Result<(Presence, Options)> {
        let options = Options::from_agent_argument(&fs::read_to_string(job.join(OPTIONS))?)?;
        let path = job.join(PRESENCE).join(name);
        let file = precedent_os::create_private_file(&path)?;
        file.lock()?;
        Ok((Presence { file, path }, options))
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
