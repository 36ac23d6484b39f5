//! Finds where the message begins, by the forms of the fields before it: time, level, thread and logger.

use precedent_trace::log::Severity;

use super::words::is_calendar_word;

/// How many fields may stand before the level, and how many of them may be plain words.
const MAX_FIELDS: usize = 12;
const MAX_WORDS: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Header<'a> {
    pub has_time: bool,
    pub level: Option<Severity>,
    pub logger: &'a [u8],
    pub message: &'a [u8],
}

pub(super) fn parse(line: &[u8]) -> Header<'_> {
    let (mut header, mut rest, mut words) = (Header { message: line, ..Header::default() }, line, 0);
    let (mut is_like_syslog, mut has_lower_case) = (false, false);
    for _ in 0..MAX_FIELDS {
        let Some((field, after)) = next_field(rest) else { break };
        let inner = bare(field);
        // "Error" and "info" are also words of a message.
        let may_be_level =
            inner.iter().all(u8::is_ascii_uppercase) || words == 0 && (header.has_time || is_group(field));
        let is_in_sentence = words > 1 && has_lower_case;
        if let Some(level) = level(inner).filter(|_| may_be_level && !is_in_sentence && (header.has_time || words == 0))
        {
            return after_level(Header { level: Some(level), message: after, ..header });
        }
        if words <= 1 && !header.has_time && is_time(inner) {
            (header.has_time, header.message, words) = (true, after, 0);
            is_like_syslog |= inner.get(10) == Some(&b'T');
            if after.trim_ascii_start().starts_with(b"|") {
                return columns(after.trim_ascii_start());
            }
        } else if is_calendar_word(inner) {
            is_like_syslog |= !header.has_time;
        } else if is_dotted(inner) {
            header.logger = if header.has_time { inner } else { header.logger };
        }
        let is_tag = field.ends_with(b":") && field[0].is_ascii_alphabetic();
        let is_plain = !is_group(field) && !is_calendar_word(inner) && !inner.iter().any(u8::is_ascii_digit);
        if is_tag {
            let is_program = is_like_syslog && words <= 1 || field.ends_with(b"]:");
            if header.has_time && is_program && rest.len() < header.message.len() {
                let program = field.split(|byte| b"[(:".contains(byte)).next().unwrap_or_default();
                return Header { logger: program, message: after, ..header };
            }
            break;
        } else if is_plain && inner.iter().any(u8::is_ascii_alphabetic) {
            words += 1;
            has_lower_case |= inner.iter().all(u8::is_ascii_lowercase);
        } else if header.has_time && words == 0 && is_group(field) {
            header.message = after;
        }
        if words > MAX_WORDS {
            break;
        }
        rest = after;
    }
    header
}

pub(super) fn level(word: &[u8]) -> Option<Severity> {
    const LEVELS: [(&[&str], Severity); 3] = [
        (&["info", "debug", "trace", "notice", "config", "fine", "finer", "finest"], Severity::Plain),
        (&["warn", "warning"], Severity::Warning),
        (&["error", "severe", "fatal", "crit", "critical", "alert", "emerg"], Severity::Error),
    ];
    let is_it = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
    LEVELS.iter().find(|(names, _)| names.iter().any(is_it)).map(|(_, severity)| *severity)
}

/// Threads and contexts in brackets, a process id, one logger, and the signs between them.
fn after_level(mut header: Header<'_>) -> Header<'_> {
    let mut has_logger = false;
    while let Some((field, after)) = next_field(header.message) {
        let inner = bare(field);
        let is_before_sign = || matches!(after.trim_ascii_start(), [b'-' | b':', b' ', ..]);
        if is_group(field) {
            header.logger = if !has_logger && is_dotted(inner) { inner } else { header.logger };
        } else if !inner.iter().any(u8::is_ascii_alphanumeric) {
            if matches!(field, b"-" | b":") && !header.logger.is_empty() {
                return Header { message: after, ..header };
            }
        } else if !has_logger && !is_time(inner) && !after.is_empty() && (is_dotted(inner) || is_before_sign()) {
            (header.logger, has_logger) = (inner, true);
            if field.ends_with(b":") {
                return Header { message: after, ..header };
            }
        } else if has_logger || !(is_time(inner) || inner.iter().all(|byte| !byte.is_ascii_alphabetic())) {
            break;
        }
        header.message = after;
    }
    header
}

/// Fields between bars. The message is the first that is neither one word nor a list of properties.
fn columns(mut rest: &[u8]) -> Header<'_> {
    let mut header = Header { has_time: true, ..Header::default() };
    rest = rest[1..].strip_suffix(b"|#]").unwrap_or(&rest[1..]);
    while let Some(bar) = memchr::memchr(b'|', rest) {
        let field = rest[..bar].trim_ascii();
        if field.contains(&b' ') && !field.ends_with(b";") {
            break;
        } else if let Some(level) = level(field) {
            header.level = Some(level);
        } else if is_dotted(field) {
            header.logger = field;
        }
        rest = &rest[bar + 1..];
    }
    Header { message: rest, ..header }
}

/// A word, or all that stands in brackets.
fn next_field(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.strip_prefix(b"[#|").unwrap_or(text).trim_ascii_start();
    let group = match *text.first()? {
        b'[' => group_length(text, b'[', b']'),
        b'(' => group_length(text, b'(', b')'),
        _ => None,
    };
    let word = || text[1..].iter().position(|byte| matches!(byte, b' ' | b'\t' | b'|')).map_or(text.len(), |at| at + 1);
    Some(text.split_at(group.unwrap_or_else(word)))
}

fn group_length(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let closes = |&at: &usize| {
        depth += if text[at] == open { 1 } else { -1 };
        depth == 0
    };
    memchr::memchr2_iter(open, close, text).find(closes).map(|at| at + 1)
}

fn is_group(field: &[u8]) -> bool {
    matches!(field, [b'[', .., b']'] | [b'(', .., b')'])
}

fn bare(field: &[u8]) -> &[u8] {
    match field {
        [b'[', inner @ .., b']'] | [b'(', inner @ .., b')'] | [inner @ .., b':' | b','] => inner.trim_ascii(),
        _ => field,
    }
}

/// A time of day, or the many digits of a date or an epoch.
fn is_time(field: &[u8]) -> bool {
    let digits =
        || field.iter().take_while(|byte| !byte.is_ascii_alphabetic()).filter(|it| it.is_ascii_digit()).count();
    let is_clock =
        |at: usize| matches!(field[at.saturating_sub(1)..], [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..]);
    digits() >= 6 || memchr::memchr_iter(b':', field).any(is_clock)
}

fn is_dotted(field: &[u8]) -> bool {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$".contains(byte);
    field.first().is_some_and(u8::is_ascii_alphabetic)
        && field.iter().all(is_in_name)
        && field.windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_alphabetic())
}
