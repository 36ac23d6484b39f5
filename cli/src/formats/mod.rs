//! One file for each form of output.

pub mod automata;
pub mod classes;
pub mod difference;
pub mod events;
pub mod json;
mod named_values;
pub mod text;

use std::borrow::Cow;

use anyhow::Result;
use precedent_analysis::{Coverage, Finding, Model};
use precedent_options::Key;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::status::counted;

/// The result of a check.
pub struct Report<'a> {
    /// Most important first.
    pub findings: Vec<Finding>,
    /// How many the `ignore` option kept out.
    pub ignored: usize,
    pub coverage: Coverage,
    pub model: &'a Model,
    /// The command that accepts a finding, less its id.
    pub accept: String,
}

/// How the scenarios that ran compare with the model's.
pub struct ScenarioCounts {
    pub known: usize,
    pub new: usize,
    pub not_run: usize,
}

pub fn write_report(request: &Request, destination: Destination, report: &Report<'_>) -> Result<()> {
    destination.write(|output| match request.options.get(Key::Format) {
        Some("json") => json::write_report(output, report),
        _ => text::write_report(output, report),
    })
}

impl<'a> Report<'a> {
    /// `accept` needs the `-m` that was given, and the findings `files`.
    pub fn new(
        findings: Vec<Finding>,
        ignored: usize,
        model: &'a Model,
        model_flag: Option<&str>,
        files: impl Iterator<Item = String>,
    ) -> Report<'a> {
        let words = model_flag.into_iter().flat_map(|path| ["-m".to_owned(), path.to_owned()]).chain(files);
        let accept = words.fold("precedent accept".to_owned(), |command, word| command + " " + &shell_word(&word));
        Report { findings, ignored, coverage: Coverage::default(), model, accept }
    }

    pub fn tally(&self) -> String {
        let found =
            if self.findings.is_empty() { "no findings".to_owned() } else { counted(self.findings.len(), "finding") };
        if self.ignored == 0 { found } else { format!("{found} ({} ignored)", self.ignored) }
    }

    pub fn scenarios(&self) -> ScenarioCounts {
        let (ran, learned) = (&self.coverage.scenarios, &self.model.scenarios);
        let known = ran.intersection(learned).count();
        ScenarioCounts { known, new: ran.len() - known, not_run: learned.len() - known }
    }
}

/// Recorded text must not drive the terminal, forge a line or reverse one.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|letter| if is_active(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
