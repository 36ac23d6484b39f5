//! What a line says of itself: by the user's pattern, as JSON, as `key=value` pairs, or by the form of its header.

use anyhow::{Result, ensure};
use regex::bytes::Regex;
use serde_json::Value;

use super::header::{self, Header};
use super::records::uncoloured;

const MESSAGE_KEYS: &[&str] = &["message", "msg", "@message", "@m", "log", "event"];
const LEVEL_KEYS: &[&str] = &["level", "log.level", "severity", "levelname", "@l"];
const LOGGER_KEYS: &[&str] = &["logger", "logger_name", "loggerName", "log.logger"];
const STACK_KEYS: &[&str] = &["stack_trace", "stacktrace", "error.stack_trace", "exception", "throwable", "thrown"];

pub(super) struct Layout(Option<Regex>);

impl Layout {
    pub fn new(pattern: Option<Regex>) -> Result<Layout> {
        let has_message = |pattern: &Regex| pattern.capture_names().any(|name| name == Some("message"));
        ensure!(pattern.iter().all(has_message), "--pattern has no group for the message; add (?<message>.*)");
        Ok(Layout(pattern))
    }

    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    /// `take` also gets the stack trace that the line itself holds.
    pub fn parse<T>(&self, line: &[u8], take: impl FnOnce(Header<'_>, &str) -> T) -> T {
        if let Some(pattern) = &self.0 {
            let Some(groups) = pattern.captures(line) else {
                return take(Header { message: line, ..Header::default() }, "");
            };
            let group = |name| groups.name(name).map_or(&[][..], |found| found.as_bytes());
            return take(of_fields(group("level"), group("logger"), group("message")), "");
        }
        if line.starts_with(b"{")
            && let Ok(object) = serde_json::from_str::<Value>(&String::from_utf8_lossy(line))
        {
            let field = |keys| member(&object, keys).and_then(Value::as_str).map(str::as_bytes);
            let stack = member(&object, STACK_KEYS).map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
            let [level, logger] = [LEVEL_KEYS, LOGGER_KEYS].map(|keys| field(keys).unwrap_or_default());
            let message = field(MESSAGE_KEYS).and_then(|text| text.split(|&byte| byte == b'\n').next()).map(uncoloured);
            let unquoted = || line.iter().map(|&byte| if byte == b'"' { b' ' } else { byte }).collect();
            let whole: Vec<u8> = if message.is_none() { unquoted() } else { Vec::new() };
            return take(of_fields(level, logger, message.as_deref().unwrap_or(&whole)), &stack.unwrap_or_default());
        }
        let is_pairs = [&b"time="[..], b"ts=", b"level="].iter().any(|key| line.starts_with(key));
        match is_pairs.then(|| pair(line, b" msg=")).flatten() {
            Some(message) => take(of_fields(pair(line, b"level=").unwrap_or_default(), b"", message), ""),
            None => take(header::parse(line), ""),
        }
    }
}

fn of_fields<'a>(level: &[u8], logger: &'a [u8], message: &'a [u8]) -> Header<'a> {
    Header { has_time: true, level: Some(header::level(level).unwrap_or_default()), logger, message }
}

/// A key with a dot may also be nested.
fn member<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    let nested = |key: &str| key.split_once('.').and_then(|(outer, inner)| object.get(outer)?.get(inner));
    keys.iter().find_map(|key| object.get(key).or_else(|| nested(key)))
}

fn pair<'a>(line: &'a [u8], key: &[u8]) -> Option<&'a [u8]> {
    match &line[memchr::memmem::find(line, key)? + key.len()..] {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next(),
        plain => plain.split(|&byte| byte == b' ').next(),
    }
}
