//! `precedent agent`

use anyhow::{Context, Result, bail};
use precedent_analysis::accepting::Ignoring;
use precedent_options::{Key, Mode, Scope};
use precedent_store::{config_file, model_file};

use crate::agent_library;
use crate::arguments::Request;
use crate::destination::Destination;
use crate::execution::for_agent;
use crate::status::{Exit, say};

pub fn run(mut request: Request) -> Result<Exit> {
    let mode = request.options.mode();
    if mode == Mode::Record && !request.options.is_set(Key::Output) {
        bail!("traces need a folder; name one with -o DIR");
    }
    Scope::new(&request.options)?;
    let path = request.options.model();
    // The model may be made later, or elsewhere.
    if let Some(model) = model_file::load(&path).ok().filter(|_| mode == Mode::Check) {
        model.focus(&mut request.options.clone()).with_context(|| format!("the model {}", path.display()))?;
        let warnings = Ignoring::new(&request.options, &model).unknown_patterns(&model);
        warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
    }
    if mode == Mode::Check && !request.options.is_set(Key::IgnoreFrom) {
        // The agent follows the file, so that an entry can also be taken out of it.
        request.options.set(Key::IgnoreFrom, config_file::PATH)?;
        request.options.remove(Key::Ignore);
        request.flags.all(Key::Ignore).try_for_each(|entry| request.options.set(Key::Ignore, entry))?;
    }
    let argument = agent_library::argument(&for_agent(&request.options, mode)?)?;
    // Here `-o` is the agent's, so the argument always goes to standard output.
    Destination::STANDARD_OUTPUT.write(|output| writeln!(output, "{argument}"))?;
    Ok(Exit::Done)
}
