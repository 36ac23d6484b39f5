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
        let option = own_option(&variable).context("JAVA_TOOL_OPTIONS does not name the agent")?;
        let literal = option.replace('\\', "\\\\").replace('\'', "\\'");
        fs::write(&path, SCRIPT.replace("@AGENT@", &literal)).context("cannot write Gradle's init script")?;
        Ok(InitScript { argument: format!("--init-script={}", path.display()) })
    }

    /// `None` leaves the class as it is.
    pub fn pass_to(&self, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(class) = Class::parse(bytes).ok().filter(|class| class.name() == MAIN_CLASS) else { return Ok(None) };
        prepend_argument(&class, &self.argument)
            .map_err(|reason| anyhow!("cannot pass Gradle its init script: {reason}"))
    }
}

/// With its quotes, if it has any. The other options may hold secrets, and Gradle keeps a compiled copy of its scripts.
fn own_option(variable: &str) -> Option<&str> {
    let start = variable[..variable.rfind("=job=")?].rfind("-agentpath:")?;
    let (before, rest) = variable.split_at(start);
    match before.ends_with('"') {
        true => Some(&variable[start - 1..=start + rest.find('"')?]),
        false => rest.split_whitespace().next(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_agents_option_is_passed_on() {
        for own in
            ["-agentpath:/cache/libprecedent.so=job=/tmp/job", "\"-agentpath:/my cache/libprecedent.so=job=/job\""]
        {
            assert_eq!(own_option(&format!("-Dtoken=1 -agentpath:other.so {own} -Xmx1g")), Some(own));
        }
    }
}
