//! How the shim is to flatten a class's objects. The numbers are those of its `Shape`, `CollectionWalk`, `Memory` and
//! `Inspectors`.

use precedent_trace::{Inspector, Layout, Primitive};

pub struct Recipe {
    pub layout: Layout,
    pub kind: Kind,
    pub flags: i64,
    pub operands: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Object,
    Holder,
    Secret,
    Enum,
    Box,
    ToString,
    Builder,
    PrimitiveArray,
    Array,
    Wrapper,
    Slice,
    Fields,
    Chain,
    Table,
    Tree,
    Evaluated,
}

pub mod flag {
    pub const IDENTIFIED: i64 = 1;
    pub const MAP: i64 = 2;
    pub const ORDERED: i64 = 4;
    pub const SPARSE: i64 = 8;
    pub const VALUES: i64 = 16;
}

/// How the shim gets one inspector's value.
#[derive(Clone, Copy)]
pub struct Access {
    pub source: Source,
    /// An offset, a selector, or the number of a named inspector.
    pub argument: i64,
    /// The type in which the value is shown. `None` is a reference.
    pub primitive: Option<Primitive>,
    pub is_unordered: bool,
    pub is_secret: bool,
    pub is_pair_value: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// With the type in which it is stored.
    Field(Option<Primitive>),
    SelfIsNull,
    NullIsAbsent,
    IsNotNull,
    Digits,
    Computed,
    Called,
    Millis,
    Entries,
    Filled,
    Forwarded,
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

impl Access {
    pub fn new(source: Source, argument: i64, primitive: Option<Primitive>) -> Access {
        Access { source, argument, primitive, is_unordered: false, is_secret: false, is_pair_value: false }
    }

    pub fn field(offset: i64, primitive: Option<Primitive>) -> Access {
        Access::new(Source::Field(primitive), offset, primitive)
    }

    /// For a source with two arguments.
    pub fn pair(source: Source, first: i64, second: i64, primitive: Option<Primitive>) -> Access {
        Access::new(source, first << 24 | second, primitive)
    }

    pub fn operand(self) -> i64 {
        let code = match self.source {
            Source::Field(None) => 0,
            Source::Field(Some(Primitive::Boolean | Primitive::Byte)) => 1,
            Source::Field(Some(Primitive::Short)) => 2,
            Source::Field(Some(Primitive::Char)) => 3,
            Source::Field(Some(Primitive::Int | Primitive::Float)) => 4,
            Source::Field(Some(Primitive::Long | Primitive::Double)) => 5,
            Source::SelfIsNull => 6,
            Source::NullIsAbsent => 7,
            Source::IsNotNull => 8,
            Source::Digits => 9,
            Source::Computed => 10,
            Source::Called => 11,
            Source::Millis => 12,
            Source::Entries => 13,
            Source::Filled => 14,
            Source::Forwarded => 15,
        };
        let flags =
            i64::from(self.is_unordered) << 5 | i64::from(self.is_secret) << 6 | i64::from(self.is_pair_value) << 7;
        self.argument << 8 | flags | code
    }

    /// What the decoder needs to know of it.
    pub fn inspector(self, name: String) -> Inspector {
        Inspector { name, primitive: self.primitive, is_bare: (1..=5).contains(&(self.operand() & 0xff)) }
    }
}
