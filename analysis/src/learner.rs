//! Learns from the events of one JVM. Each scenario fills a delta of its own, which counts only if the scenario succeeds.

use std::collections::BTreeSet;

use precedent_trace::{
    Call, Conclusion, Definitions, Ending, Method, MethodId, MethodKind, Observer, PathStep, Repeats, RoutineId, Run,
    ScenarioId, Verdict,
};
use rustc_hash::FxHashSet;

use crate::guards::GuardLearner;
use crate::held_calls::HeldCalls;
use crate::invariants::ValueLearner;
use crate::order::{CallSequences, Endings, EndingsLearner, ObjectLearner, OrderLearner, Step};
use crate::paths::PathLearner;
use crate::remembered::ResultLearner;
use crate::{MethodModel, Model, Runs};

pub struct Learner {
    run: Run,
    /// By scenario id.
    deltas: Vec<Option<Box<Delta>>>,
    /// The emptied `methods` of a delta, since it is as long as the program has methods.
    spare_table: Vec<Option<Box<MethodDelta>>>,
    learned: FxHashSet<ScenarioId>,
    /// Of all the tests that passed. One for each would cost far more to set up and merge than its few calls do.
    values: ValueLearner,
    /// By method id. Which threads linger is known only at the exit.
    endings: Vec<Option<EndingsLearner>>,
    sequences: CallSequences,
    sequence: Vec<Step>,
    objects: ObjectLearner,
    guards: Option<Box<GuardLearner>>,
    results: Option<Box<ResultLearner>>,
    paths: PathLearner,
    /// By method id.
    was_called: Vec<bool>,
    model: Model,
}

struct Delta {
    /// By method id.
    methods: Vec<Option<Box<MethodDelta>>>,
    called: Vec<MethodId>,
    /// A test's calls, until they are too many and go to `values`.
    held: Option<HeldCalls>,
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
        let model = blank_model(&run);
        let (sequences, objects) = (CallSequences::default(), ObjectLearner::new(&run));
        let guards = GuardLearner::new(&run);
        Learner {
            results: ResultLearner::new(&run),
            paths: PathLearner::default(),
            values: ValueLearner::new(&run),
            run,
            deltas: Vec::new(),
            spare_table: Vec::new(),
            learned: FxHashSet::default(),
            endings: Vec::new(),
            sequences,
            sequence: Vec::new(),
            objects,
            guards,
            was_called: Vec::new(),
            model,
        }
    }

    /// It remembers no results.
    pub(crate) fn of_laws(run: Run) -> Learner {
        Learner { results: None, ..Learner::new(run) }
    }

    pub fn components_called(&self, definitions: &Definitions) -> BTreeSet<String> {
        components_of(definitions, self.was_called.iter().copied())
    }

    /// `verdict` is the JVM's. A test that is still open has not passed.
    pub fn finish(mut self, definitions: &Definitions, verdict: Verdict) -> Model {
        let mut model = self.take(definitions, verdict);
        model.memory = self.results.map(|results| results.finish(definitions, verdict)).unwrap_or_default();
        model.objects = self.objects.finish(definitions, |scenario| self.learned.contains(&scenario));
        model
    }

    /// What was learned since the last snapshot, but for results and objects, which are known only at the end.
    pub fn snapshot(&mut self, definitions: &Definitions) -> Model {
        let model = self.take(definitions, Verdict::Stopped);
        self.learned.remove(&ScenarioId::default());
        model
    }

    fn take(&mut self, definitions: &Definitions, verdict: Verdict) -> Model {
        self.end_scenario(definitions, ScenarioId::default(), verdict);
        for (id, endings) in (0..).map(MethodId).zip(self.endings.drain(..)) {
            if let Some(endings) = endings
                && let Some(method) = self.model.methods.get_mut(&(&definitions[id]).into())
            {
                method.values.merge(self.values.take(definitions, id), Runs::Same);
                method.endings.merge(endings.finish(definitions, verdict));
            }
        }
        self.model.paths = self.paths.take(definitions);
        if !self.model.methods.is_empty() {
            self.model.notes.extend(definitions.notes().iter().cloned());
        }
        std::mem::replace(&mut self.model, blank_model(&self.run))
    }

    #[cold]
    fn add_method(&mut self, call: &Call<'_>) {
        let delta = entry_at(&mut self.deltas, call.scenario.index()).get_or_insert_with(|| {
            let held = call.definitions.test(call.scenario).map(|_| HeldCalls::default());
            let methods = std::mem::take(&mut self.spare_table);
            Box::new(Delta { methods, called: Vec::new(), held, values: ValueLearner::new(&self.run) })
        });
        *entry_at(&mut delta.methods, call.method.index()) = Some(Box::default());
        delta.called.push(call.method);
        *entry_at(&mut self.was_called, call.method.index()) = true;
    }

    fn end_scenario(&mut self, definitions: &Definitions, scenario: ScenarioId, verdict: Verdict) {
        self.paths.conclude(definitions, scenario, verdict.is_good());
        if verdict.is_good() {
            self.learned.insert(scenario);
            self.model.scenarios.extend(definitions.scenario(scenario).map(str::to_owned));
        }
        let Some(mut delta) = self.deltas.get_mut(scenario.index()).and_then(Option::take) else { return };
        if let Some(held) = delta.held.filter(|_| verdict.is_good()) {
            held.replay(definitions, |call, ending| self.values.observe(call, ending));
        }
        for id in delta.called {
            let guards =
                self.guards.as_mut().map(|guards| guards.take(scenario, id, definitions, &self.sequences.names));
            let Some(method) = delta.methods[id.index()].take().filter(|_| verdict.is_good()) else { continue };
            entry_at(&mut self.endings, id.index()).get_or_insert_default().merge(method.endings);
            let method = MethodModel {
                slot_names: definitions[id].slot_names().map(str::to_owned).collect(),
                calls: method.calls,
                values: delta.values.take(definitions, id),
                order: method.order.finish(&self.sequences.names, definitions),
                guards: guards.unwrap_or_default(),
                endings: Endings::default(),
            };
            self.model.add_method((&definitions[id]).into(), method, Runs::Same);
        }
        self.spare_table = delta.methods;
    }
}

impl Delta {
    #[inline(always)]
    fn observe_values(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let Some(held) = &mut self.held else { return self.values.observe(call, ending) };
        held.push(call, ending);
        if let Some(held) = self.held.take_if(|held| held.is_full()) {
            held.replay(call.definitions, |call, ending| self.values.observe(call, ending));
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

    fn stepped(&mut self, _definitions: &Definitions, scenario: ScenarioId, routine: RoutineId, step: PathStep) {
        self.paths.stepped(scenario, routine, step);
    }

    fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        self.results.iter_mut().for_each(|results| results.configured(scenario, hash));
    }

    #[inline(always)]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let has_sequence = self.sequences.ended(call, ending, &mut self.sequence);
        if ending.is_lost() {
            return;
        }
        if let Some(guards) = self.guards.as_mut().filter(|_| has_sequence) {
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
                delta.observe_values(call, ending);
                return;
            }
            if !is_modelled(&call.definitions[call.method]) {
                self.model.notes.extend(crate::initialisers::failure(call, ending));
                return;
            }
            self.add_method(call);
        }
    }

    fn repeated(&mut self, repeats: &Repeats<'_>) {
        let Repeats { call, ending, shifts, .. } = repeats;
        if let Some(Some(delta)) = self.deltas.get_mut(call.scenario.index())
            && let Some(Some(method)) = delta.methods.get_mut(call.method.index())
            && (delta.held.is_none() && self.guards.is_none() && !ending.has_gaps())
            && self.results.as_mut().is_none_or(|results| results.passes_over(repeats))
        {
            self.sequences.repeated(call, shifts.len());
            method.calls += shifts.len() as u64;
            method.order.observe_empty(shifts.len() as u64);
            delta.values.observe_repeats(repeats);
        } else {
            repeats.one_by_one(self);
        }
    }

    fn concluded(&mut self, definitions: &Definitions, conclusion: Conclusion) {
        self.end_scenario(definitions, conclusion.scenario, conclusion.verdict);
        self.results.iter_mut().for_each(|results| results.conclude(definitions, conclusion));
    }
}

fn blank_model(run: &Run) -> Model {
    Model { scope: run.scope.clone(), runs: 1, ..Model::default() }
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
