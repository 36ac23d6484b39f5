//! One file for each form of output.

pub mod automata;
pub mod classes;
pub mod difference;
pub mod events;
pub mod json;
mod named_values;
pub mod text;

use std::borrow::Cow;

use precedent_analysis::{Coverage, Finding, Model};

/// The result of a check.
pub struct Report<'a> {
    /// Most important first.
    pub findings: Vec<Finding>,
    /// How many the `ignore` option kept out.
    pub ignored: usize,
    pub coverage: Coverage,
    pub model: &'a Model,
    /// If `-m` gave it, since `accept` then needs it too.
    pub model_flag: Option<&'a str>,
}

/// How the scenarios that ran compare with the model's.
pub struct ScenarioCounts {
    pub known: usize,
    pub new: usize,
    pub not_run: usize,
}

impl Report<'_> {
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
