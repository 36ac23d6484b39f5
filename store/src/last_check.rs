//! Keeps the last check of each model in the user's private cache, where it cannot be committed by mistake.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use precedent_analysis::Model;
use precedent_analysis::accepting::LastCheck;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Replacement, model_file};

/// Nothing tells when a model is deleted.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Tells one state of a model's file from another.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(model: &Path) -> Option<Fingerprint> {
        // A pipe can be read only once, and nothing can be accepted into it.
        model.is_file().then(|| fs::read(model).ok()).flatten().map(|bytes| Fingerprint(xxh3_64(&bytes)))
    }
}

/// `checked` is the model as the check found it.
pub fn save(model: &Path, checked: Option<Fingerprint>, check: &LastCheck) -> Result<()> {
    let save = || {
        let (path, bytes) = (place(model)?, serde_json::to_vec(&(checked, check))?);
        // A quiet check does not wait for the disk. If it is cut off, it reads as no check.
        if check.is_empty() {
            return fs::write(path, bytes);
        }
        let replacement = Replacement::of(&path)?;
        remove_old_checks(replacement.directory());
        replacement.commit(&bytes)
    };
    save().context("cannot keep the findings for 'precedent accept' (point XDG_CACHE_HOME at a folder of your own)")
}

pub fn load(model: &Path) -> Option<LastCheck> {
    read(model).map(|(_, check)| check)
}

pub fn missing(model: &Path) -> anyhow::Error {
    anyhow!("there has been no check of {} yet; run 'precedent check' first", model.display())
}

/// Lets `accept` change the model that was checked, and replaces it, all under its lock. `live` stands in for the last
/// check. It came from a copy of the model, perhaps an older one.
pub fn amend<T>(
    path: &Path,
    live: Option<LastCheck>,
    accept: impl FnOnce(&mut LastCheck, &mut Model) -> Result<T>,
) -> Result<T> {
    let (replacement, _lock) = model_file::lock(path)?;
    let mut model = model_file::load(path)?;
    let is_kept = live.is_none();
    let (checked, mut check) = live.map(|live| (None, live)).or_else(|| read(path)).ok_or_else(|| missing(path))?;
    if is_kept && !check.is_empty() && checked != Fingerprint::of(path) {
        bail!("the model {} has changed since the last check; run 'precedent check' again", path.display());
    }
    let before = model.to_text();
    let outcome = accept(&mut check, &mut model)?;
    let after = model.to_text();
    if after != before {
        replacement.commit(&after).map_err(|error| model_file::unwritable(path, error))?;
        is_kept.then(|| save(path, Fingerprint::of(path), &check)).transpose()?;
    }
    Ok(outcome)
}

fn read(model: &Path) -> Option<(Option<Fingerprint>, LastCheck)> {
    serde_json::from_slice(&fs::read(place(model).ok()?).ok()?).ok()
}

fn place(model: &Path) -> io::Result<PathBuf> {
    let name = format!("{:016x}.json", xxh3_64(model.canonicalize()?.as_os_str().as_encoded_bytes()));
    let is_usable = |cache: &PathBuf| {
        [cache, &cache.join("checks")].iter().all(|folder| precedent_os::create_private_directory(folder).is_ok())
    };
    let cache = precedent_os::cache_directory().find(is_usable).ok_or(io::ErrorKind::PermissionDenied)?;
    Ok(cache.join("checks").join(name))
}

fn remove_old_checks(directory: &Path) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            drop(fs::remove_file(entry.path()));
        }
    }
}
