//! `precedent merge`

use anyhow::Result;
use precedent_store::model_file;

use crate::arguments::Request;
use crate::status::{Exit, counted, say};

pub fn run(request: Request) -> Result<Exit> {
    let path = request.options.model();
    let (model, inputs) = model_file::merge(&request.files, &path)?;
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
