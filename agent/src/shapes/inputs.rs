//! The JDK's streams and formats, by the fields that decide what a component gets from them.

use anyhow::Result;
use precedent_trace::{Owner, Primitive};

use super::Ancestor;
use super::known::read;
use super::recipe::{Access, Source};
use crate::jvm::Offsets;

use Part::{Field, Filled, Forwarded, UnlessNull};

/// Where an inspector's value is.
#[derive(Clone, Copy)]
enum Part {
    Field(&'static str),
    /// Null says nothing of the value.
    UnlessNull(&'static str),
    /// An array as text, as far as the second field says that it is filled.
    Filled(&'static str, &'static str),
    /// An inspector of the JDK's object in this field, by its place in the order of their names, and its type.
    Forwarded(&'static str, i64, Option<Primitive>),
}

const INT: Option<Primitive> = Some(Primitive::Int);

/// Classes under `java.` or `sun.`, and their inspectors. The first row of a name that this JDK has the fields for counts,
/// so that every JDK shows the same names.
#[rustfmt::skip]
const INPUTS: &[(&str, &[(&str, Part)])] = &[
    // The later JDKs' StringReader leaves the work to the reader of Reader.of.
    ("io.StringReader", &[
        ("content", UnlessNull("str")), ("position", Field("next")),
        ("content", Forwarded("r", 0, None)), ("position", Forwarded("r", 1, INT)),
    ]),
    ("io.Reader$2", &[("content", Field("val$cs")), ("position", Field("next"))]),
    ("io.ByteArrayInputStream io.CharArrayReader", &[("content", Filled("buf", "count")), ("position", Field("pos"))]),
    ("io.ByteArrayOutputStream io.CharArrayWriter", &[("content", Filled("buf", "count"))]),
    ("io.BufferedReader io.LineNumberReader", &[("position", Field("nextChar")), ("source", Field("in"))]),
    ("io.BufferedInputStream", &[("position", Field("pos")), ("source", Field("in"))]),
    ("io.PushbackInputStream io.PushbackReader", &[("position", Field("pos")), ("pushed", Field("buf")), ("source", Field("in"))]),
    ("io.DataInputStream", &[("source", Field("in"))]),
    ("io.InputStreamReader", &[
        ("charset", Forwarded("sd", 0, None)), ("position", Forwarded("sd", 1, INT)), ("source", Forwarded("sd", 2, None)),
    ]),
    ("nio.cs.StreamDecoder", &[("charset", Field("cs")), ("position", Forwarded("bb", 2, INT)), ("source", UnlessNull("in"))]),
    ("io.OutputStreamWriter", &[("charset", Forwarded("se", 0, None)), ("target", Forwarded("se", 1, None))]),
    ("nio.cs.StreamEncoder", &[("charset", Field("cs")), ("target", UnlessNull("out"))]),
    ("io.BufferedOutputStream io.BufferedWriter io.DataOutputStream io.PrintStream io.PrintWriter", &[("target", Field("out"))]),

    ("math.MathContext", &[("getPrecision()", Field("precision")), ("getRoundingMode()", Field("roundingMode"))]),
    ("text.ParsePosition", &[("getErrorIndex()", Field("errorIndex")), ("getIndex()", Field("index"))]),
    ("text.SimpleDateFormat", &[
        ("getTimeZone()", Forwarded("calendar", 1, None)), ("locale", Field("locale")), ("toPattern()", Field("pattern")),
    ]),
    ("text.DecimalFormat", &[
        ("getDecimalFormatSymbols()", Field("symbols")),
        ("getGroupingSize()", Field("groupingSize")),
        ("getMaximumFractionDigits()", Field("maximumFractionDigits")),
        ("getMaximumIntegerDigits()", Field("maximumIntegerDigits")),
        ("getMinimumFractionDigits()", Field("minimumFractionDigits")),
        ("getMinimumIntegerDigits()", Field("minimumIntegerDigits")),
        ("getMultiplier()", Field("multiplier")),
        ("getNegativePrefix()", Field("negativePrefix")),
        ("getNegativeSuffix()", Field("negativeSuffix")),
        ("getPositivePrefix()", Field("positivePrefix")),
        ("getPositiveSuffix()", Field("positiveSuffix")),
        ("getRoundingMode()", Field("roundingMode")),
        ("hasExponent", Field("useExponentialNotation")),
        ("isGroupingUsed()", Field("groupingUsed")),
    ]),
    ("text.DecimalFormatSymbols", &[
        ("getDecimalSeparator()", Field("decimalSeparator")),
        ("getGroupingSeparator()", Field("groupingSeparator")),
        ("getLocale()", Field("locale")),
    ]),
];

/// For these very classes, and own code's subclasses of them. The JDK's other subclasses have state that would not show,
/// and what a library's subclass wraps is its own affair.
pub fn inspectors<'a>(offsets: &Offsets<'a>, lineage: &[Ancestor<'a>]) -> Result<Vec<(&'static str, Access)>> {
    let Some(base) = lineage.iter().find(|ancestor| ancestor.owner != Owner::Own) else { return Ok(Vec::new()) };
    let offset = |field| anyhow::Ok(offsets.find(base.class, field)?.map(|(_, offset)| offset));
    let access = |part| match part {
        Field(field) => read(offsets, base, field, None),
        UnlessNull(field) => read(offsets, base, field, Some(Source::NullIsAbsent)),
        Filled(array, count) => Ok(offset(array)?
            .zip(offset(count)?)
            .map(|(array, count)| Access::pair(Source::Filled, array, count, None))),
        Forwarded(field, place, primitive) => {
            Ok(offset(field)?.map(|field| Access::pair(Source::Forwarded, field, place, primitive)))
        }
    };
    let found = parts(base).iter().map(|&(name, part)| Ok(access(part)?.map(|access| (name, access))));
    found.filter_map(Result::transpose).collect()
}

/// What it shows counts as no deeper than it is, so that the source of several wrappers is still seen.
pub fn is_input(class: &Ancestor<'_>) -> bool {
    !parts(class).is_empty()
}

fn parts(class: &Ancestor<'_>) -> &'static [(&'static str, Part)] {
    let name = class.name.strip_prefix("java.").or_else(|| class.name.strip_prefix("sun."));
    INPUTS
        .iter()
        .find(|(classes, _)| classes.split(' ').any(|known| Some(known) == name))
        .map_or(&[], |(_, parts)| parts)
}
