//! `precedent agent`

use anyhow::{Result, bail};
use precedent_analysis::accepting::Ignoring;
use precedent_options::{Key, Mode, Options, Scope};
use precedent_store::model_file;

use crate::agent_library;
use crate::arguments::Request;
use crate::destination::Destination;
use crate::execution::for_agent;
use crate::status::{Exit, say};

pub fn run(request: Request) -> Result<Exit> {
    let mode = request.options.mode();
    if mode == Mode::Record && !request.options.is_set(Key::Output) {
        bail!("traces need a folder; name one with -o DIR");
    }
    Scope::new(&request.options)?;
    if request.options.is_set(Key::Ignore)
        && let Ok(model) = model_file::load(&request.options.model())
    {
        let warnings = Ignoring::new(&request.options, &model).unknown_patterns(&model);
        warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
    }
    let argument = agent_library::argument(&for_agent(&request.options, mode)?)?;
    // Here `-o` is the agent's, so the argument always goes to standard output.
    Destination::of(&Options::default(), &[])?.write(|output| writeln!(output, "{argument}"))?;
    Ok(Exit::Done)
}
