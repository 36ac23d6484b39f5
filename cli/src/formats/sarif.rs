//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::io::{Result, Write};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use precedent_analysis::{Finding, FindingKind};
use serde_json::{Value, json};

use super::details::{headline, in_words, name_of, rows};
use super::report::Occasion;
use super::{Report, printable};
use crate::sources;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

pub fn write(output: &mut dyn Write, report: &Report<'_>) -> Result<()> {
    let kinds = Vec::from_iter(report.findings.iter().map(|finding| finding.kind).collect::<BTreeSet<_>>());
    let result = |finding: &Finding| {
        let lines = rows(finding).into_iter().map(|row| row.to_string());
        let lines = lines.chain(report.accept(finding).map(|accept| format!("Intended? {}", printable(&accept))));
        let message = lines
            .fold(format!("{}: {}", headline(finding), printable(&finding.summary)), |all, line| all + "\n" + &line);
        json!({
            "ruleId": name_of(finding.kind),
            "ruleIndex": kinds.partition_point(|&kind| kind < finding.kind),
            "level": "warning",
            "message": { "text": literal(&message) },
            "locations": [location(finding, report)],
            "fingerprints": { "precedentId/v1": finding.id },
            "partialFingerprints": { "precedentId/v1": finding.id },
            "occurrenceCount": finding.count.max(1),
            "properties": { "expected": finding.expected, "observed": finding.observed, "scenarios": finding.scenarios },
        })
    };
    let driver = json!({ "name": "Precedent", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(kinds.iter().map(rule)) });
    let run = json!({ "tool": { "driver": driver }, "results": Vec::from_iter(report.findings.iter().map(result)) });
    super::json::write(output, &json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn rule(kind: &FindingKind) -> Value {
    let (headline, meaning) = in_words(*kind);
    json!({
        "id": name_of(kind),
        "shortDescription": { "text": headline },
        "fullDescription": { "text": meaning },
        "help": { "text": format!("{meaning} If that is intended, run 'precedent accept' with the finding's id.") },
    })
}

/// Code scanning drops a result without a file, so the model stands in where no line is known.
fn location(finding: &Finding, report: &Report<'_>) -> Value {
    let model = || match &report.occasion {
        Occasion::Check { model_path, .. } => model_path.clone(),
        Occasion::Diagnosis { .. } => finding.method_key().class.replace('.', "/").into(),
    };
    let file = finding.path.as_ref().map(PathBuf::from).or_else(|| sources::in_package(finding)).unwrap_or_else(model);
    let region = json!({ "startLine": finding.place.line.unwrap_or(1).max(1) });
    let mut location = json!({ "physicalLocation": { "artifactLocation": { "uri": uri(&file) }, "region": region } });
    if !finding.method.is_empty() {
        location["logicalLocations"] = json!([{ "fullyQualifiedName": finding.method, "kind": "member" }]);
    }
    location
}

fn uri(path: &Path) -> String {
    let path = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    format!(
        "{}{}",
        if path.is_absolute() { "file://" } else { "" },
        utf8_percent_encode(&path.to_string_lossy(), RESERVED)
    )
}

/// In a message, `{0}` is a placeholder and `[text](target)` a link (sections 3.11.5 and 3.11.6). Viewers undo no escape
/// for a plain bracket, so a link is broken up instead.
fn literal(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}").replace("](", "] (")
}
