//! A tree of values as names, such as `order.getUnits()`, with plain JSON values.

use precedent_trace::{Collection, CollectionKind, Data, Definitions, Layout, Value};
use serde_json::{Map, Value as Json};

pub struct NamedValues<'a> {
    definitions: &'a Definitions,
    values: Map<String, Json>,
    /// These have no entry in `values`, where they could be taken for null.
    not_captured: Vec<String>,
    cycles: Vec<String>,
    /// The identities of the receiver, arguments and result, and of what they directly hold.
    objects: Map<String, Json>,
}

impl<'a> NamedValues<'a> {
    pub fn new(definitions: &'a Definitions) -> NamedValues<'a> {
        NamedValues {
            definitions,
            values: Map::new(),
            not_captured: Vec::new(),
            cycles: Vec::new(),
            objects: Map::new(),
        }
    }

    pub fn add(&mut self, name: &str, value: Value<'_>) {
        let shape = value.shape().map(|shape| &self.definitions[shape]);
        if let Some(plain) = plain(value) {
            self.values.insert(name.to_owned(), plain);
        }
        if let Some(shape) = shape.filter(|shape| shape.class != "java.lang.String") {
            self.insert(name, "getClass()", shape.class.as_str());
        }
        match (value.data(), shape.map(|shape| &shape.layout)) {
            (Data::NotCaptured, _) => self.not_captured.push(name.to_owned()),
            (Data::Cycle, _) => self.cycles.push(name.to_owned()),
            (Data::Text(text), _) => {
                if let Some(hash) = text.cut {
                    self.values.insert(name.to_owned(), text.kept.into());
                    self.insert(name, "length()", text.length);
                    self.insert(name, "hash", format!("{hash:x}"));
                }
            }
            (Data::Object(object), Some(Layout::Inspectors(inspectors))) => {
                self.objects.extend(object.identity().map(|identity| (name.to_owned(), identity.id.into())));
                for (inspector, value) in inspectors.iter().zip(object.inspected()) {
                    self.add(&format!("{name}.{}", inspector.name), value);
                }
            }
            // Only its class could be read.
            (Data::Object(_), _) => self.not_captured.push(name.to_owned()),
            (Data::Collection(collection), _) => self.add_collection(name, collection),
            _ => {}
        }
    }

    pub fn put_in(self, event: &mut Json) {
        event["values"] = self.values.into();
        for (key, names) in [("not_captured", self.not_captured), ("cycles", self.cycles)] {
            if !names.is_empty() {
                event[key] = names.into();
            }
        }
        if !self.objects.is_empty() {
            event["objects"] = self.objects.into();
        }
    }

    /// A collection of plain values is one JSON array or object. In any other, each element has a name of its own.
    fn add_collection(&mut self, name: &str, collection: Collection<'_>) {
        self.insert(name, "size()", collection.size());
        if let Some(hash) = collection.hash() {
            self.insert(name, "hash", format!("{hash:x}"));
        }
        let is_map = collection.kind() == CollectionKind::Map;
        let elements: Option<Vec<Json>> = collection.elements().map(plain).collect();
        let as_one = elements.filter(|elements| collection.is_whole() || !elements.is_empty());
        let as_one = as_one.and_then(|elements| if is_map { json_object(&elements) } else { Some(elements.into()) });
        if let Some(whole) = as_one {
            self.values.insert(name.to_owned(), whole);
        } else if is_map {
            for (index, (key, value)) in collection.entries().enumerate() {
                match plain(key).filter(|_| !matches!(key.data(), Data::Masked)) {
                    Some(key) => self.add(&format!("{name}[{key}]"), value),
                    None => {
                        self.add(&format!("{name}[{index}].getKey()"), key);
                        self.add(&format!("{name}[{index}].getValue()"), value);
                    }
                }
            }
        } else {
            collection
                .elements()
                .enumerate()
                .for_each(|(index, element)| self.add(&format!("{name}[{index}]"), element));
        }
        if !collection.is_whole() {
            let kept = collection.elements().count() / if is_map { 2 } else { 1 };
            self.not_captured.push(format!("{name}[{kept}..]"));
        }
    }

    fn insert(&mut self, name: &str, member: &str, value: impl Into<Json>) {
        self.values.insert(format!("{name}.{member}"), value.into());
    }
}

fn plain(value: Value<'_>) -> Option<Json> {
    // JSON has no NaN or infinity, so they are spelled as Java does.
    let number = |number: f64| match serde_json::Number::from_f64(number) {
        Some(finite) => Json::Number(finite),
        None => number.to_string().replace("inf", "Infinity").into(),
    };
    Some(match value.data() {
        Data::Null => Json::Null,
        Data::Masked => "<masked>".into(),
        Data::Boolean(boolean) => boolean.into(),
        Data::Char(unit) => String::from_utf16_lossy(&[unit]).into(),
        Data::Integer(integer) => integer.into(),
        Data::Float(float) => number(float.to_string().parse().unwrap_or(f64::NAN)),
        Data::Double(double) => number(double),
        Data::Text(text) if text.cut.is_none() => text.kept.into(),
        _ => return None,
    })
}

/// `None` if two keys would be spelled alike.
fn json_object(keys_and_values: &[Json]) -> Option<Json> {
    let entry = |[key, value]: &[Json; 2]| (key.as_str().map_or_else(|| key.to_string(), str::to_owned), value.clone());
    let object: Map<String, Json> = keys_and_values.as_chunks().0.iter().map(entry).collect();
    (2 * object.len() == keys_and_values.len()).then(|| object.into())
}
