//! Reports and models for programs.

use std::io::{Result, Write};

use precedent_analysis::invariants::Facts;
use precedent_analysis::{MethodKey, MethodModel, Model};
use serde_json::{Value, json};

use super::report::Occasion;
use super::{Report, ScenarioCounts};

pub fn write_report(output: &mut dyn Write, report: &Report<'_>) -> Result<()> {
    if let Occasion::Diagnosis { failing_tests, held_out_tests } = &report.occasion {
        let report = json!({ "findings": report.findings, "failing_tests": failing_tests, "held_out_tests": held_out_tests, "dropped_events": 0 });
        return write(output, &report);
    }
    let ScenarioCounts { known, new, not_run } = report.scenarios();
    let report = json!({
        "findings": report.findings,
        "dropped_events": 2 * report.coverage.skipped_calls,
        "skipped_calls": report.coverage.skipped_calls,
        "ignored": report.ignored,
        "checked_calls": report.coverage.checked_calls,
        "checked_methods": report.coverage.checked_methods.len(),
        "model_methods": report.model.methods.len(),
        "scenarios": { "known": known, "new": new, "not_run": not_run },
    });
    write(output, &report)
}

pub fn write_model(output: &mut dyn Write, model: &Model) -> Result<()> {
    let mut classes = serde_json::Map::new();
    let method = |(key, method, facts): (&MethodKey, &MethodModel, Facts)| {
        if !facts.receiver.is_empty() {
            classes.insert(key.class.clone(), facts.receiver.clone().into());
        }
        let [entry, exit] = facts.whole(key);
        json!({
            "method": key.to_string(),
            "signature": key.descriptor,
            "calls": method.calls,
            "unended": method.endings.unended,
            "entry": entry,
            "exit": exit,
            "order": super::contracts::sequences(method),
        })
    };
    let methods: Vec<Value> = model.all_facts().map(method).collect();
    let automata: Vec<Value> = model.pictures().map(|picture| super::automata::to_json(&picture)).collect();
    let accepted: Vec<Value> =
        model.accepted.in_words().map(|(of, change)| json!({ "of": of, "change": change })).collect();
    write(
        output,
        &json!({ "runs": model.runs, "scenarios": model.scenarios, "class_invariants": classes, "methods": methods, "automata": automata, "accepted": accepted }),
    )
}

pub fn write(output: &mut dyn Write, value: &Value) -> Result<()> {
    serde_json::to_writer_pretty(&mut *output, value)?;
    writeln!(output)
}
