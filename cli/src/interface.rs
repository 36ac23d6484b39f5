//! The verbs and their flags. Parsing, help, completions and the man page all come from here.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, ValueHint, value_parser};
use precedent_options::{FORMATS, Key, Spec, VOCABULARY, ValueKind, Verb};

pub const COMMAND: &str = "COMMAND";
pub const FILE: &str = "FILE";
pub const ID: &str = "ID";

const SHELLS: [&str; 5] = ["bash", "zsh", "fish", "elvish", "powershell"];

const EXIT_STATUSES: &str = "Exit status:
  0  done; no findings
  1  findings
  2  Precedent could not do its job
  3  COMMAND failed, and there are no findings";

/// With its name, what it does, and examples.
const VERBS: &[(Verb, &str, &str, &[&str])] = &[
    (
        Verb::Learn,
        "learn",
        "Add good runs of a command, or traces or logs, to the model",
        &[
            "--component 'org.json.*' --runs 2 -- mvn test",
            "--fresh --runs 2 -- java -jar app.jar",
            "-m logs.model --from log good.log",
        ],
    ),
    (
        Verb::Check,
        "check",
        "Report what a command, or traces or logs, do that has no precedent in the model",
        &["-- mvn test", "--format html -o report.html -- mvn test", "-m logs.model bad.log"],
    ),
    (
        Verb::Diagnose,
        "diagnose",
        "Learn from the tests that pass, and rank the places that may explain those that fail",
        &["-- mvn test"],
    ),
    (Verb::Record, "record", "Keep raw traces of a command in a folder", &["-o traces -- java -jar app.jar"]),
    (
        Verb::Show,
        "show",
        "Print the model, the events in traces or logs, or an agent's findings",
        &["--format html -o model.html", "traces", "precedent-findings.jsonl"],
    ),
    (
        Verb::Accept,
        "accept",
        "Make findings of the last check the new precedent; all of them if none is named",
        &["3f9a1c07", "precedent-findings.jsonl"],
    ),
    (
        Verb::Ignore,
        "ignore",
        "Never report these findings again, by writing them to precedent.toml",
        &["3f9a1c07", "'parcels.Rates::*'"],
    ),
    (
        Verb::Merge,
        "merge",
        "Combine the models of shards or hosts into the model",
        &["old.model new.model -m all.model"],
    ),
    (Verb::Diff, "diff", "Print what two models say differently", &["old.model new.model"]),
    (
        Verb::Agent,
        "agent",
        "Print the -agentpath argument that puts the agent in a JVM",
        &["--profile shallow", "--mode learn -m '{host}-{pid}.model'"],
    ),
    (Verb::Completions, "completions", "Print a shell's completions", &["bash > precedent.bash"]),
    (Verb::Man, "man", "Print the man page", &["> precedent.1"]),
];

pub fn interface() -> Command {
    let command = Arg::new(COMMAND).last(true).num_args(1..).value_parser(value_parser!(OsString));
    let command = command.help("Any command that starts JVMs: java, mvn, gradle or a script");
    let files = Arg::new(FILE).num_args(1..).action(ArgAction::Append).value_parser(value_parser!(PathBuf));
    let files = files.help("Traces or other files (see --from), or folders of them; or an agent's findings files");
    let models = files.clone().required(true).value_name("MODEL").help("Models with the same scope");
    let two_models = models.clone().action(ArgAction::Set).num_args(2).value_names(["OLD", "NEW"]).help("Two models");
    let ids = Arg::new(ID).num_args(1..).action(ArgAction::Append);
    let ids = ids.help("A finding's id or its start, a method (org.json.XML.toJSONObject), a component or a pattern; or an agent's findings file, to choose from");
    let some_ids = ids.clone().required(true);
    let shell = Arg::new(ID).value_name("SHELL").required(true).value_parser(SHELLS);
    let subcommand = |&(verb, name, about, examples): &(Verb, &'static str, &'static str, &[&str])| {
        let operands = match verb {
            Verb::Learn | Verb::Check | Verb::Diagnose => vec![&files, &command],
            Verb::Record => vec![&command],
            Verb::Show => vec![&files],
            Verb::Accept => vec![&ids],
            Verb::Ignore => vec![&some_ids],
            Verb::Merge => vec![&models],
            Verb::Diff => vec![&two_models],
            Verb::Completions => vec![&shell],
            Verb::Agent | Verb::Man => vec![],
        };
        let examples =
            examples.iter().fold("Examples:".to_owned(), |all, it| format!("{all}\n  precedent {name} {it}"));
        Command::new(name)
            .about(about)
            .after_help(examples)
            .args_override_self(true)
            .args(specs_of(verb).map(|spec| flag(spec, verb)))
            .args(operands)
    };
    Command::new("precedent")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(EXIT_STATUSES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(VERBS.iter().map(subcommand))
}

/// With the values that a flag takes. The parser leaves those to the vocabulary, whose errors are the agent's too.
pub fn for_completion() -> Command {
    let with_choices = |flag: Arg| match Spec::named(flag.get_id().as_str()).map(|spec| spec.kind) {
        Some(ValueKind::Choice(choices)) => flag.value_parser(choices.to_vec()),
        Some(ValueKind::Path) => flag.value_hint(ValueHint::AnyPath),
        _ => flag,
    };
    interface().mut_subcommands(|verb| verb.mut_args(with_choices))
}

fn flag(spec: &Spec, verb: Verb) -> Arg {
    let flag = Arg::new(spec.name).long(spec.name).short(spec.short).help(spec.help);
    let flag = flag.help_heading(spec.is_scope.then_some("Scope, which a model keeps"));
    let placeholder = if spec.key == Key::Format { formats_of(verb).join("|") } else { spec.placeholder() };
    match spec.kind {
        ValueKind::Flag => flag.action(ArgAction::SetTrue),
        _ => flag.action(ArgAction::Append).allow_negative_numbers(true).value_name(placeholder),
    }
}

pub fn formats_of(verb: Verb) -> &'static [&'static str] {
    match verb {
        Verb::Check | Verb::Diagnose => &FORMATS[..6],
        Verb::Diff => &FORMATS[..2],
        _ => FORMATS,
    }
}

pub fn specs_of(verb: Verb) -> impl Iterator<Item = &'static Spec> {
    VOCABULARY.iter().filter(move |spec| spec.verbs.contains(&verb))
}

pub fn verb_named(name: &str) -> Option<Verb> {
    VERBS.iter().find(|(_, known, ..)| *known == name).map(|&(verb, ..)| verb)
}
