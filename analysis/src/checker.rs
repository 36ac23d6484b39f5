//! Checks the events of one JVM against a model.

use std::collections::BTreeSet;

use precedent_trace::{
    Call, Conclusion, Definitions, Ending, Observer, PathStep, Repeats, RoutineId, Run, ScenarioId, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::accepting::{Deltas, Owner};
use crate::asked::Asked;
use crate::finding_log::{FindingLog, Occurrence};
use crate::guards::GuardChecker;
use crate::initialisers;
use crate::invariants::ValueChecker;
use crate::learner::{components_of, entry_at, is_modelled};
use crate::model::ClassCache;
use crate::order::{Allowances, CallSequences, Endings, ObjectChecker, OrderChecker, Step, Technique};
use crate::paths::PathChecker;
use crate::remembered::ResultChecker;
use crate::{Finding, FindingKind, MethodKey, Model};

pub struct Checker<'model> {
    model: &'model Model,
    /// By method id: whether it was looked up, and what was found.
    methods: Vec<Option<Option<Box<KnownMethod>>>>,
    sequences: CallSequences,
    sequence: Vec<Step>,
    objects: ObjectChecker,
    guards: Option<Box<GuardChecker<'model>>>,
    results: Option<Box<ResultChecker<'model>>>,
    paths: PathChecker<'model>,
    values: ValueChecker<'model>,
    classes: ClassCache,
    asked: Asked,
    log: FindingLog,
    position: u64,
    is_partial: bool,
    coverage: Coverage,
}

struct KnownMethod {
    order: Option<OrderChecker>,
    endings: Endings,
}

/// How much of the model a run exercised. A run that touched none of it proves nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub checked_calls: u64,
    /// Those that sampling left out.
    pub skipped_calls: u64,
    pub checked_methods: BTreeSet<MethodKey>,
    /// Departures from the general model that occurred only in new or edited tests.
    pub withdrawn: u64,
    /// Those that ran, whether the model knows them or not.
    pub scenarios: BTreeSet<String>,
}

impl<'model> Checker<'model> {
    pub fn new(model: &'model Model, run: &Run) -> Checker<'model> {
        Checker {
            model,
            methods: Vec::new(),
            sequences: CallSequences::default(),
            sequence: Vec::new(),
            objects: ObjectChecker::new(model),
            guards: GuardChecker::new(model, run),
            results: ResultChecker::new(model, run),
            paths: PathChecker::new(model),
            values: ValueChecker::new(run),
            classes: ClassCache::default(),
            asked: Asked::of(model),
            log: FindingLog::default(),
            position: 0,
            is_partial: run.is_partial,
            coverage: Coverage::default(),
        }
    }

    /// Checks the calls that wait in batches, and gives all findings so far in the order of their discovery.
    pub fn findings(&mut self, definitions: &Definitions) -> &[Finding] {
        self.values.flush(definitions, &mut self.log);
        self.log.findings()
    }

    /// As [`findings`](Self::findings), once the run is over. One that an edited test accounts for has a count of 0.
    pub fn finish(&mut self, definitions: &Definitions) -> &[Finding] {
        self.coverage.scenarios.extend(definitions.scenario(ScenarioId::default()).map(str::to_owned));
        self.coverage.skipped_calls = definitions.skipped_calls();
        self.objects.finish(self.model, definitions, &mut self.log);
        self.values.finish(definitions, &mut self.log);
        if let Some(results) = &mut self.results {
            results.finish(definitions, &mut self.log);
        }
        self.coverage.withdrawn = self.log.findings().iter().filter(|finding| finding.count == 0).count() as u64;
        self.log.findings()
    }

    /// Those of the findings so far.
    pub fn deltas(&self) -> &Deltas {
        &self.log.deltas
    }

    pub fn components_called(&self, definitions: &Definitions) -> BTreeSet<String> {
        components_of(definitions, self.methods.iter().map(Option::is_some))
    }

    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// Without those of the calls that wait in batches.
    pub fn logged(&self) -> &[Finding] {
        self.log.findings()
    }

    pub(crate) fn logged_mut(&mut self) -> &mut [Finding] {
        self.log.findings_mut()
    }
}

impl Observer for Checker<'_> {
    #[inline]
    fn entered(&mut self, call: &Call<'_>) {
        let symbol = self.sequences.entered(call);
        if let Some(guards) = &mut self.guards {
            guards.entered(call, symbol, &mut self.sequences.names);
        }
        self.objects.entered(call, self.position);
        self.results.iter_mut().for_each(|results| results.entered(call, self.position));
    }

    fn repeated(&mut self, repeats: &Repeats<'_>) {
        let Repeats { call, ending, shifts, .. } = repeats;
        if let Some(Some(Some(known))) = self.methods.get(call.method.index())
            && known.order.as_ref().is_none_or(|order| order.accepts_empty)
            && self.guards.is_none()
            && !ending.has_gaps()
            && self.results.as_mut().is_none_or(|results| results.passes_over(repeats))
        {
            self.sequences.repeated(call, shifts.len());
            self.values.observe_repeats(repeats, Occurrence::of(call, self.position), &mut self.log);
            self.position += shifts.len() as u64;
            self.coverage.checked_calls += shifts.len() as u64;
        } else {
            repeats.one_by_one(self);
        }
    }

    fn concluded(&mut self, definitions: &Definitions, conclusion: Conclusion) {
        if conclusion.verdict != Verdict::Skipped {
            self.coverage.scenarios.insert(definitions[conclusion.scenario].clone());
        }
        if let Some(results) = &mut self.results {
            results.conclude(definitions, conclusion.scenario, conclusion.had_company, &mut self.log);
        }
    }

    fn stepped(&mut self, definitions: &Definitions, scenario: ScenarioId, routine: RoutineId, step: PathStep) {
        self.paths.stepped(definitions, (scenario, self.position), routine, step, &mut self.log);
    }

    fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        self.results.iter_mut().for_each(|results| results.configured(scenario, hash));
    }

    #[inline]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let occurrence = Occurrence::of(call, self.position);
        self.position += 1;
        self.results.iter_mut().for_each(|results| results.ended(call, ending, occurrence));
        let has_sequence = self.sequences.ended(call, ending, &mut self.sequence);
        if ending.is_lost() {
            return;
        }
        let known = entry_at(&mut self.methods, call.method.index()).get_or_insert_with(|| {
            let method = &call.definitions[call.method];
            let (key, model) = self.model.methods.get_key_value(&method.into()).filter(|_| is_modelled(method))?;
            self.coverage.checked_methods.insert(key.clone());
            let accepted = self.model.accepted.of_method(key);
            let rewritten = self.results.as_mut().map(|results| results.rewritten_getters(call.definitions));
            if let Some(rewritten) = rewritten.filter(|rewritten| rewritten.len() > self.asked.rewritten.len()) {
                self.asked.rewritten.clone_from(rewritten);
            }
            self.values.prepare(
                call,
                &model.values,
                self.classes.invariants_for(self.model, key),
                accepted,
                &self.asked,
            );
            let names = &mut self.sequences.names;
            let guarded = self.guards.as_mut().and_then(|guards| guards.automaton(call, names));
            let allowances = Allowances::new(self.model, Owner::Method(key.clone()), names);
            let order = OrderChecker::new(
                &model.order,
                Technique::for_sequences(&self.model.scope),
                guarded,
                allowances,
                names,
            );
            Some(Box::new(KnownMethod { order, endings: model.endings }))
        });
        let Some(known) = known else {
            if let Some(objection) = initialisers::objection(call, ending, self.model) {
                self.log.report(call.definitions, occurrence, FindingKind::Exception, 0, || objection);
            }
            return;
        };
        self.coverage.checked_calls += 1;
        self.values.observe(call, ending, occurrence, &mut self.log);
        if let Some(objection) = known.endings.objection(call, ending.outcome).filter(|_| !self.is_partial) {
            self.log.report(call.definitions, occurrence, FindingKind::Unended, 0, || objection);
        }
        if has_sequence && let Some(order) = &mut known.order {
            order.observe(&self.sequence, &self.sequences.names, call.definitions, occurrence, &mut self.log);
            if let Some(guards) = &mut self.guards {
                guards.ended(call, ending.outcome, &mut self.sequences.names, occurrence, &mut self.log);
            }
        }
    }
}

impl Coverage {
    pub fn merge(&mut self, other: Coverage) {
        self.checked_calls += other.checked_calls;
        self.skipped_calls += other.skipped_calls;
        self.withdrawn += other.withdrawn;
        self.checked_methods.extend(other.checked_methods);
        self.scenarios.extend(other.scenarios);
    }
}
