//! Findings for a terminal.

use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};

use super::details::{BEFORE, LABEL_WIDTH, NOW, headline, rows};
use super::{Report, printable};

const SHOWN_PLACES: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Palette {
    headline: Style,
    summary: Style,
    label: Style,
    before: Style,
    now: Style,
}

impl Palette {
    pub fn new(has_colour: bool) -> Palette {
        let coloured = Palette {
            headline: AnsiColor::Yellow.on_default().bold(),
            summary: Style::new().bold(),
            label: AnsiColor::Cyan.on_default(),
            before: AnsiColor::Green.on_default(),
            now: AnsiColor::Red.on_default(),
        };
        if has_colour { coloured } else { Palette::default() }
    }
}

/// Nothing at all when there are no findings.
pub fn write(output: &mut dyn Write, report: &Report<'_>, palette: Palette) -> Result<()> {
    let Palette { headline: loud, summary: bold, label: quiet, .. } = palette;
    for (rank, finding) in (1..).zip(&report.findings) {
        let (summary, accept) = (printable(&finding.summary), report.accept(finding));
        match accept {
            Some(_) => writeln!(
                output,
                "{loud}{}:{loud:#} {bold}{summary}{bold:#}  [{}]",
                headline(finding),
                printable(&finding.id)
            )?,
            None if rank > SHOWN_PLACES => break,
            None => writeln!(output, "{loud}{rank}.{loud:#} {bold}{summary}{bold:#}")?,
        }
        let rows = rows(finding);
        for (label, text) in
            rows.iter().map(|row| (row.shown_label(), &row.text)).chain(accept.iter().map(|it| ("intended?", it)))
        {
            let style = match label {
                BEFORE => palette.before,
                NOW => palette.now,
                _ => Style::new(),
            };
            writeln!(output, "  {quiet}{label:<LABEL_WIDTH$}{quiet:#} {style}{}{style:#}", printable(text))?;
        }
        writeln!(output)?;
    }
    Ok(())
}
