//! The findings files of agents that check on their own.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use precedent_analysis::accepting::{Ignoring, LastCheck, Sifted};
use precedent_analysis::rank;
use precedent_options::{Input, Verb};
use precedent_store::findings_file::{self, Contents, DEFAULT_PATH};
use precedent_store::{config_file, last_check, model_file};

use crate::arguments::Request;
use crate::destination::Destination;
use crate::formats::Report;
use crate::status::{Exit, counted, say};

pub fn are_given(request: &Request) -> bool {
    request.options.input() == Input::Jvm && request.files.iter().any(|file| findings_file::is_one(file))
}

/// The model is optional. It gives the names of components, and automata to draw.
pub fn report(request: &Request) -> Result<Exit> {
    if let Some(other) = request.files.iter().find(|file| !findings_file::is_one(file)) {
        bail!("{} is no findings file, though others are; give files of one kind", other.display());
    }
    let destination = Destination::of(&request.options, &request.files)?;
    let Contents { findings, deltas, .. } = read(&request.files)?;
    let model = model_file::load(&request.options.model()).unwrap_or_default();
    let options = config_file::load(config_file::PATH.as_ref(), Verb::Check)?.overridden_by(&request.flags);
    let Sifted { findings, ignored } = Ignoring::new(&options, &model).sift(findings, &deltas, rank);
    let report = Report::of_check(findings, ignored, &model, request, &request.files);
    report.write(request, destination)?;
    say(format_args!("{} in {}", report.tally(), counted(request.files.len(), "file")));
    Ok(if report.findings.is_empty() || request.verb == Verb::Show { Exit::Done } else { Exit::Findings })
}

/// Takes the findings files out of the operands. With none, and no check so far, the agent's default file counts.
pub fn as_check(request: &mut Request) -> Result<Option<LastCheck>> {
    let is_one = |name: &str| findings_file::is_one(Path::new(name));
    let mut files: Vec<PathBuf> = request.names.extract_if(.., |name| is_one(name)).map(PathBuf::from).collect();
    if files.is_empty() && is_one(DEFAULT_PATH) && last_check::load(&request.options.model()).is_none() {
        files.push(DEFAULT_PATH.into());
    }
    let contents = (!files.is_empty()).then(|| read(&files)).transpose()?;
    Ok(contents.map(|contents| LastCheck::new(rank(contents.findings), contents.deltas)))
}

fn read(files: &[PathBuf]) -> Result<Contents> {
    let contents = findings_file::read(files)?;
    if contents.damaged_lines > 0 {
        say(format_args!("warning: left out {} with no whole finding", counted(contents.damaged_lines, "line")));
    }
    Ok(contents)
}
