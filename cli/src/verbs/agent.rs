//! `precedent agent`

use anyhow::{Result, bail};
use precedent_options::{Key, Mode, Options, Scope};

use crate::agent_library;
use crate::arguments::Request;
use crate::destination::Destination;
use crate::execution::for_agent;
use crate::status::Exit;

pub fn run(request: Request) -> Result<Exit> {
    let mode = request.options.mode();
    if mode == Mode::Record && !request.options.is_set(Key::Output) {
        bail!("traces need a folder; name one with -o DIR");
    }
    Scope::new(&request.options)?;
    let argument = agent_library::argument(&for_agent(&request.options, mode)?)?;
    // Here `-o` is the agent's, so the argument always goes to standard output.
    Destination::of(&Options::default(), &[])?.write(|output| writeln!(output, "{argument}"))?;
    Ok(Exit::Done)
}
