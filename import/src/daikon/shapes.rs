//! Defines a shape for each class and form in which a value turns up.

use precedent_trace::{
    CollectionKind, Definition, Definitions, Inspector, Layout, Owner, Primitive, Shape, ShapeId, java_type,
};
use rustc_hash::FxHashMap;

use super::literals::{self, Representation};
use super::tree::Node;

const RECENT: usize = 8;

#[derive(Default)]
pub struct Shapes(FxHashMap<Shape, ShapeId>);

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Object,
    Text,
    Boxed(Primitive),
    Collection(CollectionKind),
}

/// The shapes that one node had lately, by the literal that named the class.
#[derive(Default)]
pub struct RecentShapes(Vec<(Form, Box<[u8]>, ShapeId)>);

impl Shapes {
    /// `class` is the literal of the run-time class, or empty if the trace does not tell it.
    #[inline]
    pub fn of(&mut self, node: &Node, form: Form, class: &[u8], definitions: &mut Definitions) -> ShapeId {
        let recent = &mut node.shapes.borrow_mut().0;
        let is_same = |known: &[u8]| known.len() == class.len() && (class.is_empty() || known == class);
        if let Some(&(.., shape)) = recent.iter().find(|known| known.0 == form && is_same(&known.1)) {
            return shape;
        }
        let shape = self.define(node, form, class, definitions);
        recent.truncate(RECENT - 1);
        recent.insert(0, (form, class.into(), shape));
        shape
    }

    #[cold]
    fn define(&mut self, node: &Node, form: Form, class: &[u8], definitions: &mut Definitions) -> ShapeId {
        let class = match literals::text(class, &mut String::new()) {
            Some(class) => stable_name(class),
            None if form == Form::Text && node.hashcode.is_none() => "java.lang.String".to_owned(),
            None if node.declared_type.is_empty() => "java.lang.Object".to_owned(),
            None => node.declared_type.clone(),
        };
        let inspector = |(name, member): &(String, Node)| Inspector {
            name: name.clone(),
            primitive: primitive(member),
            is_bare: false,
        };
        let layout = match form {
            Form::Object => Layout::Inspectors(node.members.iter().map(inspector).collect()),
            Form::Text => Layout::Text,
            Form::Boxed(primitive) => Layout::Boxed(primitive),
            Form::Collection(CollectionKind::Set) => Layout::Set,
            Form::Collection(CollectionKind::Map) => Layout::Map,
            Form::Collection(CollectionKind::List) => {
                node.elements.as_deref().and_then(primitive).map_or(Layout::List, Layout::PrimitiveArray)
            }
        };
        let is_jdk = class.starts_with("java.") || class.starts_with("javax.") || class.ends_with("[]");
        let shape = Shape { class, owner: if is_jdk { Owner::Jdk } else { Owner::Own }, layout };
        let next = ShapeId(self.0.len() as u32);
        *self.0.entry(shape).or_insert_with_key(|shape| {
            definitions.add(Definition::Shape(shape.clone()));
            next
        })
    }
}

fn primitive(node: &Node) -> Option<Primitive> {
    let (_, Representation::Primitive(represented)) = node.plain? else { return None };
    let narrower = [Primitive::Byte, Primitive::Short, Primitive::Int].into_iter();
    let mut narrower = narrower.filter(|_| represented == Primitive::Long);
    Some(narrower.find(|primitive| primitive.java_name() == node.declared_type).unwrap_or(represented))
}

/// Generated classes lose their counters and addresses, which differ from run to run.
fn stable_name(class: &str) -> String {
    if class.starts_with('[') {
        return java_type(class);
    }
    let generated = ["$$Lambda", "$Proxy"].iter().find_map(|mark| Some(class.find(mark)? + mark.len()));
    let is_counted = |&end: &usize| class[end..].starts_with(|next: char| next.is_ascii_digit() || "$/".contains(next));
    class[..generated.filter(is_counted).unwrap_or(class.len())].to_owned()
}
