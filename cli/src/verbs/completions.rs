//! `precedent completions`

use anyhow::Result;
use clap_complete::Shell;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::interface::for_completion;
use crate::status::Exit;

pub fn run(request: Request) -> Result<Exit> {
    let (shell, mut script) = (request.names[0].parse::<Shell>().map_err(anyhow::Error::msg)?, Vec::new());
    clap_complete::generate(shell, &mut for_completion(), "precedent", &mut script);
    Destination::STANDARD_OUTPUT.write(|output| output.write_all(&script))?;
    Ok(Exit::Done)
}
