//! `precedent ignore`

use anyhow::{Result, ensure};
use precedent_analysis::accepting::{IgnoreEntry, LastCheck, OperandError};
use precedent_options::{Key, Verb};
use precedent_store::config_file::{self, PATH};
use precedent_store::{last_check, model_file};

use crate::arguments::Request;
use crate::status::{Exit, say};
use crate::{ignore_list, live};

pub fn run(mut request: Request) -> Result<Exit> {
    let path = request.options.model();
    let (model, check) = (model_file::load(&path)?, live::as_check(&mut request)?.or_else(|| last_check::load(&path)));
    ensure!(!request.names.is_empty(), "there is nothing to ignore; name a finding after the file");
    let entries_for = |operand: &str| match &check {
        Some(check) => Ok(check.entries_to_ignore(operand, &model)?),
        // The model alone knows its methods, but no id.
        None => LastCheck::default().entries_to_ignore(operand, &model).map_err(|error| match error {
            OperandError::NoFinding { .. } => last_check::missing(&path),
            error => error.into(),
        }),
    };
    let (mut options, mut added, mut lines) = (config_file::load(PATH.as_ref(), Verb::Check)?, Vec::new(), Vec::new());
    for operand in &request.names {
        // A later check no longer has the findings that are ignored.
        let is_listed = options.all(Key::Ignore).any(|known| known == operand);
        for entry in
            if is_listed { vec![IgnoreEntry { text: operand.clone(), comment: None }] } else { entries_for(operand)? }
        {
            if options.all(Key::Ignore).any(|known| known == entry.text) {
                lines.push(format!("{} is already ignored", entry.text));
            } else {
                options.set(Key::Ignore, &entry.text)?;
                lines.push(format!("added {} to 'ignore' in {PATH}", entry.text));
                added.push(entry);
            }
        }
    }
    if !added.is_empty() {
        ignore_list::extend(&added)?;
    }
    lines.iter().for_each(say);
    Ok(Exit::Done)
}
