//! `precedent merge`

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use precedent_store::model_file;

use crate::arguments::Request;
use crate::progress::Progress;
use crate::status::{Exit, counted, say};

static MERGED: AtomicU64 = AtomicU64::new(0);

pub fn run(request: Request) -> Result<Exit> {
    let path = request.options.model();
    let progress = Progress::of("merging", request.files.len() as u64, || MERGED.load(Ordering::Relaxed));
    let (model, inputs) = model_file::merge(&request.files, &path, &|| _ = MERGED.fetch_add(1, Ordering::Relaxed))?;
    drop(progress);
    say(format_args!(
        "merged {}; wrote {}, which holds {} to {} in {}",
        counted(inputs, "model"),
        path.display(),
        counted(model.calls(), "call"),
        counted(model.methods.len(), "method"),
        counted(model.runs, "run")
    ));
    Ok(Exit::Done)
}
