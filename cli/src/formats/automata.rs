//! A model's automata, in Graphviz's DOT and in JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Result, Write};

use precedent_analysis::Model;
use precedent_analysis::automata::{START, StateId};
use precedent_analysis::guards::GuardedTransition;
use precedent_analysis::order::{Picture, Subject};
use serde::Serialize;
use serde_json::{Value, json};

use super::printable;

pub struct Graph<'a> {
    /// By state.
    pub finals: Vec<bool>,
    pub edges: Vec<Edge<'a>>,
}

#[derive(Serialize)]
pub struct Edge<'a> {
    pub from: StateId,
    pub event: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guard: Option<String>,
    pub to: StateId,
}

/// An automaton for the text format.
pub struct Words {
    /// A regular expression, or else the size.
    pub order: String,
    /// Each distinct guard with its event.
    pub guards: Vec<String>,
}

/// One graph for each automaton.
pub fn write_dot(output: &mut dyn Write, model: &Model) -> Result<()> {
    for picture in model.pictures() {
        let title = quoted(&title(picture.subject));
        writeln!(output, "digraph {title} {{\n  label={title};\n  rankdir=LR;\n  start [shape=point];")?;
        let Graph { finals, edges } = Graph::of(&picture);
        for (state, is_final) in finals.into_iter().enumerate() {
            let shape = if is_final { "doublecircle" } else { "circle" };
            writeln!(output, "  {state} [shape={shape}];")?;
        }
        writeln!(output, "  start -> {START};")?;
        for edge in edges {
            writeln!(output, "  {} -> {} [label={}];", edge.from, edge.to, quoted(&edge.label()))?;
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
    let Graph { finals, edges } = Graph::of(picture);
    entry["enforced"] = picture.is_enforced.into();
    entry["expression"] = picture.expression().into();
    entry["states"] = finals.len().into();
    entry["start"] = START.into();
    entry["final"] = (0..finals.len()).filter(|&state| finals[state]).collect();
    entry["transitions"] = json!(edges);
    entry
}

pub fn in_words(model: &Model) -> BTreeMap<Subject<'_>, Words> {
    let worded = |picture: &Picture<'_>| {
        let size = || format!("{} states; see --format dot", picture.automaton.states().len());
        let order =
            picture.expression().unwrap_or_else(size) + if picture.is_enforced { "" } else { "  (not enforced)" };
        let transitions = picture.guarded.iter().flat_map(|automaton| automaton.transitions());
        let guards = transitions.filter_map(|each| Some(format!("{} when {}", each.name, each.guard?)));
        Words { order, guards: guards.collect::<BTreeSet<_>>().into_iter().collect() }
    };
    model.pictures().map(|picture| (picture.subject, worded(&picture))).collect()
}

pub fn title(subject: Subject<'_>) -> String {
    match subject {
        Subject::Calls(key) => format!("calls of {}", key.with_parameters()),
        Subject::Objects(class) => format!("objects of {class}"),
        Subject::Sequences => "sequences".to_owned(),
    }
}

impl Edge<'_> {
    pub fn label(&self) -> String {
        self.event.unwrap_or("ε").to_owned() + &self.guard.as_ref().map_or(String::new(), |guard| format!(" [{guard}]"))
    }
}

impl<'a> Graph<'a> {
    /// The automaton with guards, if it has any.
    pub fn of(picture: &'a Picture<'_>) -> Graph<'a> {
        let guarded = picture.guarded.as_ref().map(|automaton| {
            let edge = |GuardedTransition { from, name, guard, to }| Edge { from, event: Some(name), guard, to };
            Graph { finals: automaton.finals(), edges: automaton.transitions().into_iter().map(edge).collect() }
        });
        guarded.filter(|graph| graph.edges.iter().any(|edge| edge.guard.is_some())).unwrap_or_else(|| {
            let automaton = &picture.automaton;
            let edges = automaton.states().flat_map(|from| {
                automaton.transitions(from).iter().map(move |&(symbol, to)| Edge {
                    from,
                    event: symbol.map(|symbol| picture.label(symbol)),
                    guard: None,
                    to,
                })
            });
            Graph {
                finals: automaton.states().map(|state| automaton.is_final(state)).collect(),
                edges: edges.collect(),
            }
        })
    }
}

/// Graphviz reads entities such as `&lt;` in any label.
fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
