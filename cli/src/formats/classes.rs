//! For each class: the inspectors that were used, and the inspectors and methods that were skipped, with reasons.

use std::collections::BTreeSet;
use std::io::{Result, Write};

use precedent_trace::{Note, Treatment};
use serde_json::{Value, json};

use super::printable;

pub fn write_text(output: &mut dyn Write, notes: &BTreeSet<Note>) -> Result<()> {
    for notes in by_class(notes) {
        writeln!(output, "{}", printable(&notes[0].class))?;
        for note in notes {
            let (how, reason) = in_words(&note.treatment);
            let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
            writeln!(output, "  {how:<9} {}{}", printable(&note.member), printable(&reason))?;
        }
    }
    Ok(())
}

pub fn to_json(notes: &BTreeSet<Note>) -> Value {
    let class = |notes: Vec<&Note>| {
        let mut class = json!({ "class": notes[0].class, "inspectors": [], "skipped": [], "unprobed": [] });
        for note in notes {
            let (list, member) = match in_words(&note.treatment) {
                (list, Some(reason)) => (list, json!({ "name": note.member, "reason": reason })),
                (how, None) => ("inspectors", json!({ "name": note.member, "how": how })),
            };
            class[list].as_array_mut().into_iter().for_each(|list| list.push(member.clone()));
        }
        class
    };
    by_class(notes).into_iter().map(class).collect()
}

fn by_class(notes: &BTreeSet<Note>) -> Vec<Vec<&Note>> {
    let notes: Vec<&Note> = notes.iter().collect();
    notes.chunk_by(|left, right| left.class == right.class).map(<[_]>::to_vec).collect()
}

fn in_words(treatment: &Treatment) -> (&'static str, Option<&str>) {
    match treatment {
        Treatment::Read => ("read", None),
        Treatment::Computed => ("computed", None),
        Treatment::Called => ("called", None),
        Treatment::Masked => ("masked", None),
        Treatment::Skipped(reason) => ("skipped", Some(reason)),
        Treatment::Unprobed(reason) => ("unprobed", Some(reason)),
    }
}
