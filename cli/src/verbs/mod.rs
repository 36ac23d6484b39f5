//! One file for each verb.

pub mod agent;
pub mod check;
pub mod learn;
pub mod record;
pub mod show;

use anyhow::{Result, anyhow};
use precedent_import::{Replayed, Trace};
use precedent_options::Options;
use precedent_trace::{Observer, Verdict};

use crate::status::say;

/// Takes on the scope of a model or a trace, which `source` names.
fn adopt_scope(options: &mut Options, scope: &[(String, String)], source: &str) -> Result<()> {
    options.adopt_scope(scope).map_err(|error| {
        anyhow!("{error} for {source}; leave the option out, or learn a new model with --fresh or another -m")
    })
}

/// The trace of a killed JVM is good as far as it goes.
fn replay(trace: &Trace, observer: &mut impl Observer) -> Result<(Replayed, Verdict)> {
    let replayed = trace.replay(observer)?;
    let verdict = replayed.verdict.unwrap_or_else(|| {
        say(format_args!("the JVM of {} was killed or still runs; read to its last whole event", trace.path.display()));
        Verdict::Stopped
    });
    Ok((replayed, verdict))
}
