//! The JDK's values other than collections. A JDK that lacks one of these fields gets an opaque object.

use anyhow::Result;
use precedent_trace::{Known, Layout, Primitive};

use super::Ancestor;
use super::recipe::{Access, Kind, Recipe, Source};
use crate::jvm::Offsets;

const BOXES: &[&str] = &["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

/// Immutable, and their text comes from their own fields alone.
const WITH_TEXT: &[&str] =
    &["java.lang.String", "java.lang.Class", "java.net.URI", "sun.nio.fs.UnixPath", "sun.nio.fs.WindowsPath"];

/// A class, a template of [`Known::Template`], and the fields that fill it.
const TEMPLATES: &[(&str, &str, &str)] = &[
    ("java.io.File", "#", "path"),
    ("java.net.URL", "#://##", "protocol authority file"),
    ("java.nio.charset.Charset", "#", "name"),
    ("java.time.LocalDate", "4-2-2", "year month day"),
    ("java.time.LocalDateTime", "#T#", "date time"),
    ("java.time.MonthDay", "--2-2", "month day"),
    ("java.time.OffsetDateTime", "##", "dateTime offset"),
    ("java.time.OffsetTime", "##", "time offset"),
    ("java.time.Period", "P#Y#M#D", "years months days"),
    ("java.time.Year", "#", "year"),
    ("java.time.YearMonth", "4-2", "year month"),
    ("java.time.ZoneOffset", "#", "id"),
    ("java.time.ZoneRegion", "#", "id"),
    ("java.time.ZonedDateTime", "##[#]", "dateTime offset zone"),
    ("java.util.Currency", "#", "currencyCode"),
    ("java.util.Locale", "#", "baseLocale"),
    ("java.util.TimeZone", "#", "ID"),
    ("java.util.regex.Pattern", "#", "pattern"),
    ("sun.util.locale.BaseLocale", "#_#", "language region"),
];

const SPELLED: &[(&str, Known, &str)] = &[
    ("java.math.BigDecimal", Known::BigDecimal, "intCompact scale intVal"),
    ("java.math.BigInteger", Known::BigInteger, "signum mag"),
    ("java.time.Duration", Known::Duration, "seconds nanos"),
    ("java.time.Instant", Known::Instant, "seconds nanos"),
    ("java.time.LocalTime", Known::Time, "hour minute second nano"),
    ("java.util.UUID", Known::Uuid, "mostSigBits leastSigBits"),
];

/// Classes that only hold a value, so that it counts as no deeper than they are.
const HOLDERS: &[&str] =
    &["java.util.Optional", "java.util.concurrent.atomic.", "java.util.Date", "java.util.Calendar"];

/// A class, an inspector, the field behind it, and how that is read, if not plainly.
#[rustfmt::skip]
const INSPECTORS: &[(&str, &str, &str, Option<Source>)] = &[
    ("java.lang.Throwable", "getCause()", "cause", Some(Source::SelfIsNull)),
    ("java.lang.Throwable", "getMessage()", "detailMessage", None),
    ("java.nio.Buffer", "capacity()", "capacity", None),
    ("java.nio.Buffer", "limit()", "limit", None),
    ("java.nio.Buffer", "position()", "position", None),
    ("java.io.ByteArrayOutputStream", "size()", "count", None),
    ("java.io.StringWriter", "getBuffer()", "buf", None),
    ("java.sql.SQLException", "getErrorCode()", "vendorCode", None),
    ("java.sql.SQLException", "getSQLState()", "SQLState", None),
    ("java.sql.Timestamp", "getNanos()", "nanos", None),
    ("java.util.AbstractMap$SimpleEntry", "getKey()", "key", None),
    ("java.util.AbstractMap$SimpleEntry", "getValue()", "value", None),
    ("java.util.AbstractMap$SimpleImmutableEntry", "getKey()", "key", None),
    ("java.util.AbstractMap$SimpleImmutableEntry", "getValue()", "value", None),
    ("java.util.BitSet", "toLongArray()", "words", None),
    ("java.util.Calendar", "getTimeInMillis()", "zone", Some(Source::Millis)),
    ("java.util.Calendar", "getTimeZone()", "zone", None),
    ("java.util.Date", "getTime()", "fastTime", Some(Source::Millis)),
    ("java.util.HashMap$Node", "getKey()", "key", None),
    ("java.util.HashMap$Node", "getValue()", "value", None),
    ("java.util.KeyValueHolder", "getKey()", "key", None),
    ("java.util.KeyValueHolder", "getValue()", "value", None),
    ("java.util.TreeMap$Entry", "getKey()", "key", None),
    ("java.util.TreeMap$Entry", "getValue()", "value", None),
    ("java.util.Optional", "get()", "value", Some(Source::NullIsAbsent)),
    ("java.util.Optional", "isPresent()", "value", Some(Source::IsNotNull)),
    ("java.util.OptionalDouble", "isPresent()", "isPresent", None),
    ("java.util.OptionalDouble", "orElse(0)", "value", None),
    ("java.util.OptionalInt", "isPresent()", "isPresent", None),
    ("java.util.OptionalInt", "orElse(0)", "value", None),
    ("java.util.OptionalLong", "isPresent()", "isPresent", None),
    ("java.util.OptionalLong", "orElse(0)", "value", None),
    ("java.util.concurrent.atomic.AtomicBoolean", "get()", "value", None),
    ("java.util.concurrent.atomic.AtomicInteger", "get()", "value", None),
    ("java.util.concurrent.atomic.AtomicIntegerArray", "toArray()", "array", None),
    ("java.util.concurrent.atomic.AtomicLong", "get()", "value", None),
    ("java.util.concurrent.atomic.AtomicLongArray", "toArray()", "array", None),
    ("java.util.concurrent.atomic.AtomicReference", "get()", "value", None),
    ("java.util.concurrent.atomic.AtomicReferenceArray", "toArray()", "array", None),
];

/// For a class whose objects are one plain value.
pub fn leaf<'a>(offsets: &Offsets<'a>, lineage: &[Ancestor<'a>]) -> Result<Option<Recipe>> {
    let Ancestor { class, name, .. } = &lineage[0];
    let extends = |base: &str| lineage.iter().find(|ancestor| ancestor.name == base);
    let offset = |name| anyhow::Ok(offsets.find(*class, name)?.map(|(_, offset)| offset));
    if WITH_TEXT.contains(&name.as_str()) {
        return Ok(Some(Recipe::new(Layout::Text, Kind::ToString, Vec::new())));
    } else if extends("java.lang.Enum").is_some() {
        return Ok(Some(Recipe::new(Layout::Enum, Kind::Enum, Vec::new())));
    } else if extends("java.lang.AbstractStringBuilder").is_some() {
        let operands =
            [offset("value")?, offset("count")?, offset("coder")?.or(Some(-1))].into_iter().collect::<Option<_>>();
        return Ok(operands.map(|operands| Recipe::new(Layout::Text, Kind::Builder, operands)));
    } else if name.strip_prefix("java.lang.").is_some_and(|simple| BOXES.contains(&simple)) {
        let value = read(offsets, &lineage[0], "value", None)?;
        return Ok(value
            .and_then(|value| Some(Recipe::new(Layout::Boxed(value.primitive?), Kind::Box, vec![value.operand()]))));
    }
    let templates =
        TEMPLATES.iter().map(|&(base, template, fields)| (base, Known::Template(template.to_owned()), fields));
    let found = templates
        .chain(SPELLED.iter().cloned())
        .find_map(|(base, known, fields)| Some((extends(base)?, known, fields)));
    let Some((base, known, fields)) = found else { return Ok(None) };
    let part = |field| read(offsets, base, field, (field == "mag").then_some(Source::Digits));
    let parts: Option<Vec<Access>> = fields.split(' ').map(part).collect::<Result<_>>()?;
    Ok(parts.map(|parts| {
        let layout = Layout::Known(known, parts.iter().map(|part| part.inspector(String::new())).collect());
        Recipe::new(layout, Kind::Holder, parts.iter().map(|part| part.operand()).collect())
    }))
}

/// The inspectors that a class has from the JDK.
pub fn inspectors<'a>(offsets: &Offsets<'a>, lineage: &[Ancestor<'a>]) -> Result<Vec<(&'static str, Access)>> {
    let mut found = Vec::new();
    for ancestor in lineage {
        for &(_, name, field, source) in INSPECTORS.iter().filter(|(class, ..)| *class == ancestor.name) {
            // It clones the object, which in an application's subclass may run anything.
            if source != Some(Source::Millis) || lineage[0].is_jdk() {
                found.extend(read(offsets, ancestor, field, source)?.map(|access| (name, access)));
            }
        }
    }
    if lineage[0].name == "java.util.concurrent.atomic.AtomicBoolean" {
        found.iter_mut().for_each(|(_, value)| value.primitive = Some(Primitive::Boolean));
    }
    Ok(found)
}

pub fn is_holder(lineage: &[Ancestor<'_>]) -> bool {
    lineage[0].is_jdk() && lineage.iter().any(|ancestor| HOLDERS.iter().any(|holder| ancestor.name.starts_with(holder)))
}

pub fn read<'a>(
    offsets: &Offsets<'a>,
    holder: &Ancestor<'a>,
    field: &str,
    source: Option<Source>,
) -> Result<Option<Access>> {
    Ok(offsets.find(holder.class, field)?.map(|(field, offset)| match source {
        None => Access::field(offset, Primitive::from_descriptor(&field.descriptor)),
        Some(Source::IsNotNull) => Access::new(Source::IsNotNull, offset, Some(Primitive::Boolean)),
        Some(Source::Millis) => Access::new(Source::Millis, offset, Some(Primitive::Long)),
        Some(source) => Access::new(source, offset, None),
    }))
}
