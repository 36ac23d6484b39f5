//! `precedent man`

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::destination::Destination;
use crate::interface::interface;
use crate::status::Exit;

/// One page, with a section for each verb.
pub fn run() -> Result<Exit> {
    let mut program = interface().disable_help_subcommand(true);
    program.build();
    Destination::STANDARD_OUTPUT.write(|output| {
        let page = Man::new(program.clone());
        page.render_title(output)?;
        page.render_name_section(output)?;
        page.render_synopsis_section(output)?;
        write_notes(output, &program)?;
        program.get_subcommands().try_for_each(|verb| write_verb(output, verb))
    })?;
    Ok(Exit::Done)
}

fn write_verb(output: &mut dyn Write, verb: &Command) -> io::Result<()> {
    let about = verb.get_about().unwrap_or_default().to_string();
    Roff::new().control("SH", [&*verb.get_name().to_uppercase()]).text([roman(about)]).to_writer(output)?;
    let (page, mut sections) = (Man::new(verb.clone()), Vec::new());
    page.render_synopsis_section(&mut sections)?;
    page.render_options_section(&mut sections)?;
    write_notes(&mut sections, verb)?;
    output.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())
}

/// What help prints last: a heading, and lines that must stay as they are.
fn write_notes(output: &mut dyn Write, command: &Command) -> io::Result<()> {
    let notes = command.get_after_help().unwrap_or_default().to_string();
    let (heading, lines) = notes.split_once(":\n").unwrap_or_default();
    let mut section = Roff::new();
    section.control("SH", [&*heading.to_uppercase()]).control("nf", []);
    lines.lines().fold(&mut section, |section, line| section.text([roman(line.trim())]));
    section.control("fi", []).to_writer(output)
}
