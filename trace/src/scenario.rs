//! Scenarios beyond a JVM's own: tests, and the classes that hold them.

use serde::{Deserialize, Serialize};

use crate::{ScenarioId, Verdict};

/// Says that a scenario belongs to a test framework. Scenario 0, the JVM's own, has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub scenario: ScenarioId,
    /// The scenario within which it runs.
    pub parent: ScenarioId,
    /// The test class, dotted.
    pub class: String,
    /// It is what a class does before, between and after its tests.
    pub is_fixture: bool,
}

/// The end of a test or a fixture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conclusion {
    pub scenario: ScenarioId,
    pub verdict: Verdict,
    /// Another test ran during some of it.
    pub had_company: bool,
}

/// How many tests ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub passed: u64,
    pub skipped: u64,
    pub failed: u64,
}

impl Tally {
    /// A fixture counts only if it fails, as in the frameworks' own reports.
    pub fn count(&mut self, verdict: Verdict, is_fixture: bool) {
        match verdict {
            Verdict::Failed => self.failed += 1,
            _ if is_fixture => {}
            Verdict::Skipped => self.skipped += 1,
            Verdict::Passed | Verdict::Stopped => self.passed += 1,
        }
    }

    pub fn add(&mut self, other: Tally) {
        self.passed += other.passed;
        self.skipped += other.skipped;
        self.failed += other.failed;
    }

    pub fn is_empty(self) -> bool {
        self == Tally::default()
    }
}
