//! From chunks to calls: pairs each exit with its entry, thread by thread.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::chunk::Chunk;
use crate::value_decoder::ValueDecoder;
use crate::value_store::Mark;
use crate::wire::{Corrupt, Reader, event, tag};
use crate::{
    Call, Definition, Definitions, Ending, MethodId, MethodKind, Observer, Outcome, Primitive, ScenarioId, SiteId,
    Slots, ValueStore,
};

/// How many bytes of entry events are kept for open calls, over all threads. The values that a call had at entry are
/// not captured at its exit if they found no room.
const MAX_PARKED_BYTES: usize = 16 << 20;

/// Decodes the chunks of one JVM. A thread's chunks must come in order, each after the definitions that it uses.
#[derive(Default)]
pub struct Decoder {
    definitions: Definitions,
    signatures: Vec<Signature>,
    lanes: Vec<Lane>,
    lane_of_thread: FxHashMap<u64, usize>,
    free_lanes: Vec<usize>,
    parked_bytes: usize,
    calls: Calls,
}

/// What the events of one method hold.
struct Signature {
    /// Primitives come first in an entry, so each is listed with its slot.
    /// A secret one has no type, and travels as 0.
    primitives: Vec<(usize, Option<Primitive>)>,
    references: Vec<usize>,
    slots: usize,
    result: ResultType,
    is_constructor: bool,
}

#[derive(Clone, Copy)]
enum ResultType {
    Void,
    NotCaptured,
    Primitive(Option<Primitive>),
    Reference,
}

/// One thread's calls that stayed open past the end of a chunk. Their values are kept as they were written, since
/// decoded ones take many times the room.
#[derive(Default)]
struct Lane {
    thread: u64,
    parked: Vec<ParkedCall>,
    entries: Vec<u8>,
}

struct ParkedCall {
    head: Head,
    /// How many of the lane's `entries` are its values. 0 if they were not kept.
    length: u32,
}

/// The open calls of the chunk at hand, with their values at entry.
#[derive(Default)]
struct Calls {
    lane: usize,
    thread: u64,
    /// How many calls are parked beneath these, and the innermost of them.
    outer_count: usize,
    outer_method: Option<MethodId>,
    frames: Vec<Frame>,
    store: ValueStore,
    roots: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Head {
    method: MethodId,
    site: Option<SiteId>,
    scenario: ScenarioId,
}

struct Frame {
    head: Head,
    first_root: usize,
    mark: Mark,
    /// Where its values stand in the chunk.
    values: Range<u32>,
}

impl Decoder {
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    pub fn define(&mut self, definition: Definition) {
        if let Definition::Method(method) = &definition {
            self.signatures.push(Signature::of(method));
        }
        self.definitions.add(definition);
    }

    pub fn decode(&mut self, chunk: &Chunk<'_>, observer: &mut impl Observer) -> Result<(), Corrupt> {
        if chunk.scenario.index() >= self.definitions.scenarios.len() {
            return Err(Corrupt);
        }
        let index = self.lane_of(chunk.thread);
        self.calls.turn_to(index, &self.lanes[index]);
        let mut reader = Reader(chunk.events);
        let position = |reader: &Reader<'_>| (chunk.events.len() - reader.0.len()) as u32;
        while !reader.0.is_empty() {
            let header = reader.number()?;
            if header & 3 == event::ENTERED {
                let signature = self.signatures.get((header >> 2) as usize).ok_or(Corrupt)?;
                let (method, site) = (MethodId((header >> 2) as u32), (reader.number()? as usize).wrapping_sub(1));
                let site = self.definitions.is_caller(site, method).then_some(SiteId(site as u32));
                let (first_root, mark, start) = (self.calls.roots.len(), self.calls.store.mark(), position(&reader));
                self.calls.push_entry_values(signature, &self.definitions, &mut reader)?;
                let head = Head { method, site, scenario: chunk.scenario };
                self.calls.frames.push(Frame { head, first_root, mark, values: start..position(&reader) });
                observer.entered(&self.calls.innermost_call(signature, &self.definitions));
            } else {
                let method = match self.calls.frames.last() {
                    Some(frame) => frame.head.method,
                    None => self.resume(index)?,
                };
                self.calls.exit(header, &self.signatures[method.index()], &self.definitions, &mut reader, observer)?;
            }
        }
        self.park(index, chunk);
        if self.lanes[index].parked.is_empty() {
            self.lane_of_thread.remove(&chunk.thread);
            self.free_lanes.push(index);
        }
        Ok(())
    }

    /// Ends the calls that are still open, as [`Outcome::Unfinished`].
    pub fn finish(&mut self, observer: &mut impl Observer) {
        for index in 0..self.lanes.len() {
            while let Ok(method) = self.resume(index) {
                let signature = &self.signatures[method.index()];
                self.calls.push_uncaptured_slots(signature);
                self.calls.end(signature, &self.definitions, Outcome::Unfinished, observer);
                self.calls.pop();
            }
        }
    }

    fn park(&mut self, index: usize, chunk: &Chunk<'_>) {
        let lane = &mut self.lanes[index];
        for Frame { head, values, .. } in &self.calls.frames {
            let values = &chunk.events[values.start as usize..values.end as usize];
            let kept = if self.parked_bytes + values.len() <= MAX_PARKED_BYTES { values } else { &[] };
            self.parked_bytes += kept.len();
            lane.entries.extend_from_slice(kept);
            lane.parked.push(ParkedCall { head: *head, length: kept.len() as u32 });
        }
        release_spare_room(&mut lane.entries);
        release_spare_room(&mut lane.parked);
    }

    /// Decodes the lane's innermost call again, so that it can end.
    #[cold]
    fn resume(&mut self, index: usize) -> Result<MethodId, Corrupt> {
        let lane = &mut self.lanes[index];
        let ParkedCall { head, length } = lane.parked.pop().ok_or(Corrupt)?;
        let (signature, start) = (&self.signatures[head.method.index()], lane.entries.len() - length as usize);
        self.calls.turn_to(index, lane);
        self.calls.frames.push(Frame { head, first_root: 0, mark: self.calls.store.mark(), values: 0..0 });
        match length {
            0 => self.calls.push_uncaptured_slots(signature),
            _ => self.calls.push_entry_values(signature, &self.definitions, &mut Reader(&lane.entries[start..]))?,
        }
        lane.entries.truncate(start);
        self.parked_bytes -= length as usize;
        Ok(head.method)
    }

    fn lane_of(&mut self, thread: u64) -> usize {
        *self.lane_of_thread.entry(thread).or_insert_with(|| {
            let index = self.free_lanes.pop().unwrap_or(self.lanes.len());
            if index == self.lanes.len() {
                self.lanes.push(Lane::default());
            }
            self.lanes[index].thread = thread;
            index
        })
    }
}

/// A thread that once went deep must not keep that room for as long as it lives.
fn release_spare_room<T>(list: &mut Vec<T>) {
    if list.capacity() > 2 * list.len() + 8 {
        list.shrink_to(list.len() + list.len() / 2);
    }
}

impl Calls {
    fn turn_to(&mut self, index: usize, lane: &Lane) {
        self.frames.clear();
        self.roots.clear();
        self.store.truncate(ValueStore::default().mark());
        (self.lane, self.thread) = (index, lane.thread);
        (self.outer_count, self.outer_method) = (lane.parked.len(), lane.parked.last().map(|call| call.head.method));
    }

    #[inline(always)]
    fn push_entry_values(
        &mut self,
        signature: &Signature,
        definitions: &Definitions,
        reader: &mut Reader<'_>,
    ) -> Result<(), Corrupt> {
        let first_root = self.roots.len();
        self.push_uncaptured_slots(signature);
        for &(slot, primitive) in &signature.primitives {
            self.roots[first_root + slot] = self.store.position();
            self.primitive(primitive, reader)?;
        }
        for &slot in &signature.references {
            let tag = reader.number()?;
            if !(signature.is_constructor && slot == 0) {
                self.roots[first_root + slot] = self.reference(tag, definitions, reader)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn exit(
        &mut self,
        header: u64,
        signature: &Signature,
        definitions: &Definitions,
        reader: &mut Reader<'_>,
        observer: &mut impl Observer,
    ) -> Result<(), Corrupt> {
        let kind = header & 3;
        let result = self.store.position();
        match (kind, signature.result) {
            (event::RETURNED, ResultType::Void) => {}
            (event::RETURNED, ResultType::NotCaptured) | (event::ABANDONED, _) => self.store.push_not_captured(),
            (event::RETURNED, ResultType::Primitive(primitive)) => self.primitive(primitive, reader)?,
            (event::THREW, _) | (_, ResultType::Reference) => {
                self.reference(reader.number()?, definitions, reader)?;
            }
            _ => return Err(Corrupt),
        }
        let first_root = self.roots.len();
        if kind == event::ABANDONED {
            self.push_uncaptured_slots(signature);
        } else {
            for entry_root in first_root - signature.slots..first_root {
                self.roots.push(self.roots[entry_root]);
            }
            for &slot in &signature.references {
                let tag = reader.number()?;
                let is_unconstructed = kind == event::THREW && signature.is_constructor && slot == 0;
                if tag != tag::UNCHANGED {
                    let position = self.reference(tag, definitions, reader)?;
                    if !is_unconstructed {
                        self.roots[first_root + slot] = position;
                    }
                }
            }
        }
        let result = self.store.value(result);
        let outcome = match kind {
            event::RETURNED => {
                let value = (!matches!(signature.result, ResultType::Void)).then_some(result);
                Outcome::Returned { instruction: (header >> 2) as u32, value }
            }
            _ => Outcome::Threw(result),
        };
        self.end(signature, definitions, outcome, observer);
        self.pop();
        Ok(())
    }

    /// The innermost call's roots at exit must stand on top of those at entry.
    #[inline(always)]
    fn end(&self, signature: &Signature, definitions: &Definitions, outcome: Outcome, observer: &mut impl Observer) {
        let exit = Slots::new(&self.store, &self.roots[self.roots.len() - signature.slots..]);
        observer.ended(&self.innermost_call(signature, definitions), &Ending { outcome, exit });
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.roots.truncate(frame.first_root);
            self.store.truncate(frame.mark);
        }
    }

    #[inline(always)]
    fn innermost_call<'a>(&'a self, signature: &Signature, definitions: &'a Definitions) -> Call<'a> {
        let position = self.frames.len() - 1;
        let frame = &self.frames[position];
        Call {
            definitions,
            scenario: frame.head.scenario,
            thread: self.thread,
            lane: self.lane,
            nesting: self.outer_count + position,
            method: frame.head.method,
            enclosing: position.checked_sub(1).map(|outer| self.frames[outer].head.method).or(self.outer_method),
            site: frame.head.site,
            entry: Slots::new(&self.store, &self.roots[frame.first_root..frame.first_root + signature.slots]),
        }
    }

    #[inline(always)]
    fn push_uncaptured_slots(&mut self, signature: &Signature) {
        let not_captured = self.store.position();
        self.store.push_not_captured();
        self.roots.resize(self.roots.len() + signature.slots, not_captured);
    }

    #[inline(always)]
    fn primitive(&mut self, primitive: Option<Primitive>, reader: &mut Reader<'_>) -> Result<(), Corrupt> {
        let bits = reader.signed()?;
        match primitive {
            Some(primitive) => self.store.push_primitive(primitive, bits, None),
            None => self.store.push_masked(),
        }
        Ok(())
    }

    #[inline(always)]
    fn reference(&mut self, tag: u64, definitions: &Definitions, reader: &mut Reader<'_>) -> Result<u32, Corrupt> {
        let position = self.store.position();
        ValueDecoder { reader, store: &mut self.store, definitions }.reference(tag, 0)?;
        Ok(position)
    }
}

impl Signature {
    fn of(method: &crate::Method) -> Signature {
        let receiver = method.has_receiver().then_some(None);
        let parameters = method.parameters.iter().map(|parameter| Primitive::from_descriptor(&parameter.descriptor));
        let types: Vec<Option<Primitive>> = receiver.into_iter().chain(parameters).collect();
        let captured = || types.iter().copied().enumerate().filter(|_| method.has_values);
        let is_secret = |slot: usize| method.parameters[slot - usize::from(method.has_receiver())].is_secret;
        Signature {
            primitives: captured()
                .filter_map(|(slot, primitive)| Some((slot, Some(primitive?).filter(|_| !is_secret(slot)))))
                .collect(),
            references: captured().filter(|(_, primitive)| primitive.is_none()).map(|(slot, _)| slot).collect(),
            slots: types.len(),
            result: match Primitive::from_descriptor(&method.result) {
                _ if method.result == "V" => ResultType::Void,
                _ if !method.has_values => ResultType::NotCaptured,
                Some(primitive) => ResultType::Primitive((!method.has_secret_result).then_some(primitive)),
                None => ResultType::Reference,
            },
            is_constructor: method.kind == MethodKind::Constructor,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_was_once_long_gives_its_room_back() {
        let mut list = vec![0u8; 1 << 20];
        list.truncate(100);
        release_spare_room(&mut list);
        assert!(list.capacity() <= 200);
    }
}
