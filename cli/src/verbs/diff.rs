//! `precedent diff`

use anyhow::Result;
use precedent_options::Key;
use precedent_store::model_file;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::formats::difference::Difference;
use crate::inputs::scope_in_words;
use crate::status::{Exit, counted, say};

pub fn run(request: Request) -> Result<Exit> {
    let (old, new) = (model_file::load_input(&request.files[0])?, model_file::load_input(&request.files[1])?);
    let destination = Destination::of(&request.options, &request.files)?;
    if old.scope != new.scope {
        let (old, new) = (scope_in_words(&old.scope), scope_in_words(&new.scope));
        say(format_args!("warning: the scopes differ, and so may what was recorded: {old}, and then {new}"));
    }
    let difference = Difference::between(old, &new);
    destination.write(|output| match request.options.get(Key::Format) {
        Some("json") => difference.write_json(output),
        _ => difference.write_text(output),
    })?;
    let parts = [(difference.methods(), "method"), (difference.orders(), "order")];
    let parts: Vec<String> =
        parts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
    if parts.is_empty() {
        say("the models say the same");
        return Ok(Exit::Done);
    }
    say(format_args!("the models differ in {}", parts.join(" and ")));
    Ok(Exit::Findings)
}
