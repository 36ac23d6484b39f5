//! The second pass: samples become calls.

use std::ops::Range;
use std::sync::Arc;

use precedent_trace::{
    Call, Definition, Definitions, Ending, MethodId, MethodKind, Observer, Outcome, ScenarioId, Slots, ValueStore,
};

use super::Fault;
use super::declarations::{Declarations, Point, PointKind, is_sample};
use super::literals::Representation;
use super::masking::TextFilter;
use super::records::Records;
use super::routine::{self, Arrangement};
use super::sample::{Head, find_values};
use super::survey::{SampledPoint, Survey};
use super::tree::Node;
use super::values::{Sample, Values};
use precedent_secrets::{Names, Secrets};

/// After so much text the store of values starts afresh. A call that is open by then has its entry read again.
const BYTES_PER_STORE: usize = 64 << 10;

struct Replay<'a, O> {
    observer: &'a mut O,
    values: Values<'a>,
    /// By the number of the point.
    arrangements: Vec<Arrangement>,
    open: Vec<OpenCall>,
    /// Kept for their buffers.
    spare: Vec<OpenCall>,
    /// Calls of several threads are given as they end, each by itself, since nothing tells what encloses them.
    is_interleaved: bool,
    store_number: u64,
    exit_values: Vec<Range<usize>>,
    exit_roots: Vec<u32>,
}

#[derive(Default)]
struct OpenCall {
    method: MethodId,
    point: usize,
    nonce: Option<u64>,
    record: Vec<u8>,
    head_length: usize,
    values: Vec<Range<usize>>,
    roots: Vec<u32>,
    /// The store that `roots` are positions in.
    store_number: u64,
}

pub fn replay(
    mut records: Records,
    survey: &Survey,
    elsewhere: &[&Declarations],
    scenario: &str,
    secrets: &Secrets,
    observer: &mut impl Observer,
) -> Result<Definitions, Fault> {
    let mut replay = Replay {
        observer,
        values: Values::new(TextFilter::new(secrets)),
        arrangements: Vec::new(),
        open: Vec::new(),
        spare: Vec::new(),
        is_interleaved: survey.is_interleaved,
        store_number: 0,
        exit_values: Vec::new(),
        exit_roots: Vec::new(),
    };
    replay.values.definitions.add(Definition::Scenario(scenario.to_owned()));
    replay.define_methods(survey, elsewhere, &secrets.names);
    let (mut number, mut stored_bytes, mut throwing) = (0, 0, survey.throwing.iter().peekable());
    while number < survey.samples && records.advance()? {
        let record = records.text();
        let head = Head::of(record);
        let Some(sampled) = survey.points.get(head.point).filter(|_| is_sample(record)) else { continue };
        stored_bytes += record.len();
        if stored_bytes > BYTES_PER_STORE {
            (replay.values.store, stored_bytes) = (ValueStore::default(), 0);
            replay.store_number += 1;
        }
        replay.values.turn = number as u32;
        let throws = throwing.next_if_eq(&&number).is_some();
        replay.take(record, &head, sampled, throws).map_err(|fault| records.locate(fault))?;
        number += 1;
    }
    while let Some(call) = replay.open.pop() {
        replay.abandon(call, false)?;
    }
    Ok(replay.values.definitions)
}

impl<O: Observer> Replay<'_, O> {
    fn define_methods(&mut self, survey: &Survey, elsewhere: &[&Declarations], names: &Names) {
        let mut points: Vec<&SampledPoint> = survey.points.values().collect();
        points.sort_by_key(|sampled| sampled.number);
        let mut methods = 0;
        for SampledPoint { point, kind, routine, .. } in points {
            if *routine == methods {
                let is_of_call = |point: &&Arc<Point>| matches!(point.kind(), PointKind::Enter | PointKind::Exit);
                let siblings: Vec<Arc<Point>> = match kind {
                    PointKind::Lone | PointKind::Summary => vec![point.clone()],
                    _ => survey.points_of(&point.routine, elsewhere).iter().filter(is_of_call).cloned().collect(),
                };
                self.values.definitions.add(Definition::Method(routine::method(&siblings)));
                methods += 1;
            }
            let method = &self.values.definitions[MethodId(*routine as u32)];
            self.arrangements.push(routine::arrange(point, method, names));
        }
    }

    #[inline]
    fn take(&mut self, record: &[u8], head: &Head<'_>, sampled: &SampledPoint, throws: bool) -> Result<(), Fault> {
        if matches!(sampled.kind, PointKind::Enter | PointKind::Lone) {
            self.enter(record, head, sampled)?;
        }
        if matches!(sampled.kind, PointKind::Exit | PointKind::Lone) {
            self.exit(record, head, sampled)?;
        }
        if throws && let Some(call) = self.open.pop() {
            self.abandon(call, true)?;
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, record: &[u8], head: &Head<'_>, sampled: &SampledPoint) -> Result<(), Fault> {
        let mut call = self.spare.pop().unwrap_or_default();
        (call.method, call.point, call.nonce) = (MethodId(sampled.routine as u32), sampled.number, head.nonce);
        call.values.clear();
        find_values(record, head.length, &sampled.point.variables, &mut call.values)?;
        call.head_length = head.length;
        call.record.clear();
        call.record.extend_from_slice(record);
        self.store_entry(&mut call)?;
        if !self.is_interleaved {
            self.observer.entered(&event(&call, &self.open, &self.values));
        }
        self.open.push(call);
        Ok(())
    }

    #[inline]
    fn store_entry(&mut self, call: &mut OpenCall) -> Result<(), Fault> {
        let sample = Sample { record: &call.record, values: &call.values };
        let is_constructor = self.values.definitions[call.method].kind == MethodKind::Constructor;
        call.store_number = self.store_number;
        call.roots.clear();
        for (slot, node) in self.arrangements[call.point].slots.iter().enumerate() {
            call.roots.push(self.values.add(node.as_ref().filter(|_| !(is_constructor && slot == 0)), &sample)?);
        }
        Ok(())
    }

    #[inline]
    fn exit(&mut self, record: &[u8], head: &Head<'_>, sampled: &SampledPoint) -> Result<(), Fault> {
        let is_entry = |call: &OpenCall| call.method.index() == sampled.routine && call.nonce == head.nonce;
        let position = self.open.iter().rposition(is_entry);
        let mut call = self.open.remove(position.ok_or_else(|| Fault::at(0, "the file changed while it was read"))?);
        if call.store_number != self.store_number {
            self.store_entry(&mut call)?;
        }
        self.find_exit_values(record, head.length, sampled, &call)?;
        let entry = Sample { record: &call.record, values: &call.values };
        let exit = Sample { record, values: &self.exit_values };
        let (before, after) = (&self.arrangements[call.point], &self.arrangements[sampled.number]);
        let is_constructor = self.values.definitions[call.method].kind == MethodKind::Constructor;
        self.exit_roots.clear();
        for (slot, (before, after)) in before.slots.iter().zip(&after.slots).enumerate() {
            self.exit_roots.push(match (before, after) {
                (Some(before), Some(after)) if !(is_constructor && slot == 0) => {
                    argument_at_exit(&mut self.values, call.roots[slot], (before, &entry), (after, &exit))?
                }
                _ => self.values.add(after.as_ref(), &exit)?,
            });
        }
        let has_result = self.values.definitions[call.method].result != "V";
        let result = has_result.then(|| self.values.add(after.result.as_ref(), &exit)).transpose()?;
        let instruction = after.instruction;
        self.end(call, |store| Outcome::Returned { instruction, value: result.map(|result| store.value(result)) });
        Ok(())
    }

    /// Most exits begin by repeating their entry, whose values are found already.
    #[inline]
    fn find_exit_values(
        &mut self,
        record: &[u8],
        mut position: usize,
        sampled: &SampledPoint,
        call: &OpenCall,
    ) -> Result<(), Fault> {
        let (at_entry, values) = (&call.record[call.head_length..], &mut self.exit_values);
        values.clear();
        if sampled.extends_entry && record[position..].starts_with(at_entry) {
            let moved = |offset: usize| offset - call.head_length + position;
            values.extend(call.values.iter().map(|value| moved(value.start)..moved(value.end)));
            position += at_entry.len();
        }
        find_values(record, position, &sampled.point.variables[values.len()..], values)
    }

    /// Ends a call that has no exit.
    fn abandon(&mut self, mut call: OpenCall, threw: bool) -> Result<(), Fault> {
        if call.store_number != self.store_number {
            self.store_entry(&mut call)?;
        }
        let unknown = self.values.store.position();
        self.values.store.push_not_captured();
        self.exit_roots.clear();
        self.exit_roots.resize(call.roots.len(), unknown);
        self.end(call, |store| if threw { Outcome::Threw(store.value(unknown)) } else { Outcome::Unfinished });
        Ok(())
    }

    #[inline]
    fn end(&mut self, call: OpenCall, outcome: impl FnOnce(&ValueStore) -> Outcome<'_>) {
        let event = event(&call, if self.is_interleaved { &[] } else { &self.open }, &self.values);
        if self.is_interleaved {
            self.observer.entered(&event);
        }
        let store = &self.values.store;
        self.observer.ended(
            &event,
            &Ending { reads: Default::default(), outcome: outcome(store), exit: Slots::new(store, &self.exit_roots) },
        );
        self.spare.push(call);
    }
}

/// A trace shows what a parameter holds at exit. After an assignment to it, that is no longer the argument.
#[inline]
fn argument_at_exit(
    values: &mut Values<'_>,
    at_entry: u32,
    (before, entry): (&Node, &Sample<'_>),
    (after, exit): (&Node, &Sample<'_>),
) -> Result<u32, Fault> {
    if entry.text_of(before) == exit.text_of(after) {
        return Ok(at_entry);
    }
    let at_exit = values.add(Some(after), exit)?;
    let is_reassigned = match (before.hashcode, after.hashcode) {
        (Some(before), Some(after)) => entry.literal(before) != exit.literal(after),
        _ => matches!(before.plain, Some((_, Representation::Primitive(_)))),
    };
    match is_reassigned {
        false => Ok(at_exit),
        true if before.plain.is_some() || before.declared_type == "java.lang.String" => Ok(at_entry),
        true => values.add(None, exit),
    }
}

#[inline]
fn event<'a>(call: &'a OpenCall, enclosing: &[OpenCall], values: &'a Values<'_>) -> Call<'a> {
    Call {
        definitions: &values.definitions,
        scenario: ScenarioId(0),
        thread: 0,
        lane: 0,
        nesting: enclosing.len(),
        method: call.method,
        enclosing: enclosing.last().map(|outer| outer.method),
        site: None,
        entry: Slots::new(&values.store, &call.roots),
    }
}
