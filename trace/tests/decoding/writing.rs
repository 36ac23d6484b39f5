//! Events of `Object take(long, Object)`, by the grammar in `docs/formats.md`.

use precedent_trace::{Decoder, Definition, Inspector, Known, Layout, Method, Owner, Parameter, Primitive, Shape};
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    Null,
    Number(i64),
    Text(String),
    Decimal { unscaled: i64, scale: i64 },
    Numbers(Vec<i64>),
    Object(i64, Box<Reference>),
    Identified { id: u64, turn: u64, content: Box<Reference> },
    Set(Vec<Reference>),
    Map(Vec<(Reference, Reference)>),
}

const UNCHANGED: u64 = 4;
const END: u64 = 5;
const IDENTIFIED: u64 = 7;
// The shapes, in the order of their definition.
const NUMBER: u64 = 9;
const TEXT: u64 = 10;
const DECIMAL: u64 = 11;
const NUMBERS: u64 = 12;
const OBJECT: u64 = 13;
const SET: u64 = 14;
const MAP: u64 = 15;

impl Reference {
    /// The same form, with other numbers and texts.
    pub fn with_leaves(&self, number: i64, text: &str) -> Reference {
        match self {
            Reference::Number(_) => Reference::Number(number / 3),
            Reference::Text(_) => Reference::Text(text.to_owned()),
            Reference::Object(_, part) => Reference::Object(number / 5, part.with_leaves(number / 7, text).into()),
            other => other.clone(),
        }
    }
}

pub fn decoder() -> Decoder {
    let part = |primitive: Option<_>| Inspector { name: "part".into(), primitive, is_bare: primitive.is_some() };
    let layouts = [
        Layout::Boxed(Primitive::Long),
        Layout::Text,
        Layout::Known(Known::BigDecimal, vec![part(Some(Primitive::Long)), part(Some(Primitive::Int)), part(None)]),
        Layout::PrimitiveArray(Primitive::Long),
        Layout::Inspectors(vec![part(Some(Primitive::Double)), part(None)]),
        Layout::Set,
        Layout::Map,
    ];
    let parameter =
        |descriptor: &str| Parameter { name: "any".into(), descriptor: descriptor.into(), is_secret: false };
    let mut decoder = Decoder::default();
    decoder.define(Definition::Scenario("any".into()));
    decoder.define(Definition::Method(Method {
        parameters: vec![parameter("J"), parameter("Ljava/lang/Object;")],
        result: "Ljava/lang/Object;".into(),
        has_values: true,
        ..Method::default()
    }));
    for layout in layouts {
        decoder.define(Definition::Shape(Shape { class: "Any".into(), owner: Owner::Own, layout }));
    }
    decoder
}

pub fn references() -> impl Strategy<Value = Reference> {
    let leaf = prop_oneof![
        Just(Reference::Null),
        prop_oneof![-2..2i64, any::<i64>()].prop_map(Reference::Number),
        "[ab]{0,2}|\\PC{0,20}".prop_map(Reference::Text),
        (any::<i64>(), -40..40i64).prop_map(|(unscaled, scale)| Reference::Decimal { unscaled, scale }),
        vec(any::<i64>(), 0..3).prop_map(Reference::Numbers),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            (any::<i64>(), inner.clone()).prop_map(|(bits, part)| Reference::Object(bits, part.into())),
            (1..3u64, inner.clone()).prop_map(|(id, part)| Reference::Identified { id, turn: 1, content: part.into() }),
            vec(inner.clone(), 0..4).prop_map(Reference::Set),
            vec((inner.clone(), inner), 0..3).prop_map(Reference::Map),
        ]
    })
}

pub fn entry(primitive: i64, argument: &Reference) -> Vec<u8> {
    [numbers(&[0, 0, zigzag(primitive)]), bytes(argument)].concat()
}

/// The result or exception is null.
pub fn exit(header: u64, argument: &Reference) -> Vec<u8> {
    [numbers(&[header, 0]), bytes(argument)].concat()
}

/// As the shim writes it while the entry is in its chunk.
pub fn unchanged_exit(header: u64, argument: &Reference) -> Vec<u8> {
    match *argument {
        Reference::Identified { id, turn, .. } => numbers(&[header, 0, IDENTIFIED, id, turn, UNCHANGED]),
        _ => numbers(&[header, 0, UNCHANGED]),
    }
}

fn bytes(reference: &Reference) -> Vec<u8> {
    let unordered = |tag, content, size| [numbers(&[tag]), content, numbers(&[END, size as u64 * 4])].concat();
    match reference {
        Reference::Null => numbers(&[0]),
        Reference::Number(number) => numbers(&[NUMBER, zigzag(*number)]),
        Reference::Text(text) => match text.chars().map(u8::try_from).collect::<Result<Vec<u8>, _>>() {
            Ok(latin1) => [numbers(&[TEXT, latin1.len() as u64 * 4]), latin1].concat(),
            Err(_) => {
                let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                [numbers(&[TEXT, utf16.len() as u64 * 2 + 2]), utf16].concat()
            }
        },
        Reference::Decimal { unscaled, scale } => numbers(&[DECIMAL, zigzag(*unscaled), zigzag(*scale), 0]),
        Reference::Numbers(elements) => {
            let (count, elements) = (elements.len() as u64, elements.iter().copied().map(zigzag).collect());
            numbers(&[vec![NUMBERS, count], elements, vec![count * 4 + 2]].concat())
        }
        Reference::Object(bits, part) => [numbers(&[OBJECT, zigzag(*bits)]), bytes(part)].concat(),
        Reference::Identified { id, turn, content } => {
            [numbers(&[IDENTIFIED, *id, *turn, OBJECT, 0]), bytes(content)].concat()
        }
        Reference::Set(elements) => unordered(SET, elements.iter().flat_map(bytes).collect(), elements.len()),
        Reference::Map(entries) => {
            let content = entries.iter().flat_map(|(key, value)| [key, value]).flat_map(bytes).collect();
            unordered(MAP, content, entries.len())
        }
    }
}

fn numbers(numbers: &[u64]) -> Vec<u8> {
    let encoded = |&number: &u64| match (1..=8).find(|length| number >> (7 * length) == 0) {
        Some(length) => ((number << 1 | 1) << (length - 1)).to_le_bytes()[..length].to_vec(),
        None => [&[0][..], &number.to_le_bytes()].concat(),
    };
    numbers.iter().flat_map(encoded).collect()
}

fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}
