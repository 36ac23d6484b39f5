//! A collection of plain values as one value.

use precedent_trace::{Collection, CollectionKind, Data, Value};

use super::column::{cell_of_text, mix};
use super::summary::MAX_LITERAL_BYTES;
use super::wording::quoted;

/// How many spelled collections a column keeps from batch to batch.
pub(super) const REMEMBERED: usize = 4;

/// `None` if an element is an object, since a new version may show more of it, or was not captured.
pub(super) fn cell(collection: Collection<'_>) -> Option<i64> {
    if !collection.is_whole() {
        return collection.hash().map(|hash| hash as i64);
    }
    collection.elements().try_fold(mix(5, (collection.kind() == CollectionKind::Map).into()), |hash, element| {
        let cell = match element.data() {
            Data::Null => i64::MIN,
            Data::Boolean(boolean) => mix(1, boolean.into()),
            Data::Char(unit) => mix(2, unit.into()),
            Data::Integer(integer) => integer,
            Data::Float(real) => mix(3, real.to_bits().into()),
            Data::Double(real) => mix(4, real.to_bits() as i64),
            Data::Text(text) => cell_of_text(text),
            _ => return None,
        };
        Some(mix(hash, cell))
    })
}

/// `[1, 2]` or `{"a": 1}`. `None` if that would be long.
pub(super) fn spelled(collection: Collection<'_>) -> Option<String> {
    if !collection.is_whole() || collection.size() as usize > MAX_LITERAL_BYTES / 3 {
        return None;
    }
    Some(match collection.kind() {
        CollectionKind::Map => {
            let entries: Vec<String> =
                collection.entries().map(|(key, value)| format!("{}: {}", plain(key), plain(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        _ => format!("[{}]", collection.elements().map(plain).collect::<Vec<_>>().join(", ")),
    })
}

fn plain(value: Value<'_>) -> String {
    match value.data() {
        Data::Boolean(boolean) => boolean.to_string(),
        Data::Char(unit) => format!("'{}'", String::from_utf16_lossy(&[unit]).escape_debug()),
        Data::Integer(integer) => integer.to_string(),
        Data::Float(real) => format!("{real:?}"),
        Data::Double(real) => format!("{real:?}"),
        Data::Text(text) => quoted(text.kept),
        _ => "null".to_owned(),
    }
}
