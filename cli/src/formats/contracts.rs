//! A model for people.

use std::io::{Result, Write};

use precedent_analysis::order::Subject;
use precedent_analysis::{MethodModel, Model};

use super::details::LABEL_WIDTH;
use super::printable;
use crate::status::counted;

pub fn write_text(output: &mut dyn Write, model: &Model) -> Result<()> {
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

fn rows(output: &mut dyn Write, label: &str, texts: &[String]) -> Result<()> {
    texts.iter().enumerate().try_for_each(|(index, text)| row(output, if index == 0 { label } else { "" }, text))
}

fn row(output: &mut dyn Write, label: &str, text: &str) -> Result<()> {
    writeln!(output, "  {:<LABEL_WIDTH$} {}", printable(label), printable(text))
}
