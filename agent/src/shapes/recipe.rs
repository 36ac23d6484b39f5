//! How the shim is to flatten a class's objects. The numbers are those of its `Shape`, `CollectionWalk` and `Memory`.

use precedent_trace::{Layout, Primitive};

pub struct Recipe {
    pub layout: Layout,
    pub kind: Kind,
    pub flags: i64,
    pub operands: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Object,
    String,
    Enum,
    Box,
    PrimitiveArray,
    Array,
    Wrapper,
    Slice,
    Fields,
    Chain,
    Table,
    Tree,
}

pub mod flag {
    pub const IDENTIFIED: i64 = 1;
    pub const MAP: i64 = 2;
    pub const ORDERED: i64 = 4;
    pub const SPARSE: i64 = 8;
    pub const VALUES: i64 = 16;
}

impl Recipe {
    pub fn new(layout: Layout, kind: Kind, operands: Vec<i64>) -> Recipe {
        Recipe { layout, kind, flags: 0, operands }
    }

    /// Shows only the class.
    pub fn opaque() -> Recipe {
        Recipe::new(Layout::Inspectors(Vec::new()), Kind::Object, Vec::new())
    }
}

/// A field as an operand. `None` is a reference.
pub fn field(offset: i64, primitive: Option<Primitive>) -> i64 {
    let memory_type = match primitive {
        None => 0,
        Some(Primitive::Boolean | Primitive::Byte) => 1,
        Some(Primitive::Short) => 2,
        Some(Primitive::Char) => 3,
        Some(Primitive::Int | Primitive::Float) => 4,
        Some(Primitive::Long | Primitive::Double) => 5,
    };
    offset << 8 | memory_type
}

/// A reference that stands for null when it points at its holder.
pub fn self_is_null_field(offset: i64) -> i64 {
    offset << 8 | 6
}
