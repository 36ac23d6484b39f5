//! `precedent learn`

use anyhow::{Result, bail};
use precedent_analysis::{Learner, Model, Runs};
use precedent_options::{Input, Key, Mode, Spec, Verb};
use precedent_store::job::{Activity, Harvest};
use precedent_store::model_file;
use precedent_trace::{Run, Tally, Verdict};

use crate::arguments::Request;
use crate::execution::{Execution, execute};
use crate::inputs::{self, adopt_scope, replay, require_scope};
use crate::status::{Exit, counted, say, say_skipped};
use crate::{logs, scope_audit, sequences};

/// What the runs of one invocation add.
#[derive(Default)]
struct Lessons {
    model: Model,
    activity: Activity,
    /// Of those that ran no test.
    failed_jvms: usize,
    skipped_calls: u64,
    /// Over all runs.
    tests: Tally,
    /// The exit status of a command that failed.
    failure: Option<i32>,
}

pub fn run(mut request: Request) -> Result<Exit> {
    let (path, is_fresh) = (request.options.model(), request.options.is_set(Key::Fresh));
    let known = model_file::prepare_to_learn(&path, is_fresh)?;
    if let Some(known) = &known {
        adopt_scope(&mut request, &known.scope, &format!("the model {}", path.display()))?;
    }
    inputs::settle_scope(&mut request)?;
    let _progress = inputs::progress("learning", &request);
    if let input @ (Input::Sequences | Input::Log) = request.options.input() {
        let (learned, volume) =
            if input == Input::Log { logs::learn(&request, known.as_ref())? } else { sequences::learn(&request)? };
        if save(&request, learned, &volume, known.is_some())?.runs == 1 && input == Input::Log {
            say("from one scenario, only new events are reported; learn more logs, or split them with --scenario");
        }
        return Ok(Exit::Done);
    }
    let lessons = match request.command.is_empty() {
        true => from_traces(&mut request, known.is_some())?,
        false => from_command(&request)?,
    };

    if let Some(status) = lessons.failure {
        say(format_args!("the command failed with exit status {status}"));
    } else if lessons.failed_jvms > 0 {
        say(format_args!("left out {} that failed", counted(lessons.failed_jvms, "JVM")));
    }
    if !lessons.tests.is_empty() {
        let Tally { passed, failed, skipped } = lessons.tests;
        let over = if lessons.model.runs > 1 { format!(" over {} runs", lessons.model.runs) } else { String::new() };
        let left = (failed + skipped > 0).then(|| format!("; left out {failed} that failed and {skipped} skipped"));
        say(format_args!("{} passed{over}{}", counted(passed, "test"), left.unwrap_or_default()));
    }
    if lessons.model.methods.is_empty() {
        if lessons.failure.is_none() && lessons.failed_jvms == 0 && lessons.tests.failed == 0 {
            if request.options.input() == Input::Daikon {
                bail!("the files hold no call; give a .dtrace with samples in it");
            }
            bail!("no call crossed a component's border; use a command that calls the classes in scope");
        }
        say("learned nothing, since only runs that succeed are precedent");
        return Ok(Exit::CommandFailed);
    }
    if lessons.failure.is_none() {
        scope_audit::components_ran(&request.options, &lessons.activity)?;
    }
    say_skipped(lessons.skipped_calls);
    let added = format!(
        "{} to {} in {}",
        counted(lessons.model.calls(), "call"),
        counted(lessons.model.methods.len(), "method"),
        counted(lessons.model.runs, "run")
    );
    let unended = lessons.model.methods.iter().filter(|(_, method)| method.endings.unended > 0);
    if let Some((first, _)) = unended.clone().next() {
        let calls = counted(unended.map(|(_, method)| method.endings.unended).sum::<u64>(), "call");
        say(format_args!("{calls} never ended, such as one to {first}; 'precedent show' marks their methods"));
    }
    let model = save(&request, lessons.model, &added, known.is_some())?;
    if model.runs == 1 {
        say(
            "results, constants, sets and bounds are enforced only once they have held in two runs; learn again, or use --runs 2",
        );
    }
    Ok(if lessons.failure.is_some() { Exit::CommandFailed } else { Exit::Done })
}

fn save(request: &Request, learned: Model, added: &str, has_model: bool) -> Result<Model> {
    let path = request.options.model();
    let model = model_file::add(&path, learned, request.options.is_set(Key::Fresh))?;
    match (has_model, path.display()) {
        (true, path) => {
            say(format_args!("learned {added}; added to {path}, which now holds {}", counted(model.runs, "run")))
        }
        (false, path) => say(format_args!("learned {added}; wrote {path}")),
    }
    Ok(model)
}

fn from_command(request: &Request) -> Result<Lessons> {
    let executions = execute(&request.command, &request.options, Mode::Learn)?;
    executions.iter().try_for_each(Execution::completeness)?;
    let failure = executions.iter().find(|execution| execution.has_failed()).map(|execution| execution.status);
    if failure.is_none() {
        scope_audit::patterns_matched(request, &executions)?;
    }
    let mut lessons = Lessons { failure, ..Lessons::default() };
    for execution in &executions {
        let mut run = Model::default();
        for delivery in execution.deliveries.iter().filter(|delivery| !execution.discredits(delivery)) {
            lessons.count(delivery.verdict, delivery.tests);
            if let Ok(Harvest::Learned { model, activity, skipped_calls }) = &delivery.outcome {
                lessons.skipped_calls += skipped_calls;
                run.merge(Model::from_text(model)?, Runs::Same);
                lessons.activity.extend(activity.iter().cloned());
            }
        }
        lessons.add(run);
    }
    Ok(lessons)
}

fn from_traces(request: &mut Request, has_model: bool) -> Result<Lessons> {
    let mut traces = inputs::find(request)?;
    traces.sort_by(|left, right| left.run.id.cmp(&right.run.id));
    if !has_model {
        // How to learn is no property of a trace.
        let is_for_learning =
            |(name, _): &(String, String)| Spec::named(name).is_some_and(|spec| !spec.verbs.contains(&Verb::Record));
        let mut scope = traces[0].run.scope.clone();
        scope.extend(request.options.scope_pairs().into_iter().filter(is_for_learning));
        adopt_scope(request, &scope, &format!("the trace {}", traces[0].path.display()))?;
    }
    let mut lessons = Lessons::default();
    for jvms in traces.chunk_by(|left, right| left.run.id == right.run.id) {
        let mut run = Model::default();
        for trace in jvms {
            require_scope(trace, &request.options)?;
            let mut learner = Learner::new(Run { scope: request.options.scope_pairs(), ..trace.run.clone() });
            let replayed = replay(trace, &mut learner)?;
            lessons.skipped_calls += replayed.definitions().skipped_calls();
            lessons.count(replayed.verdict, replayed.tests());
            lessons.activity.extend(learner.components_called(replayed.definitions()));
            let mut learned = learner.finish(replayed.definitions(), replayed.verdict);
            learned.forget_texts(|text| trace.is_secret(text));
            if !replayed.has_nesting {
                learned.methods.values_mut().for_each(|method| method.order = Default::default());
            }
            run.merge(learned, Runs::Same);
        }
        lessons.add(run);
    }
    Ok(lessons)
}

impl Lessons {
    fn count(&mut self, jvm: Verdict, tests: Tally) {
        self.failed_jvms += usize::from(!jvm.is_good() && tests.is_empty());
        self.tests.add(tests);
    }

    fn add(&mut self, run: Model) {
        if !run.methods.is_empty() {
            self.model.merge(run, Runs::Distinct);
        }
    }
}
