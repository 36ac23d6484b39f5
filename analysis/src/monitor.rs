//! Checks a JVM while it runs, and notes when and where each finding first occurred.

use std::collections::VecDeque;

use jiff::Timestamp;
use precedent_trace::{
    Call, Conclusion, Definitions, Ending, MethodId, Observer, PathStep, Reads, Repeats, RoutineId, Run, ScenarioId,
};

use crate::learner::entry_at;
use crate::{Checker, Finding, MethodKey, Model, Sighting};

const EARLIER_CALLS: usize = 5;
/// Values are checked in batches, so a call is kept until its batch has been. Past this many, all are.
const MAX_KEPT_CALLS: usize = 1 << 16;
const MIN_KEPT_CALLS: usize = 1 << 12;

pub struct Monitor<'model> {
    checker: Checker<'model>,
    /// By lane: how many open calls began under this monitor. Others began under an earlier model's.
    open_calls: Vec<usize>,
    /// The method of each call that has ended, and that of the enclosing call.
    calls: VecDeque<(MethodId, Option<MethodId>)>,
    /// The position of the first of `calls`.
    forgotten: u64,
    stretches: VecDeque<Stretch>,
    /// How many findings have their sighting.
    placed: usize,
}

/// Calls that one thread handed in together.
struct Stretch {
    first: u64,
    thread: u64,
    thread_name: String,
    time: Timestamp,
}

impl<'model> Monitor<'model> {
    pub fn new(model: &'model Model, run: &Run) -> Monitor<'model> {
        let (open_calls, calls, forgotten, stretches, placed) = Default::default();
        Monitor { checker: Checker::new(model, run), open_calls, calls, forgotten, stretches, placed }
    }

    /// Must come before each chunk's events.
    pub fn turn_to(&mut self, definitions: &Definitions, thread: u64, thread_name: String, time: Timestamp) {
        if self.calls.len() >= MAX_KEPT_CALLS {
            self.catch_up(definitions);
        }
        self.place_findings(definitions);
        let first = self.forgotten + self.calls.len() as u64;
        if self.stretches.back().is_some_and(|last| last.first == first) {
            self.stretches.pop_back();
        }
        self.stretches.push_back(Stretch { first, thread, thread_name, time });
    }

    /// Checks the calls that wait in batches.
    pub fn catch_up(&mut self, definitions: &Definitions) {
        self.checker.findings(definitions);
        self.place_findings(definitions);
        let surplus = self.calls.len().saturating_sub(MIN_KEPT_CALLS);
        self.calls.drain(..surplus);
        self.forgotten += surplus as u64;
        let begun = self.stretches.partition_point(|stretch| stretch.first <= self.forgotten);
        self.stretches.drain(..begun.saturating_sub(1));
    }

    pub fn finish(&mut self, definitions: &Definitions) {
        self.checker.finish(definitions);
        self.place_findings(definitions);
    }

    pub fn checker(&self) -> &Checker<'model> {
        &self.checker
    }

    fn place_findings(&mut self, definitions: &Definitions) {
        let name = |method: MethodId| MethodKey::from(&definitions[method]).to_string();
        let call_at = |position: u64| self.calls.get(position.checked_sub(self.forgotten)? as usize);
        let findings = self.checker.logged_mut();
        for Finding { position, place, sighting, method, .. } in &mut findings[self.placed..] {
            let begun = self.stretches.partition_point(|stretch| stretch.first <= *position);
            let Some(own) = begun.checked_sub(1).map(|index| &self.stretches[index]) else { continue };
            let mut end = *position;
            let of_thread = self.stretches.range(..begun).rev().flat_map(|stretch| {
                let positions = stretch.first..std::mem::replace(&mut end, stretch.first);
                positions.rev().take(if stretch.thread == own.thread { EARLIER_CALLS } else { 0 })
            });
            let mut earlier_calls: Vec<_> =
                of_thread.map_while(call_at).take(EARLIER_CALLS).map(|it| name(it.0)).collect();
            earlier_calls.reverse();
            let enclosing = call_at(*position).filter(|call| name(call.0) == *method).and_then(|call| call.1);
            place.caller = place.caller.take().or(enclosing.map(name));
            *sighting =
                Some(Sighting { time: format!("{:.3}", own.time), thread: own.thread_name.clone(), earlier_calls });
        }
        self.placed = findings.len();
    }
}

impl Observer for Monitor<'_> {
    #[inline]
    fn entered(&mut self, call: &Call<'_>) {
        *entry_at(&mut self.open_calls, call.lane) += 1;
        self.checker.entered(call);
    }

    #[inline]
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        self.calls.push_back((call.method, call.enclosing));
        let open = entry_at(&mut self.open_calls, call.lane);
        let reads = if *open == 0 { Reads::GAPS } else { ending.reads };
        *open = open.saturating_sub(1);
        self.checker.ended(call, &Ending { reads, ..*ending });
    }

    fn repeated(&mut self, repeats: &Repeats<'_>) {
        self.calls.extend(repeats.shifts.iter().map(|_| (repeats.call.method, repeats.call.enclosing)));
        self.checker.repeated(repeats);
    }

    fn stepped(&mut self, definitions: &Definitions, scenario: ScenarioId, routine: RoutineId, step: PathStep) {
        self.checker.stepped(definitions, scenario, routine, step);
    }

    fn concluded(&mut self, definitions: &Definitions, conclusion: Conclusion) {
        self.checker.concluded(definitions, conclusion);
    }

    fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        self.checker.configured(scenario, hash);
    }
}
