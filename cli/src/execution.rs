//! Runs COMMAND with the agent in each of its JVMs, and collects what they deliver.

use std::ffi::OsString;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use precedent_options::{Key, Mode, Options};
use precedent_store::job::{Delivery, Job, Jvm};
use precedent_trace::{Tally, Verdict};

use crate::agent_library;

/// How long JVMs may outlive the command, as a script's server does while it shuts down.
const GRACE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(5);

/// One run.
pub struct Execution {
    pub status: i32,
    /// Oldest first.
    pub deliveries: Vec<Delivery>,
    /// The process ids of JVMs that watched classes, and were killed or still run.
    pub undelivered: Vec<u32>,
}

/// Runs it as often as `runs` says, but not again after a request to stop, or a failure that is no test's.
pub fn execute(command: &[OsString], options: &Options, mode: Mode) -> Result<Vec<Execution>> {
    let options = for_agent(options, mode)?;
    let mut executions = Vec::new();
    for _ in 0..options.runs() {
        let execution = execute_once(command, &options)?;
        let is_last =
            execution.status != 0 && execution.tests().failed == 0 || precedent_os::received_signal().is_some();
        executions.push(execution);
        if is_last {
            break;
        }
    }
    Ok(executions)
}

/// A JVM may start in any directory, so its paths are absolute.
pub fn for_agent(options: &Options, mode: Mode) -> Result<Options> {
    let mut options = options.clone();
    options.set(Key::Mode, mode.name())?;
    let paths = [Key::Output, Key::AlsoLearn, Key::Metrics, Key::IgnoreFrom].map(|key| (key, options.path(key)));
    for (key, path) in [(Key::Model, Some(options.model()))].into_iter().chain(paths) {
        let Some(path) = path.map(std::path::absolute).transpose()? else { continue };
        options.set(key, path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?)?;
    }
    Ok(options)
}

impl Execution {
    pub fn has_failed(&self) -> bool {
        !Verdict::from_exit_status(self.status).is_good()
    }

    /// When the command failed and no JVM or test owns up to it, only the verdicts of tests can be trusted.
    pub fn discredits(&self, delivery: &Delivery) -> bool {
        let owns_up = |delivery: &Delivery| !delivery.verdict.is_good() || delivery.tests.failed > 0;
        self.has_failed() && delivery.tests.is_empty() && !self.deliveries.iter().any(owns_up)
    }

    pub fn tests(&self) -> Tally {
        let mut tests = Tally::default();
        self.deliveries.iter().for_each(|delivery| tests.add(delivery.tests));
        tests
    }

    /// An error if some JVM's calls are unaccounted for.
    pub fn completeness(&self) -> Result<()> {
        self.gave_up()?;
        self.undelivered.first().map_or(Ok(()), |process| {
            Err(anyhow!(
                "the JVM with process id {process} was killed, crashed or still runs, and delivered nothing; \
                 let it exit, or stop it with SIGTERM"
            ))
        })
    }

    pub fn gave_up(&self) -> Result<()> {
        let reason = self.deliveries.iter().find_map(|delivery| delivery.outcome.as_ref().err());
        reason.map_or(Ok(()), |reason| Err(anyhow!("the agent gave up: {reason}")))
    }
}

fn execute_once(command: &[OsString], options: &Options) -> Result<Execution> {
    let job = Job::create(options)?;
    let program = command[0].display();
    precedent_os::forward_signals_to(None);
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .env("JAVA_TOOL_OPTIONS", tool_options(&job)?)
        .spawn()
        .map_err(|error| anyhow!("cannot run '{program}': {error}; check its name and PATH"))?;
    precedent_os::forward_signals_to(Some(child.id()));
    precedent_os::received_signal().inspect(|signal| signal.send_to(child.id()));
    let status = precedent_os::exit_status(child.wait()?);
    precedent_os::forward_signals_to(None);

    let mut jvms = job.jvms()?;
    if jvms.is_empty() {
        bail!(
            "'{program}' started no JVM (exit status {status}); give a command that runs java and passes JAVA_TOOL_OPTIONS on"
        );
    }
    wait_for(&jvms);
    jvms.retain(Jvm::watches);
    let mut execution = Execution { status, deliveries: Vec::new(), undelivered: Vec::new() };
    for jvm in jvms {
        match jvm.delivery() {
            Some(delivery) => execution.deliveries.push(delivery),
            None => execution.undelivered.push(jvm.process),
        }
    }
    Ok(execution)
}

fn tool_options(job: &Job) -> Result<OsString> {
    let mut options = Options::default();
    options.set(Key::Job, &std::path::absolute(job.path())?.to_string_lossy())?;
    let argument = agent_library::argument(&options)?;
    let mut variable = std::env::var_os("JAVA_TOOL_OPTIONS").unwrap_or_default();
    if !variable.is_empty() {
        variable.push(" ");
    }
    let needs_quotes = argument.contains(|letter: char| letter.is_whitespace() || letter == '\'');
    variable.push(if needs_quotes { format!("\"{argument}\"") } else { argument });
    Ok(variable)
}

/// A shell that a signal ends does not pass it on, so the JVMs that it leaves behind get it from here.
fn wait_for(jvms: &[Jvm]) {
    let deadline = Instant::now() + GRACE;
    for jvm in jvms.iter().filter(|jvm| jvm.watches()) {
        let mut is_signalled = false;
        while jvm.is_running() && Instant::now() < deadline {
            if let Some(signal) = precedent_os::received_signal().filter(|_| !is_signalled) {
                signal.send_to(jvm.process);
                is_signalled = true;
            }
            std::thread::sleep(POLL);
        }
    }
}
