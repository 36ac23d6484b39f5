//! Spells the value of one variable in one sample.

use std::hash::{Hash, Hasher};

use precedent_trace::{Data, Definitions, Layout, Value};
use rustc_hash::FxHasher;

use super::places::{Aspect, Step, primitive_of};
use crate::daikon::MADE_UP_BIT;
use crate::daikon::literals::NONSENSICAL;

/// `None` is nonsensical.
pub fn cell(value: Value<'_>, steps: &[Step], aspect: Aspect, definitions: &Definitions) -> Option<String> {
    let Some((step, rest)) = steps.split_first() else { return literal(value, aspect, definitions) };
    match (step, value.data()) {
        (Step::Member(name), Data::Object(object)) => {
            let Layout::Inspectors(inspectors) = &definitions[value.shape()?].layout else { return None };
            let position = inspectors.iter().position(|inspector| inspector.name == *name)?;
            cell(object.inspected().nth(position)?, rest, aspect, definitions)
        }
        (_, Data::Collection(collection)) if collection.is_whole() => {
            let steps = Step::to_elements_of(collection);
            let elements = collection.elements().skip(steps.iter().position(|known| known == step)?);
            let cell = |element| cell(element, rest, aspect, definitions).unwrap_or_else(|| NONSENSICAL.to_owned());
            Some(format!("[{}]", elements.step_by(steps.len()).map(cell).collect::<Vec<_>>().join(" ")))
        }
        _ => None,
    }
}

fn literal(value: Value<'_>, aspect: Aspect, definitions: &Definitions) -> Option<String> {
    let real = |text: String| text.replace("inf", "Infinity");
    Some(match (aspect, value.data()) {
        (_, Data::NotCaptured) => return None,
        (Aspect::Hashcode, Data::Null) => "null".to_owned(),
        (Aspect::Hashcode, _) => hashcode(value, definitions).to_string(),
        (Aspect::Class, _) => quoted(&definitions[value.shape()?].class),
        (Aspect::Text, Data::Text(text)) if text.cut.is_none() => quoted(text.kept),
        (Aspect::Size, Data::Collection(collection)) => collection.size().to_string(),
        (Aspect::Primitive(primitive), data) if primitive_of(data) != Some(primitive) => return None,
        (Aspect::Primitive(_), Data::Boolean(boolean)) => boolean.to_string(),
        (Aspect::Primitive(_), Data::Char(unit)) => unit.to_string(),
        (Aspect::Primitive(_), Data::Integer(integer)) => integer.to_string(),
        (Aspect::Primitive(_), Data::Float(float)) => real(format!("{float:?}")),
        (Aspect::Primitive(_), Data::Double(double)) => real(format!("{double:?}")),
        _ => return None,
    })
}

/// Most values have no identity in a trace. Those get the same hashcode when they have the same content.
fn hashcode(value: Value<'_>, definitions: &Definitions) -> u64 {
    let identity = match value.data() {
        Data::Object(object) => object.identity().map(|identity| identity.id),
        Data::Collection(collection) => collection.identity(),
        _ => None,
    };
    identity.unwrap_or_else(|| {
        let mut hasher = FxHasher::default();
        hash_content(value, definitions, &mut hasher);
        hasher.finish() >> (u64::BITS - MADE_UP_BIT) | 1 << MADE_UP_BIT
    })
}

fn hash_content(value: Value<'_>, definitions: &Definitions, hasher: &mut FxHasher) {
    value.shape().map(|shape| &definitions[shape].class).hash(hasher);
    std::mem::discriminant(&value.data()).hash(hasher);
    match value.data() {
        Data::Text(text) => (text.kept, text.cut).hash(hasher),
        Data::Object(object) => object.inspected().for_each(|member| hash_content(member, definitions, hasher)),
        Data::Collection(collection) => {
            (collection.size(), collection.hash()).hash(hasher);
            collection.elements().for_each(|element| hash_content(element, definitions, hasher));
        }
        data => primitive_of(data).and_then(|kind| literal(value, Aspect::Primitive(kind), definitions)).hash(hasher),
    }
}

/// Daikon reads the strings of an array with `StreamTokenizer`, which knows octal escapes but not `\u`.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            _ if letter.is_control() => quoted.push_str(&format!("\\{:03o}", u32::from(letter))),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}
