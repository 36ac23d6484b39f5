//! Exit statuses, and the lines on standard error that go with them.

use std::fmt::Display;
use std::io::Write;

use anstyle::AnsiColor;

use crate::formats::printable;
use crate::progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Findings = 1,
    CouldNotWork = 2,
    CommandFailed = 3,
}

pub fn say(message: impl Display) {
    progress::aside(|| drop(writeln!(std::io::stderr(), "precedent: {}", printable(&message.to_string()))));
}

pub fn say_error(error: &anyhow::Error) {
    let (style, message) = (AnsiColor::Red.on_default().bold(), format!("{error:#}"));
    drop(writeln!(anstream::stderr(), "precedent: {style}error:{style:#} {}", printable(&message)));
}

pub fn say_skipped(calls: u64) {
    if calls > 0 {
        say(format_args!("the shallow profile skipped {}", counted(calls, "call")));
    }
}

/// "1 call", "2 calls".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
