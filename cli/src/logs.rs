//! Learns, checks and shows logs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use precedent_analysis::accepting::Deltas;
use precedent_analysis::order::{check_log, learn_log};
use precedent_analysis::{Finding, Model, Place};
use precedent_import::{LogFiles, LogOptions, log_lines, read_logs, text_files};
use precedent_options::Key;
use precedent_trace::log::Log;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::inputs::secret_words;
use crate::status::counted;

/// Also says how much was read.
pub fn learn(request: &Request, known: Option<&Model>) -> Result<(Model, String)> {
    let (log, _) = read(request, known, false)?;
    if log.kinds.iter().all(|kind| kind.template.is_none()) {
        bail!("the log has no whole record; give one with a message in it");
    }
    Ok((Model { scope: request.options.scope_pairs(), ..learn_log(&log)? }, volume(&log)))
}

pub fn check(request: &Request, model: &Model) -> Result<(Vec<Finding>, Deltas, String)> {
    let (log, files) = read(request, Some(model), true)?;
    let place = |line| {
        let (path, line) = files.locate(line);
        Place { caller: None, file: Some(path.display().to_string()), line: Some(line) }
    };
    let (mut findings, deltas) = check_log(model, &log, &place);
    quote(&mut findings, request)?;
    Ok((findings, deltas, volume(&log)))
}

pub fn show(request: &Request) -> Result<()> {
    let (log, files) = read(request, None, true)?;
    let of_scenario = |(index, scenario): (usize, &'_ precedent_trace::log::Scenario)| {
        scenario.lines.iter().zip(&scenario.records).map(|(&line, &kind)| (line, kind, index)).collect::<Vec<_>>()
    };
    let mut records: Vec<_> = log.scenarios.iter().enumerate().flat_map(of_scenario).collect();
    records.sort_unstable();
    records.dedup_by_key(|(line, ..)| *line);
    Destination::of(&request.options, &request.files)?.write(|output: &mut dyn Write| {
        records.iter().try_for_each(|&(line, kind, scenario)| {
            let ((path, line), kind) = (files.locate(line), &log.kinds[kind as usize]);
            let Some(template) = &kind.template else { return Ok(()) };
            let record = serde_json::json!({
                "line": line,
                "event": template,
                "exception": kind.exception,
                "logger": kind.logger,
                "scenario": log.scenarios[scenario].name,
                "file": path.display().to_string(),
            });
            writeln!(output, "{record}")
        })
    })
}

fn read(request: &Request, model: Option<&Model>, keeps_lines: bool) -> Result<(Log, LogFiles)> {
    let [pattern, scenario, action] = [Key::Pattern, Key::Scenario, Key::Action].map(|key| request.options.get(key));
    let options = LogOptions { pattern, scenario, action, secret_words: &secret_words(request), keeps_lines };
    read_logs(&text_files(&request.files)?, &options, model.iter().flat_map(|model| model.logs.templates()))
}

/// Gives each finding that has no text yet that of its line.
fn quote(findings: &mut [Finding], request: &Request) -> Result<()> {
    let (mut by_file, mut pending) = (BTreeMap::<&str, Vec<_>>::new(), Vec::from_iter(findings));
    while let Some(Finding { place, source, consequences, .. }) = pending.pop() {
        if let (Some(file), Some(line), None) = (&place.file, place.line, &source) {
            by_file.entry(file).or_default().push((line, source));
        }
        pending.extend(consequences);
    }
    for (file, sources) in by_file {
        let numbers = Vec::from_iter(sources.iter().map(|(line, _)| *line).collect::<BTreeSet<_>>());
        let texts = log_lines(Path::new(file), &numbers, &secret_words(request))?;
        for (line, source) in sources {
            *source = numbers.binary_search(&line).ok().and_then(|index| texts.get(index).cloned());
        }
    }
    Ok(())
}

fn volume(log: &Log) -> String {
    let records: usize = log.scenarios.iter().map(|scenario| scenario.records.len()).sum();
    let scenarios = log.scenarios.iter().filter(|scenario| !scenario.is_leftover).count();
    format!("{} in {}", counted(records, "record"), counted(scenarios, "scenario"))
}
