//! `precedent show`

use std::path::Path;

use anyhow::Result;
use precedent_import::Trace;
use precedent_options::Key;
use precedent_store::model_file;

use super::replay;
use crate::arguments::Request;
use crate::destination::Destination;
use crate::formats::events::EventLines;
use crate::formats::{json, text};
use crate::status::Exit;

pub fn run(request: Request) -> Result<Exit> {
    match &request.files[..] {
        [] => show_model(&request, &request.options.model()),
        [file] if model_file::is_model(file) => show_model(&request, file),
        _ => show_events(&request),
    }?;
    Ok(Exit::Done)
}

fn show_model(request: &Request, path: &Path) -> Result<()> {
    let model = model_file::load(path)?;
    Destination::of(&request.options, &request.files)?.write(|output| match request.options.get(Key::Format) {
        Some("json") => json::write_model(output, &model),
        _ => text::write_model(output, &model),
    })
}

/// The events before a trace's damage are still shown.
fn show_events(request: &Request) -> Result<()> {
    let traces = Trace::find(&request.files)?;
    let paths: Vec<_> = traces.iter().map(|trace| trace.path.clone()).collect();
    let mut replayed = Ok(());
    Destination::of(&request.options, &paths)?.write(|output| {
        let mut lines = EventLines::new(output);
        replayed = traces.iter().try_for_each(|trace| replay(trace, &mut lines).map(drop));
        lines.finish()
    })?;
    replayed
}
