//! Passes Gradle an init script. That is done inside its client's JVM, so that it works however Gradle was started:
//! directly, by its wrapper, or by a script.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use precedent_bytecode::{Class, prepend_argument};

/// The wrapper calls it too, once it has found a distribution.
const MAIN_CLASS: &str = "org/gradle/launcher/GradleMain";
const SCRIPT: &str = include_str!("init.gradle");

pub struct InitScript {
    argument: String,
}

impl InitScript {
    /// It goes with the job's folder, so no later build can meet it.
    pub fn write(job: &Path) -> Result<InitScript> {
        let path = job.join(format!("init-{}.gradle", std::process::id()));
        let variable = std::env::var("JAVA_TOOL_OPTIONS").context("JAVA_TOOL_OPTIONS is unreadable")?;
        let literal = variable.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', " ");
        fs::write(&path, SCRIPT.replace("@OPTIONS@", &literal)).context("cannot write Gradle's init script")?;
        Ok(InitScript { argument: format!("--init-script={}", path.display()) })
    }

    /// `None` leaves the class as it is.
    pub fn pass_to(&self, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(class) = Class::parse(bytes).ok().filter(|class| class.name() == MAIN_CLASS) else { return Ok(None) };
        prepend_argument(&class, &self.argument)
            .map_err(|reason| anyhow!("cannot pass Gradle its init script: {reason}"))
    }
}
