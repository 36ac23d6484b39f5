//! `precedent show`

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use precedent_analysis::order::Names;
use precedent_import::Trace;
use precedent_import::daikon::export::Census;
use precedent_options::{Input, Key, Verb};
use precedent_store::model_file;
use precedent_trace::Note;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::formats::events::EventLines;
use crate::formats::{automata, classes, contracts, html, json};
use crate::inputs::{self, replay};
use crate::interface::formats_of;
use crate::status::Exit;
use crate::{live, logs, sequences};

pub fn run(request: Request) -> Result<Exit> {
    if live::are_given(&request) {
        request.require_format("findings", formats_of(Verb::Check))?;
        return live::report(&request);
    }
    let is_export = request.options.get(Key::Format) == Some("dtrace");
    match &request.files[..] {
        [] if is_export => bail!("only traces can be written as dtrace; name a folder that 'precedent record' wrote"),
        _ if is_export => export(&request),
        [] => show_model(&request, &request.options.model()),
        [file] if model_file::is_model(file) => show_model(&request, file),
        _ if request.options.get(Key::Format) == Some("dot") => {
            bail!("only a model has automata; learn the files first")
        }
        _ if request.require_format("events", &["text", "json"]).is_err() => {
            bail!("events can only be written as json or dtrace; learn or check the files for another format")
        }
        _ if request.options.input() == Input::Sequences => show_sequences(&request),
        _ if request.options.input() == Input::Log => logs::show(&request),
        _ if request.options.is_set(Key::Classes) => show_classes(&request, &notes_in_traces(&request)?),
        _ => show_events(&request),
    }?;
    Ok(Exit::Done)
}

fn show_model(request: &Request, path: &Path) -> Result<()> {
    request.require_format("a model", &["text", "json", "dot", "html"])?;
    let mut model = model_file::load(path)?;
    let mut options = request.flags.clone();
    options.adopt_scope(&model.scope).map_err(|error| anyhow!("{error} for the model {}", path.display()))?;
    model.scope = options.scope_pairs();
    if request.options.is_set(Key::Classes) {
        return show_classes(request, &model.notes);
    }
    Destination::of(&request.options, &request.files)?.write(|output| match request.options.get(Key::Format) {
        Some("json") => json::write_model(output, &model),
        Some("html") => html::write_model(output, &model, &path.display().to_string()),
        Some("dot") => automata::write_dot(output, &model),
        _ => contracts::write_text(output, &model),
    })
}

fn show_classes(request: &Request, notes: &BTreeSet<Note>) -> Result<()> {
    Destination::of(&request.options, &request.files)?.write(|output| match request.options.get(Key::Format) {
        Some("json") => json::write(output, &serde_json::json!({ "classes": classes::to_json(notes) })),
        _ => classes::write_text(output, notes),
    })
}

fn notes_in_traces(request: &Request) -> Result<BTreeSet<Note>> {
    let mut notes = BTreeSet::new();
    for trace in inputs::find(request)? {
        notes.extend(replay(&trace, &mut ())?.definitions().notes().iter().cloned());
    }
    Ok(notes)
}

fn export(request: &Request) -> Result<()> {
    let traces = inputs::find(request)?;
    let destination = destination(request, &traces)?;
    let mut census = Census::default();
    traces.iter().try_for_each(|trace| replay(trace, &mut census).map(drop))?;
    destination.write(|output| {
        let mut writer = census.into_writer(output)?;
        traces.iter().try_for_each(|trace| trace.replay(&mut writer).map(drop)).map_err(std::io::Error::other)?;
        writer.finish()
    })
}

/// The events before a trace's damage are still shown.
fn show_events(request: &Request) -> Result<()> {
    let traces = inputs::find(request)?;
    let mut replayed = Ok(());
    destination(request, &traces)?.write(|output| {
        let mut lines = EventLines::new(output, request.options.get(Key::Only));
        replayed = traces.iter().try_for_each(|trace| {
            lines.begin_trace();
            replay(trace, &mut lines).map(drop)
        });
        lines.finish()
    })?;
    replayed
}

fn show_sequences(request: &Request) -> Result<()> {
    let mut read = Ok(());
    Destination::of(&request.options, &request.files)?.write(|output| {
        let mut written = Ok(());
        let volume = sequences::read(request, &mut Names::default(), |line, events, names| {
            for &event in events {
                let event =
                    serde_json::json!({ "line": line.number, "event": names.name(event), "scenario": line.scenario() });
                written = std::mem::replace(&mut written, Ok(())).and_then(|()| writeln!(output, "{event}"));
            }
            Ok(())
        });
        read = volume.map(drop);
        written
    })?;
    read
}

fn destination(request: &Request, traces: &[Trace]) -> Result<Destination> {
    let inputs: Vec<_> = traces.iter().map(|trace| &trace.path).chain(&request.files).cloned().collect();
    Destination::of(&request.options, &inputs)
}
