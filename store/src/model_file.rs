//! Loading and saving a model. Errors name the cause and the remedy.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use precedent_analysis::{Model, ParseError, Runs};
use precedent_options::Options;

use crate::Replacement;

/// Enough to tell a model from another file, so that a large foreign one is refused at once.
const OPENING_BYTES: u64 = 256;

/// Each part of a merge has a thread. They do not depend on the machine, since the result must not.
const MAX_PARTS: usize = 8;
const LEAST_IN_A_PART: usize = 32;

pub fn load(path: &Path) -> Result<Model> {
    let missing =
        || anyhow!("there is no model at {}; make one with 'precedent learn', or name it with -m", path.display());
    load_unless_fresh(path, false)?.ok_or_else(missing)
}

/// A model that is an operand, and so cannot be renamed with `-m`.
pub fn load_input(path: &Path) -> Result<Model> {
    match read(path)? {
        None => bail!("there is no model at {}; give files that 'precedent learn' wrote", path.display()),
        Some(Err(ParseError::Foreign)) => {
            bail!("{} is not a Precedent model; give files that 'precedent learn' wrote", path.display())
        }
        Some(parsed) => parsed.map_err(|error| unusable(path, error)),
    }
}

/// Whether it begins as a model does, whatever its state.
pub fn is_model(path: &Path) -> bool {
    // A trace begins with the same word.
    let can_tell = path.metadata().is_ok_and(|metadata| metadata.len() > "precedent ".len() as u64);
    can_tell && matches!(read(path), Ok(Some(parsed)) if parsed != Err(ParseError::Foreign))
}

/// The model that learning would add to, if any. It fails now if the result could not be saved later.
pub fn prepare_to_learn(path: &Path, is_fresh: bool) -> Result<Option<Model>> {
    let known = load_unless_fresh(path, is_fresh)?;
    replacement(path)?;
    Ok(known)
}

/// Adds to the model on disk, which other processes may be adding to as well. Returns the whole.
pub fn add(path: &Path, learned: Model, is_fresh: bool) -> Result<Model> {
    add_with(path, learned, is_fresh, |model, learned| model.merge(learned, Runs::Distinct))
}

/// As [`add`], with another way to merge.
pub fn add_with(path: &Path, learned: Model, is_fresh: bool, merge: impl FnOnce(&mut Model, Model)) -> Result<Model> {
    let (replacement, _lock) = lock(path)?;
    let mut model = load_unless_fresh(path, is_fresh)?.unwrap_or_default();
    let mut wanted = Options::from_pairs(&learned.scope)?;
    if model.runs > 0 && (wanted.adopt_scope(&model.scope).is_err() || wanted.scope_pairs() != learned.scope) {
        bail!("the model {} has another scope; start over with --fresh, or name another with -m", path.display());
    }
    model.scope.clone_from(&learned.scope);
    merge(&mut model, learned);
    replacement.commit(&model.to_text()).map_err(|error| unwritable(path, error))?;
    Ok(model)
}

/// Replaces the model at `path`, which may be among the inputs. Returns the whole, and how many models it is made of.
pub fn merge(inputs: &[PathBuf], path: &Path, note_one_more: &(impl Fn() + Sync)) -> Result<(Model, usize)> {
    let (replacement, _lock) = lock(path)?;
    load_unless_fresh(path, true)?;
    // A file that is named twice is no second run.
    let mut seen = BTreeSet::new();
    let mut model = Model::default();
    let real = |input: &Path| input.canonicalize().unwrap_or_else(|_| input.into());
    let mut inputs: Vec<_> = inputs.iter().enumerate().filter(|(_, input)| seen.insert(real(input))).collect();
    // The remembered results of changed code replace earlier ones, and which is earlier must not hang on the operands' order.
    let content = |input: &Path| xxhash_rust::xxh3::xxh3_64(&std::fs::read(input).unwrap_or_default());
    inputs.sort_by_cached_key(|(_, input)| (real(input) != real(path), content(input)));
    let scope = inputs.first().map(|first| load_input(first.1)).transpose()?.unwrap_or_default().scope;
    let merged = |part: &[(usize, &PathBuf)]| {
        part.iter().try_fold(Model::default(), |mut model, &operand| {
            let shard = load_input(operand.1)?;
            if shard.scope != scope {
                let (first, other) = (inputs[0].min(operand).1.display(), inputs[0].max(operand).1.display());
                bail!(
                    "{other} has another scope than {first}; merge only models that were learned with the same options"
                );
            }
            model.merge(shard, Runs::Distinct);
            note_one_more();
            Ok(model)
        })
    };
    std::thread::scope(|threads| {
        let parts = inputs.chunks(inputs.len().div_ceil(MAX_PARTS).max(LEAST_IN_A_PART));
        let parts: Vec<_> = parts.map(|part| threads.spawn(move || merged(part))).collect();
        parts.into_iter().try_for_each(|part| {
            part.join().unwrap_or_else(|panic| resume_unwind(panic)).map(|part| model.merge(part, Runs::Distinct))
        })
    })?;
    replacement.commit(&model.to_text()).map_err(|error| unwritable(path, error))?;
    Ok((model, seen.len()))
}

/// Keeps other writers out until the file is dropped.
pub(crate) fn lock(path: &Path) -> Result<(Replacement, File)> {
    let replacement = replacement(path)?;
    let lock = precedent_os::lock_directory(replacement.directory()).map_err(|error| unwritable(path, error))?;
    Ok((replacement, lock))
}

/// Starting over replaces a model in any state, but never some other file.
fn load_unless_fresh(path: &Path, is_fresh: bool) -> Result<Option<Model>> {
    match read(path)? {
        Some(Err(ParseError::Foreign)) => Err(unusable(path, ParseError::Foreign)),
        _ if is_fresh => Ok(None),
        parsed => parsed.transpose().map_err(|error| unusable(path, error)),
    }
}

fn read(path: &Path) -> Result<Option<Result<Model, ParseError>>> {
    let parse = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.by_ref().take(OPENING_BYTES).read_to_end(&mut bytes)?;
        if Model::from_text(&String::from_utf8_lossy(&bytes)) != Err(ParseError::Foreign) {
            file.read_to_end(&mut bytes)?;
        }
        io::Result::Ok(Model::from_text(&String::from_utf8_lossy(&bytes)))
    };
    match parse() {
        Ok(parsed) => Ok(Some(parsed)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => bail!("cannot read the model {}: {error}; name a readable file with -m", path.display()),
    }
}

fn replacement(path: &Path) -> Result<Replacement> {
    Replacement::of(path).map_err(|error| unwritable(path, error))
}

fn unusable(path: &Path, error: ParseError) -> anyhow::Error {
    let remedy = match error {
        ParseError::Foreign => "name another file with -m",
        ParseError::Newer(_) => "upgrade Precedent",
        ParseError::CutOff | ParseError::Damaged { .. } => "restore it, or start over with 'precedent learn --fresh'",
    };
    anyhow!("cannot use the model {}: {error}; {remedy}", path.display())
}

pub(crate) fn unwritable(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow!("cannot write the model {}: {error}; name a writable place with -m", path.display())
}
