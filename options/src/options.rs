//! A set of options with valid values, whichever way they were given.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::str::FromStr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::scope::split_name;
use crate::{Key, MAX_DEPTH, Pattern, Spec, VOCABULARY, ValueKind};

/// What would end a value, an argument or a shell's word early.
const ESCAPED: &AsciiSet = &CONTROLS.add(b',').add(b'%').add(b' ').add(b'"').add(b'\'');

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options(BTreeMap<Key, BTreeSet<String>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Learn,
    Check,
    Record,
}

/// Where events come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A command, or the traces of one.
    Jvm,
    Daikon,
    Sequences,
    Log,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum OptionError {
    #[error("unknown option {given:?}; the nearest is '{nearest}'")]
    Unknown { given: String, nearest: &'static str },
    #[error("{value:?} is no value for '{name}'; give {expected}")]
    Invalid { name: &'static str, value: String, expected: String },
    #[error("'{name}' is {given} here, but was {stored}")]
    OtherScope { name: &'static str, given: String, stored: String },
    #[error("'depth' names the component {0:?}, but no 'component' or 'include' gives one of that name")]
    UnknownComponent(String),
    #[error("{0:?} names no method of the model; give a part of the model's scope, or learn a model with this one")]
    NoTarget(String),
    #[error("the scope leaves out every method of the model")]
    NothingTargeted,
    #[error("a model of {0} files cannot be used with a JVM; give files, or name another model with -m")]
    NotForJvm(String),
}

impl Options {
    pub fn from_pairs<'a>(pairs: impl IntoIterator<Item = &'a (String, String)>) -> Result<Options, OptionError> {
        let mut options = Options::default();
        pairs.into_iter().try_for_each(|(name, value)| options.set_named(name, value))?;
        Ok(options)
    }

    /// Reads the `key=value,key=value` that follows the library in `-agentpath`.
    pub fn from_agent_argument(argument: &str) -> Result<Options, OptionError> {
        let mut options = Options::default();
        for option in argument.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let (name, value) = option.split_once('=').unwrap_or((option, "true"));
            options.set_named(name, &percent_decode_str(value).decode_utf8_lossy())?;
        }
        Ok(options)
    }

    pub fn to_agent_argument(&self) -> String {
        let option = |(key, value): (Key, &str)| format!("{}={}", key.spec().name, utf8_percent_encode(value, ESCAPED));
        self.pairs().map(option).collect::<Vec<_>>().join(",")
    }

    pub fn set_named(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = Spec::named(name).ok_or_else(|| {
            let public = VOCABULARY.iter().filter(|spec| !spec.verbs.is_empty());
            OptionError::Unknown { given: name.to_owned(), nearest: nearest(name, public.map(|spec| spec.name)) }
        })?;
        self.set(spec.key, value)
    }

    /// Adds to a repeatable option, and replaces any other.
    pub fn set(&mut self, key: Key, value: &str) -> Result<(), OptionError> {
        let spec = key.spec();
        let value = if matches!(spec.kind, ValueKind::Path | ValueKind::Expression) { value } else { value.trim() };
        // As `show` spells a getter.
        let value = if spec.kind == ValueKind::Member { value.trim_end_matches("()") } else { value };
        let value = if spec.kind == ValueKind::Percent { value.trim_end_matches('%') } else { value };
        if let Some(expected) = objection(spec.kind, value) {
            return Err(OptionError::Invalid { name: spec.name, value: value.to_owned(), expected });
        }
        let values = self.0.entry(key).or_default();
        match spec.kind {
            ValueKind::Depth => values.retain(|known| split_name(known).0 != split_name(value).0),
            _ if spec.is_repeatable() => {}
            _ => values.clear(),
        }
        values.insert(value.to_owned());
        Ok(())
    }

    pub fn remove(&mut self, key: Key) {
        self.0.remove(&key);
    }

    /// Each option that `other` gives replaces this one's. What is ignored stays so.
    pub fn overridden_by(mut self, other: &Options) -> Options {
        for (&key, values) in &other.0 {
            let known = self.0.entry(key).or_default();
            known.retain(|_| key == Key::Ignore);
            known.extend(values.clone());
        }
        self
    }

    /// Takes on a stored scope. It is an error to have asked for another, whose calls would not be comparable.
    pub fn adopt_scope(&mut self, stored: &[(String, String)]) -> Result<(), OptionError> {
        let mut stored = Options::from_pairs(stored)?;
        // A model keeps sequences, from which any learner can derive its automata. Only guards need more.
        if let Some(learner) = self.get(Key::Automata).filter(|&learner| learner != "gktail") {
            stored.set(Key::Automata, learner)?;
        }
        for key in [Key::Criterion, Key::Clustering] {
            self.get(key).map(|value| stored.set(key, value)).transpose()?;
        }
        for key in self.0.keys().copied().filter(|key| key.spec().is_scope) {
            let (given, stored) = (self.in_words(key), stored.in_words(key));
            if given != stored {
                return Err(OptionError::OtherScope { name: key.spec().name, given, stored });
            }
        }
        self.0.extend(stored.0);
        Ok(())
    }

    /// As [`adopt_scope`](Self::adopt_scope), but it may ask for less than is stored. That is then taken out and returned.
    pub fn focus_within(&mut self, stored: &[(String, String)]) -> Result<Options, OptionError> {
        let (known, mut focus) = (Options::from_pairs(stored)?, Options::default());
        let narrowing = [
            &[Key::Component, Key::Include][..],
            &[Key::Exclude],
            &[Key::Depth],
            &[Key::NoCollections],
            &[Key::NoValues],
        ];
        for keys in narrowing {
            if keys.iter().any(|&key| self.0.contains_key(&key) && self.in_words(key) != known.in_words(key)) {
                focus.0.extend(keys.iter().filter_map(|key| self.0.remove_entry(key)));
            }
        }
        self.adopt_scope(stored).map(|()| focus)
    }

    /// The options that decide what is recorded, for a model or a trace to store.
    pub fn scope_pairs(&self) -> Vec<(String, String)> {
        let scope = self.pairs().filter(|(key, _)| key.spec().is_scope);
        scope.map(|(key, value)| (key.spec().name.to_owned(), value.to_owned())).collect()
    }

    pub fn all(&self, key: Key) -> impl Iterator<Item = &str> {
        let is_default = move |value: &&str| match key.spec().kind {
            ValueKind::Flag => *value == "false",
            ValueKind::Depth => value.parse() == Ok(crate::scope::DEFAULT_DEPTH),
            _ => key == Key::From && *value == "trace",
        };
        self.0.get(&key).into_iter().flatten().map(String::as_str).filter(move |value| !is_default(value))
    }

    pub fn get(&self, key: Key) -> Option<&str> {
        self.all(key).next()
    }

    pub fn is_set(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    pub fn path(&self, key: Key) -> Option<PathBuf> {
        self.get(key).map(PathBuf::from)
    }

    pub fn model(&self) -> PathBuf {
        self.get(Key::Model).unwrap_or("precedent.model").into()
    }

    pub fn runs(&self) -> u32 {
        self.number(Key::Runs).unwrap_or(1)
    }

    pub fn number<T: FromStr>(&self, key: Key) -> Option<T> {
        self.get(key)?.parse().ok()
    }

    pub fn is_shallow(&self) -> bool {
        self.get(Key::Profile) == Some("shallow")
    }

    pub fn input(&self) -> Input {
        match self.get(Key::From) {
            Some("daikon") => Input::Daikon,
            Some("sequences") => Input::Sequences,
            Some("log") => Input::Log,
            _ => Input::Jvm,
        }
    }

    pub fn mode(&self) -> Mode {
        match self.get(Key::Mode) {
            Some("learn") => Mode::Learn,
            Some("record") => Mode::Record,
            _ => Mode::Check,
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (Key, &str)> {
        self.0.keys().flat_map(|&key| self.all(key).map(move |value| (key, value)))
    }

    fn in_words(&self, key: Key) -> String {
        let values: Vec<String> = self.all(key).map(|value| format!("'{value}'")).collect();
        if values.is_empty() { "the default".to_owned() } else { values.join(" and ") }
    }
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["learn", "check", "record"][self as usize]
    }
}

/// The candidate that is spelled most like `given`.
pub fn nearest<'a>(given: &str, candidates: impl Iterator<Item = &'a str>) -> &'a str {
    let likeness = |candidate: &&str| strsim::jaro_winkler(given, candidate);
    candidates.max_by(|left, right| likeness(left).total_cmp(&likeness(right))).unwrap_or_default()
}

/// What the value should have been, if it is not valid.
fn objection(kind: ValueKind, value: &str) -> Option<String> {
    const PATTERN: &str = "a dotted class name with * and ?, such as 'org.json.*' or 'shop.Cart::add*'";
    let (is_valid, expected) = match kind {
        ValueKind::Flag => (matches!(value, "true" | "false"), "true or false".to_owned()),
        ValueKind::Path => (!value.is_empty(), "a path".to_owned()),
        ValueKind::Number => (value.parse::<u32>().is_ok_and(|number| number > 0), "a number from 1 up".to_owned()),
        ValueKind::Percent => (
            value.parse::<f64>().is_ok_and(|share| share > 0.0 && share <= 100.0),
            "a percentage above 0 and up to 100".to_owned(),
        ),
        ValueKind::Choice(choices) => (choices.contains(&value), format!("one of {}", choices.join(", "))),
        ValueKind::Pattern => (Pattern::is_valid(value), PATTERN.to_owned()),
        ValueKind::NamedPattern => (Pattern::is_valid(split_name(value).1), PATTERN.to_owned()),
        ValueKind::Member => (
            Pattern::is_valid(value) && value.contains("::"),
            "a class and a member, such as 'shop.Cart::total'".to_owned(),
        ),
        ValueKind::Word => (value.contains(char::is_alphanumeric), "a word, such as 'iban'".to_owned()),
        ValueKind::Expression => (!value.is_empty(), "a regular expression".to_owned()),
        ValueKind::Depth => {
            let is_valid = split_name(value).1.parse::<u8>().is_ok_and(|depth| depth <= MAX_DEPTH);
            (is_valid, format!("a number from 0 to {MAX_DEPTH}"))
        }
    };
    (!is_valid).then_some(expected)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(argument: &str) -> Options {
        Options::from_agent_argument(argument).unwrap()
    }

    #[test]
    fn any_path_survives_the_agent_argument() {
        let mut given = options("no-values,component=json=org.json.*");
        given.set(Key::Model, "/a b/100%,c='d'/é.model").unwrap();
        assert_eq!(options(&given.to_agent_argument()), given);
    }

    #[test]
    fn an_unknown_option_names_the_nearest() {
        let error = Options::from_agent_argument("componnet=a.*").unwrap_err();
        assert_eq!(error.to_string(), "unknown option \"componnet\"; the nearest is 'component'");
    }

    #[test]
    fn a_stored_scope_may_be_repeated_or_left_out_but_not_changed() {
        let stored = options("include=a.*,include=b.*,no-collections").scope_pairs();
        let mut repeated = options("include=b.*,include=a.*,depth=3,no-values=false");
        repeated.adopt_scope(&stored).unwrap();
        assert_eq!(repeated.scope_pairs(), stored);
        let error = options("include=a.*").adopt_scope(&stored).unwrap_err();
        assert_eq!(error.to_string(), "'include' is 'a.*' here, but was 'a.*' and 'b.*'");
    }
}
