//! The union of all that a slot ever held, and the flat variables that can tell each of those values.

use std::collections::BTreeMap;

use precedent_trace::{Collection, CollectionKind, Data, Definitions, Layout, Primitive, Value, java_type};

use crate::daikon::tree::{CLASS_STEP, KEYS_STEP, SIZE_STEP, TEXT_STEP, VALUES_STEP, unboxing_step};

#[derive(Default)]
pub struct Place {
    declared_type: Option<String>,
    is_reference: bool,
    has_text: bool,
    needs_size: bool,
    primitives: Vec<Primitive>,
    parts: BTreeMap<Step, Place>,
    has_order: bool,
    has_duplicates: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Member(String),
    Elements,
    Keys,
    Values,
}

#[derive(Clone, Copy)]
pub enum Aspect {
    Hashcode,
    Class,
    Text,
    Size,
    Primitive(Primitive),
}

pub struct Column {
    pub name: String,
    /// The lines that follow the name in a declaration.
    pub declaration: String,
    pub steps: Vec<Step>,
    pub aspect: Aspect,
}

/// How a place's variable hangs on the one that encloses it.
struct Link<'a> {
    name: String,
    kind: &'a str,
    enclosing: Option<&'a str>,
    flags: &'a str,
}

impl Place {
    pub fn of_type(descriptor: &str) -> Place {
        let primitives = Primitive::from_descriptor(descriptor).into_iter().map(widened).collect();
        Place { declared_type: Some(java_type(descriptor)), primitives, ..Place::default() }
    }

    /// Daikon's arrays have one dimension, so a collection among elements shows only its size.
    pub fn take(&mut self, value: Value<'_>, definitions: &Definitions, is_element: bool) {
        let layout = value.shape().map(|shape| &definitions[shape].layout);
        self.is_reference |= layout.is_some() || matches!(value.data(), Data::Null | Data::Cycle);
        match (value.data(), layout) {
            (Data::Text(_), _) => self.has_text = true,
            (Data::Object(object), Some(Layout::Inspectors(inspectors))) => {
                for (inspector, value) in inspectors.iter().zip(object.inspected()) {
                    self.part(Step::Member(inspector.name.clone())).take(value, definitions, is_element);
                }
            }
            (Data::Collection(collection), _) => {
                self.needs_size |= is_element || !collection.is_whole();
                if !is_element {
                    self.take_elements(collection, definitions);
                }
            }
            (data, _) => primitive_of(data).into_iter().for_each(|primitive| self.add_primitive(primitive)),
        }
    }

    pub fn columns(&self, name: &str) -> Vec<Column> {
        let (kind, flags) = if name == "return" { ("return", "") } else { ("variable", "is_param") };
        let mut columns = Vec::new();
        self.add_columns(&Link { name: super::escaped_name(name), kind, enclosing: None, flags }, &[], &mut columns);
        columns
    }

    fn take_elements(&mut self, collection: Collection<'_>, definitions: &Definitions) {
        self.has_order |= collection.is_ordered();
        self.has_duplicates |= collection.kind() == CollectionKind::List;
        let steps = Step::to_elements_of(collection);
        for (first, step) in steps.iter().enumerate() {
            let part = self.part(step.clone());
            let elements = collection.elements().skip(first).step_by(steps.len());
            elements.for_each(|element| part.take(element, definitions, true));
        }
    }

    fn part(&mut self, step: Step) -> &mut Place {
        self.parts.entry(step).or_default()
    }

    fn add_primitive(&mut self, primitive: Primitive) {
        if !self.primitives.contains(&primitive) {
            self.primitives.push(primitive);
        }
    }

    fn add_columns(&self, link: &Link<'_>, steps: &[Step], columns: &mut Vec<Column>) {
        let declared = self.declared_type.as_deref();
        if let (false, &[primitive]) = (self.is_reference, &self.primitives[..]) {
            return columns.push(link.column(steps, Aspect::Primitive(primitive), declared));
        }
        columns.push(link.column(steps, Aspect::Hashcode, declared));
        let enclosing = Some(link.name.as_str());
        let mut derive = |step: &str, aspect, flags| {
            let kind = &format!("function {}()", step[1..].trim_end_matches("()"));
            let link = Link { name: format!("{}{step}", link.name), kind, enclosing, flags };
            columns.push(link.column(steps, aspect, None));
        };
        derive(CLASS_STEP, Aspect::Class, "synthetic classname");
        if self.has_text {
            derive(TEXT_STEP, Aspect::Text, "synthetic to_string");
        }
        if self.needs_size {
            derive(SIZE_STEP, Aspect::Size, "synthetic");
        }
        self.primitives.iter().for_each(|&boxed| derive(&unboxing_step(boxed), Aspect::Primitive(boxed), ""));
        for (step, part) in &self.parts {
            let flags = match (step, self.has_order, self.has_duplicates) {
                (Step::Member(_), ..) | (Step::Values, true, _) | (_, true, true) => "",
                (Step::Values, false, _) | (_, false, true) => "not_ordered",
                (_, true, false) => "no_dups",
                (_, false, false) => "no_dups not_ordered",
            };
            let (suffix, kind) = match step {
                Step::Member(name) => {
                    let (name, kind) =
                        (super::escaped_name(name), if name.ends_with(')') { "function" } else { "field" });
                    (format!(".{name}"), format!("{kind} {name}"))
                }
                Step::Elements => ("[..]".to_owned(), "array".to_owned()),
                Step::Keys => (format!("{KEYS_STEP}[..]"), "array".to_owned()),
                Step::Values => (format!("{VALUES_STEP}[..]"), "array".to_owned()),
            };
            let link = Link { name: format!("{}{suffix}", link.name), kind: &kind, enclosing, flags };
            part.add_columns(&link, &[steps, std::slice::from_ref(step)].concat(), columns);
        }
    }
}

impl Step {
    /// They take turns in [`Collection::elements`].
    pub fn to_elements_of(collection: Collection<'_>) -> &'static [Step] {
        if collection.kind() == CollectionKind::Map { &[Step::Keys, Step::Values] } else { &[Step::Elements] }
    }
}

impl Link<'_> {
    fn column(&self, steps: &[Step], aspect: Aspect, declared_type: Option<&str>) -> Column {
        let (usual_type, representation) = match aspect {
            Aspect::Hashcode => ("java.lang.Object", "hashcode"),
            Aspect::Class => ("java.lang.Class", "java.lang.String"),
            Aspect::Text => ("java.lang.String", "java.lang.String"),
            Aspect::Size => ("int", "int"),
            Aspect::Primitive(Primitive::Boolean) => ("boolean", "boolean"),
            Aspect::Primitive(real @ (Primitive::Float | Primitive::Double)) => (real.java_name(), "double"),
            Aspect::Primitive(whole) => (whole.java_name(), "int"),
        };
        let is_array = steps.iter().any(|step| !matches!(step, Step::Member(_)));
        let brackets = if is_array { "[]" } else { "" };
        let lines = [
            Some(format!("var-kind {}", self.kind)),
            self.enclosing.map(|name| format!("enclosing-var {name}")),
            is_array.then(|| "array 1".to_owned()),
            Some(format!("dec-type {}{brackets}", super::escaped_name(declared_type.unwrap_or(usual_type)))),
            Some(format!("rep-type {representation}{brackets}")),
            self.enclosing.filter(|_| self.kind.starts_with("function")).map(|name| format!("function-args {name}")),
            (!self.flags.is_empty()).then(|| format!("flags {}", self.flags)),
            Some("comparability 22".to_owned()),
        ];
        let declaration = lines.into_iter().flatten().map(|line| format!("  {line}\n")).collect();
        Column { name: self.name.clone(), declaration, steps: steps.to_vec(), aspect }
    }
}

pub fn primitive_of(data: Data<'_>) -> Option<Primitive> {
    Some(match data {
        Data::Boolean(_) => Primitive::Boolean,
        Data::Char(_) => Primitive::Char,
        Data::Integer(_) => Primitive::Long,
        Data::Float(_) => Primitive::Float,
        Data::Double(_) => Primitive::Double,
        _ => return None,
    })
}

fn widened(primitive: Primitive) -> Primitive {
    if matches!(primitive, Primitive::Byte | Primitive::Short | Primitive::Int) { Primitive::Long } else { primitive }
}
