//! The files that a verb reads, whichever their kind.

use anyhow::{Result, anyhow, bail};
use precedent_import::{Replayed, Trace};
use precedent_options::{Input, Key, Options, Scope, Spec, VOCABULARY, Verb};
use precedent_trace::Observer;

use crate::arguments::Request;
use crate::progress::Progress;
use crate::status::say;

/// Takes on the scope, and so the kind of input, of a model or a trace, which `source` names.
pub fn adopt_scope(request: &mut Request, scope: &[(String, String)], source: &str) -> Result<()> {
    if Options::from_pairs(scope)?.input() != Input::Jvm {
        leave_jvm_options(request)?;
    }
    request.options.adopt_scope(scope).map_err(|error| {
        anyhow!("{error} for {source}; leave the option out, or learn a new model with --fresh or another -m")
    })
}

/// Fails if the options do not suit the kind of input.
pub fn settle_scope(request: &mut Request) -> Result<()> {
    if request.options.input() != Input::Log {
        leave_out(request, [Key::Scenario, Key::Action, Key::Pattern], "is for logs; add --from log, or leave it out")?;
    }
    match request.options.input() != Input::Jvm && request.command.is_empty() {
        true => leave_jvm_options(request),
        false => Ok(Scope::new(&request.options).map(drop)?),
    }
}

pub fn find(request: &Request) -> Result<Vec<Trace>> {
    match request.options.input() {
        Input::Daikon => Trace::find_daikon(&request.files, &request.options.scope_pairs(), &secret_words(request)),
        _ => Trace::find(&request.files),
    }
}

/// Daikon's files are surveyed before they are replayed.
pub fn progress(doing: &'static str, request: &Request) -> Progress {
    Progress::reading(doing, &request.files, if request.options.input() == Input::Daikon { 2 } else { 1 })
}

pub fn secret_words(request: &Request) -> Vec<String> {
    request.options.all(Key::Secret).map(str::to_owned).collect()
}

pub fn replay(trace: &Trace, observer: &mut impl Observer) -> Result<Replayed> {
    let replayed = trace.replay(observer)?;
    replayed.warning.iter().for_each(|warning| say(format_args!("warning: {warning}")));
    Ok(replayed)
}

/// Under another scope the borders lie elsewhere, so the calls are not comparable.
pub fn require_scope(trace: &Trace, options: &Options) -> Result<()> {
    let of_recording = |mut scope: Vec<(String, String)>| {
        scope.retain(|(name, _)| Spec::named(name).is_none_or(|spec| spec.verbs.contains(&Verb::Record)));
        scope_in_words(&scope)
    };
    let (recorded, wanted) = (of_recording(trace.run.scope.clone()), of_recording(options.scope_pairs()));
    if recorded != wanted {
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

/// Another tool has already chosen what to record. What `precedent.toml` says of that is meant for JVMs.
fn leave_jvm_options(request: &mut Request) -> Result<()> {
    let of_recording = |spec: &&Spec| spec.is_scope && spec.verbs.contains(&Verb::Record) && spec.key != Key::Secret;
    let keys = VOCABULARY.iter().filter(of_recording).map(|spec| spec.key);
    leave_out(request, keys, "chooses what a JVM records; leave it out with --from")
}

/// Drops what `precedent.toml` says of them, and refuses them as flags.
fn leave_out(request: &mut Request, keys: impl IntoIterator<Item = Key>, objection: &str) -> Result<()> {
    for key in keys {
        if request.flags.is_set(key) {
            bail!("--{} {objection}", key.spec().name);
        }
        request.options.remove(key);
    }
    Ok(())
}
