//! Reports and models for people.

use std::io::{Result, Write};

use precedent_analysis::order::{Explanation, Subject};
use precedent_analysis::{Finding, FindingKind, MethodModel, Model, diagnosis};

use super::{Report, printable};
use crate::status::counted;

const SHOWN_CONSEQUENCES: usize = 3;
const SHOWN_PLACES: usize = 5;
const SHOWN_SCENARIOS: usize = 3;

/// Nothing at all when there are no findings.
pub fn write_report(output: &mut dyn Write, report: &Report<'_>) -> Result<()> {
    report.findings.iter().try_for_each(|finding| {
        write_finding(output, finding)?;
        row(output, "intended?", &format!("{} {}", report.accept, finding.id))?;
        writeln!(output)
    })
}

pub fn write_diagnosis(output: &mut dyn Write, explanation: &diagnosis::Explanation) -> Result<()> {
    for (rank, finding) in (1..).zip(&explanation.findings).take(SHOWN_PLACES) {
        writeln!(output, "{rank}. {}", printable(&finding.summary))?;
        write_details(output, finding)?;
        writeln!(output)?;
    }
    Ok(())
}

pub fn write_model(output: &mut dyn Write, model: &Model) -> Result<()> {
    let (methods, runs) = (counted(model.methods.len(), "method"), counted(model.runs, "run"));
    match model.sequences.is_empty() {
        _ if !model.logs.is_empty() => {
            writeln!(output, "learned from the logs of {}", counted(model.runs, "scenario"))?
        }
        true => writeln!(output, "{methods}, learned from {} in {runs}", counted(model.calls(), "call"))?,
        false => writeln!(output, "learned from {}", counted(model.runs, "sequence"))?,
    }
    model.scope.iter().try_for_each(|(name, value)| row(output, name, value))?;
    model.scenarios.iter().try_for_each(|scenario| row(output, "scenario", scenario))?;
    rows(output, "events", &model.logs.titles().collect::<Vec<_>>())?;
    if model.memory.calls() > 0 {
        let (calls, confirmed) = (counted(model.memory.calls(), "call"), model.memory.confirmed_calls());
        row(output, "remembered", &format!("the outcomes of {calls}, of which {confirmed} held in two runs"))?;
    }
    if let (methods @ 1.., steps) = model.paths.size() {
        row(output, "paths", &format!("{} through {}", counted(steps, "step"), counted(methods, "method")))?;
    }
    let automata = super::automata::in_words(model);
    automata.get(&Subject::Sequences).map(|words| row(output, "order", &words.order)).transpose()?;
    for (subject, words) in &automata {
        if let Subject::Objects(class) = subject {
            writeln!(output, "\nobjects of {}", printable(class))?;
            row(output, "order", &words.order)?;
        }
    }
    let mut described_class = None;
    for (key, method, facts) in model.all_facts() {
        if !facts.receiver.is_empty() && described_class.replace(&key.class) != Some(&key.class) {
            writeln!(output, "\n{}", printable(&key.class))?;
            rows(output, "always", &facts.receiver)?;
        }
        writeln!(output, "\n{}  {}", printable(&key.with_parameters()), counted(method.calls, "call"))?;
        rows(output, "entry", &facts.entry)?;
        rows(output, "exit", &facts.exit)?;
        if let Some(words) = automata.get(&Subject::Calls(key)) {
            row(output, "calls", &words.order)?;
            rows(output, "guards", &words.guards)?;
        }
        if method.endings.unended > 0 {
            row(output, "never ended", &counted(method.endings.unended, "call"))?;
        }
    }
    let mut described_owner = String::new();
    for (owner, words) in model.accepted.in_words() {
        if owner != described_owner {
            writeln!(output, "\n{}", printable(&owner))?;
            described_owner = owner;
        }
        row(output, "accepted", &words)?;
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
        FindingKind::Order if finding.method.is_empty() => "changed order",
        FindingKind::Order => "changed calls",
        FindingKind::Callback => "changed callbacks",
        FindingKind::Protocol => "new use",
        FindingKind::Unended => "unended call",
        FindingKind::Input => "new input",
        FindingKind::Path => "new path",
        FindingKind::Code => "changed code",
        FindingKind::Event => "new event",
        FindingKind::Counts => "changed counts",
        FindingKind::Flow => "changed values",
    };
    writeln!(output, "{headline}: {}  [{}]", printable(&finding.summary), finding.id)?;
    write_details(output, finding)
}

fn write_details(output: &mut dyn Write, finding: &Finding) -> Result<()> {
    if !finding.method.is_empty() {
        row(output, "method", &finding.method_key().with_parameters())?;
    }
    let line = finding.place.file.as_ref().zip(finding.place.line).map(|(file, line)| format!("{file}:{line}"));
    match (&finding.place.caller, line) {
        (Some(caller), Some(line)) => row(output, "called from", &format!("{caller} ({line})"))?,
        (Some(caller), None) => row(output, "called from", caller)?,
        (None, Some(line)) => row(output, "at", &line)?,
        (None, None) => {}
    }
    finding.source.iter().try_for_each(|source| row(output, "source", source))?;
    finding.given.iter().try_for_each(|given| row(output, "with", given))?;
    row(output, "before", &finding.expected)?;
    row(output, "now", &finding.observed)?;
    if let Some(Explanation { interpretation, confidence, .. }) = &finding.explanation {
        let name = serde_json::json!(interpretation);
        row(output, "read as", &format!("{}, with confidence {confidence:.2}", name.as_str().unwrap_or_default()))?;
    }
    let scenarios = abridged(finding.scenarios.iter().cloned(), SHOWN_SCENARIOS).join(", ");
    row(output, "seen", &format!("{}, in {scenarios}", counted(finding.count, "time")))?;
    if let Some(sighting) = &finding.sighting {
        row(output, "first", &format!("{}, on the thread {}", sighting.time, sighting.thread))?;
        rows(output, "after", &sighting.earlier_calls)?;
    }
    let consequences = finding.consequences.iter().map(|consequence| consequence.summary.clone());
    rows(output, "also", &abridged(consequences, SHOWN_CONSEQUENCES))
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
