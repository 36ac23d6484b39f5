//! Makes sure that a scope met the code it was meant for. A scope that missed would give a false all-clear.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use precedent_options::{Input, Key, Options, Scope, Verb};
use precedent_store::job::Activity;

use crate::arguments::Request;
use crate::execution::Execution;

/// Every pattern among the flags must have matched. A stored `include` need not in a check, which may run only a part
/// of the code; nor need a stored `exclude` ever.
pub fn patterns_matched(request: &Request, executions: &[Execution]) -> Result<()> {
    let deliveries = || executions.iter().flat_map(|execution| &execution.deliveries);
    let matched: BTreeSet<&str> = deliveries().flat_map(|each| &each.matched_patterns).map(String::as_str).collect();
    let scope = Scope::new(&request.options)?;
    let includes = if request.verb == Verb::Check { &request.flags } else { &request.options };
    let components = scope.components.iter().map(|component| (Key::Component, component.pattern.text()));
    let mut required = components.chain(given(includes, Key::Include)).chain(given(&request.flags, Key::Exclude));
    if let Some((key, pattern)) = required.find(|(_, pattern)| !matched.contains(pattern)) {
        bail!(
            "--{} '{pattern}' matched no class that the command loaded; patterns are dotted class names, as in \
             'org.json.*', and tests and the JDK never match",
            key.spec().name
        );
    }
    if deliveries().next().is_none() {
        bail!("the command loaded no class in scope; name your classes with --include, or a library with --component");
    }
    Ok(())
}

pub fn components_ran(options: &Options, activity: &Activity) -> Result<()> {
    if options.input() != Input::Jvm {
        return Ok(());
    }
    let scope = Scope::new(options)?;
    if let Some(idle) = scope.components.iter().find(|component| !activity.contains(&component.name)) {
        bail!("the component '{}' never ran; use a command that calls it", idle.name);
    }
    Ok(())
}

fn given(options: &Options, key: Key) -> impl Iterator<Item = (Key, &str)> {
    options.all(key).map(move |pattern| (key, pattern))
}
