//! Turns calls into records, in the same way for learning and for checking.

use precedent_trace::{Call, Data, Definitions, Ending, MethodKind, Outcome, Repeats, Run, ScenarioId};
use rustc_hash::FxHashMap;

use super::capture::Camera;
use super::circumstances::Circumstances;
use super::code::Code;
use super::doubts::Doubts;
use super::habits::{Habits, Role};
use super::histories::Histories;
use super::open_call::{Ended, OpenCall, Tools};
use super::transcript::{Record, Setting, Transcript};
use super::tree::digest;
use crate::Model;
use crate::learner::entry_at;

/// For each scenario.
const MAX_CALLS_OF_A_METHOD: u16 = 4000;
const MAX_BYTES: usize = 4_000_000;
/// An open call holds a copy of its arguments, which deep recursion would multiply.
const MAX_NESTING: usize = 100;
/// The main thread's id is 1, or 3 in later JDKs.
const LAST_MAIN_THREAD: u64 = 3;

pub(super) struct Recorder<'model> {
    pub tools: Tools<'model>,
    pub java: u32,
    /// By method id.
    habits: Vec<Option<Habits>>,
    /// By lane: the open calls that are being recorded, and the callbacks directly inside them.
    lanes: Vec<Vec<OpenCall>>,
    /// By scenario id.
    drafts: Vec<Option<Box<Draft>>>,
    /// By scenario id: a hash of the scenarios before it.
    afters: Vec<u64>,
    was_configured: bool,
}

/// A scenario that is still running.
#[derive(Default)]
struct Draft {
    /// By method id.
    calls: Vec<u16>,
    weight: usize,
    /// Of what was set up for all its calls.
    settings: u64,
    threads: FxHashMap<u64, Strand>,
}

#[derive(Default)]
struct Strand {
    records: Vec<Record>,
    rounds: FxHashMap<u64, u32>,
}

impl<'model> Recorder<'model> {
    pub fn new(run: &Run, model: Option<&'model Model>) -> Recorder<'model> {
        let camera = Camera::new(Circumstances::new(run));
        let tools = Tools { camera, code: Code::new(model), histories: Histories::default() };
        let (habits, lanes, drafts, afters, was_configured) = Default::default();
        Recorder { tools, java: run.java_release, habits, lanes, drafts, afters, was_configured }
    }

    /// `position` is how many calls have ended in the JVM.
    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>, position: u64) {
        let habits = entry_at(&mut self.habits, call.method.index())
            .get_or_insert_with(|| Habits::of(&call.definitions[call.method]));
        let draft = entry_at(&mut self.drafts, call.scenario.index()).get_or_insert_default();
        let calls = entry_at(&mut draft.calls, call.method.index());
        if habits.role == Role::Remembered && has_room(call, *calls, draft.weight) {
            *calls += 1;
            return self.open(call, position);
        }
        if let Some(Data::Object(receiver)) = call.entry.get(0).map(|slot| slot.data())
            && let Some(identity) = receiver.identity()
            && let method = &call.definitions[call.method]
            && method.kind == MethodKind::Instance
        {
            let may_change = habits.changes_receiver || habits.sounds_changing || method.result == "V";
            self.tools.histories.called(identity, may_change);
        }
        if call.nesting > 0 && matches!(habits.role, Role::Callback | Role::Query) {
            self.open_callback(call);
        }
    }

    /// The call, if it was recorded.
    #[inline(always)]
    pub fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) -> Option<Ended> {
        let lane = self.lanes.get_mut(call.lane)?;
        let innermost = lane.last_mut()?;
        if innermost.nesting != call.nesting {
            innermost.doubts |= Doubts::of(ending.reads);
            return None;
        }
        self.close(call, ending)
    }

    /// Takes note of repeats that are not recorded, and says whether these are such.
    pub fn passes_over(&mut self, Repeats { call, ending, .. }: &Repeats<'_>) -> bool {
        let is_ignored = matches!(self.habits.get(call.method.index()), Some(Some(Habits { role: Role::Ignored, .. })));
        let draft = self.draft(call.scenario);
        (is_ignored || !has_room(call, *entry_at(&mut draft.calls, call.method.index()), draft.weight))
            && self.ended(call, ending).is_none()
    }

    /// Keeps the record of a call that has ended.
    pub fn keep(&mut self, call: &Call<'_>, record: Record) {
        let draft = self.draft(call.scenario);
        draft.weight += record.weight();
        draft.threads.entry(call.thread).or_default().records.push(record);
    }

    /// Whether positions on this thread mean something, as far as can be told before the scenario is over.
    pub fn is_main_thread(&mut self, call: &Call<'_>) -> bool {
        call.thread <= LAST_MAIN_THREAD || self.draft(call.scenario).threads.len() == 1
    }

    /// The innermost recorded call that is still open.
    pub fn enclosing(&mut self, call: &Call<'_>) -> Option<&mut OpenCall> {
        self.lanes.get_mut(call.lane)?.iter_mut().rfind(|open| !open.is_callback)
    }

    pub fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        let draft = self.draft(scenario);
        draft.settings = digest((draft.settings, hash));
    }

    pub fn open_scenarios(&self) -> Vec<ScenarioId> {
        (0..).zip(&self.drafts).filter(|(_, draft)| draft.is_some()).map(|(id, _)| ScenarioId(id)).collect()
    }

    pub fn conclude(&mut self, definitions: &Definitions, scenario: ScenarioId, had_company: bool) -> Transcript {
        self.tools.code.catch_up(definitions);
        while self.afters.len() <= scenario.index() {
            // The JVM's own scenario is named for how it was launched, which is no matter here.
            let previous = self.afters.len().checked_sub(1).filter(|&previous| previous > 0);
            self.afters.push(previous.map_or(1, |id| digest((self.afters[id], &definitions[ScenarioId(id as u32)]))));
        }
        let after = if had_company { 0 } else { self.afters[scenario.index()] as u32 };
        let mut transcript =
            Transcript { setting: Setting { java: self.java, after, ..Setting::default() }, records: Vec::new() };
        let threads =
            entry_at(&mut self.drafts, scenario.index()).take().map(|draft| draft.threads).unwrap_or_default();
        let main = threads.keys().copied().min().filter(|&first| first <= LAST_MAIN_THREAD || threads.len() == 1);
        let mut unordered: FxHashMap<u32, Transcript> = FxHashMap::default();
        for (thread, strand) in threads {
            if Some(thread) == main {
                transcript.records.extend(strand.records);
                continue;
            }
            for record in strand.records.into_iter().filter(|record| !record.doubts.has(Doubts::UNTRACKED)) {
                let slot = record.key.unwrap_or_default() as u32;
                let alone =
                    Transcript { records: vec![Record { position: 0, slot, ..record }], ..Transcript::default() };
                match unordered.get_mut(&slot) {
                    Some(known) => known.meet(alone, crate::Runs::Same),
                    None => drop(unordered.insert(slot, alone)),
                }
            }
        }
        transcript.records.extend(unordered.into_values().flat_map(|each| each.records));
        transcript.sort();
        if self.lanes.iter().all(Vec::is_empty) && !had_company {
            self.tools.histories.forget_if_crowded();
        }
        transcript
    }

    #[inline(never)]
    fn open(&mut self, call: &Call<'_>, position: u64) {
        self.tools.code.catch_up(call.definitions);
        let within = |scenario: &ScenarioId| call.definitions.test(*scenario).map(|test| test.parent);
        let drafts =
            std::iter::successors(Some(call.scenario), within).filter_map(|id| self.drafts.get(id.index())?.as_ref());
        let settings = drafts.fold(0, |all: u64, draft| all.wrapping_add(draft.settings));
        let Some(habits) = &self.habits[call.method.index()] else { return };
        let lane = entry_at(&mut self.lanes, call.lane);
        let mut open = OpenCall::of(call, habits, settings, &mut self.tools);
        open.began = position;
        lane.iter_mut().rev().take(8).for_each(|outer| outer.meets(&open, &self.tools.histories));
        lane.push(open);
    }

    #[inline(never)]
    fn open_callback(&mut self, call: &Call<'_>) {
        let Some(lane) = self.lanes.get_mut(call.lane) else { return };
        let Some(outer) = lane.last_mut().filter(|outer| outer.nesting + 1 == call.nesting && !outer.is_callback)
        else {
            return;
        };
        match &self.habits[call.method.index()] {
            Some(Habits { role: Role::Callback, .. }) if outer.has_room_for_callback() => {
                let callback = OpenCall::of_callback(call, outer, &mut self.tools);
                lane.push(callback);
            }
            _ => outer.doubts |= Doubts::CALLER,
        }
    }

    #[inline(never)]
    fn close(&mut self, call: &Call<'_>, ending: &Ending<'_>) -> Option<Ended> {
        self.tools.code.catch_up(call.definitions);
        let lane = &mut self.lanes[call.lane];
        let mut open = lane.pop()?;
        open.doubts |= Doubts::of(ending.reads);
        if open.is_callback {
            open.end_callback(call, ending, lane.last_mut()?, &mut self.tools);
            return None;
        } else if let Outcome::Unfinished = ending.outcome {
            return None;
        }
        let habits = self.habits[call.method.index()].as_ref()?;
        let mut ended = open.end(call, ending, habits, lane.last_mut(), &mut self.tools);
        let site = call.site.map(|site| &call.definitions[site]).map(|site| (&site.class, &site.method));
        let place = digest((site, habits.hash));
        let configures = habits.configures && ended.families.is_empty();
        self.was_configured |= configures;
        let doubts = &mut ended.record.doubts;
        *doubts |= Doubts::CONFIGURED.when(self.was_configured && doubts.has(Doubts::STATIC_VALUE));
        let draft = self.draft(call.scenario);
        if configures {
            draft.settings = digest((draft.settings, ended.record.key));
        }
        let strand = draft.threads.entry(call.thread).or_default();
        let round = strand.rounds.entry(place).or_default();
        *round += 1;
        (ended.record.slot, ended.record.position) = (digest((place, *round)) as u32, strand.records.len() as u32 + 1);
        Some(ended)
    }

    fn draft(&mut self, scenario: ScenarioId) -> &mut Draft {
        entry_at(&mut self.drafts, scenario.index()).get_or_insert_default()
    }
}

/// `calls` of its method are recorded in its scenario, whose records have that `weight`.
#[inline(always)]
fn has_room(call: &Call<'_>, calls: u16, weight: usize) -> bool {
    calls < MAX_CALLS_OF_A_METHOD && weight < MAX_BYTES && call.nesting < MAX_NESTING
}
