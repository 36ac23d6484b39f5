//! Joins lines into records. A record begins at a line with a time or a level, and takes the lines up to the next.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use precedent_trace::log::Severity;
use regex::bytes::{Captures, Regex};

use super::header::Header;
use super::layout::Layout;
use crate::text::TextLines;

pub(super) const MAX_LINE_BYTES: usize = 4 << 20;
/// If this many lines go by without a header, they are no banner: the log has no headers.
const MAX_BANNER_LINES: usize = 1000;

/// Colour codes, and spaces that do not break, as in the dates of JDK 20 and later.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]|[\u{a0}\u{202f}]").unwrap());
static THROWN: LazyLock<Regex> = LazyLock::new(|| {
    let class = r"(?:[a-z]\w*\.)+([A-Z][\w$]*(?:Exception|Error|Throwable))\b";
    Regex::new(&format!(r#"(?m-u)(?:^|^Caused by: |^Exception in thread ".*" |(?:Exception|Error): |":"){class}"#))
        .unwrap()
});

#[derive(Default)]
pub(super) struct Record {
    /// From 1. Zero before the first record.
    pub line: u64,
    /// Its first line, and the line with its message if that is another.
    pub text: Vec<u8>,
    pub level: Option<Severity>,
    pub logger: Vec<u8>,
    pub message: Vec<u8>,
    pub exception: Vec<u8>,
    /// The file ends in it, without a line end.
    pub may_be_cut: bool,
    /// Where its text names scenarios.
    pub ids: Vec<std::ops::Range<usize>>,
}

struct Joiner<'a, Take> {
    layout: &'a Layout,
    open: Record,
    /// Whether the open record has had only its first line.
    is_fresh: bool,
    has_no_headers: bool,
    take: Take,
}

/// Gives the number of lines. `take` may swap a record for a used one.
pub(super) fn read(path: &Path, layout: &Layout, take: impl FnMut(&mut Record) -> Result<()>) -> Result<u64> {
    let mut joiner = Joiner { layout, open: Record::default(), is_fresh: false, has_no_headers: false, take };
    let (mut lines, mut number, mut banner) = (TextLines::open(path, MAX_LINE_BYTES)?, 0, Vec::new());
    while let Some((line, is_ended)) = lines.next_with_end()? {
        number += 1;
        let line = uncoloured(line);
        if number == 1 && matches!(&*line, b"[" | [b'[', b'{', b'"', ..]) {
            bail!("{} is a JSON array; give one object a line", path.display());
        }
        joiner.add(number, &line, is_ended)?;
        if joiner.open.line == 0 && !joiner.has_no_headers && !layout.is_given() {
            banner.push((number, line.into_owned(), is_ended));
            if banner.len() == MAX_BANNER_LINES {
                joiner.do_without_headers(&banner)?;
            }
        }
    }
    if joiner.open.line == 0 {
        joiner.do_without_headers(&banner)?;
    }
    joiner.close()?;
    Ok(number)
}

pub(super) fn uncoloured(line: &[u8]) -> Cow<'_, [u8]> {
    // Files that were joined have byte-order marks inside.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end();
    if line.is_ascii() && memchr::memchr(0x1b, line).is_none() {
        return Cow::Borrowed(line);
    }
    DECORATION.replace_all(line, |found: &Captures<'_>| if found[0][0] == 0x1b { "" } else { " " })
}

/// Some collectors strip the indentation, and the form must then tell.
fn is_stack_frame(text: &[u8], is_indented: bool) -> bool {
    match text {
        [b'a', b't', b' ', rest @ ..] => is_indented || rest.iter().find(|byte| b" (".contains(byte)) == Some(&b'('),
        [b'.', b'.', b'.', b' ', first, ..] => is_indented || first.is_ascii_digit(),
        _ => false,
    }
}

impl<Take: FnMut(&mut Record) -> Result<()>> Joiner<'_, Take> {
    fn add(&mut self, number: u64, line: &[u8], is_ended: bool) -> Result<()> {
        let text = line.trim_ascii_start();
        let is_indented = text.len() < line.len();
        if text.is_empty() || is_stack_frame(text, is_indented) || self.is_comment(text) {
            return Ok(());
        }
        self.layout.parse(if self.layout.is_given() { line } else { text }, |header, stack| {
            let has_header = if is_indented {
                header.has_time && header.level.is_some()
            } else {
                header.has_time || header.level.is_some()
            };
            // `java.util.logging` writes the time and the source on one line, and the rest on the next.
            let is_second_line = !header.has_time && self.is_fresh && self.open.level.is_none() && self.open.line > 0;
            if has_header && is_second_line || !has_header && self.is_fresh && self.awaits_message() {
                self.open.level = self.open.level.or(header.level);
                self.open.text.extend(b" ".iter().chain(text));
                let message = if has_header { text.splitn(2, |&byte| byte == b' ').nth(1) } else { Some(text) };
                self.set_message(message.unwrap_or_default(), is_ended);
            } else if has_header || !is_indented && self.begins_record(line, is_ended) {
                let is_unreadable = !is_ended && !self.has_no_headers && (!has_header || self.is_partial(&header));
                self.begin(number, text, if is_unreadable { Header::default() } else { header }, is_ended)?;
                self.note_exception(stack.as_bytes());
                return Ok(());
            } else {
                self.note_exception(line);
            }
            self.is_fresh = false;
            Ok(())
        })
    }

    fn is_comment(&self, text: &[u8]) -> bool {
        self.open.line == 0 && !self.layout.is_given() && (text.starts_with(b"#") || text.starts_with(b"//"))
    }

    /// For a line in which no header was found.
    fn begins_record(&self, line: &[u8], is_ended: bool) -> bool {
        let is_like_the_last = self.open.text.first().is_some_and(|&first| {
            first == line[0] && !is_ended
                || first.is_ascii_digit() && line[0].is_ascii_digit() && self.open.level.is_none()
        });
        is_like_the_last && !self.layout.is_given() || self.has_no_headers && !THROWN.is_match(line)
    }

    /// Whether it lacks what the last header had.
    fn is_partial(&self, header: &Header<'_>) -> bool {
        let rest = header.message.trim_ascii();
        let is_fragment = rest.starts_with(b"[") || !rest.contains(&b' ');
        self.open.level.is_some() && header.level.is_none()
            || !self.open.logger.is_empty() && header.logger.is_empty() && is_fragment
    }

    fn awaits_message(&self) -> bool {
        !self.has_no_headers && !self.open.message.iter().any(u8::is_ascii_alphanumeric)
    }

    fn begin(&mut self, number: u64, text: &[u8], header: Header<'_>, is_ended: bool) -> Result<()> {
        self.close()?;
        let open = &mut self.open;
        (open.line, open.level, self.is_fresh) = (number, header.level, true);
        for (buffer, content) in [(&mut open.text, text), (&mut open.logger, header.logger), (&mut open.exception, b"")]
        {
            content.clone_into(buffer);
        }
        self.set_message(header.message, is_ended);
        Ok(())
    }

    fn set_message(&mut self, message: &[u8], is_ended: bool) {
        message.clone_into(&mut self.open.message);
        self.open.may_be_cut = !is_ended;
    }

    fn note_exception(&mut self, text: &[u8]) {
        if !text.is_empty()
            && let Some(innermost) = THROWN.captures_iter(text).last()
        {
            innermost[1].clone_into(&mut self.open.exception);
        }
    }

    fn do_without_headers(&mut self, lines: &[(u64, Vec<u8>, bool)]) -> Result<()> {
        self.has_no_headers = true;
        lines.iter().try_for_each(|(number, line, is_ended)| self.add(*number, line, *is_ended))
    }

    fn close(&mut self) -> Result<()> {
        if self.open.line > 0 { (self.take)(&mut self.open) } else { Ok(()) }
    }
}
