//! A message's shape: its words, with one mark for each run of values, known by their form.

use xxhash_rust::xxh3::xxh3_64;

pub(super) const VALUE: &str = "<*>";

const MAX_WORDS: usize = 64;
const MAX_WORD_BYTES: usize = 200;
const MAX_VALUES: usize = 6;

const SEPARATOR: u8 = 1;
const LETTER: u8 = 2;
const CAPITAL: u8 = 4;
const DOT: u8 = 8;
/// Of a number, an id, a path or an address.
const OF_VALUE: u8 = 16;

const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            0..=b' ' | b'=' | b',' | b';' | b':' | b'|' | b'"' | b'\'' => SEPARATOR,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' => SEPARATOR,
            b'0'..=b'9' | b'/' | b'\\' | b'@' => OF_VALUE,
            b'A'..=b'Z' => LETTER | CAPITAL,
            b'a'..=b'z' | 0x80.. => LETTER,
            b'.' => DOT,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Appends the shape, and gives hashes of the first values. A value before the first word cannot be told from a header.
pub(super) fn shape(message: &[u8], shape: &mut Vec<u8>, values: &mut Vec<u32>) {
    let (mut at, mut words, mut follows_value, mut previous) = (0, 0, false, &b""[..]);
    values.clear();
    while at < message.len() && words < MAX_WORDS {
        let (start, mut classes) = (at, 0);
        while let Some(class) = message.get(at).map(|&byte| CLASSES[usize::from(byte)]).filter(|&it| it != SEPARATOR) {
            (classes, at) = (classes | class, at + 1);
        }
        let mut word = &message[start..at];
        at += 1;
        if classes & (LETTER | OF_VALUE) == 0 {
            continue;
        }
        while let [rest @ .., b'.' | b'!' | b'?'] = word {
            word = rest;
        }
        let (before, after) = (&message[..start], &message[at - 1..]);
        let quoted = quoted_length(before, &message[start..]).filter(|_| !is_state(word));
        at = quoted.map_or(at, |length| start + length + 1);
        let is_value = classes & OF_VALUE != 0
            || quoted.is_some()
            || classes & DOT != 0 && is_host_or_file(word, after)
            || matches!((previous, after), (b"to" | b"from" | b"on" | b"at", [b':', b'0'..=b'9', ..]))
            || follows_value && is_unit(word)
            || classes & CAPITAL != 0 && is_calendar_word(word)
            || matches!((word, after), (b"localhost", _) | ([_], [b':', b'/' | b'\\', ..]))
            || (before.ends_with(b"=") || matches!(previous, b"host" | b"hostname")) && !is_state(word)
            || word.len() > MAX_WORD_BYTES;
        if is_value && values.len() < MAX_VALUES && !is_unit(word) {
            values.push(xxh3_64(word) as u32);
        }
        if !is_value || !follows_value && words > 0 {
            shape.extend((words > 0).then_some(b' '));
            shape.extend_from_slice(if is_value { VALUE.as_bytes() } else { word });
            words += 1;
        }
        (follows_value, previous) = (is_value, word);
    }
    if words == 0 {
        shape.extend_from_slice(VALUE.as_bytes());
    }
}

/// A word that says what happened, and so is never taken for a value.
pub(super) fn is_state(word: &[u8]) -> bool {
    const STATES: &[&str] = &[
        "ok",
        "true",
        "false",
        "null",
        "on",
        "off",
        "up",
        "down",
        "no",
        "not",
        "cannot",
        "error",
        "failure",
        "success",
        "successful",
        "successfully",
        "start",
        "stop",
        "open",
        "close",
        "lost",
        "found",
        "sent",
        "done",
        "complete",
        "timeout",
        "reset",
        "ready",
        "begin",
        "end",
        "commit",
        "rollback",
        "invalid",
        "unavailable",
    ];
    let tail = word.rsplit(|&byte| byte == b'.').next().unwrap_or(word);
    tail.len() > 1 && tail.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_')
        || word.len() > 4 && [&b"ed"[..], b"ing", b"Exception", b"Error"].iter().any(|end| word.ends_with(end))
        || STATES.iter().any(|state| state.as_bytes().eq_ignore_ascii_case(word))
}

#[rustfmt::skip]
pub(super) fn is_calendar_word(word: &[u8]) -> bool {
    matches!(
        word,
        b"Mon" | b"Tue" | b"Wed" | b"Thu" | b"Fri" | b"Sat" | b"Sun" | b"Jan" | b"Feb" | b"Mar" | b"Apr" | b"May"
            | b"Jun" | b"Jul" | b"Aug" | b"Sep" | b"Oct" | b"Nov" | b"Dec" | b"Monday" | b"Tuesday" | b"Wednesday"
            | b"Thursday" | b"Friday" | b"Saturday" | b"Sunday" | b"January" | b"February" | b"March" | b"April"
            | b"June" | b"July" | b"August" | b"September" | b"October" | b"November" | b"December" | b"AM" | b"PM"
            | b"UTC" | b"GMT" | b"CET" | b"CEST" | b"BST" | b"EST" | b"EDT" | b"CST" | b"CDT" | b"PST" | b"PDT"
            | b"IST" | b"JST"
    )
}

#[rustfmt::skip]
fn is_unit(word: &[u8]) -> bool {
    matches!(
        word,
        b"B" | b"kB" | b"KB" | b"MB" | b"GB" | b"TB" | b"KiB" | b"MiB" | b"GiB" | b"byte" | b"bytes" | b"ns" | b"ms"
            | b"s" | b"sec" | b"secs" | b"second" | b"seconds" | b"milliseconds" | b"min" | b"minute" | b"minutes"
            | b"hour" | b"hours"
    )
}

/// Unlike a class or a method, it ends in a short suffix or has several parts without a capital.
fn is_host_or_file(word: &[u8], after: &[u8]) -> bool {
    let Some(dot) = memchr::memrchr(b'.', word) else { return false };
    let suffix = &word[dot + 1..];
    suffix.iter().all(u8::is_ascii_lowercase)
        && !after.starts_with(b"(")
        && (suffix.len() <= 3 || !word.iter().any(u8::is_ascii_uppercase))
}

/// If the text directly follows an opening quote, and a closing one comes.
fn quoted_length(before: &[u8], text: &[u8]) -> Option<usize> {
    match before {
        [.., b' ' | b'=' | b':' | b'(' | b'[', quote @ (b'\'' | b'"')] => memchr::memchr(*quote, text),
        _ => None,
    }
}
