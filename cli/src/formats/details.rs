//! A finding as labelled rows, which each format sets in its own way.

use std::fmt;

use precedent_analysis::order::Explanation;
use precedent_analysis::{Finding, FindingKind};

use super::printable;
use crate::status::counted;

pub const LABEL_WIDTH: usize = 13;
pub const BEFORE: &str = "before";
pub const NOW: &str = "now";
pub const SOURCE: &str = "source";
pub const ALSO: &str = "also";

const SHOWN_CONSEQUENCES: usize = 3;
const SHOWN_SCENARIOS: usize = 3;

pub struct Row {
    pub label: &'static str,
    /// It continues the row above.
    pub is_continued: bool,
    pub text: String,
}

pub fn headline(finding: &Finding) -> &'static str {
    if finding.kind == FindingKind::Order && finding.method.is_empty() {
        "changed order"
    } else {
        in_words(finding.kind).0
    }
}

/// A headline, and what it means.
pub fn in_words(kind: FindingKind) -> (&'static str, &'static str) {
    match kind {
        FindingKind::Exception => {
            ("changed exception", "A call threw what it never had, or returned where it always threw.")
        }
        FindingKind::Result => ("changed result", "A result, or the state at a call's exit, is not as it was learned."),
        FindingKind::Order => ("changed calls", "Calls or events were skipped, added or moved."),
        FindingKind::Callback => ("changed callbacks", "A component called its caller back in another way."),
        FindingKind::Protocol => ("new use", "An object's methods were called in a new order."),
        FindingKind::Unended => ("unended call", "A call was still open when the JVM exited."),
        FindingKind::Input => ("new input", "A receiver or an argument is unlike all that were learned."),
        FindingKind::Path => ("new path", "A call took a new path through its method's branches."),
        FindingKind::Code => ("changed code", "A method's code has changed, so its paths cannot be checked."),
        FindingKind::Event => ("new event", "A log or a sequence has an event that none had."),
        FindingKind::Counts => ("changed counts", "Known events occurred in new company, or in new numbers."),
        FindingKind::Flow => ("changed values", "A record's value is related to those of other records in a new way."),
    }
}

/// As JSON spells a variant.
pub fn name_of(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

pub fn rows(finding: &Finding) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |label, texts: &mut dyn Iterator<Item = String>| {
        rows.extend(texts.enumerate().map(|(index, text)| Row { label, is_continued: index > 0, text }))
    };
    add("method", &mut (!finding.method.is_empty()).then(|| finding.method_key().with_parameters()).into_iter());
    let file = finding.path.as_ref().or(finding.place.file.as_ref());
    match (&finding.place.caller, file.zip(finding.place.line).map(|(file, line)| format!("{file}:{line}"))) {
        (Some(caller), Some(line)) => add("called from", &mut [format!("{caller} ({line})")].into_iter()),
        (Some(caller), None) => add("called from", &mut [caller.clone()].into_iter()),
        (None, line) => add("at", &mut line.into_iter()),
    }
    add(SOURCE, &mut finding.source.iter().cloned());
    add("with", &mut finding.given.iter().cloned());
    add(BEFORE, &mut [finding.expected.clone()].into_iter());
    add(NOW, &mut [finding.observed.clone()].into_iter());
    let reading = |Explanation { interpretation, confidence, .. }: &Explanation| {
        format!("{}, with confidence {confidence:.2}", name_of(interpretation))
    };
    add("read as", &mut finding.explanation.iter().map(reading));
    let scenarios = Vec::from_iter(abridged(finding.scenarios.iter().cloned(), SHOWN_SCENARIOS)).join(", ");
    add("seen", &mut [format!("{}, in {scenarios}", counted(finding.count, "time"))].into_iter());
    add("first", &mut finding.sighting.iter().map(|first| format!("{}, on the thread {}", first.time, first.thread)));
    add("after", &mut finding.sighting.iter().flat_map(|first| first.earlier_calls.iter().cloned()));
    let news = finding.consequences.iter().map(|it| it.summary.clone()).filter(|it| !finding.summary.contains(it));
    add(ALSO, &mut abridged(Vec::from_iter(news).into_iter(), SHOWN_CONSEQUENCES));
    rows
}

impl Row {
    pub fn shown_label(&self) -> &'static str {
        if self.is_continued { "" } else { self.label }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:<LABEL_WIDTH$} {}", self.shown_label(), printable(&self.text))
    }
}

fn abridged(items: impl ExactSizeIterator<Item = String>, shown: usize) -> impl Iterator<Item = String> {
    let rest = (items.len() > shown).then(|| format!("and {} more", items.len() - shown));
    items.take(shown).chain(rest)
}
