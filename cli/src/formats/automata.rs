//! A model's automata, in Graphviz's DOT and in JSON.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use precedent_analysis::Model;
use precedent_analysis::automata::{START, StateId};
use precedent_analysis::order::{Picture, Subject};
use serde_json::{Value, json};

use super::printable;

/// One graph for each automaton.
pub fn write_dot(output: &mut dyn Write, model: &Model) -> Result<()> {
    for picture in model.pictures() {
        let title = quoted(&title(picture.subject));
        writeln!(output, "digraph {title} {{\n  label={title};\n  rankdir=LR;\n  start [shape=point];")?;
        for state in picture.automaton.states() {
            let shape = if picture.automaton.is_final(state) { "doublecircle" } else { "circle" };
            writeln!(output, "  {state} [shape={shape}];")?;
        }
        writeln!(output, "  start -> {START};")?;
        for (from, label, to) in transitions(&picture) {
            writeln!(output, "  {from} -> {to} [label={}];", quoted(label.unwrap_or("ε")))?;
        }
        writeln!(output, "}}")?;
    }
    Ok(())
}

pub fn to_json(picture: &Picture<'_>) -> Value {
    let mut entry = match picture.subject {
        Subject::Calls(key) => json!({ "of": "calls", "method": key.to_string(), "signature": key.descriptor }),
        Subject::Objects(class) => json!({ "of": "objects", "class": class }),
        Subject::Sequences => json!({ "of": "sequences" }),
    };
    let automaton = &picture.automaton;
    entry["enforced"] = picture.is_enforced.into();
    entry["expression"] = picture.expression().into();
    entry["states"] = automaton.states().len().into();
    entry["start"] = START.into();
    entry["final"] = automaton.states().filter(|&state| automaton.is_final(state)).collect();
    entry["transitions"] =
        transitions(picture).map(|(from, event, to)| json!({ "from": from, "event": event, "to": to })).collect();
    entry
}

/// Each automaton in a line: as a regular expression, or else by its size.
pub fn in_words(model: &Model) -> BTreeMap<Subject<'_>, String> {
    let worded = |picture: &Picture<'_>| {
        let size = || format!("{} states; see --format dot", picture.automaton.states().len());
        picture.expression().unwrap_or_else(size) + if picture.is_enforced { "" } else { "  (not enforced)" }
    };
    model.pictures().map(|picture| (picture.subject, worded(&picture))).collect()
}

fn title(subject: Subject<'_>) -> String {
    match subject {
        Subject::Calls(key) => format!("calls of {}", key.with_parameters()),
        Subject::Objects(class) => format!("objects of {class}"),
        Subject::Sequences => "sequences".to_owned(),
    }
}

fn transitions<'a>(picture: &'a Picture<'_>) -> impl Iterator<Item = (StateId, Option<&'a str>, StateId)> {
    picture.automaton.states().flat_map(move |from| {
        let onward = picture.automaton.transitions(from).iter();
        onward.map(move |&(symbol, to)| (from, symbol.map(|symbol| picture.label(symbol)), to))
    })
}

/// Graphviz reads entities such as `&lt;` in any label.
fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
