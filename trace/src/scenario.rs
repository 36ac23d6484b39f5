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
