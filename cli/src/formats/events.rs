//! Events as JSON Lines.

use std::collections::HashSet;
use std::io::{Result, Write};

use precedent_trace::{
    Call, Conclusion, Definitions, Ending, MethodKind, Observer, Outcome, PathStep, Reads, RoutineId, ScenarioId,
    Slots, Value,
};
use serde_json::json;

use super::named_values::NamedValues;

pub struct EventLines<'a> {
    output: &'a mut dyn Write,
    written: Result<()>,
    /// The value of `--only`.
    only: Option<&'a str>,
    steps: HashSet<(ScenarioId, RoutineId, PathStep)>,
}

impl<'a> EventLines<'a> {
    pub fn new(output: &'a mut dyn Write, only: Option<&'a str>) -> EventLines<'a> {
        EventLines { output, written: Ok(()), only, steps: HashSet::new() }
    }

    pub fn finish(self) -> Result<()> {
        self.written
    }

    /// Ids start afresh in each trace.
    pub fn begin_trace(&mut self) {
        self.steps.clear();
    }

    fn write(
        &mut self,
        kind: &str,
        call: &Call<'_>,
        slots: Slots<'_>,
        outcome: Option<(&str, Value<'_>)>,
        reads: Reads,
    ) {
        let method = &call.definitions[call.method];
        if self.written.is_err() || self.only == Some("paths") || method.kind == MethodKind::Initializer {
            return;
        }
        let mut values = NamedValues::new(call.definitions);
        method.slot_names().zip(slots.iter()).chain(outcome).for_each(|(name, value)| values.add(name, value));
        let mut event = json!({
            "kind": kind,
            "method": format!("{}.{}", method.class, method.name),
            "signature": method.descriptor,
            "direction": if method.component.is_some() { "call" } else { "callback" },
            "thread": call.thread,
            "nesting": call.nesting,
            "scenario": call.definitions[call.scenario],
        });
        if let Some(site) = call.site.map(|site| &call.definitions[site]) {
            event["caller"] = format!("{}.{}", site.class, site.method).into();
            event["file"] = site.file.as_deref().into();
            event["line"] = site.line.into();
        }
        if reads != Reads::default() {
            event["reads"] = reads.names().collect();
        }
        values.put_in(&mut event);
        self.write_line(&event);
    }

    fn write_line(&mut self, event: &serde_json::Value) {
        if self.written.is_ok() {
            self.written = serde_json::to_writer(&mut *self.output, event)
                .map_err(Into::into)
                .and_then(|()| writeln!(self.output));
        }
    }
}

impl Observer for EventLines<'_> {
    fn entered(&mut self, call: &Call<'_>) {
        self.write("entry", call, call.entry, None, Reads::default());
    }

    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        match ending.outcome {
            Outcome::Returned { value, .. } => {
                self.write("exit", call, ending.exit, value.map(|value| ("return", value)), ending.reads)
            }
            Outcome::Threw(exception) => {
                self.write("throw", call, ending.exit, Some(("exception", exception)), ending.reads)
            }
            Outcome::Unfinished => {}
        }
    }

    fn configured(&mut self, _scenario: ScenarioId, hash: u64) {
        if self.only.is_none() {
            self.write_line(&json!({ "kind": "setting", "hash": format!("{hash:x}") }));
        }
    }

    fn stepped(&mut self, definitions: &Definitions, scenario: ScenarioId, id: RoutineId, step: PathStep) {
        if self.only == Some("calls") || !self.steps.insert((scenario, id, step)) {
            return;
        }
        let routine = &definitions[id];
        self.write_line(&json!({
            "kind": "path",
            "method": format!("{}.{}", routine.class, routine.name),
            "signature": routine.descriptor,
            "scenario": definitions[scenario],
            "line": routine.line_of(step.fork),
            "fork": step.fork.index(),
            "previous": step.previous.index(),
            "state": routine.predicate_state(step),
        }));
    }

    fn concluded(&mut self, definitions: &Definitions, Conclusion { scenario, verdict, .. }: Conclusion) {
        self.steps.retain(|(own, ..)| *own != scenario);
        let (verdict, is_fixture) =
            (format!("{verdict:?}").to_lowercase(), definitions.test(scenario).is_some_and(|test| test.is_fixture));
        if self.only.is_some() && !is_fixture {
            self.write_line(&json!({ "kind": "verdict", "scenario": definitions[scenario], "verdict": verdict }));
        }
    }
}
