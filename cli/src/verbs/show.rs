//! `precedent show`

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use precedent_options::Key;
use precedent_store::model_file;
use precedent_trace::Note;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::formats::events::EventLines;
use crate::formats::{classes, json, text};
use crate::inputs::{self, replay};
use crate::status::Exit;

pub fn run(request: Request) -> Result<Exit> {
    match &request.files[..] {
        [] => show_model(&request, &request.options.model()),
        [file] if model_file::is_model(file) => show_model(&request, file),
        _ if request.options.is_set(Key::Classes) => show_classes(&request, &notes_in_traces(&request)?),
        _ => show_events(&request),
    }?;
    Ok(Exit::Done)
}

fn show_model(request: &Request, path: &Path) -> Result<()> {
    let model = model_file::load(path)?;
    if request.options.is_set(Key::Classes) {
        return show_classes(request, &model.notes);
    }
    Destination::of(&request.options, &request.files)?.write(|output| match request.options.get(Key::Format) {
        Some("json") => json::write_model(output, &model),
        _ => text::write_model(output, &model),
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

/// The events before a trace's damage are still shown.
fn show_events(request: &Request) -> Result<()> {
    let traces = inputs::find(request)?;
    let paths: Vec<_> = traces.iter().map(|trace| trace.path.clone()).collect();
    let mut replayed = Ok(());
    Destination::of(&request.options, &paths)?.write(|output| {
        let mut lines = EventLines::new(output);
        replayed = traces.iter().try_for_each(|trace| replay(trace, &mut lines).map(drop));
        lines.finish()
    })?;
    replayed
}
