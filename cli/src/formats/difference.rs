//! What two models say differently.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Result, Write};

use precedent_analysis::{MethodKey, Model};
use serde_json::{Value, json};

use super::{contracts, json, printable};

/// The parts of what a model says of a method: their keys in JSON, and their labels in text.
const PARTS: [(&str, &str); 3] = [("entry", "entry"), ("exit", "exit"), ("order", "calls")];

type Statements = [Vec<String>; PARTS.len()];

#[derive(Default)]
pub struct Difference {
    removed: Vec<MethodKey>,
    added: Vec<MethodKey>,
    changed: Vec<Change>,
    /// Of objects and of files, by their subject: the sequences that were lost, and those that were gained.
    orders: BTreeMap<String, [Vec<String>; 2]>,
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
        let mut difference =
            Difference { removed: only_in(&old, new), added: only_in(new, &old), ..Difference::default() };
        let (before, after) = (orders(&old), orders(new));
        difference.orders.extend(before.keys().chain(after.keys()).filter_map(|subject| {
            let [old, new] = [&before, &after].map(|orders| orders.get(subject).cloned().unwrap_or_default());
            let changes = [old.difference(&new), new.difference(&old)].map(|only| only.cloned().collect());
            (old != new).then(|| (subject.clone(), changes))
        }));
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

    /// In how many orders of objects or of files they differ.
    pub fn orders(&self) -> usize {
        self.orders.len()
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
        for (subject, changes) in &self.orders {
            writeln!(output, "~ {}", printable(subject))?;
            for (sign, sequences) in ['-', '+'].iter().zip(changes) {
                sequences.iter().try_for_each(|text| writeln!(output, "  {sign} order  {}", printable(text)))?;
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
        let order = |(subject, [lost, gained]): (_, &[_; 2])| json!({ "of": subject, "lost": lost, "gained": gained });
        let difference = json!({
            "removed": self.removed.iter().map(method).collect::<Value>(),
            "added": self.added.iter().map(method).collect::<Value>(),
            "changed": self.changed.iter().map(change).collect::<Value>(),
            "orders": self.orders.iter().map(order).collect::<Value>(),
        });
        json::write(output, &difference)
    }
}

fn statements(model: &Model) -> BTreeMap<&MethodKey, Statements> {
    let mut statements = BTreeMap::new();
    for (key, method, facts) in model.all_facts() {
        let [entry, exit] = facts.whole(key);
        statements.insert(key, [entry, exit, contracts::sequences(method)]);
    }
    statements
}

fn orders(model: &Model) -> BTreeMap<String, BTreeSet<String>> {
    let objects = model.objects.iter().map(|(class, order)| {
        (format!("objects of {class}"), order.sequences().map(|(sequence, _)| sequence.join(" ")).collect())
    });
    let of_files = match model.logs.is_empty() {
        true => ("sequences".to_owned(), model.sequences.statements().map(str::to_owned).collect()),
        false => ("events".to_owned(), model.logs.titles().collect()),
    };
    objects.chain([of_files]).collect()
}

fn without(these: &Statements, those: &Statements) -> Statements {
    std::array::from_fn(|part| {
        let known: BTreeSet<&String> = those[part].iter().collect();
        these[part].iter().filter(|text| !known.contains(text)).cloned().collect()
    })
}
