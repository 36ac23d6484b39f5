//! Method descriptors (JVMS 4.3.3).

/// The field descriptor of each parameter: `(I[JLa/B;)V` gives `I`, `[J` and `La/B;`. Stops at a malformed one.
pub fn parameters(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut start = 1;
    raw_parameters(descriptor.as_bytes()).map(move |parameter| {
        start += parameter.len();
        &descriptor[start - parameter.len()..start]
    })
}

/// The field descriptor of the result, or `V`. Empty if the descriptor is malformed.
pub fn result(descriptor: &str) -> &str {
    &descriptor[descriptor.len() - raw_result(descriptor.as_bytes()).len()..]
}

pub(crate) fn raw_parameters(descriptor: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = descriptor.strip_prefix(b"(").unwrap_or_default();
    std::iter::from_fn(move || rest.split_off(..leading_type_length(rest)?))
}

pub(crate) fn raw_result(descriptor: &[u8]) -> &[u8] {
    // A search for `)` would not do: a class name may contain one.
    let end = 1 + raw_parameters(descriptor).map(<[u8]>::len).sum::<usize>();
    descriptor.get(end..).and_then(|rest| rest.strip_prefix(b")")).unwrap_or_default()
}

/// How many stack or local slots the parameters take, without a receiver.
pub(crate) fn parameter_slots(descriptor: &[u8]) -> usize {
    raw_parameters(descriptor).map(slots).sum()
}

/// How many stack or local slots a value of this type takes.
pub(crate) fn slots(field_descriptor: &[u8]) -> usize {
    match field_descriptor {
        b"V" => 0,
        b"J" | b"D" => 2,
        _ => 1,
    }
}

fn leading_type_length(bytes: &[u8]) -> Option<usize> {
    let dimensions = bytes.iter().position(|&byte| byte != b'[')?;
    match bytes[dimensions] {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => Some(dimensions + 1),
        b'L' => Some(bytes.iter().position(|&byte| byte == b';')? + 1),
        _ => None,
    }
}
