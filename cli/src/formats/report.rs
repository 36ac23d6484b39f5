//! Findings, and what every format says about them as a whole.

use std::path::PathBuf;

use anyhow::Result;
use precedent_analysis::diagnosis::{Explanation, Flagging};
use precedent_analysis::{Coverage, Finding, Model};
use precedent_options::Key;

use super::text::Palette;
use super::{html, json, junit, markdown, sarif, text};
use crate::arguments::Request;
use crate::destination::Destination;
use crate::sources;
use crate::status::counted;

pub struct Report<'a> {
    /// Most important first.
    pub findings: Vec<Finding>,
    /// How many the `ignore` option kept out.
    pub ignored: usize,
    pub coverage: Coverage,
    pub model: &'a Model,
    pub occasion: Occasion,
}

pub enum Occasion {
    /// `accept` is the command that accepts a finding, less its id.
    Check {
        accept: String,
        model_path: PathBuf,
    },
    Diagnosis {
        failing_tests: Vec<Flagging>,
        held_out_tests: Vec<Flagging>,
    },
}

/// How the scenarios that ran compare with the model's.
pub struct ScenarioCounts {
    pub known: usize,
    pub new: usize,
    pub not_run: usize,
}

impl<'a> Report<'a> {
    /// `files` are the findings files that they come from.
    pub fn of_check(
        findings: Vec<Finding>,
        ignored: usize,
        model: &'a Model,
        request: &Request,
        files: &[PathBuf],
    ) -> Report<'a> {
        let flag = request.flags.get(Key::Model).into_iter().flat_map(|path| ["-m".to_owned(), path.to_owned()]);
        let words = flag.chain(files.iter().map(|file| file.display().to_string()));
        let accept = words.fold("precedent accept".to_owned(), |command, word| command + " " + &shell_word(&word));
        Report {
            ignored,
            ..Report::new(findings, model, Occasion::Check { accept, model_path: request.options.model() })
        }
    }

    pub fn of_diagnosis(
        Explanation { findings, failing_tests, held_out_tests }: Explanation,
        model: &'a Model,
    ) -> Report<'a> {
        Report::new(findings, model, Occasion::Diagnosis { failing_tests, held_out_tests })
    }

    pub fn write(&self, request: &Request, destination: Destination) -> Result<()> {
        let palette = Palette::new(destination.shows_colour());
        destination.write(|output| match request.options.get(Key::Format) {
            Some("json") => json::write_report(output, self),
            Some("sarif") => sarif::write(output, self),
            Some("junit") => junit::write(output, self),
            Some("markdown") => markdown::write(output, self),
            Some("html") => html::write_report(output, self),
            _ => text::write(output, self, palette),
        })
    }

    pub fn tally(&self) -> String {
        let found = match (&self.occasion, self.findings.len()) {
            (Occasion::Check { .. }, 0) => "no findings".to_owned(),
            (Occasion::Check { .. }, findings) => counted(findings, "finding"),
            (Occasion::Diagnosis { failing_tests, .. }, places) => {
                format!("{} for {}", counted(places, "place"), counted(failing_tests.len(), "failing test"))
            }
        };
        if self.ignored == 0 { found } else { format!("{found} ({} ignored)", self.ignored) }
    }

    /// How much was checked, if that is known.
    pub fn extent(&self) -> Option<String> {
        let (Coverage { checked_calls, checked_methods, .. }, ScenarioCounts { known, new, not_run }) =
            (&self.coverage, self.scenarios());
        (!self.coverage.scenarios.is_empty() || *checked_calls > 0).then(|| {
            format!(
                "{} to {} of the model's {}; scenarios: {known} known, {new} new, {not_run} not run",
                counted(*checked_calls, "call"),
                checked_methods.len(),
                counted(self.model.methods.len(), "method")
            )
        })
    }

    pub fn accept(&self, finding: &Finding) -> Option<String> {
        if let Occasion::Check { accept, .. } = &self.occasion {
            Some(format!("{accept} {}", finding.id))
        } else {
            None
        }
    }

    pub fn scenarios(&self) -> ScenarioCounts {
        let (ran, learned) = (&self.coverage.scenarios, &self.model.scenarios);
        let known = ran.intersection(learned).count();
        ScenarioCounts { known, new: ran.len() - known, not_run: learned.len() - known }
    }

    fn new(mut findings: Vec<Finding>, model: &'a Model, occasion: Occasion) -> Report<'a> {
        sources::add_to(&mut findings);
        Report { findings, ignored: 0, coverage: Coverage::default(), model, occasion }
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
