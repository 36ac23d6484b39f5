//! `precedent diagnose`

use anyhow::{Context, Result, bail};
use precedent_analysis::diagnosis::Diagnosis;
use precedent_options::{Key, Mode, Scope};
use precedent_trace::Run;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::execution::{Execution, execute};
use crate::formats::Report;
use crate::inputs::{self, replay};
use crate::progress::Progress;
use crate::scope_audit;
use crate::status::{Exit, counted, say};

pub fn run(mut request: Request) -> Result<Exit> {
    let destination = Destination::of(&request.options, &request.files)?;
    let spool = tempfile::Builder::new().prefix("precedent-").tempdir();
    let spool = spool.context("cannot make a temporary folder (point TMPDIR at a writable one)")?;
    let failure = match request.command.is_empty() {
        true => None,
        false => record(&mut request, spool.path())?,
    };
    if request.files.is_empty() {
        say("no test ran in any class in scope, so there is nothing to diagnose");
        return Ok(Exit::CommandFailed);
    }
    let traces = inputs::find(&request)?;
    if let Some(trace) =
        traces.iter().find(|trace| trace.run.scope.iter().all(|(name, _)| name != Key::Branches.spec().name))
    {
        bail!("the trace {} has no branches; record it with --branches", trace.path.display());
    }

    let progress = Progress::reading("diagnosing", &request.files, 2);
    let mut diagnosis = Diagnosis::new(request.options.number(Key::HoldOut));
    let mut failures = Vec::new();
    for trace in &traces {
        let clustering =
            request.options.scope_pairs().into_iter().filter(|(name, _)| name == Key::Clustering.spec().name);
        let scope = trace.run.scope.iter().cloned().chain(clustering).collect();
        let mut pass = diagnosis.learning_pass(Run { scope, ..trace.run.clone() });
        let replayed = replay(trace, &mut pass)?;
        failures.push(pass.finish(replayed.definitions(), replayed.verdict));
    }
    if diagnosis.passing == 0 && diagnosis.failing() > 0 {
        bail!("no test passed, so there is no precedent to hold the failures against; run tests that pass as well");
    }
    let mut findings = Vec::new();
    for (trace, failing) in traces.iter().zip(&failures).filter(|(_, failing)| !failing.is_empty()) {
        let mut pass = diagnosis.checking_pass(&trace.run, failing);
        let replayed = trace.replay(&mut pass)?;
        findings.extend(pass.finish(replayed.definitions()));
    }
    let report = Report::of_diagnosis(diagnosis.explain(findings), &diagnosis.model);
    drop(progress);
    report.write(&request, destination)?;

    let (passed, failed) = (counted(diagnosis.passing, "test"), diagnosis.failing());
    match (failed, report.findings.len(), failure) {
        (0, _, None) => say(format_args!("no test failed, so there is nothing to diagnose; {passed} passed")),
        (0, _, Some(status)) => {
            say(format_args!("the command failed with exit status {status}, but no test failed; {passed} passed"))
        }
        (_, 0, _) => {
            say(format_args!("{} failed, but ran no code in scope; widen it with --include", counted(failed, "test")))
        }
        (_, places, _) => say(format_args!("{passed} passed and {failed} failed; ranked {}", counted(places, "place"))),
    }
    Ok(match (report.findings.is_empty(), failed > 0 || failure.is_some()) {
        (false, _) => Exit::Findings,
        (true, true) => Exit::CommandFailed,
        (true, false) => Exit::Done,
    })
}

/// Runs the command once, and makes its traces the request's files. Gives its exit status if it failed.
fn record(request: &mut Request, folder: &std::path::Path) -> Result<Option<i32>> {
    request.options.set(Key::Branches, "true")?;
    Scope::new(&request.options)?;
    let mut options = request.options.clone();
    options.set(Key::Output, &folder.to_string_lossy())?;
    options.remove(Key::Clustering);
    let executions = execute(&request.command, &options, Mode::Record)?;
    executions.iter().try_for_each(Execution::gave_up)?;
    let failure = executions.iter().find(|execution| execution.has_failed()).map(|execution| execution.status);
    let has_traces =
        executions.iter().any(|execution| !execution.deliveries.is_empty() || !execution.undelivered.is_empty());
    if failure.is_none() || executions.iter().any(|execution| execution.tests().failed > 0) {
        scope_audit::patterns_matched(request, &executions)?;
    }
    request.files.extend(has_traces.then(|| folder.to_owned()));
    Ok(failure)
}
