//! Chooses the facts that a method is held to, and sorts its calls into batches.

use std::rc::Rc;

use precedent_trace::{Call, Definitions, Ending, MethodId, Repeats, Run};
use xxhash_rust::xxh3::xxh3_64;

use super::ValueModel;
use super::amending::{Offenders, amended};
use super::batch_checker::BatchChecker;
use super::case::{BatchKey, Case, tells_sites_apart};
use super::claim::{Fact, Predicate};
use super::class_invariants::ClassInvariants;
use super::implication::Knowledge;
use super::inference::infer;
use super::law::Law;
use super::outcomes::Outcomes;
use super::table::{ONE_CALL, Shifts, Table};
use super::variable::{Root, Sort, Variable};
use super::violations::Judge;
use crate::FindingKind;
use crate::accepting::{Change, Changes};
use crate::ambient::Ambient;
use crate::asked::{Asked, STREAM_POSITION};
use crate::finding_log::{FindingLog, Occurrence};
use crate::learner::entry_at;

pub(crate) struct ValueChecker<'model> {
    ambient: Ambient,
    /// By method id.
    methods: Vec<Option<Box<MethodChecker<'model>>>>,
    /// The methods that were called since the last flush.
    pending: Vec<MethodId>,
}

struct MethodChecker<'model> {
    model: &'model ValueModel,
    outcomes: Outcomes,
    /// Those about the entry first: a broken input explains a broken exit.
    facts: Vec<Rc<Fact>>,
    tells_sites_apart: bool,
    batches: Vec<(BatchKey, BatchChecker)>,
    is_pending: bool,
}

impl<'model> ValueChecker<'model> {
    pub fn new(run: &Run) -> ValueChecker<'model> {
        ValueChecker { ambient: Ambient::new(run), methods: Vec::new(), pending: Vec::new() }
    }

    /// Must come before the method's first call.
    pub fn prepare(
        &mut self,
        call: &Call<'_>,
        model: &'model ValueModel,
        class: &ClassInvariants,
        accepted: &Changes,
        asked: &Asked,
    ) {
        let mut facts: Vec<Fact> = infer(model);
        // Only calls that return are evidence for a class's invariants, so only such a method is held to them at entry.
        let always_returned = model.cases.keys().all(|case| matches!(case, Case::Returned(..)));
        let inherited: Vec<Fact> = class.facts(true).chain(class.facts(false).filter(|_| always_returned)).collect();
        let is_new = |fact: &Fact| {
            facts.iter().all(|own| own.claim != fact.claim || !own.is_enforced || own.condition.is_some())
        };
        let inherited: Vec<Fact> = inherited.into_iter().filter(is_new).collect();
        facts.extend(inherited);
        facts.retain(|fact| fact.is_enforced);
        let method = &call.definitions[call.method];
        let is_rewritten =
            |variable: &Variable| variable.path.split(['.', '[']).any(|step| asked.rewritten.contains(step));
        facts.retain(|fact| asked.rewritten.is_empty() || !fact.claim.variables.iter().any(is_rewritten));
        // A command line only names the scenario.
        if method.name == "main" && method.descriptor == "([Ljava/lang/String;)V" {
            facts.clear();
        }
        if !method.is_own_code() {
            facts.retain(|fact| !fact.claim.variables.iter().any(|each| is_inside(each, method.has_receiver(), asked)));
        }
        let mut facts = amended(facts, accepted);
        // A product is checked anyway, and division is slow.
        let mut products = Knowledge::default();
        facts
            .iter()
            .filter(|fact| fact.condition.is_none() && matches!(fact.claim.predicate, Predicate::Equals(_)))
            .for_each(|fact| products.add(&fact.claim));
        facts.retain(|fact| fact.claim.predicate != Predicate::Obeys(Law::Divides) || !products.implies(&fact.claim));
        facts
            .sort_by_key(|fact| (fact.claim.is_about_exit(), fact.condition.is_some(), fact.claim.variables.len() > 1));
        *entry_at(&mut self.methods, call.method.index()) = Some(Box::new(MethodChecker {
            model,
            outcomes: model.outcomes(accepted),
            facts: facts.into_iter().map(Rc::new).collect(),
            tells_sites_apart: tells_sites_apart(&call.definitions[call.method]),
            batches: Vec::new(),
            is_pending: false,
        }));
    }

    #[inline]
    pub fn observe(&mut self, call: &Call<'_>, ending: &Ending<'_>, occurrence: Occurrence, log: &mut FindingLog) {
        let key = |tells_sites_apart| BatchKey::of(call, ending, tells_sites_apart);
        self.observe_alike((call, ending), key, |_, _| ONE_CALL, occurrence, log);
    }

    /// `occurrence` is that of the first.
    pub fn observe_repeats(&mut self, repeats: &Repeats<'_>, mut occurrence: Occurrence, log: &mut FindingLog) {
        let mut left = repeats.shifts;
        while let Some(&shift) = left.first() {
            let key = |tells_sites_apart| BatchKey::of_repeat(repeats, shift, tells_sites_apart);
            let shifts = |key: BatchKey, room| key.leading(repeats, left, room);
            let Some(taken) = self.observe_alike((&repeats.call, &repeats.ending), key, shifts, occurrence, log) else {
                return;
            };
            (left, occurrence.position) = (&left[taken..], occurrence.position + taken as u64);
        }
    }

    /// Gives the number of calls that `shifts` chose, when told their key and the room in its batch.
    #[inline(always)]
    fn observe_alike<S: Shifts>(
        &mut self,
        (call, ending): (&Call<'_>, &Ending<'_>),
        key: impl FnOnce(bool) -> BatchKey,
        shifts: impl FnOnce(BatchKey, usize) -> S,
        first: Occurrence,
        log: &mut FindingLog,
    ) -> Option<usize> {
        let method = self.methods.get_mut(call.method.index())?.as_mut()?;
        let key = key(method.tells_sites_apart);
        let index =
            method.batches.iter().position(|(known, _)| *known == key).unwrap_or_else(|| method.add_batch(key, call));
        let batch = &mut method.batches[index].1;
        let shifts = shifts(key, batch.columns.table.room());
        let count = shifts.as_ref().len();
        let occurrences = (0..count).map(|later| Occurrence { position: first.position + later as u64, ..first });
        if let Some(case) = &batch.new_ending {
            occurrences.clone().for_each(|each| report_ending(case, &method.outcomes, call.definitions, each, log));
        }
        if !batch.rules.is_empty() {
            if !std::mem::replace(&mut method.is_pending, true) {
                self.pending.push(call.method);
            }
            batch.occurrences.extend(occurrences);
            if batch.columns.table.push(call, ending, shifts) {
                batch.check(method.model, &Judge { definitions: call.definitions, ambient: &self.ambient }, log);
            }
        }
        Some(count)
    }

    pub fn flush(&mut self, definitions: &Definitions, log: &mut FindingLog) {
        let judge = Judge { definitions, ambient: &self.ambient };
        for id in self.pending.drain(..) {
            if let Some(method) = &mut self.methods[id.index()] {
                method.batches.iter_mut().for_each(|(_, batch)| batch.check(method.model, &judge, log));
                method.is_pending = false;
            }
        }
    }

    /// For the end of the run. Another JVM's finding needs to know which facts held in this one.
    pub fn finish(&mut self, definitions: &Definitions, log: &mut FindingLog) {
        self.flush(definitions, log);
        for (id, method) in (0..).map(MethodId).zip(&self.methods) {
            let Some(method) = method else { continue };
            let key = (&definitions[id]).into();
            let rules = method.batches.iter().flat_map(|(_, batch)| &batch.rules);
            let upheld = rules.filter(|rule| rule.is_upheld && rule.fact.claim.has_one_right_value());
            upheld.for_each(|rule| log.deltas.uphold(&key, &rule.fact.key()));
        }
    }
}

impl MethodChecker<'_> {
    #[cold]
    fn add_batch(&mut self, key: BatchKey, call: &Call<'_>) -> usize {
        let case = key.case(call.definitions);
        let applicable =
            self.facts.iter().filter(|fact| fact.applies_to(&case) && (key.has_changes || !fact.claim.is_frame()));
        let new_ending = Some(case.clone()).filter(|case| !self.outcomes.allow(case));
        let table = Table::new(call.entry.iter().len(), key.has_changes);
        self.batches.push((key, BatchChecker::new(applicable.cloned(), new_ending, table)));
        self.batches.len() - 1
    }
}

#[cold]
fn report_ending(case: &Case, outcomes: &Outcomes, definitions: &Definitions, at: Occurrence, log: &mut FindingLog) {
    let thrown = if let Case::Threw(class) = case { Some(class.as_str()) } else { None };
    let subject = xxh3_64(thrown.unwrap_or_default().as_bytes());
    let finding = log.report(definitions, at, FindingKind::Exception, subject, || outcomes.describe(thrown));
    if finding.count == 1 {
        let (id, change) = (finding.id.clone(), Change::Ending(thrown.map(str::to_owned)));
        log.deltas.of_method(id, &definitions[at.method]).add(change, Offenders::default());
    }
}

/// Whether it is a part of a library's receiver, or a number in its result, that lies deep and that no caller asks for.
fn is_inside(variable: &Variable, has_receiver: bool, asked: &Asked) -> bool {
    let is_the_librarys = match variable.root {
        Root::Slot(slot) => slot == 0 && has_receiver,
        Root::Returned => matches!(variable.sort, Sort::Integer | Sort::Size),
        Root::Thrown => false,
    };
    let mut members = variable.path.split('.').map(|step| step.trim_end_matches("[]")).filter(|step| !step.is_empty());
    variable.at_exit && members.clone().next_back() == Some(STREAM_POSITION)
        || is_the_librarys && members.clone().count() > 1 && !members.all(|member| asked.covers(member))
}
