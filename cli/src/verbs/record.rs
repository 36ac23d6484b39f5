//! `precedent record`

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use precedent_options::{Key, Mode, Scope};
use precedent_store::Replacement;
use precedent_store::job::Harvest;
use precedent_trace::Verdict;
use precedent_trace::file::{Block, Writer};

use crate::arguments::Request;
use crate::execution::{Execution, execute};
use crate::scope_audit;
use crate::status::{Exit, counted, say};

pub fn run(request: Request) -> Result<Exit> {
    Scope::new(&request.options)?;
    let directory = request.options.path(Key::Output).context("traces need a folder; name one with -o DIR")?;
    fs::create_dir_all(&directory).and_then(|()| Replacement::of(&directory.join("trace"))).map_err(|error| {
        anyhow!("cannot write traces in {}: {error}; name a writable folder with -o", directory.display())
    })?;

    let executions = execute(&request.command, &request.options, Mode::Record)?;
    executions.iter().try_for_each(Execution::gave_up)?;
    let (mut traces, mut total) = (0usize, 0);
    for execution in &executions {
        for delivery in &execution.deliveries {
            let Ok(Harvest::Recorded { trace, bytes }) = &delivery.outcome else { continue };
            (traces, total) = (traces + 1, total + bytes);
            if execution.discredits(delivery) {
                mark_failed(trace).with_context(|| format!("cannot write the trace {}", trace.display()))?;
            }
        }
        for process in &execution.undelivered {
            traces += 1;
            say(format_args!(
                "the JVM with process id {process} was killed or still runs; its trace is readable so far"
            ));
        }
    }
    let failed = executions.iter().find(|execution| execution.has_failed());
    if failed.is_none() && executions.iter().all(|execution| execution.undelivered.is_empty()) {
        scope_audit::patterns_matched(&request, &executions)?;
    }
    say(format_args!("recorded {} in {} ({})", counted(traces, "trace"), directory.display(), counted(total, "byte")));
    failed.inspect(|failed| say(format_args!("the command failed with exit status {}", failed.status)));
    Ok(if failed.is_some() { Exit::CommandFailed } else { Exit::Done })
}

fn mark_failed(trace: &Path) -> std::io::Result<()> {
    Writer::resume(File::options().append(true).open(trace)?).write(&Block::End(Verdict::Failed))
}
