//! The agent's life: set up from its options, watch, and deliver once.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow};
use precedent_options::{Key, Options};
use precedent_store::job::{Delivery, Presence};
use precedent_trace::Verdict;

use crate::assignment::Assignment;
use crate::classes::Classes;
use crate::gradle::InitScript;
use crate::jvm::{Object, Tool};
use crate::launch::{BuildTool, Launch};
use crate::output::Output;
use crate::scenarios::Scenarios;
use crate::shapes::Shapes;
use precedent_secrets::Secrets;

/// Surefire loads a module's tests and their class path with it, when it does not fork.
const SUREFIRE_LOADER: &str = "org/apache/maven/surefire/booter/IsolatedClassLoader";

/// What there is to do in a JVM.
pub enum Duty {
    Watch(Box<Agent>),
    Pass(InitScript),
    Nothing,
}

pub struct Agent {
    pub tool: Tool,
    pub classes: Classes,
    pub scenarios: Scenarios,
    pub shapes: Shapes,
    pub secrets: Secrets,
    pub output: Output,
    scenario: String,
    is_in_maven: bool,
    /// `None` for an agent that was not started by the command line.
    presence: Option<&'static Presence>,
    has_stopped: AtomicBool,
    failure: OnceLock<String>,
}

pub fn say(error: &anyhow::Error) {
    warn("the agent is off", error);
}

/// The agent's only output of its own.
pub fn warn(consequence: &str, error: &anyhow::Error) {
    let _ = writeln!(std::io::stderr(), "precedent: {consequence}: {error:#}");
}

impl Agent {
    pub fn duty(argument: &str, launch: Launch, tool: Tool) -> Result<Duty> {
        let given = Options::from_agent_argument(argument)?;
        let job = given.path(Key::Job);
        let (presence, options) = match &job {
            Some(job) => {
                let announced = Presence::announce(job, &launch.name()).context("cannot reach its job")?;
                let Some((presence, options)) = announced else { return Ok(Duty::Nothing) };
                // Its lock must last as long as the process.
                (Some(&*Box::leak(Box::new(presence))), options)
            }
            None => (None, given),
        };
        let set_up = || {
            let is_in_maven = match (launch.build_tool(), &job) {
                (None, _) => false,
                (Some(BuildTool::Maven), Some(_)) => true,
                (Some(BuildTool::GradleClient), Some(job)) => return InitScript::write(job).map(Duty::Pass),
                (Some(_), _) => return Ok(Duty::Nothing),
            };
            let (assignment, model) = Assignment::new(options, &launch, job.as_deref())?;
            let scope = assignment.scope.clone();
            let output = Output::new(assignment, model, &launch)?;
            let secrets = Secrets::new(&scope.secret_words, settings(tool));
            let scenario = launch.scenario(&secrets);
            let classes = Classes::new(scope, &launch, presence)?;
            let (scenarios, shapes, has_stopped, failure) = Default::default();
            Ok(Duty::Watch(Box::new(Agent {
                tool,
                classes,
                scenarios,
                shapes,
                secrets,
                output,
                scenario,
                is_in_maven,
                presence,
                has_stopped,
                failure,
            })))
        };
        match (set_up(), presence) {
            (Err(error), Some(presence)) => {
                let outcome = Err(format!("{:#}", anyhow::Error::context(error, "it could not start")));
                presence.begin_watching()?;
                let (tests, matched_patterns) = Default::default();
                presence.deliver(&Delivery { verdict: Verdict::Passed, tests, matched_patterns, outcome })?;
                Ok(Duty::Nothing)
            }
            (duty, _) => duty,
        }
    }

    /// Whether the classes of a loader are looked at. Maven's own never are.
    pub fn sees(&self, loader: Object<'_>) -> Result<bool> {
        Ok(!self.is_in_maven || loader.class().name()? == SUREFIRE_LOADER)
    }

    pub fn start(&'static self) -> Result<()> {
        self.output.define_scenario(&self.scenario)?;
        if let Some(presence) = self.presence {
            // A daemon that outlives the command is watched no further.
            let stop_with_the_run = move || presence.wait_until_run_is_over().map(|()| self.stop());
            let thread = std::thread::Builder::new().name("precedent-job".to_owned());
            thread.spawn(stop_with_the_run).context("cannot start its thread")?;
        }
        self.output.start(&self.secrets, |error| self.give_up(error))
    }

    pub fn has_stopped(&self) -> bool {
        self.has_stopped.load(Ordering::Acquire)
    }

    /// No more events. Probes stay in their classes, and do nothing.
    pub fn stop(&self) {
        self.has_stopped.store(true, Ordering::Release);
        self.output.buffer.close();
    }

    pub fn give_up(&self, error: &anyhow::Error) {
        // Threads that still run while the JVM dies get errors from it, which are no failure.
        if !self.has_stopped() || self.output.is_own_thread() {
            let is_first = self.failure.set(format!("{error:#}")).is_ok();
            if is_first && self.presence.is_none_or(|presence| presence.begin_watching().is_err()) {
                say(error);
            }
        }
        self.stop();
    }

    pub fn finish(&self, verdict: Verdict) -> Result<()> {
        self.stop();
        if self.presence.is_some_and(Presence::is_run_over) && self.classes.watches_any() {
            // Nobody is left to deliver to. A trace stays readable as far as it got, like that of a killed JVM.
            return Ok(());
        }
        let harvest = match self.failure.get() {
            None => self.output.finish(verdict, self.classes.watches_any()),
            Some(_) => Ok(None),
        };
        self.output.clean_up(self.classes.watches_any());
        let failure = self.failure.get().cloned();
        match self.presence {
            Some(presence) => {
                let outcome = failure.map_or(harvest.map_err(|error| format!("{error:#}")), Err).transpose();
                let (tests, matched_patterns) = (self.scenarios.tally(), self.classes.matched_patterns());
                let delivery = outcome.map(|outcome| Delivery { verdict, tests, matched_patterns, outcome });
                delivery.map_or(Ok(()), |delivery| presence.deliver(&delivery)).context("cannot deliver its results")
            }
            None if failure.is_some() => Ok(()),
            None if !self.classes.watches_any() => Err(anyhow!("its scope matched no class")),
            None => harvest.map(drop),
        }
    }
}

/// The environment's variables and the system properties.
fn settings(tool: Tool) -> impl Iterator<Item = (String, String)> {
    let variables = std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
    let names = tool.jvmti().get_system_properties().unwrap_or_default();
    variables.chain(
        names
            .into_iter()
            .filter_map(move |name| tool.jvmti().get_system_property(&name).ok().map(|value| (name, value))),
    )
}
