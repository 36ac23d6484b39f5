//! Learns from the events of one JVM. Each scenario fills a delta of its own, which counts only if the scenario succeeds.

use precedent_trace::{Call, Definitions, Ending, Method, MethodId, MethodKind, Observer, Run, ScenarioId, Verdict};

use crate::invariants::ValueLearner;
use crate::{MethodModel, Model, Runs};

pub struct Learner {
    run: Run,
    deltas: Vec<Option<Delta>>,
    model: Model,
}

struct Delta {
    /// By method id.
    calls: Vec<u64>,
    values: ValueLearner,
}

impl Learner {
    pub fn new(run: Run) -> Learner {
        let model = Model { scope: run.scope.clone(), runs: 1, ..Model::default() };
        Learner { run, deltas: Vec::new(), model }
    }

    /// Scenarios that are still open share the fate of the JVM.
    pub fn finish(mut self, definitions: &Definitions, verdict: Verdict) -> Model {
        for scenario in 0..self.deltas.len() {
            self.end_scenario(definitions, ScenarioId(scenario as u32), verdict);
        }
        self.model
    }

    fn end_scenario(&mut self, definitions: &Definitions, scenario: ScenarioId, verdict: Verdict) {
        let Some(mut delta) = self.deltas[scenario.index()].take().filter(|_| verdict.is_good()) else { return };
        self.model.scenarios.insert(definitions[scenario].clone());
        for (index, &calls) in delta.calls.iter().enumerate().filter(|(_, calls)| **calls > 0) {
            let id = MethodId(index as u32);
            let method = MethodModel {
                slot_names: definitions[id].slot_names().map(str::to_owned).collect(),
                calls,
                values: delta.values.take(definitions, id),
            };
            self.model.add_method((&definitions[id]).into(), method, Runs::Same);
        }
    }
}

impl Observer for Learner {
    #[inline]
    fn entered(&mut self, _call: &Call<'_>) {}

    #[inline]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        if !is_modelled(&call.definitions[call.method]) {
            return;
        }
        let delta = entry_at(&mut self.deltas, call.scenario.index())
            .get_or_insert_with(|| Delta { calls: Vec::new(), values: ValueLearner::new(&self.run) });
        *entry_at(&mut delta.calls, call.method.index()) += 1;
        delta.values.observe(call, ending);
    }
}

/// A callback is part of the enclosing call's behaviour, and has no model of its own.
#[inline]
pub(crate) fn is_modelled(method: &Method) -> bool {
    method.component.is_some() && method.kind != MethodKind::Initializer
}

/// Indexes a table by id, growing it as ids appear.
#[inline]
pub(crate) fn entry_at<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}
