//! One file for each form of output.

pub mod automata;
pub mod classes;
pub mod contracts;
mod details;
pub mod difference;
pub mod events;
pub mod html;
pub mod json;
mod junit;
mod markdown;
mod named_values;
mod report;
mod sarif;
mod text;

use std::borrow::Cow;
use std::fmt;

use askama::filters::{Escaper, Html};

pub use self::report::{Report, ScenarioCounts};

/// All that a template prints goes through this.
#[derive(Clone, Copy)]
pub struct Markup;

impl Escaper for Markup {
    fn write_escaped_str<W: fmt::Write>(&self, output: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(output, &printable(text))
    }
}

/// Recorded text must not drive the terminal, forge a line or reverse one, or be invalid in XML.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|letter| if is_active(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}
