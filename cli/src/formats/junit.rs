//! Findings as JUnit XML: a failed test for each, or one that passes.

use std::io::{Result, Write};

use askama::Template;

use super::{Report, details};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite<'a> {
    report: &'a Report<'a>,
}

pub fn write(output: &mut dyn Write, report: &Report<'_>) -> Result<()> {
    Suite { report }.write_into(output)?;
    writeln!(output)
}
