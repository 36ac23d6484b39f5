//! `precedent.toml`. Its keys are the flags' names.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, anyhow, bail};
use precedent_options::{Options, Spec, VOCABULARY, Verb};
use toml::{Table, Value};

pub const PATH: &str = "precedent.toml";

/// The options that the verb takes. An invalid one is an error for every verb.
pub fn load(path: &Path, verb: Verb) -> Result<Options> {
    let mut options = parse(&read(path)?).with_context(|| path.display().to_string())?;
    VOCABULARY.iter().filter(|spec| !spec.verbs.contains(&verb)).for_each(|spec| options.remove(spec.key));
    Ok(options)
}

/// Empty if there is no such file.
pub fn read(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.with_context(|| format!("cannot read {} as UTF-8 text", path.display())),
    }
}

fn parse(text: &str) -> Result<Options> {
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        anyhow!("line {line}: {}", error.message())
    })?;
    let mut options = Options::default();
    for (name, value) in &table {
        let values = spelled(value);
        if values.len() > 1 && Spec::named(name).is_some_and(|spec| !spec.is_repeatable()) {
            bail!("'{name}' takes one value");
        }
        values.iter().try_for_each(|value| options.set_named(name, value))?;
    }
    Ok(options)
}

/// As flags would give them. A table's entries are `NAME=VALUE`.
fn spelled(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Integer(number) => vec![number.to_string()],
        Value::Float(number) => vec![number.to_string()],
        Value::Boolean(flag) => vec![flag.to_string()],
        Value::Datetime(time) => vec![time.to_string()],
        Value::Array(values) => values.iter().flat_map(spelled).collect(),
        Value::Table(entries) => {
            let named = |(name, value)| spelled(value).into_iter().map(move |value| format!("{name}={value}"));
            entries.iter().flat_map(named).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_from_windows_with_tables_means_what_the_flags_mean() {
        let text = "\u{feff}no-values = true\r\ninclude = ['a.*', 'b.*']\r\n[component]\r\njson = 'org.json.*'\r\n";
        let flags = Options::from_agent_argument("no-values,include=a.*,include=b.*,component=json=org.json.*");
        assert_eq!(parse(text).unwrap(), flags.unwrap());
    }

    #[test]
    fn a_syntax_error_names_its_line() {
        assert!(parse("depth = 2\ninclude = a.*").unwrap_err().to_string().starts_with("line 2: "));
    }
}
