//! The `precedent` command.

#![forbid(unsafe_code)]

mod agent_library;
mod arguments;
mod destination;
mod execution;
mod formats;
mod ignore_list;
mod inputs;
mod interface;
mod live;
mod logs;
mod progress;
mod scope_audit;
mod sequences;
mod sources;
mod status;
mod verbs;

use std::process::ExitCode;

use precedent_options::Verb;

use crate::status::{Exit, say_error};

fn main() -> ExitCode {
    let exit = arguments::parse().and_then(|request| match request.verb {
        Verb::Learn => verbs::learn::run(request),
        Verb::Check => verbs::check::run(request),
        Verb::Diagnose => verbs::diagnose::run(request),
        Verb::Record => verbs::record::run(request),
        Verb::Show => verbs::show::run(request),
        Verb::Accept => verbs::accept::run(request),
        Verb::Ignore => verbs::ignore::run(request),
        Verb::Merge => verbs::merge::run(request),
        Verb::Diff => verbs::diff::run(request),
        Verb::Agent => verbs::agent::run(request),
        Verb::Completions => verbs::completions::run(request),
        Verb::Man => verbs::man::run(),
    });
    let exit = exit.unwrap_or_else(|error| {
        say_error(&error);
        Exit::CouldNotWork
    });
    ExitCode::from(exit as u8)
}
