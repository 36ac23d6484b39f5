//! The open calls of the chunk at hand, with their values at entry.

use crate::repeats::Repeater;
use crate::signature::{ResultType, Signature};
use crate::value_decoder::ValueDecoder;
use crate::value_store::{Kind, Mark};
use crate::wire::{Corrupt, Reader, event, tag};
use crate::{Call, Definitions, Ending, MethodId, Observer, Outcome, Reads, ScenarioId, SiteId, Slots, ValueStore};

#[derive(Default)]
pub(crate) struct OpenCalls {
    surroundings: Surroundings,
    /// The calls that enclose the one at hand.
    frames: Vec<Frame>,
    store: ValueStore,
    /// For each slot of each open call, its value's position in the store and the bytes that it came from. Both tables
    /// only grow, and hold stale entries from `slots` on.
    roots: Vec<u32>,
    sources: Vec<Source>,
    slots: usize,
}

/// The thread, and its calls that began in earlier chunks.
#[derive(Default)]
pub(crate) struct Surroundings {
    pub lane: usize,
    pub thread: u64,
    pub nesting: usize,
    pub enclosing: Option<MethodId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub method: MethodId,
    pub site: Option<SiteId>,
    pub scenario: ScenarioId,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub head: Head,
    mark: Mark,
    values: Source,
}

/// An exit event, with the call that it ends.
pub(crate) struct Exit<'bytes> {
    pub header: u64,
    pub frame: Frame,
    /// All the bytes of the reader from which the call's entry came.
    pub entry_bytes: &'bytes [u8],
    /// `None` for a call of an earlier chunk, which may have had another scenario.
    pub repeater: Option<&'bytes mut Repeater>,
}

/// Some of a reader's bytes, by how many were left before and after them.
#[derive(Clone, Copy, Default)]
struct Source {
    before: u32,
    after: u32,
}

/// The store's first value.
const NOT_CAPTURED: u32 = 0;

impl OpenCalls {
    pub fn turn_to(&mut self, surroundings: Surroundings) {
        self.surroundings = surroundings;
        self.frames.clear();
        self.slots = 0;
        self.store.truncate(ValueStore::default().mark());
        self.store.push_not_captured();
    }

    #[inline(always)]
    pub fn push(&mut self, frame: Frame) {
        self.frames.push(frame);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Frame> {
        self.frames.pop()
    }

    /// Each call with the bytes of its values, outermost first.
    pub fn as_written<'bytes>(&self, events: &'bytes [u8]) -> impl Iterator<Item = (Head, &'bytes [u8])> {
        self.frames.iter().map(move |frame| (frame.head, frame.values.within(events)))
    }

    #[inline(always)]
    pub fn enter(
        &mut self,
        head: Head,
        signature: &Signature,
        definitions: &Definitions,
        reader: &mut Reader<'_>,
        observer: &mut impl Observer,
    ) -> Result<Frame, Corrupt> {
        let (mark, start) = (self.store.mark(), *reader);
        self.add_slots(signature);
        self.entry_values(signature, definitions, reader)?;
        observer.entered(&self.call(head, signature, definitions));
        Ok(Frame { head, mark, values: Source::between(start, *reader) })
    }

    /// For a call that was entered in an earlier chunk. `values` is empty if they were not kept.
    pub fn reopen(
        &mut self,
        head: Head,
        signature: &Signature,
        definitions: &Definitions,
        values: &[u8],
    ) -> Result<Frame, Corrupt> {
        let mark = self.store.mark();
        self.add_slots(signature);
        self.roots[..signature.slots].fill(NOT_CAPTURED);
        self.sources[..signature.slots].fill(Source::default());
        if !values.is_empty() {
            self.entry_values(signature, definitions, &mut Reader::new(values))?;
        }
        Ok(Frame { head, mark, values: Source::default() })
    }

    #[inline(always)]
    pub fn exit(
        &mut self,
        Exit { header, frame: Frame { head, mark, .. }, entry_bytes, repeater }: Exit<'_>,
        signature: &Signature,
        definitions: &Definitions,
        reader: &mut Reader<'_>,
        observer: &mut impl Observer,
    ) -> Result<(), Corrupt> {
        let (outcome, exit_roots) = if header & 3 == event::RETURNED {
            let result = match signature.result {
                ResultType::Primitive(kind) => Some(self.primitive(kind, reader)?),
                ResultType::Reference => Some(self.reference(definitions, reader)?),
                ResultType::NotCaptured => Some(NOT_CAPTURED),
                ResultType::Void => None,
            };
            let exit_roots = self.exit_roots(false, signature, definitions, entry_bytes, reader)?;
            let value = result.map(|result| self.store.value(result));
            (Outcome::Returned { instruction: u32::from((header >> 2) as u16), value }, exit_roots)
        } else {
            let (exception, exit_roots);
            (exception, exit_roots, *reader) = self.thrown(header, signature, definitions, entry_bytes, *reader)?;
            (Outcome::Threw(self.store.value(exception)), exit_roots)
        };
        let exit = self.slots_at(exit_roots, signature);
        let reads = Reads((header >> event::READS_SHIFT) as u8);
        let (call, ending) = (self.call(head, signature, definitions), Ending { outcome, exit, reads });
        observer.ended(&call, &ending);
        if let Some(repeater) = repeater
            && repeater.is_due(head.method)
        {
            *reader = repeater.follow((&call, &ending), signature, *reader, observer);
        }
        self.slots -= signature.slots;
        self.store.truncate(mark);
        Ok(())
    }

    /// Ends a call that was just reopened.
    pub fn end_unfinished(
        &mut self,
        head: Head,
        signature: &Signature,
        definitions: &Definitions,
        observer: &mut impl Observer,
    ) {
        let exit_roots = self.uncaptured_exit_roots(signature);
        let ending = Ending {
            outcome: Outcome::Unfinished,
            exit: self.slots_at(exit_roots, signature),
            reads: Reads::default(),
        };
        observer.ended(&self.call(head, signature, definitions), &ending);
    }

    /// Leaves as much room again above them, for the roots at exit.
    #[inline(always)]
    fn add_slots(&mut self, signature: &Signature) {
        self.slots += signature.slots;
        let room = self.slots + signature.slots;
        if self.roots.len() < room {
            self.roots.resize(room, NOT_CAPTURED);
            self.sources.resize(room, Source::default());
        }
    }

    #[inline(always)]
    fn entry_values(
        &mut self,
        signature: &Signature,
        definitions: &Definitions,
        reader: &mut Reader<'_>,
    ) -> Result<(), Corrupt> {
        let first = self.slots - signature.slots;
        if !signature.has_values {
            self.roots[first..self.slots].fill(NOT_CAPTURED);
        }
        for &(slot, kind) in &signature.primitives {
            self.roots[first + slot] = self.primitive(kind, reader)?;
        }
        for &slot in &signature.references {
            (self.roots[first + slot], self.sources[first + slot]) = if signature.is_constructor && slot == 0 {
                reader.tag()?;
                (NOT_CAPTURED, Source::default())
            } else {
                let start = *reader;
                (self.reference(definitions, reader)?, Source::between(start, *reader))
            };
        }
        Ok(())
    }

    /// The exception's position, and where the roots at exit start.
    #[cold]
    fn thrown<'bytes>(
        &mut self,
        header: u64,
        signature: &Signature,
        definitions: &Definitions,
        entry_bytes: &[u8],
        mut reader: Reader<'bytes>,
    ) -> Result<(u32, usize, Reader<'bytes>), Corrupt> {
        if header & 3 == event::ABANDONED {
            return Ok((NOT_CAPTURED, self.uncaptured_exit_roots(signature), reader));
        }
        let exception = self.reference(definitions, &mut reader)?;
        let exit_roots = self.exit_roots(signature.is_constructor, signature, definitions, entry_bytes, &mut reader)?;
        Ok((exception, exit_roots, reader))
    }

    /// Where the roots at exit start: at those of the entry, if nothing changed.
    #[inline(always)]
    fn exit_roots(
        &mut self,
        is_unconstructed: bool,
        signature: &Signature,
        definitions: &Definitions,
        entry_bytes: &[u8],
        reader: &mut Reader<'_>,
    ) -> Result<usize, Corrupt> {
        let entry = self.slots - signature.slots;
        let mut exit = entry;
        for &slot in &signature.references {
            if self.skip_unchanged(entry + slot, entry_bytes, reader)? {
                continue;
            }
            let position = self.reference(definitions, reader)?;
            if exit == entry {
                exit = self.slots;
                self.roots.copy_within(entry..exit, exit);
            }
            if !(is_unconstructed && slot == 0) {
                self.roots[exit + slot] = position;
            }
        }
        Ok(exit)
    }

    /// Passes over a reference that reads as it did at entry. The shim says so where it still has the entry's bytes.
    /// Otherwise it is enough that they come next, since a value's bytes mark their own end.
    #[inline(always)]
    fn skip_unchanged(&mut self, slot: usize, entry_bytes: &[u8], reader: &mut Reader<'_>) -> Result<bool, Corrupt> {
        let (at_entry, mut at_exit) = (self.sources[slot].within(entry_bytes), *reader);
        match at_exit.tag()? {
            tag::UNCHANGED => {}
            _ if at_entry.is_empty() => return Ok(false),
            tag::IDENTIFIED => {
                let (mut at_entry, id, turn) = (Reader::new(at_entry), at_exit.number()?, at_exit.number()?);
                if at_entry.tag()? != tag::IDENTIFIED || at_entry.number()? != id {
                    return Ok(false);
                }
                let _turn_at_entry = at_entry.number()?;
                if !at_exit.skip(at_entry.rest()) && at_exit.tag()? != tag::UNCHANGED {
                    return Ok(false);
                }
                self.store.set_turn(self.roots[slot], turn as u32);
            }
            _ => return Ok(reader.skip(at_entry)),
        }
        *reader = at_exit;
        Ok(true)
    }

    fn uncaptured_exit_roots(&mut self, signature: &Signature) -> usize {
        self.roots[self.slots..][..signature.slots].fill(NOT_CAPTURED);
        self.slots
    }

    /// The call whose slots are on top.
    #[inline(always)]
    fn call<'a>(&'a self, head: Head, signature: &Signature, definitions: &'a Definitions) -> Call<'a> {
        Call {
            definitions,
            scenario: head.scenario,
            thread: self.surroundings.thread,
            lane: self.surroundings.lane,
            nesting: self.surroundings.nesting + self.frames.len(),
            method: head.method,
            enclosing: self.frames.last().map(|frame| frame.head.method).or(self.surroundings.enclosing),
            site: head.site,
            entry: self.slots_at(self.slots - signature.slots, signature),
        }
    }

    #[inline(always)]
    fn slots_at(&self, first: usize, signature: &Signature) -> Slots<'_> {
        Slots::new(&self.store, &self.roots[first..first + signature.slots])
    }

    #[inline(always)]
    fn primitive(&mut self, kind: Kind, reader: &mut Reader<'_>) -> Result<u32, Corrupt> {
        let position = self.store.position();
        self.store.push(kind, None, reader.signed()? as u64, 0);
        Ok(position)
    }

    #[inline(always)]
    fn reference(&mut self, definitions: &Definitions, reader: &mut Reader<'_>) -> Result<u32, Corrupt> {
        let (position, tag) = (self.store.position(), reader.tag()?);
        ValueDecoder { store: &mut self.store, definitions }.reference(tag, reader, 0)?;
        Ok(position)
    }
}

impl Source {
    #[inline(always)]
    fn between(before: Reader<'_>, after: Reader<'_>) -> Source {
        Source { before: before.rest().len() as u32, after: after.rest().len() as u32 }
    }

    #[inline(always)]
    fn within(self, bytes: &[u8]) -> &[u8] {
        &bytes[bytes.len() - self.before as usize..bytes.len() - self.after as usize]
    }
}
