//! Learns from the events of one JVM. Each scenario fills a delta of its own, which counts only if the scenario succeeds.

use std::collections::BTreeSet;

use precedent_trace::{Call, Definitions, Ending, Method, MethodId, MethodKind, Observer, Run, ScenarioId, Verdict};

use crate::guards::GuardLearner;
use crate::invariants::ValueLearner;
use crate::order::{CallSequences, EndingsLearner, ObjectLearner, OrderLearner, Step};
use crate::remembered::ResultLearner;
use crate::{MethodModel, Model, Runs};

pub struct Learner {
    run: Run,
    deltas: Vec<Option<Delta>>,
    sequences: CallSequences,
    sequence: Vec<Step>,
    objects: ObjectLearner,
    guards: Option<Box<GuardLearner>>,
    results: Option<Box<ResultLearner>>,
    /// By method id.
    was_called: Vec<bool>,
    model: Model,
}

struct Delta {
    /// By method id.
    methods: Vec<Option<Box<MethodDelta>>>,
    values: ValueLearner,
}

#[derive(Default)]
struct MethodDelta {
    calls: u64,
    order: OrderLearner,
    endings: EndingsLearner,
}

impl Learner {
    pub fn new(run: Run) -> Learner {
        let model = Model { scope: run.scope.clone(), runs: 1, ..Model::default() };
        let (sequences, objects) = (CallSequences::default(), ObjectLearner::new(&run));
        let guards = GuardLearner::new(&run);
        Learner {
            results: ResultLearner::new(&run),
            run,
            deltas: Vec::new(),
            sequences,
            sequence: Vec::new(),
            objects,
            guards,
            was_called: Vec::new(),
            model,
        }
    }

    pub fn components_called(&self, definitions: &Definitions) -> BTreeSet<String> {
        components_of(definitions, self.was_called.iter().copied())
    }

    /// Scenarios that are still open share the fate of the JVM.
    pub fn finish(mut self, definitions: &Definitions, verdict: Verdict) -> Model {
        for scenario in 0..self.deltas.len() {
            self.end_scenario(definitions, ScenarioId(scenario as u32), verdict);
        }
        self.model.objects = self.objects.finish(definitions, |_| verdict.is_good());
        self.model.memory = self.results.map(|results| results.finish(definitions, verdict)).unwrap_or_default();
        if !self.model.methods.is_empty() {
            self.model.notes.extend(definitions.notes().iter().cloned());
        }
        self.model
    }

    #[cold]
    fn add_method(&mut self, scenario: ScenarioId, method: MethodId) {
        let delta = entry_at(&mut self.deltas, scenario.index())
            .get_or_insert_with(|| Delta { methods: Vec::new(), values: ValueLearner::new(&self.run) });
        *entry_at(&mut delta.methods, method.index()) = Some(Box::default());
        *entry_at(&mut self.was_called, method.index()) = true;
    }

    fn end_scenario(&mut self, definitions: &Definitions, scenario: ScenarioId, verdict: Verdict) {
        let Some(mut delta) = self.deltas[scenario.index()].take().filter(|_| verdict.is_good()) else { return };
        self.model.scenarios.insert(definitions[scenario].clone());
        for (id, method) in (0..).map(MethodId).zip(delta.methods) {
            let Some(method) = method else { continue };
            let guards =
                self.guards.as_mut().map(|guards| guards.take(scenario, id, definitions, &self.sequences.names));
            let method = MethodModel {
                slot_names: definitions[id].slot_names().map(str::to_owned).collect(),
                calls: method.calls,
                values: delta.values.take(definitions, id),
                order: method.order.finish(&self.sequences.names, definitions),
                guards: guards.unwrap_or_default(),
                endings: method.endings.finish(definitions, verdict),
            };
            self.model.add_method((&definitions[id]).into(), method, Runs::Same);
        }
    }
}

impl Observer for Learner {
    #[inline(always)]
    fn entered(&mut self, call: &Call<'_>) {
        let symbol = self.sequences.entered(call);
        if let Some(guards) = &mut self.guards {
            guards.entered(call, symbol);
        }
        self.objects.entered(call);
        self.results.iter_mut().for_each(|results| results.entered(call));
    }

    fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        self.results.iter_mut().for_each(|results| results.configured(scenario, hash));
    }

    #[inline(always)]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let has_sequence = self.sequences.ended(call, ending.outcome, &mut self.sequence);
        if let Some(guards) = &mut self.guards {
            guards.ended(call, ending.outcome, &mut self.sequences.names);
        }
        self.results.iter_mut().for_each(|results| results.ended(call, ending));
        loop {
            if let Some(Some(delta)) = self.deltas.get_mut(call.scenario.index())
                && let Some(Some(method)) = delta.methods.get_mut(call.method.index())
            {
                method.calls += 1;
                method.endings.observe(call, ending.outcome);
                if has_sequence {
                    method.order.observe(&self.sequence);
                }
                delta.values.observe(call, ending);
                return;
            }
            if !is_modelled(&call.definitions[call.method]) {
                return;
            }
            self.add_method(call.scenario, call.method);
        }
    }
}

/// A callback is part of the enclosing call's behaviour, and has no model of its own.
#[inline]
pub(crate) fn is_modelled(method: &Method) -> bool {
    method.component.is_some() && method.kind != MethodKind::Initializer && !method.is_resumable
}

/// The components of the methods that `was_called` marks, by method id.
pub(crate) fn components_of(definitions: &Definitions, was_called: impl Iterator<Item = bool>) -> BTreeSet<String> {
    let called = (0..).map(MethodId).zip(was_called).filter(|&(_, was_called)| was_called);
    let methods = called.map(|(id, _)| &definitions[id]).filter(|method| is_modelled(method));
    methods.filter_map(|method| method.component.clone()).collect()
}

/// Indexes a table by id, growing it as ids appear.
#[inline]
pub(crate) fn entry_at<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}
