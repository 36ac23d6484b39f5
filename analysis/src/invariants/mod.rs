//! Facts about the values at a method's entry and exit.
#![allow(unused_variables, dead_code)]

use precedent_trace::{Call, Definitions, Ending, MethodId, Run};

use crate::Runs;
use crate::finding_log::{FindingLog, Occurrence};
use crate::model_text::Lines;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueModel {}

/// Short Java-like expressions, best first.
#[derive(Debug, Default)]
pub struct Facts {
    pub entry: Vec<String>,
    pub exit: Vec<String>,
}

pub(crate) struct ValueLearner {}
pub(crate) struct ValueChecker {}

impl ValueModel {
    pub fn facts(&self, slot_names: &[String]) -> Facts { Facts::default() }
    pub(crate) fn merge(&mut self, other: ValueModel, runs: Runs) {}
    pub(crate) fn write(&self, lines: &mut Lines) {}
    pub(crate) fn read(&mut self, tag: &str, json: &str) -> serde_json::Result<()> { Ok(()) }
}

impl ValueLearner {
    pub fn new(run: &Run) -> ValueLearner { ValueLearner {} }
    pub fn observe(&mut self, call: &Call<'_>, ending: &Ending<'_>) {}
    pub fn take(&mut self, definitions: &Definitions, method: MethodId) -> ValueModel { ValueModel {} }
}

impl ValueChecker {
    pub fn new(run: &Run) -> ValueChecker { ValueChecker {} }
    pub fn observe(&mut self, model: &ValueModel, call: &Call<'_>, ending: &Ending<'_>, occurrence: Occurrence, log: &mut FindingLog) {}
    pub fn flush(&mut self, definitions: &Definitions, log: &mut FindingLog) {}
}
