//! The scenarios that have begun and not ended, and the one that each thread is in.

use std::collections::BTreeMap;

use precedent_trace::{Conclusion, ScenarioId, Tally, Test, Verdict};
use rustc_hash::FxHashMap;

use super::{Span, Step, Work};

#[derive(Default)]
pub(super) struct Running {
    pub tally: Tally,
    last_id: u32,
    open: BTreeMap<ScenarioId, Open>,
    /// Only of the threads that are inside a span. Outermost first.
    frames: FxHashMap<u64, Vec<Frame>>,
    announced: FxHashMap<u64, Work>,
}

#[derive(Default)]
pub(super) struct Change {
    /// With its name.
    pub begun: Option<(String, Test)>,
    pub concluded: Vec<Conclusion>,
}

struct Open {
    work: Work,
    parent: ScenarioId,
    verdict: Option<Verdict>,
    had_company: bool,
    /// Several spans may stand for one scenario: runners and notifiers wrap each other.
    frames: usize,
}

#[derive(Clone, Copy)]
struct Frame {
    span: Span,
    /// `None` if it is only a part of what encloses it.
    scenario: Option<ScenarioId>,
    /// A test runs it, as the tests of a framework's extension do. How it ends is that test's affair.
    is_inside_test: bool,
    /// Its instance is being made, and it has not yet started.
    is_prepared: bool,
}

impl Running {
    pub fn apply(&mut self, thread: u64, step: Step) -> Change {
        let mut change = Change::default();
        match step {
            Step::Begin(span, work) => self.begin(thread, span, work, false, &mut change),
            Step::Judge(spans, verdict) => self.judge(thread, spans, verdict),
            Step::End(span, verdict) => self.end(thread, span, verdict, &mut change),
            Step::Announce(work) => drop(self.announced.insert(thread, work)),
            Step::Prepare => {
                if let Some(work) = self.announced.remove(&thread).filter(|_| self.test_of(thread).is_none()) {
                    self.begin(thread, Span::Junit4Test, Some(work), true, &mut change);
                }
            }
        }
        change
    }

    /// The innermost scenario that the thread itself runs.
    pub fn entered_by(&self, thread: u64) -> Option<ScenarioId> {
        self.frames.get(&thread)?.iter().rev().find_map(|frame| frame.scenario)
    }

    /// Any other thread is taken to work for the one scenario that runs, or else for the one that started it.
    pub fn scenario_of(&self, thread: u64, inherited: ScenarioId) -> ScenarioId {
        let tests = || self.open.iter().filter(|(_, open)| !open.work.is_fixture).map(|(&id, _)| id);
        let innermost = self.open.keys().copied().filter(|&id| self.open.values().all(|other| other.parent != id));
        let starter = self.open.contains_key(&inherited).then_some(inherited);
        self.entered_by(thread).or_else(|| only(tests())).or_else(|| only(innermost)).or(starter).unwrap_or_default()
    }

    fn begin(&mut self, thread: u64, span: Span, work: Option<Work>, is_prepared: bool, change: &mut Change) {
        self.announced.remove(&thread);
        let is_current = self.test_of(thread).is_some_and(|test| Some(test) == work.as_ref());
        if let Some(top) =
            self.frames.get_mut(&thread).and_then(|frames| frames.last_mut()).filter(|top| top.is_prepared)
        {
            if is_current {
                top.is_prepared = false;
                return;
            }
            self.leave(thread, Some(Verdict::Skipped), change);
        }
        let top = self.frames.get(&thread).and_then(|frames| frames.last().copied());
        // A thread of the Platform's pool runs other nodes while one of its own waits.
        let is_platform_node = span == Span::Platform && work.is_some();
        let is_inside_test =
            top.is_some_and(|top| top.is_inside_test) || self.test_of(thread).is_some() && !is_platform_node;
        let scenario = match work {
            Some(_) if is_inside_test => self.entered_by(thread).filter(|_| is_current),
            Some(work) => {
                let enclosing = self.entered_by(thread).filter(|_| !is_platform_node);
                Some(self.open_fixture(&work).unwrap_or_else(|| self.open(work, enclosing, change)))
            }
            None => None,
        };
        if let Some(open) = scenario.and_then(|id| self.open.get_mut(&id)) {
            open.frames += 1;
        }
        self.frames.entry(thread).or_default().push(Frame { span, scenario, is_inside_test, is_prepared });
    }

    fn open(&mut self, work: Work, enclosing: Option<ScenarioId>, change: &mut Change) -> ScenarioId {
        self.last_id += 1;
        let scenario = ScenarioId(self.last_id);
        // A test that runs in parallel is on another thread than its class.
        let is_within = |outer: &Open| {
            work.name.strip_prefix(&outer.work.name).is_some_and(|rest| rest.starts_with(['.', '$', '[']))
        };
        let named = self.open.iter().rev().find(|(_, outer)| outer.work.is_fixture && is_within(outer));
        let parent = named.map(|(&id, _)| id).or(enclosing).unwrap_or_default();
        let test = Test { scenario, parent, class: work.class.clone(), is_fixture: work.is_fixture };
        change.begun = Some((work.name.clone(), test));
        let had_company = self.open.values().any(|other| !other.work.is_fixture);
        if !work.is_fixture {
            let lineage: Vec<_> = std::iter::successors(Some(parent), |id| Some(self.open.get(id)?.parent)).collect();
            self.open
                .iter_mut()
                .filter(|(id, _)| !lineage.contains(id))
                .for_each(|(_, other)| other.had_company = true);
        }
        self.open.insert(scenario, Open { work, parent, verdict: None, had_company, frames: 0 });
        scenario
    }

    fn judge(&mut self, thread: u64, spans: &[Span], verdict: Verdict) {
        let frame =
            self.frames.get(&thread).and_then(|frames| frames.iter().rfind(|frame| spans.contains(&frame.span)));
        if let Some(open) = frame.and_then(|frame| self.open.get_mut(&frame.scenario?)) {
            open.judge(verdict);
        }
    }

    /// Spans inside it that were never ended have not passed.
    fn end(&mut self, thread: u64, span: Span, verdict: Option<Verdict>, change: &mut Change) {
        let inner =
            self.frames.get(&thread).and_then(|frames| frames.iter().rev().position(|frame| frame.span == span));
        let Some(inner) = inner else { return };
        (0..inner).for_each(|_| self.leave(thread, Some(Verdict::Skipped), change));
        self.leave(thread, verdict, change);
    }

    fn leave(&mut self, thread: u64, verdict: Option<Verdict>, change: &mut Change) {
        let Some(frame) = self.frames.get_mut(&thread).and_then(Vec::pop) else { return };
        self.frames.retain(|_, frames| !frames.is_empty());
        let Some((scenario, open)) = frame.scenario.and_then(|id| Some((id, self.open.get_mut(&id)?))) else { return };
        verdict.into_iter().for_each(|verdict| open.judge(verdict));
        open.frames -= 1;
        if open.frames == 0 {
            // The Platform tells of every outcome but a skip, and the others of every outcome but a pass.
            let unsaid = if frame.span == Span::Platform { Verdict::Skipped } else { Verdict::Passed };
            let verdict = open.verdict.unwrap_or(unsaid);
            self.tally.count(verdict, open.work.is_fixture);
            change.concluded.push(Conclusion { scenario, verdict, had_company: open.had_company });
            self.open.remove(&scenario);
        }
    }

    fn test_of(&self, thread: u64) -> Option<&Work> {
        Some(&self.open.get(&self.entered_by(thread)?)?.work).filter(|work| !work.is_fixture)
    }

    fn open_fixture(&self, work: &Work) -> Option<ScenarioId> {
        self.open.iter().find(|(_, open)| work.is_fixture && open.work == *work).map(|(&id, _)| id)
    }
}

impl Open {
    /// The worst verdict stands.
    fn judge(&mut self, verdict: Verdict) {
        self.verdict = self.verdict.max(Some(verdict));
    }
}

fn only(mut scenarios: impl Iterator<Item = ScenarioId>) -> Option<ScenarioId> {
    scenarios.next().filter(|_| scenarios.next().is_none())
}
