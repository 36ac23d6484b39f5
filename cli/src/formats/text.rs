//! Reports and models for people.

use std::io::{Result, Write};

use precedent_analysis::{Finding, FindingKind, MethodModel, Model};

use super::{Report, printable};
use crate::status::counted;

const SHOWN_CONSEQUENCES: usize = 3;
const SHOWN_SCENARIOS: usize = 3;

/// Nothing at all when there are no findings.
pub fn write_report(output: &mut dyn Write, report: &Report<'_>) -> Result<()> {
    report.findings.iter().try_for_each(|finding| write_finding(output, finding))
}

pub fn write_model(output: &mut dyn Write, model: &Model) -> Result<()> {
    let (methods, runs) = (counted(model.methods.len(), "method"), counted(model.runs, "run"));
    writeln!(output, "{methods}, learned from {} in {runs}", counted(model.calls(), "call"))?;
    model.scope.iter().try_for_each(|(name, value)| row(output, name, value))?;
    model.scenarios.iter().try_for_each(|scenario| row(output, "scenario", scenario))?;
    let mut described_class = None;
    for (key, method, facts) in model.all_facts() {
        if !facts.receiver.is_empty() && described_class.replace(&key.class) != Some(&key.class) {
            writeln!(output, "\n{}", printable(&key.class))?;
            rows(output, "always", &facts.receiver)?;
        }
        writeln!(output, "\n{}  {}", printable(&key.with_parameters()), counted(method.calls, "call"))?;
        rows(output, "entry", &facts.entry)?;
        rows(output, "exit", &facts.exit)?;
        rows(output, "calls", &sequences(method))?;
    }
    Ok(())
}

/// The method's distinct sequences of calls, unless it never made any.
pub(super) fn sequences(method: &MethodModel) -> Vec<String> {
    let makes_calls = method.order.sequences().any(|(sequence, _)| sequence.iter().any(|name| name.contains('.')));
    let listed = |(sequence, _): (&[String], u64)| precedent_analysis::order::listed(sequence);
    method.order.sequences().filter(|_| makes_calls).map(listed).collect()
}

fn write_finding(output: &mut dyn Write, finding: &Finding) -> Result<()> {
    let headline = match finding.kind {
        FindingKind::Exception => "changed exception",
        FindingKind::Result => "changed result",
        FindingKind::Order => "changed calls",
        FindingKind::Input => "new input",
    };
    writeln!(output, "{headline}: {}  [{}]", printable(&finding.summary), finding.id)?;
    row(output, "method", &finding.method_key().with_parameters())?;
    if let Some(caller) = &finding.place.caller {
        let place = match (&finding.place.file, finding.place.line) {
            (Some(file), Some(line)) => format!(" ({file}:{line})"),
            _ => String::new(),
        };
        row(output, "called from", &format!("{caller}{place}"))?;
    }
    row(output, "before", &finding.expected)?;
    row(output, "now", &finding.observed)?;
    let scenarios = abridged(finding.scenarios.iter().cloned(), SHOWN_SCENARIOS).join(", ");
    row(output, "seen", &format!("{}, in {scenarios}", counted(finding.count, "time")))?;
    let consequences = finding.consequences.iter().map(|consequence| consequence.summary.clone());
    rows(output, "also", &abridged(consequences, SHOWN_CONSEQUENCES))?;
    writeln!(output)
}

fn abridged(items: impl ExactSizeIterator<Item = String>, shown: usize) -> Vec<String> {
    let rest = (items.len() > shown).then(|| format!("and {} more", items.len() - shown));
    items.take(shown).chain(rest).collect()
}

fn rows(output: &mut dyn Write, label: &str, texts: &[String]) -> Result<()> {
    texts.iter().enumerate().try_for_each(|(index, text)| row(output, if index == 0 { label } else { "" }, text))
}

fn row(output: &mut dyn Write, label: &str, text: &str) -> Result<()> {
    writeln!(output, "  {:<13} {}", printable(label), printable(text))
}
