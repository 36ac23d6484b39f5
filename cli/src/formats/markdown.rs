//! Findings for a comment on a pull request. Recorded text stands only in code, where it can link or mention nothing.

use std::io::{Result, Write};

use super::details::{BEFORE, NOW, headline, rows};
use super::{Report, printable};

const SHOWN_IN_FULL: usize = 5;
const SHOWN_IN_BRIEF: usize = 15;
const MAX_LINE_CHARACTERS: usize = 200;

pub fn write(output: &mut dyn Write, report: &Report<'_>) -> Result<()> {
    writeln!(output, "### Precedent: {}\n", report.tally())?;
    for (rank, finding) in (1..).zip(&report.findings).take(SHOWN_IN_FULL + SHOWN_IN_BRIEF) {
        writeln!(output, "**{rank}. {}:** {}\n", headline(finding), code(&finding.summary))?;
        if rank > SHOWN_IN_FULL {
            continue;
        }
        let line = |row: super::details::Row| {
            let sign = [(BEFORE, '-'), (NOW, '+')].iter().find(|(label, _)| *label == row.label).map_or(' ', |it| it.1);
            format!("{sign} {}\n", cut(&row.to_string()))
        };
        let lines: String = rows(finding).into_iter().map(line).collect();
        writeln!(output, "{0}diff\n{lines}{0}\n", fence(&lines, 3))?;
        report.accept(finding).iter().try_for_each(|accept| writeln!(output, "Intended? {}\n", code(accept)))?;
    }
    if let Some(more @ 1..) = report.findings.len().checked_sub(SHOWN_IN_FULL + SHOWN_IN_BRIEF) {
        writeln!(output, "And {more} more.\n")?;
    }
    report.extent().iter().try_for_each(|extent| writeln!(output, "Checked {extent}."))
}

fn code(text: &str) -> String {
    let text = cut(&printable(text));
    let padding = if text.contains('`') { " " } else { "" };
    format!("{0}{padding}{text}{padding}{0}", fence(&text, 1))
}

/// Longer than any run of backticks in the text.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|letter| letter != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn cut(text: &str) -> String {
    text.char_indices()
        .nth(MAX_LINE_CHARACTERS)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
