//! The command line, built from the vocabulary of options.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use precedent_options::{Key, Options, Spec, VOCABULARY, ValueKind, Verb, nearest};
use precedent_store::config_file;

const COMMAND: &str = "COMMAND";
const FILE: &str = "FILE";
const ID: &str = "ID";

const VERBS: &[(Verb, &str, &str)] = &[
    (Verb::Learn, "learn", "Add good runs of a command, or traces, to the model"),
    (Verb::Check, "check", "Report what a command, or traces, do that has no precedent in the model"),
    (
        Verb::Diagnose,
        "diagnose",
        "Learn from the tests that pass, and rank the places that may explain those that fail",
    ),
    (Verb::Record, "record", "Keep raw traces of a command in a folder"),
    (Verb::Show, "show", "Print the model, or the events in traces"),
    (Verb::Accept, "accept", "Make findings of the last check the new precedent; all of them if none is named"),
    (Verb::Ignore, "ignore", "Never report these findings again, by writing them to precedent.toml"),
    (Verb::Merge, "merge", "Combine the models of shards or hosts into the model"),
    (Verb::Diff, "diff", "Print what two models say differently"),
    (Verb::Agent, "agent", "Print the -agentpath argument that puts the agent in a JVM"),
];

pub struct Request {
    pub verb: Verb,
    /// Those of `precedent.toml`, overridden by the flags.
    pub options: Options,
    pub flags: Options,
    pub files: Vec<PathBuf>,
    pub command: Vec<OsString>,
    /// Of findings: ids, methods or components.
    pub names: Vec<String>,
}

pub fn parse() -> Result<Request> {
    let matches = interface().try_get_matches().map_err(explained)?;
    let (name, matches) = matches.subcommand().expect("a verb is required");
    let verb = verb_named(name).expect("each subcommand is a verb");
    let flags = flags(verb, matches)?;
    let request = Request {
        verb,
        options: config_file::load(config_file::PATH.as_ref(), verb)?.overridden_by(&flags),
        flags,
        files: values(matches, FILE),
        command: values(matches, COMMAND),
        names: values(matches, ID),
    };
    if verb != Verb::Show && request.options.get(Key::Format) == Some("dtrace") {
        bail!("only traces can be written as dtrace; use --format text or json");
    }
    if verb != Verb::Show && request.options.get(Key::Format) == Some("dot") {
        bail!("only a model's automata can be written as dot; use --format text or json");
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

fn interface() -> Command {
    let command = Arg::new(COMMAND).last(true).num_args(1..).value_parser(value_parser!(OsString));
    let command = command.help("Any command that starts JVMs: java, mvn or a script");
    let files = Arg::new(FILE).num_args(1..).action(ArgAction::Append).value_parser(value_parser!(PathBuf));
    let files = files.help("Traces or other files (see --from), or folders of them");
    let models = files.clone().required(true).value_name("MODEL").help("Models with the same scope");
    let two_models = models.clone().action(ArgAction::Set).num_args(2).value_names(["OLD", "NEW"]).help("Two models");
    let ids = Arg::new(ID).num_args(1..).action(ArgAction::Append);
    let ids = ids.help("A finding's id or its start, a method (org.json.XML.toJSONObject), a component or a pattern; or an agent's findings file, to choose from");
    let some_ids = ids.clone().required(true);
    let subcommand = |&(verb, name, about): &(Verb, &'static str, &'static str)| {
        let operands = match verb {
            Verb::Learn | Verb::Check | Verb::Diagnose => vec![&files, &command],
            Verb::Record => vec![&command],
            Verb::Show => vec![&files],
            Verb::Accept => vec![&ids],
            Verb::Ignore => vec![&some_ids],
            Verb::Merge => vec![&models],
            Verb::Diff => vec![&two_models],
            Verb::Agent => vec![],
        };
        Command::new(name).about(about).args_override_self(true).args(specs_of(verb).map(flag)).args(operands)
    };
    Command::new("precedent")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(VERBS.iter().map(subcommand))
}

fn flag(spec: &Spec) -> Arg {
    let flag = Arg::new(spec.name).long(spec.name).short(spec.short).help(spec.help);
    match spec.kind {
        ValueKind::Flag => flag.action(ArgAction::SetTrue),
        _ => flag.action(ArgAction::Append).allow_negative_numbers(true).value_name(spec.placeholder()),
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

fn specs_of(verb: Verb) -> impl Iterator<Item = &'static Spec> {
    VOCABULARY.iter().filter(move |spec| spec.verbs.contains(&verb))
}

fn verb_named(name: &str) -> Option<Verb> {
    VERBS.iter().find(|(_, known, _)| *known == name).map(|&(verb, ..)| verb)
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
