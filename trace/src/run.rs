//! What is known about a run as a whole.

use serde::{Deserialize, Serialize};

/// The circumstances of a run. Values that merely echo them are not behaviour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Shared by all the JVMs of one execution of a command.
    pub id: String,
    pub process: u32,
    /// The wall clock at the start, in milliseconds since the epoch.
    pub started_millis: i64,
    pub working_directory: String,
    pub temporary_directory: String,
    pub home_directory: String,
    pub host_name: String,
    /// 8 for JDK 8, and so on. 0 if it is not known.
    pub java_release: u32,
    /// Where the JDK is, and the spellings of its version.
    pub java_names: Vec<String>,
    /// The options that decided what was recorded, as sorted keys and values.
    pub scope: Vec<(String, String)>,
    /// Calls are sampled, or less is recorded than the scope says. Only general facts are then learned and enforced.
    pub is_partial: bool,
    /// Findings are not to show the application's strings.
    pub hides_texts: bool,
}

impl Run {
    /// The texts that tell where it ran. Some may be empty.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        let places =
            [&self.working_directory, &self.home_directory, &self.host_name].into_iter().chain(&self.java_names);
        places.map(|place| place.trim_end_matches(['/', '\\']))
    }

    /// If not, it was imported from another tool's files.
    pub fn is_of_a_jvm(&self) -> bool {
        self.scope.iter().all(|(name, _)| name != "from")
    }
}

/// How a scenario ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    /// Stopped from outside, as servers are. What it did until then was good.
    Stopped,
    /// A test that was disabled, or that gave up on an assumption.
    Skipped,
    Failed,
}

impl Verdict {
    /// A JVM exits with 128 plus the signal's number after SIGHUP, SIGINT and SIGTERM.
    pub fn from_exit_status(status: i32) -> Verdict {
        match status {
            0 => Verdict::Passed,
            129 | 130 | 143 => Verdict::Stopped,
            _ => Verdict::Failed,
        }
    }

    pub fn is_good(self) -> bool {
        self <= Verdict::Stopped
    }
}
