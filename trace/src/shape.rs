//! Classes and types, as far as values need them.

use serde::{Deserialize, Serialize};

use crate::Known;

/// How the objects of one run-time class are flattened.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Dotted, with `[]` for arrays. Generated classes carry no counter or address.
    pub class: String,
    pub owner: Owner,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Owner {
    Jdk,
    /// A library named as a component. Which of its classes stands behind a value is its own affair.
    Library,
    /// Own and test code.
    Own,
    Unwatched,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Layout {
    /// Sorted by name.
    Inspectors(Vec<Inspector>),
    Text,
    /// Travels as an object with these parts, and is decoded as text.
    Known(Known, Vec<Inspector>),
    /// Captured as the constant's name.
    Enum,
    Boxed(Primitive),
    PrimitiveArray(Primitive),
    /// Also arrays of objects, and queues.
    List,
    Set,
    Map,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inspector {
    /// As it is written after a dot: `getUnits()` or `units`.
    pub name: String,
    pub primitive: Option<Primitive>,
    /// A primitive that is always there travels as a bare number, without a tag.
    pub is_bare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub fn from_descriptor(descriptor: &str) -> Option<Primitive> {
        Some(match descriptor {
            "Z" => Primitive::Boolean,
            "B" => Primitive::Byte,
            "C" => Primitive::Char,
            "S" => Primitive::Short,
            "I" => Primitive::Int,
            "J" => Primitive::Long,
            "F" => Primitive::Float,
            "D" => Primitive::Double,
            _ => return None,
        })
    }

    pub fn java_name(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double"][self as usize]
    }
}

/// A field descriptor as Java source spells it: `[Ljava/lang/String;` is `java.lang.String[]`.
pub fn java_type(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match Primitive::from_descriptor(element) {
        Some(primitive) => primitive.java_name().to_owned(),
        None => element.strip_prefix('L').unwrap_or(element).trim_end_matches(';').replace('/', "."),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}
