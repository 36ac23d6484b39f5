//! Logs, with no format to configure: lines become records, records become events, and events go to scenarios.

mod header;
mod kinds;
mod layout;
mod records;
mod relay;
mod scenarios;
mod templates;
mod words;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use precedent_secrets::Secrets;
use precedent_trace::log::Log;
use regex::bytes::Regex;

use self::kinds::{Kinds, shown};
use self::layout::Layout;
use self::records::MAX_LINE_BYTES;
use self::scenarios::Scenarios;
use crate::text::TextLines;

/// The expressions are the user's.
pub struct LogOptions<'a> {
    pub pattern: Option<&'a str>,
    pub scenario: Option<&'a str>,
    pub action: Option<&'a str>,
    pub secret_words: &'a [String],
    pub keeps_lines: bool,
}

/// Turns a line that is counted through all files back into a file and a line.
pub struct LogFiles(Vec<(u32, PathBuf)>);

/// `templates` are those of a model. They stay as they are.
pub fn read_logs<'a>(
    files: &[PathBuf],
    options: &LogOptions<'_>,
    templates: impl Iterator<Item = &'a str>,
) -> Result<(Log, LogFiles)> {
    let layout = Layout::new(compiled("pattern", options.pattern)?)?;
    let (scenario, action) = (compiled("scenario", options.scenario)?, compiled("action", options.action)?);
    let secrets = Secrets::new(options.secret_words, std::iter::empty());
    let mut scenarios = Scenarios::new(scenario.is_some(), action, &secrets, options.keeps_lines);
    let (mut kinds, mut starts, mut before) = (Kinds::new(templates, &secrets), Vec::new(), 0u32);
    for path in files {
        starts.push((before, path.clone()));
        scenarios.begin_file(path);
        let lines = relay::read(path, &layout, scenario.as_ref(), |record| {
            let line = u32::try_from(u64::from(before) + record.line).context("the limit is 4 billion lines")?;
            let kind = kinds.number(record).with_context(|| format!("{}, line {}", path.display(), record.line))?;
            scenarios.add(record, kind, line, &kinds.values);
            Ok(())
        })?;
        before = before.saturating_add(lines as u32);
    }
    let scenarios = scenarios.finish();
    if scenarios.is_empty() {
        let remedy =
            if options.pattern.is_some() { "no line matches --pattern" } else { "give a log with lines in it" };
        bail!("there is no record in {}; {remedy}", files[0].display());
    } else if options.scenario.is_some() && scenarios.iter().all(|scenario| scenario.is_leftover) {
        bail!("no record in {} matches --scenario; give an expression that matches the ids", files[0].display());
    }
    Ok((Log { kinds: kinds.finish(), scenarios }, LogFiles(starts)))
}

impl LogFiles {
    pub fn locate(&self, line: u32) -> (&Path, u32) {
        let (before, path) = &self.0[self.0.partition_point(|(before, _)| *before < line) - 1];
        (path, line - before)
    }
}

/// The texts of some lines, whose numbers ascend. A pipe cannot be read again, and gives none.
pub fn log_lines(path: &Path, numbers: &[u32], secret_words: &[String]) -> Result<Vec<String>> {
    let (secrets, mut texts, mut number) = (Secrets::new(secret_words, std::iter::empty()), Vec::new(), 0);
    if !path.is_file() {
        return Ok(texts);
    }
    let mut lines = TextLines::open(path, MAX_LINE_BYTES)?;
    while let (Some(&wanted), Some(line)) = (numbers.get(texts.len()), lines.next()?) {
        number += 1;
        texts.extend((number == wanted).then(|| shown(&records::uncoloured(line), &secrets)));
    }
    Ok(texts)
}

fn compiled(option: &str, expression: Option<&str>) -> Result<Option<Regex>> {
    expression.map(Regex::new).transpose().map_err(|error| anyhow!("--{option} is no regular expression: {error}"))
}
