//! A shape's layout, as the decoder needs it for the commonest values.

use crate::value_store::Kind;
use crate::{Inspector, Layout};

/// The explicit tag is quicker to test than a niche.
#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Form {
    Object(Box<[Field]>),
    Text,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    /// A primitive without a tag.
    Bare(Kind),
    /// With its kind, if it may be a primitive.
    Tagged(Option<Kind>),
}

impl Form {
    pub fn of(layout: &Layout) -> Form {
        match layout {
            Layout::Inspectors(inspectors) => Form::Object(Field::all(inspectors)),
            Layout::Text | Layout::Enum => Form::Text,
            _ => Form::Other,
        }
    }
}

impl Field {
    pub fn all(inspectors: &[Inspector]) -> Box<[Field]> {
        let field = |inspector: &Inspector| match inspector.primitive.map(Kind::of) {
            Some(kind) if inspector.is_bare => Field::Bare(kind),
            kind => Field::Tagged(kind),
        };
        inspectors.iter().map(field).collect()
    }
}
