//! A method's definition, as the decoder needs it.

use crate::value_store::Kind;
use crate::{Method, MethodKind, Primitive};

/// What the events of one method hold.
pub(crate) struct Signature {
    /// Primitives come first in an entry, so each is listed with its slot.
    /// A secret one is masked, and travels as 0.
    pub primitives: Vec<(usize, Kind)>,
    pub references: Vec<usize>,
    pub slots: usize,
    pub has_values: bool,
    pub result: ResultType,
    pub is_constructor: bool,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum ResultType {
    Void,
    NotCaptured,
    Primitive(Kind),
    Reference,
}

impl Signature {
    pub fn of(method: &Method) -> Signature {
        let receiver = method.has_receiver().then_some(None);
        let parameters = method.parameters.iter().map(|parameter| Primitive::from_descriptor(&parameter.descriptor));
        let types: Vec<Option<Primitive>> = receiver.into_iter().chain(parameters).collect();
        let captured = || types.iter().copied().enumerate().filter(|_| method.has_values);
        let is_secret = |slot: usize| method.parameters[slot - usize::from(method.has_receiver())].is_secret;
        let kind = |primitive, is_secret| if is_secret { Kind::Masked } else { Kind::of(primitive) };
        Signature {
            primitives: captured()
                .filter_map(|(slot, primitive)| Some((slot, kind(primitive?, is_secret(slot)))))
                .collect(),
            references: captured().filter(|(_, primitive)| primitive.is_none()).map(|(slot, _)| slot).collect(),
            slots: types.len(),
            has_values: method.has_values,
            result: match Primitive::from_descriptor(&method.result) {
                _ if method.result == "V" => ResultType::Void,
                _ if !method.has_values => ResultType::NotCaptured,
                Some(primitive) => ResultType::Primitive(kind(primitive, method.has_secret_result)),
                None => ResultType::Reference,
            },
            is_constructor: method.kind == MethodKind::Constructor,
        }
    }
}
