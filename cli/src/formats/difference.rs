//! What two models say differently.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Result, Write};

use precedent_analysis::{MethodKey, Model};
use serde_json::{Value, json};

use super::{json, printable, text};

/// The parts of what a model says of a method: their keys in JSON, and their labels in text.
const PARTS: [(&str, &str); 3] = [("entry", "entry"), ("exit", "exit"), ("order", "calls")];

type Statements = [Vec<String>; PARTS.len()];

#[derive(Default)]
pub struct Difference {
    removed: Vec<MethodKey>,
    added: Vec<MethodKey>,
    changed: Vec<Change>,
}

struct Change {
    method: MethodKey,
    lost: Statements,
    gained: Statements,
}

impl Difference {
    pub fn between(mut old: Model, new: &Model) -> Difference {
        // A parameter that was only renamed changes no fact.
        for (key, method) in &mut old.methods {
            let renamed = new.methods.get(key).filter(|new| new.slot_names.len() == method.slot_names.len());
            renamed.inspect(|new| method.slot_names.clone_from(&new.slot_names));
        }
        let only_in = |one: &Model, other: &Model| {
            one.methods.keys().filter(|key| !other.methods.contains_key(key)).cloned().collect()
        };
        let mut difference = Difference { removed: only_in(&old, new), added: only_in(new, &old), changed: Vec::new() };
        let later = statements(new);
        for (key, before) in statements(&old) {
            let Some(after) = later.get(key) else { continue };
            let (lost, gained) = (without(&before, after), without(after, &before));
            if lost.iter().chain(&gained).any(|part| !part.is_empty()) {
                difference.changed.push(Change { method: key.clone(), lost, gained });
            }
        }
        difference
    }

    /// In how many methods the models differ.
    pub fn methods(&self) -> usize {
        self.removed.len() + self.added.len() + self.changed.len()
    }

    pub fn write_text(&self, output: &mut dyn Write) -> Result<()> {
        for (sign, methods) in [('-', &self.removed), ('+', &self.added)] {
            methods.iter().try_for_each(|key| writeln!(output, "{sign} {}", printable(&key.with_parameters())))?;
        }
        for change in &self.changed {
            writeln!(output, "~ {}", printable(&change.method.with_parameters()))?;
            for (part, (_, label)) in PARTS.iter().enumerate() {
                for (sign, statements) in [('-', &change.lost[part]), ('+', &change.gained[part])] {
                    statements
                        .iter()
                        .try_for_each(|text| writeln!(output, "  {sign} {label:<6} {}", printable(text)))?;
                }
            }
        }
        Ok(())
    }

    pub fn write_json(&self, output: &mut dyn Write) -> Result<()> {
        let method = |key: &MethodKey| json!({ "method": key.to_string(), "signature": key.descriptor });
        let parts = |statements: &Statements| -> Value {
            PARTS.iter().zip(statements).map(|((key, _), texts)| (*key, json!(texts))).collect()
        };
        let change = |change: &Change| {
            let mut entry = method(&change.method);
            (entry["lost"], entry["gained"]) = (parts(&change.lost), parts(&change.gained));
            entry
        };
        let difference = json!({
            "removed": self.removed.iter().map(method).collect::<Value>(),
            "added": self.added.iter().map(method).collect::<Value>(),
            "changed": self.changed.iter().map(change).collect::<Value>(),
        });
        json::write(output, &difference)
    }
}

fn statements(model: &Model) -> BTreeMap<&MethodKey, Statements> {
    let mut statements = BTreeMap::new();
    for (key, method, facts) in model.all_facts() {
        let [entry, exit] = facts.whole(key);
        statements.insert(key, [entry, exit, text::sequences(method)]);
    }
    statements
}

fn without(these: &Statements, those: &Statements) -> Statements {
    std::array::from_fn(|part| {
        let known: BTreeSet<&String> = those[part].iter().collect();
        these[part].iter().filter(|text| !known.contains(text)).cloned().collect()
    })
}
