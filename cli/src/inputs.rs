//! The files that a verb reads, whichever their kind.

use anyhow::{Result, anyhow, bail};
use precedent_import::{Replayed, Trace};
use precedent_options::{Key, Options, Scope, VOCABULARY};
use precedent_trace::Observer;

use crate::arguments::Request;
use crate::status::say;

/// Takes on the scope, and so the kind of input, of a model or a trace, which `source` names.
pub fn adopt_scope(request: &mut Request, scope: &[(String, String)], source: &str) -> Result<()> {
    if Options::from_pairs(scope)?.is_from_daikon() {
        leave_jvm_options(request)?;
    }
    request.options.adopt_scope(scope).map_err(|error| {
        anyhow!("{error} for {source}; leave the option out, or learn a new model with --fresh or another -m")
    })
}

/// Fails if the options do not suit the kind of input.
pub fn settle_scope(request: &mut Request) -> Result<()> {
    match request.options.is_from_daikon() && request.command.is_empty() {
        true => leave_jvm_options(request),
        false => Ok(Scope::new(&request.options).map(drop)?),
    }
}

pub fn find(request: &Request) -> Result<Vec<Trace>> {
    match request.options.is_from_daikon() {
        true => {
            let secret_words: Vec<String> = request.options.all(Key::Secret).map(str::to_owned).collect();
            Trace::find_daikon(&request.files, &request.options.scope_pairs(), &secret_words)
        }
        false => Trace::find(&request.files),
    }
}

pub fn replay(trace: &Trace, observer: &mut impl Observer) -> Result<Replayed> {
    let replayed = trace.replay(observer)?;
    replayed.warning.iter().for_each(|warning| say(format_args!("warning: {warning}")));
    Ok(replayed)
}

/// Under another scope the borders lie elsewhere, so the calls are not comparable.
pub fn require_scope(trace: &Trace, options: &Options) -> Result<()> {
    if trace.run.scope != options.scope_pairs() {
        let (recorded, wanted) = (scope_in_words(&trace.run.scope), scope_in_words(&options.scope_pairs()));
        let path = trace.path.display();
        bail!(
            "the scope of the trace {path} is {recorded}, but the model's is {wanted}; record it again with the model's"
        );
    }
    Ok(())
}

pub fn scope_in_words(pairs: &[(String, String)]) -> String {
    match Options::from_pairs(pairs).map(|scope| scope.to_agent_argument()) {
        Ok(scope) if !scope.is_empty() => scope,
        _ => "the default".to_owned(),
    }
}

/// Daikon's front end has already chosen what to record. What `precedent.toml` says of that is meant for JVMs.
fn leave_jvm_options(request: &mut Request) -> Result<()> {
    for spec in VOCABULARY.iter().filter(|spec| spec.is_scope && !matches!(spec.key, Key::From | Key::Secret)) {
        if request.flags.is_set(spec.key) {
            bail!("--{} chooses what a JVM records; leave it out with Daikon's files", spec.name);
        }
        request.options.remove(spec.key);
    }
    Ok(())
}
