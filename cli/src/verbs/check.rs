//! `precedent check`

use anyhow::{Context, Result, bail};
use precedent_analysis::accepting::{Deltas, Ignoring, LastCheck, Sifted};
use precedent_analysis::{Checker, Coverage, Finding, FindingKind, Model, rank};
use precedent_options::{Input, Mode, Options};
use precedent_store::job::{Activity, Harvest};
use precedent_store::last_check::{self, Fingerprint};
use precedent_store::model_file;

use crate::arguments::Request;
use crate::destination::Destination;
use crate::execution::{Execution, execute};
use crate::formats::Report;
use crate::inputs::{self, adopt_scope, replay, require_scope};
use crate::status::{Exit, counted, say, say_skipped};
use crate::{live, logs, scope_audit, sequences};

#[derive(Default)]
struct Evidence {
    findings: Vec<Finding>,
    deltas: Deltas,
    coverage: Coverage,
    activity: Activity,
    has_failed: bool,
    /// Why there may have been more to find.
    gap: Option<anyhow::Error>,
}

pub fn run(mut request: Request) -> Result<Exit> {
    if live::are_given(&request) {
        return live::report(&request);
    }
    let path = request.options.model();
    let fingerprint = Fingerprint::of(&path);
    let mut model = model_file::load(&path)?;
    let (source, given) = (format!("the model {}", path.display()), request.options.clone());
    let may_focus = request.options.is_shallow() && !request.command.is_empty();
    let is_targeted = may_focus && model.focus(&mut request.options).with_context(|| source.clone())?.target.is_some();
    adopt_scope(&mut request, &model.scope, &source)?;
    inputs::settle_scope(&mut request)?;
    model.scope = request.options.scope_pairs();
    let progress = inputs::progress("checking", &request);
    let destination = Destination::of(&request.options, &request.files)?;
    model.ignoring = Ignoring::new(&request.options, &model);
    let report_of = |findings, ignored| Report::of_check(findings, ignored, &model, &request, &[]);
    let deliver = |report: &Report<'_>, deltas: Deltas, warnings: Vec<String>| {
        drop(progress);
        let saved = last_check::save(&path, fingerprint, &LastCheck::new(report.findings.clone(), deltas));
        let failure = saved.err().filter(|_| !report.findings.is_empty()).map(|error| format!("{error:#}"));
        warnings.into_iter().chain(failure).for_each(|warning| say(format_args!("warning: {warning}")));
        report.write(&request, destination)
    };
    if let input @ (Input::Sequences | Input::Log) = request.options.input() {
        let check = if input == Input::Log { logs::check } else { sequences::check };
        let (findings, deltas, volume) = check(&request, &model)?;
        let warnings = model.ignoring.idle_entries(&findings, &deltas, &model);
        let Sifted { findings, ignored } = model.ignoring.sift(findings, &deltas, |findings| findings);
        let report = report_of(findings, ignored);
        deliver(&report, deltas, warnings)?;
        say(format_args!("{} in {volume}", report.tally()));
        return Ok(if report.findings.is_empty() { Exit::Done } else { Exit::Findings });
    }
    let mut evidence = match request.command.is_empty() {
        true => from_traces(&request, &model)?,
        false => from_command(&request, &given, is_targeted)?,
    };
    let gap = evidence.gap.take().or_else(|| evidence.relevance(&request, is_targeted).err());
    let warnings = model.ignoring.idle_entries(&evidence.findings, &evidence.deltas, &model);
    let Sifted { findings, ignored } = model.ignoring.sift(evidence.findings, &evidence.deltas, rank);
    let report = Report { coverage: evidence.coverage, ..report_of(findings, ignored) };

    // An empty report would read as an all-clear.
    if gap.is_none() || !report.findings.is_empty() {
        deliver(&report, evidence.deltas, warnings)?;
    }
    if let Some(gap) = gap {
        return Err(gap);
    }
    if report.coverage.withdrawn > 0 {
        let departures = counted(report.coverage.withdrawn, "departure");
        say(format_args!(
            "left out {departures} that new or edited calling code accounts for; learn again to take it in"
        ));
    }
    say_skipped(report.coverage.skipped_calls);
    say(format_args!("{} in {}", report.tally(), report.extent().unwrap_or_else(|| counted(0, "call"))));
    Ok(match (report.findings.is_empty(), evidence.has_failed) {
        (false, _) => Exit::Findings,
        (true, true) => Exit::CommandFailed,
        (true, false) => Exit::Done,
    })
}

/// The agents get the options as they were `given`, and take the model's scope themselves.
fn from_command(request: &Request, given: &Options, is_targeted: bool) -> Result<Evidence> {
    let executions = execute(&request.command, given, Mode::Check)?;
    let failed = executions.iter().find(|execution| execution.has_failed());
    failed.inspect(|failed| say(format_args!("the command failed with exit status {}", failed.status)));
    let mut gap = executions.iter().try_for_each(Execution::completeness);
    if failed.is_none() && !is_targeted {
        gap = gap.and_then(|()| scope_audit::patterns_matched(request, &executions));
    }
    let mut evidence = Evidence { has_failed: failed.is_some(), gap: gap.err(), ..Evidence::default() };
    for delivery in executions.into_iter().flat_map(|execution| execution.deliveries) {
        if let Ok(Harvest::Checked { findings, deltas, coverage, activity }) = delivery.outcome {
            evidence.add(findings, deltas, coverage, activity);
        }
    }
    Ok(evidence)
}

fn from_traces(request: &Request, model: &Model) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    for trace in inputs::find(request)? {
        require_scope(&trace, &request.options)?;
        let mut checker = Checker::new(model, &trace.run);
        let replayed = replay(&trace, &mut checker)?;
        if !replayed.verdict.is_good() {
            say(format_args!("the command of {} failed", trace.path.display()));
            evidence.has_failed = true;
        }
        let definitions = replayed.definitions();
        let mut findings = checker.finish(definitions).to_vec();
        findings.retain(|finding| replayed.has_nesting || finding.kind != FindingKind::Order);
        evidence.add(
            findings,
            checker.deltas().clone(),
            checker.coverage().clone(),
            checker.components_called(definitions),
        );
    }
    Ok(evidence)
}

impl Evidence {
    fn add(&mut self, findings: Vec<Finding>, deltas: Deltas, coverage: Coverage, activity: Activity) {
        self.findings.extend(findings);
        self.deltas.merge(deltas);
        self.coverage.merge(coverage);
        self.activity.extend(activity);
    }

    /// A command that failed may not have come far, and its failure is the better explanation. So is a class that
    /// could not be initialised.
    fn relevance(&self, request: &Request, is_targeted: bool) -> Result<()> {
        if self.has_failed || self.coverage.checked_calls == 0 && !self.findings.is_empty() {
            return Ok(());
        }
        if !is_targeted {
            scope_audit::components_ran(&request.options, &self.activity)?;
        }
        if self.coverage.checked_calls == 0 {
            bail!(
                "the run touched nothing in the model; check the command that was learned, or name its model with -m"
            );
        }
        Ok(())
    }
}
