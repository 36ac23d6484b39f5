//! How a trace spells numbers, strings and arrays.

use std::ops::Range;

use precedent_trace::Primitive;

use super::declarations::Variable;

pub const NONSENSICAL: &str = "nonsensical";

/// What a variable holds, or each of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Representation {
    Hashcode,
    Text,
    Primitive(Primitive),
}

impl Representation {
    pub fn of(variable: &Variable) -> Option<Representation> {
        let declared = variable.declared_type.trim_end_matches("[]");
        Some(Representation::Primitive(match (variable.representation.trim_end_matches("[]"), declared) {
            ("hashcode" | "address" | "pointer", _) => return Some(Representation::Hashcode),
            ("java.lang.String" | "String" | "string", _) => return Some(Representation::Text),
            ("boolean", _) | ("int", "boolean") => Primitive::Boolean,
            ("int" | "char", "char") => Primitive::Char,
            ("int" | "long" | "short" | "byte", _) => Primitive::Long,
            ("double" | "float", "float") => Primitive::Float,
            ("double" | "float", _) => Primitive::Double,
            _ => return None,
        }))
    }
}

/// The oldest front ends wrote the last two.
#[inline]
pub fn is_nonsensical(literal: &[u8]) -> bool {
    literal == NONSENSICAL.as_bytes() || literal == b"uninit" || literal == b"missing"
}

/// The bits that [`precedent_trace::ValueStore::push_primitive`] takes.
#[inline]
pub fn primitive(primitive: Primitive, literal: &[u8]) -> Option<i64> {
    match primitive {
        Primitive::Double => real::<f64>(literal).map(|number| number.to_bits() as i64),
        Primitive::Float => real::<f32>(literal).map(|number| number.to_bits().into()),
        Primitive::Boolean => integer(literal).map(|number| (number != 0).into()),
        // C's characters are signed bytes.
        Primitive::Char => integer(literal).map(|code| if code < 0 { code & 0xff } else { code }),
        _ => integer(literal),
    }
}

#[inline]
pub fn integer(literal: &[u8]) -> Option<i64> {
    let digits = literal.strip_prefix(b"-").unwrap_or(literal);
    // So few digits cannot overflow.
    if !(1..=18).contains(&digits.len()) {
        return unusual_integer(literal);
    }
    let mut number = 0;
    for digit in digits {
        if !digit.is_ascii_digit() {
            return unusual_integer(literal);
        }
        number = number * 10 + i64::from(digit - b'0');
    }
    Some(if digits.len() < literal.len() { -number } else { number })
}

/// Unescapes a quoted string, using `scratch` if it must.
#[inline]
pub fn text<'a>(literal: &'a [u8], scratch: &'a mut String) -> Option<&'a str> {
    let quoted = literal.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    if !quoted.contains(&b'\\')
        && let Ok(text) = str::from_utf8(quoted)
    {
        return Some(text);
    }
    *scratch = unescaped(&String::from_utf8_lossy(quoted));
    Some(scratch)
}

/// Finds the elements of the array at `literal` in `record`. Returns false if it is no array.
pub fn split_array(record: &[u8], literal: Range<usize>, elements: &mut Vec<Range<usize>>) -> bool {
    if !matches!(record[literal.clone()], [b'[', .., b']']) {
        return false;
    }
    let (mut position, end) = (literal.start + 1, literal.end - 1);
    while position < end {
        let start = position;
        if record[position] == b'"' {
            position += 1;
            while position < end && record[position] != b'"' {
                position += if record[position] == b'\\' { 2 } else { 1 };
            }
        }
        while position < end && !record[position].is_ascii_whitespace() {
            position += 1;
        }
        if position > start {
            elements.push(start..position.min(end));
        }
        position += 1;
    }
    true
}

fn unusual_integer(literal: &[u8]) -> Option<i64> {
    match literal {
        b"true" => Some(1),
        b"false" => Some(0),
        [b'0', b'x' | b'X', digits @ ..] => Some(u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()? as i64),
        _ => {
            let digits = str::from_utf8(literal).ok()?;
            digits.parse().ok().or_else(|| Some(digits.parse::<u64>().ok()? as i64))
        }
    }
}

/// Rust knows `NaN`, `Infinity` and C's `inf` in any case.
#[inline]
fn real<T: std::str::FromStr>(literal: &[u8]) -> Option<T> {
    str::from_utf8(literal).ok()?.parse().ok()
}

/// Java's escapes. They stand for UTF-16 units, so two of them may make one character.
fn unescaped(text: &str) -> String {
    let mut units = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let number = |start: usize, most: usize, radix: u32| {
            let end = start + escape[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            Some((u16::from_str_radix(&escape[start..end], radix).ok()?, end))
        };
        let known = match escape.bytes().next() {
            Some(b'n') => Some((0x0a, 1)),
            Some(b'r') => Some((0x0d, 1)),
            Some(b't') => Some((0x09, 1)),
            Some(b'b') => Some((0x08, 1)),
            Some(b'f') => Some((0x0c, 1)),
            Some(b'u') => number(1, 4, 16),
            Some(b'0'..=b'7') => number(0, 3, 8),
            Some(itself @ (b'\\' | b'"' | b'\'')) => Some((itself.into(), 1)),
            _ => None,
        };
        let (unit, length) = known.unwrap_or((b'\\'.into(), 0));
        units.push(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}
