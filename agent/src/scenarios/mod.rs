//! Makes each test a scenario. A few methods of each framework get a hook, whichever launcher drives them.

mod hooks;
mod junit3;
mod junit4;
mod numbering;
mod platform;
mod running;
mod testng;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use precedent_secrets::Secrets;
use precedent_trace::{Definition, ScenarioId, Tally, Verdict};

pub use self::hooks::with_hooks;
use self::numbering::Numbering;
use self::running::{Change, Running};
use crate::jvm::Object;
use crate::output::Output;

const MAX_NAME_CHARACTERS: usize = 300;

/// Its locks are never held across a call into the JVM.
#[derive(Default)]
pub struct Scenarios {
    running: Mutex<Running>,
    numbering: Numbering,
}

/// What a framework says at one of its hooks.
enum Step {
    /// With no work, it is only something that will end.
    Begin(Span, Option<Work>),
    /// Of the thread's innermost span among these.
    Judge(&'static [Span], Verdict),
    End(Span, Option<Verdict>),
    /// The test that the thread will run next, if it runs any.
    Announce(Work),
    /// The announced test's instance is about to be made.
    Prepare,
}

/// What a pair of hooks encloses.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Span {
    Junit3,
    Junit4Class,
    Junit4Test,
    Platform,
    TestNgConfiguration,
    TestNgTest,
}

/// A test or a fixture.
#[derive(Clone, Debug, PartialEq)]
struct Work {
    name: String,
    class: String,
    is_fixture: bool,
}

impl Scenarios {
    /// Returns the scenario that the thread is now in, if that may have changed.
    pub fn hook(
        &self,
        number: i32,
        subject: Option<Object<'_>>,
        thread: u64,
        secrets: &Secrets,
        output: &Output,
    ) -> Result<Option<ScenarioId>> {
        let read = hooks::reader(number).context("no such hook")?;
        let Some(step) = read(subject, &self.numbering) else { return Ok(None) };
        let mut running = self.running.lock();
        let before = running.entered_by(thread);
        let Change { begun, concluded } = running.apply(thread, step);
        if let Some((name, test)) = begun {
            // Under the lock, since a scenario's id is its place among the definitions.
            let name = secrets.mask_command(&name).chars().take(MAX_NAME_CHARACTERS).collect();
            output.define(vec![Definition::Scenario(name), Definition::Test(test)])?;
        }
        let now = running.entered_by(thread);
        drop(running);
        let has_changed = !concluded.is_empty() || before != now;
        if has_changed {
            output.buffer.change_scenarios(concluded);
        }
        Ok(has_changed.then_some(now.unwrap_or_default()))
    }

    /// `inherited` is the scenario in which the thread was started.
    pub fn of_thread(&self, thread: u64, inherited: ScenarioId) -> ScenarioId {
        self.running.lock().scenario_of(thread, inherited)
    }

    pub fn tally(&self) -> Tally {
        self.running.lock().tally
    }
}

impl Work {
    fn fixture(class: String) -> Work {
        Work { name: class.clone(), class, is_fixture: true }
    }

    fn test(class: String, method: &str, invocation: Option<usize>) -> Work {
        let invocation = invocation.map_or_else(String::new, |number| format!("[{number}]"));
        Work { name: format!("{class}.{method}{invocation}"), class, is_fixture: false }
    }
}
