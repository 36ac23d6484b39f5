//! Follows the calls on each object, in the order in which they began, whichever threads made them.

use std::collections::BTreeMap;

use precedent_trace::{Call, Data, Layout, Method, MethodId, MethodKind, ScenarioId, Shape, ShapeId};
use rustc_hash::FxHashMap;

use super::tree::{NodeId, ROOT, Tree};
use crate::finding_log::Occurrence;
use crate::learner::{entry_at, is_modelled};
use crate::order::call_sequences::INCIDENTAL;
use crate::order::{Names, Step, Symbol};

/// Nothing tells when an object dies, so it is followed until one that is this much younger takes its place.
const PLACES: u64 = 1 << 18;
/// Calls whose turn has not come, since an earlier one still sits in another thread's chunk.
const MAX_WAITING: usize = 1 << 18;
/// An object that changes threads more often is not handed on, but shared.
const MAX_HANDOVERS: u8 = 4;

#[derive(Default)]
pub(super) struct Lives {
    pub names: Names,
    /// By shape id.
    pub trees: Vec<Tree>,
    /// `None` for a method that is no part of a protocol.
    symbols: FxHashMap<(ShapeId, MethodId), Option<Symbol>>,
    places: Vec<Life>,
    waiting: BTreeMap<(u64, u32), Turn>,
    /// How many objects met each fate, and the last call on the first of them.
    fates: FxHashMap<Fate, (u64, Occurrence)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Fate {
    pub scenario: ScenarioId,
    pub shape: ShapeId,
    pub node: NodeId,
    pub company: Company,
    /// It was not followed to the end.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Company {
    OneThread,
    HandedOn,
    /// Threads or scenarios share it, or its calls are too varied.
    Disorderly,
}

#[derive(Clone, Copy, Default)]
struct Life {
    id: u64,
    shape: ShapeId,
    node: NodeId,
    next_turn: u32,
    thread: u64,
    handovers: u8,
    last: Option<Occurrence>,
}

struct Turn {
    step: Option<Step>,
    thread: u64,
    occurrence: Occurrence,
}

impl Lives {
    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>, position: u64) {
        if let Some(receiver) = call.entry.get(0)
            && let Data::Object(object) = receiver.data()
            && let Some((identity, shape)) = object.identity().zip(receiver.shape())
            && call.definitions[call.method].kind == MethodKind::Instance
        {
            let symbol = *self.symbols.entry((shape, call.method)).or_insert_with(|| {
                let method = &call.definitions[call.method];
                let counts =
                    is_modelled(method) && !method.is_lambda() && !only_looks(&call.definitions[shape], method);
                counts.then(|| self.names.symbol(&method.name))
            });
            let step = symbol.map(|symbol| Step::of(call, symbol));
            let turn = Turn { step, thread: call.thread, occurrence: Occurrence::of(call, position) };
            self.take(identity.id, identity.turn, shape, turn);
        }
    }

    /// Ends all lives. The fates come in a fixed order.
    pub fn finish(&mut self) -> Vec<(Fate, u64, Occurrence)> {
        std::mem::take(&mut self.places).into_iter().for_each(|life| self.end(life, false));
        let mut fates: Vec<_> = self.fates.drain().map(|(fate, (count, last))| (fate, count, last)).collect();
        fates.sort_by_key(|(fate, ..)| *fate);
        fates
    }

    fn take(&mut self, id: u64, number: u32, shape: ShapeId, turn: Turn) {
        let place = (id % PLACES) as usize;
        let known = *entry_at(&mut self.places, place);
        if known.id > id {
            return;
        } else if known.id < id {
            self.end(known, true);
            self.places[place] = Life { id, shape, node: ROOT, ..Life::default() };
        }
        let life = &mut self.places[place];
        if number != life.next_turn {
            if number.abs_diff(life.next_turn) as usize <= MAX_WAITING && self.waiting.len() < MAX_WAITING {
                self.waiting.insert((id, number), turn);
            } else {
                // It can never catch up, and is left out.
                (life.last, life.next_turn) = (None, u32::MAX);
            }
            return;
        }
        let tree = entry_at(&mut self.trees, shape.index());
        life.advance(turn, tree);
        while !self.waiting.is_empty()
            && let Some(turn) = self.waiting.remove(&(id, life.next_turn))
        {
            life.advance(turn, tree);
        }
    }

    fn end(&mut self, life: Life, is_replaced: bool) {
        let mut has_gap = false;
        while let Some((&stranded, _)) = self.waiting.range((life.id, 0)..=(life.id, u32::MAX)).next() {
            has_gap |= self.waiting.remove(&stranded).is_some();
        }
        let Some(last) = life.last else { return };
        let company = match life.handovers {
            0 => Company::OneThread,
            1..=MAX_HANDOVERS => Company::HandedOn,
            _ => Company::Disorderly,
        };
        let (scenario, shape, node) = (last.scenario, life.shape, life.node);
        let fate = Fate { scenario, shape, node, company, is_cut_short: is_replaced || has_gap };
        self.fates.entry(fate).or_insert((0, last)).0 += 1;
    }
}

impl Life {
    #[inline(always)]
    fn advance(&mut self, Turn { step, thread, occurrence }: Turn, tree: &mut Tree) {
        self.next_turn = self.next_turn.wrapping_add(1);
        let Some(step) = step.filter(|_| self.handovers <= MAX_HANDOVERS) else { return };
        let is_same_scenario = self.last.is_none_or(|last| last.scenario == occurrence.scenario);
        self.handovers += u8::from(self.last.is_some() && self.thread != thread);
        (self.thread, self.last) = (thread, Some(occurrence));
        match is_same_scenario.then(|| tree.after(self.node, step, occurrence)).flatten() {
            Some(node) => self.node = node,
            None => self.handovers = u8::MAX,
        }
    }
}

/// A caller may look at an object whenever it likes. `hasNext` is a look too, but one that a protocol may demand.
fn only_looks(shape: &Shape, method: &Method) -> bool {
    let Layout::Inspectors(inspectors) = &shape.layout else { return false };
    let is_inspector = inspectors.iter().any(|inspector| inspector.name.strip_suffix("()") == Some(&method.name));
    INCIDENTAL.contains(&&*method.name)
        || method.parameters.is_empty()
            && (method.name == "toString" || is_inspector && !method.name.starts_with("has"))
}
