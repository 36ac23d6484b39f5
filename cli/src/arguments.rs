//! What the user asked for.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::ArgMatches;
use clap::error::{ContextKind, ErrorKind};
use precedent_options::{Key, Options, ValueKind, Verb, nearest};
use precedent_store::config_file;

use crate::interface::{COMMAND, FILE, ID, formats_of, interface, specs_of, verb_named};

pub struct Request {
    pub verb: Verb,
    /// Those of `precedent.toml`, overridden by the flags.
    pub options: Options,
    pub flags: Options,
    pub files: Vec<PathBuf>,
    pub command: Vec<OsString>,
    /// Of findings: ids, methods or components. Or a shell's.
    pub names: Vec<String>,
}

pub fn parse() -> Result<Request> {
    let matches = interface().try_get_matches().map_err(explained)?;
    let (name, matches) = matches.subcommand().expect("a verb is required");
    let verb = verb_named(name).expect("each subcommand is a verb");
    let flags = flags(verb, matches)?;
    // These describe the program, wherever it is run.
    let is_plain = matches!(verb, Verb::Completions | Verb::Man);
    let configured = if is_plain { Options::default() } else { config_file::load(config_file::PATH.as_ref(), verb)? };
    let request = Request {
        verb,
        options: configured.overridden_by(&flags),
        flags,
        files: values(matches, FILE),
        command: values(matches, COMMAND),
        names: values(matches, ID),
    };
    match verb {
        Verb::Check | Verb::Diagnose => request.require_format("findings", formats_of(verb))?,
        Verb::Diff => request.require_format("a difference", formats_of(verb))?,
        _ => {}
    }
    match (verb, request.files.is_empty(), request.command.is_empty()) {
        (Verb::Learn | Verb::Check | Verb::Diagnose, true, true) | (Verb::Record, _, true) => {
            bail!("there is nothing to {name}; give a command after --, as in 'precedent {name} -- mvn test'")
        }
        (_, false, false) => bail!("give either files or a command after --, not both"),
        (_, false, _) if request.flags.is_set(Key::Runs) => bail!("--runs repeats a command; leave it out with files"),
        _ => Ok(request),
    }
}

impl Request {
    /// Only a flag is refused. `precedent.toml` speaks for all verbs, and text stands in for what one cannot write.
    pub fn require_format(&self, subject: &str, formats: &[&str]) -> Result<()> {
        match self.flags.get(Key::Format).filter(|format| !formats.contains(format)) {
            Some(format) => bail!("{subject} cannot be written as {format}; use --format {}", formats.join(", ")),
            None => Ok(()),
        }
    }
}

fn flags(verb: Verb, matches: &ArgMatches) -> Result<Options> {
    let mut flags = Options::default();
    for spec in specs_of(verb) {
        let given: Vec<String> = match spec.kind {
            ValueKind::Flag => matches.get_flag(spec.name).then(|| "true".to_owned()).into_iter().collect(),
            _ => values(matches, spec.name),
        };
        given.iter().try_for_each(|value| flags.set(spec.key, value))?;
    }
    Ok(flags)
}

fn values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    matches.try_get_many(name).ok().flatten().into_iter().flatten().cloned().collect()
}

/// Clap names the nearest option only when it is very near. Help, and all other errors, are its to print.
fn explained(error: clap::Error) -> anyhow::Error {
    let verb = std::env::args_os().nth(1).and_then(|name| verb_named(name.to_str()?));
    let given = error.get(ContextKind::InvalidArg).map(ToString::to_string).filter(|given| given.starts_with('-'));
    match (error.kind(), verb, given) {
        (ErrorKind::UnknownArgument, Some(verb), Some(given)) => {
            let nearest = nearest(given.trim_start_matches('-'), specs_of(verb).map(|spec| spec.name));
            let hint = if given.starts_with("--") { "" } else { ", and a command goes after --" };
            anyhow!("unknown option '{given}'; the nearest is '--{nearest}'{hint}")
        }
        _ => error.exit(),
    }
}
