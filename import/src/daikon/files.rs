//! Sorts the files that a user names into traces and declarations.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use precedent_trace::{Observer, Verdict};

use super::declarations::Declarations;
use super::records::Records;
use super::survey::Survey;
use super::{Fault, replay};
use crate::Replayed;
use precedent_secrets::Secrets;

pub struct Dtrace {
    pub path: PathBuf,
    /// What a pipe gave, since a trace is read more than once.
    spooled: Option<File>,
    declared: Arc<Declared>,
    pub secrets: Secrets,
}

#[derive(Default)]
struct Declared {
    files: Vec<(PathBuf, Declarations)>,
    /// What the traces declare before their first samples. One trace may rely on another's.
    by_traces: Declarations,
}

impl Dtrace {
    /// Each path is a trace, a file of declarations or a folder of them.
    pub fn find(paths: &[PathBuf], secret_words: &[String]) -> Result<Vec<Dtrace>> {
        let mut files = paths.iter().map(|path| files_at(path)).collect::<Result<Vec<_>>>()?.concat();
        let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        files.sort_by_cached_key(real);
        files.dedup_by_key(|path| real(path));
        let (mut declared, mut traces) = (Declared::default(), Vec::new());
        for path in files {
            let secrets = Secrets::new(secret_words, std::iter::empty());
            let mut file = Dtrace { path, spooled: None, declared: Arc::default(), secrets };
            let (declarations, has_samples) = file.opening().map_err(|fault| fault.in_file(&file.path))?;
            if has_samples || has_extension(&file.path, "dtrace") {
                declared.by_traces.fill_from(declarations);
                traces.push(file);
            } else {
                declared.files.push((file.path, declarations));
            }
        }
        if traces.is_empty() {
            bail!("there is no sample in {}; give a .dtrace file too", paths[0].display());
        }
        let declared = Arc::new(declared);
        Ok(traces.into_iter().map(|trace| Dtrace { declared: declared.clone(), ..trace }).collect())
    }

    pub fn replay(&self, observer: &mut impl Observer) -> Result<Replayed> {
        self.read(observer).map_err(|fault| fault.in_file(&self.path))
    }

    fn read(&self, observer: &mut impl Observer) -> Result<Replayed, Fault> {
        // Two programs may both declare `main`, so the file that is named as this trace comes first.
        let mut files: Vec<_> = self.declared.files.iter().collect();
        files.sort_by_key(|(path, _)| (stem(path) != stem(&self.path), path.parent() != self.path.parent()));
        let elsewhere: Vec<_> = files.iter().map(|file| &file.1).chain([&self.declared.by_traces]).collect();
        let survey = Survey::of(self.records()?, &elsewhere)?;
        let definitions =
            replay::replay(self.records()?, &survey, &elsewhere, &stem(&self.path), &self.secrets, observer)?;
        let path = self.path.display();
        let warning = match survey.cut_off_at {
            Some(line) => Some(format!("{path} is cut off at line {line}; read to its last whole record")),
            None => (survey.samples == 0).then(|| format!("{path} holds no sample")),
        };
        let verdict = if warning.is_some() { Verdict::Stopped } else { Verdict::Passed };
        Ok(Replayed::of_import(definitions, verdict, warning, !survey.is_interleaved))
    }

    /// The declarations before the first sample, and whether there is one.
    fn opening(&mut self) -> Result<(Declarations, bool), Fault> {
        if !self.path.metadata()?.is_file() {
            io::copy(&mut File::open(&self.path)?, self.spooled.insert(tempfile::tempfile()?))?;
        }
        let (mut records, mut declarations) = (self.records()?, Declarations::default());
        while records.advance()? {
            match declarations.take(records.text()) {
                Ok(true) => {}
                Ok(false) => return Ok((declarations, true)),
                // The survey of a trace tells whether it is cut off.
                Err(_) if records.is_unclosed() && has_extension(&self.path, "dtrace") => break,
                Err(fault) => return Err(records.locate(fault)),
            }
        }
        Ok((declarations, false))
    }

    fn records(&self) -> Result<Records, Fault> {
        Records::new(self.spooled.as_ref().map_or_else(|| File::open(&self.path), File::try_clone)?)
    }
}

/// Whether its name is that of one of Daikon's files.
pub fn is_named_for_daikon(path: &Path) -> bool {
    has_extension(path, "dtrace") || has_extension(path, "decls")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, last)| last == extension)
}

fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".gz").trim_end_matches(".dtrace").trim_end_matches(".decls").to_owned()
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| Fault::from(error).in_file(path))?;
    let is_hidden = |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    files.retain(|file| is_named_for_daikon(file) && !is_hidden(file) && !file.is_dir());
    if files.is_empty() {
        bail!("there is no .dtrace or .decls file in {}", path.display());
    }
    Ok(files)
}
