//! Adds to the `ignore` list of `precedent.toml`, and leaves the rest of the file as the user wrote it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use precedent_analysis::accepting::IgnoreEntry;
use precedent_options::Key;
use precedent_store::Replacement;
use precedent_store::config_file::{self, PATH};
use toml_edit::{Document, Item, Value};

use crate::formats::printable;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const INDENT: &str = "    ";

pub fn extend(entries: &[IgnoreEntry]) -> Result<()> {
    let unwritable = || format!("cannot write {PATH}");
    let replacement = Replacement::of(Path::new(PATH)).with_context(unwritable)?;
    let _lock = precedent_os::lock_directory(replacement.directory()).with_context(unwritable)?;
    let text = extended(&config_file::read(PATH.as_ref())?, entries).context(PATH)?;
    replacement.commit(text.as_bytes()).with_context(unwritable)
}

/// The parser only says where things are. Printing its document would change line ends.
fn extended(whole: &str, entries: &[IgnoreEntry]) -> Result<String> {
    let text = whole.trim_start_matches(BYTE_ORDER_MARK);
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let line = |IgnoreEntry { text, comment }: &IgnoreEntry| {
        let comment = comment.as_ref().map_or(String::new(), |comment| format!(" # {}", printable(comment)));
        format!("{INDENT}{},{comment}{newline}", Value::from(text))
    };
    let lines: String = entries.iter().map(line).collect();
    let line_break_after = |before: &str| if before.is_empty() || before.ends_with('\n') { "" } else { newline };

    let (document, name) = (Document::parse(text)?, Key::Ignore.spec().name);
    let edited = match document.get(name).map(|item| (item, item.span())) {
        Some((Item::Value(Value::Array(array)), Some(span))) => {
            let last = array.iter().last().and_then(Value::span).map_or(span.start + 1, |last| last.end);
            let comma = if array.is_empty() || array.trailing_comma() { "" } else { "," };
            let (inside, rest) = (text[last..span.end - 1].trim_end_matches([' ', '\t']), &text[span.end - 1..]);
            let line_break = if inside.ends_with('\n') { "" } else { newline };
            format!("{}{comma}{inside}{line_break}{lines}{rest}", &text[..last])
        }
        Some((Item::Value(Value::String(_)), Some(span))) => {
            let (before, only, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
            format!("{before}[{newline}{INDENT}{only},{newline}{lines}]{after}")
        }
        Some(_) => bail!("'{name}' must be a list of strings"),
        None => {
            // A key after a table's header would belong to that table.
            let has_tables = document.iter().any(|(_, item)| !item.is_value());
            let last_value = document.iter().filter_map(|(_, item)| item.as_value()?.span()).map(|span| span.end).max();
            let end_of_line = |end: usize| text[end..].find('\n').map_or(text.len(), |rest| end + rest + 1);
            let (before, after) =
                text.split_at(if has_tables { last_value.map_or(0, end_of_line) } else { text.len() });
            format!("{before}{}{name} = [{newline}{lines}]{newline}{after}", line_break_after(before))
        }
    };
    Ok(whole[..whole.len() - text.len()].to_owned() + &edited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_new_entry_differs_whatever_the_layout() {
        let cases = [
            ("", "ignore = [\nNEW\n]\n"),
            ("# ours\nruns = 2", "# ours\nruns = 2\nignore = [\nNEW\n]\n"),
            ("runs = 2 # two\n\n[depth]\na = 1\n", "runs = 2 # two\nignore = [\nNEW\n]\n\n[depth]\na = 1\n"),
            ("# deep\n[depth]\na = 1\n", "ignore = [\nNEW\n]\n# deep\n[depth]\na = 1\n"),
            ("ignore = []\n", "ignore = [\nNEW\n]\n"),
            ("ignore = 'a.*' # why\n", "ignore = [\n    'a.*',\nNEW\n] # why\n"),
            ("ignore = [ 'a.*' ]\n", "ignore = [ 'a.*',\nNEW\n]\n"),
            ("ignore = [\n  'a.*' # why\n]\n", "ignore = [\n  'a.*', # why\nNEW\n]\n"),
            ("\u{feff}ignore = [\r\n  'a.*',\r\n]\r\n", "\u{feff}ignore = [\r\n  'a.*',\r\nNEW\r\n]\r\n"),
        ];
        let entries = [IgnoreEntry { text: "3f9a1c00".to_owned(), comment: Some("two\nlines".to_owned()) }];
        for (before, after) in cases {
            let after = after.replace("NEW", r#"    "3f9a1c00", # two\nlines"#);
            assert_eq!(extended(before, &entries).unwrap(), after);
        }
    }
}
