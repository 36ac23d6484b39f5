//! From chunks to calls: pairs each exit with its entry, thread by thread.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::chunk::Chunk;
use crate::open_calls::{Exit, Frame, Head, OpenCalls, Surroundings};
use crate::repeats::Repeater;
use crate::signature::Signature;
use crate::wire::{Corrupt, Reader, event};
use crate::{
    CODE_BITS, Conclusion, Definition, Definitions, ForkCode, MethodId, Observer, PathStep, RoutineId, SiteId, Tally,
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
    calls: OpenCalls,
    repeater: Repeater,
    /// Of scenarios that left a call open on some thread.
    postponed: Vec<Conclusion>,
    tally: Tally,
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
        self.turn_to(index);
        let mut reader = Reader::new(chunk.events);
        let mut has_resumed = false;
        while !reader.is_empty() {
            let mut header = reader.tag()?;
            let (frame, signature) = if header & 3 == event::ENTERED {
                let signature = self.signatures.get((header >> 2) as usize).ok_or(Corrupt)?;
                let (method, site) = (MethodId((header >> 2) as u32), (reader.tag()? as usize).wrapping_sub(1));
                let site = self.definitions.is_caller(site, method).then_some(SiteId(site as u32));
                let head = Head { method, site, scenario: chunk.scenario };
                let frame = self.calls.enter(head, signature, &self.definitions, &mut reader, observer)?;
                // Most calls make no calls, and their frames need never be stored.
                let mut after = reader;
                match after.tag() {
                    Ok(next) if next & 3 != event::ENTERED && !matches!(next, event::CONFIGURED | event::STEPPED) => {
                        (header, reader) = (next, after)
                    }
                    _ => {
                        self.calls.push(frame);
                        continue;
                    }
                }
                (frame, signature)
            } else if header == event::CONFIGURED {
                observer.configured(chunk.scenario, reader.number()?);
                continue;
            } else if header == event::STEPPED {
                let (site, previous, state) = (reader.number()?, ForkCode(reader.number()? as u16), reader.number()?);
                let (routine, fork) = (RoutineId((site >> CODE_BITS) as u32), ForkCode(site as u16 % (1 << CODE_BITS)));
                self.definitions.routines.get(routine.index()).ok_or(Corrupt)?;
                observer.stepped(&self.definitions, chunk.scenario, routine, PathStep { fork, previous, state });
                continue;
            } else if let Some(frame) = self.calls.pop() {
                (frame, &self.signatures[frame.head.method.index()])
            } else {
                reader = self.exit_parked(index, header, reader, observer)?;
                has_resumed = true;
                continue;
            };
            let exit = Exit { header, frame, entry_bytes: chunk.events, repeater: Some(&mut self.repeater) };
            self.calls.exit(exit, signature, &self.definitions, &mut reader, observer)?;
        }
        self.park(index, chunk);
        if self.lanes[index].parked.is_empty() {
            self.lane_of_thread.remove(&chunk.thread);
            self.free_lanes.push(index);
        }
        if has_resumed {
            self.pass_conclusions_on(observer);
        }
        Ok(())
    }

    /// Comes after the scenario's last chunk. The observer hears of it once all the calls that began in it have ended.
    pub fn conclude(&mut self, conclusion: Conclusion, observer: &mut impl Observer) -> Result<(), Corrupt> {
        let is_named = self.definitions.scenario(conclusion.scenario).is_some();
        let test = self.definitions.test(conclusion.scenario).filter(|_| is_named).ok_or(Corrupt)?;
        self.tally.count(conclusion.verdict, test.is_fixture);
        self.postponed.push(conclusion);
        self.pass_conclusions_on(observer);
        Ok(())
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Ends the calls that are still open, as [`crate::Outcome::Unfinished`].
    pub fn finish(&mut self, observer: &mut impl Observer) {
        for index in 0..self.lanes.len() {
            while let Ok((Frame { head, .. }, values)) = self.resume(index) {
                self.calls.end_unfinished(head, &self.signatures[head.method.index()], &self.definitions, observer);
                self.lanes[index].entries.truncate(values);
            }
        }
        self.pass_conclusions_on(observer);
    }

    fn pass_conclusions_on(&mut self, observer: &mut impl Observer) {
        if self.postponed.is_empty() {
            return;
        }
        let open: FxHashSet<_> =
            self.lanes.iter().flat_map(|lane| &lane.parked).map(|call| call.head.scenario).collect();
        for conclusion in self.postponed.extract_if(.., |conclusion| !open.contains(&conclusion.scenario)) {
            observer.concluded(&self.definitions, conclusion);
        }
    }

    fn turn_to(&mut self, index: usize) {
        let Lane { thread, parked, .. } = &self.lanes[index];
        let enclosing = parked.last().map(|call| call.head.method);
        self.calls.turn_to(Surroundings { lane: index, thread: *thread, nesting: parked.len(), enclosing });
    }

    fn park(&mut self, index: usize, chunk: &Chunk<'_>) {
        let lane = &mut self.lanes[index];
        for (head, values) in self.calls.as_written(chunk.events) {
            let kept = if self.parked_bytes + values.len() <= MAX_PARKED_BYTES { values } else { &[] };
            self.parked_bytes += kept.len();
            lane.entries.extend_from_slice(kept);
            lane.parked.push(ParkedCall { head, length: kept.len() as u32 });
        }
        release_spare_room(&mut lane.entries);
        release_spare_room(&mut lane.parked);
    }

    #[cold]
    fn exit_parked<'bytes>(
        &mut self,
        index: usize,
        header: u64,
        mut reader: Reader<'bytes>,
        observer: &mut impl Observer,
    ) -> Result<Reader<'bytes>, Corrupt> {
        let (frame, values) = self.resume(index)?;
        let (signature, entries) = (&self.signatures[frame.head.method.index()], &mut self.lanes[index].entries);
        let exit = Exit { header, frame, entry_bytes: &entries[values..], repeater: None };
        self.calls.exit(exit, signature, &self.definitions, &mut reader, observer)?;
        entries.truncate(values);
        Ok(reader)
    }

    /// Decodes the lane's innermost call again, so that it can end. Also gives where its values start in the lane's
    /// `entries`, which the caller cuts there once it has ended.
    fn resume(&mut self, index: usize) -> Result<(Frame, usize), Corrupt> {
        let ParkedCall { head, length } = self.lanes[index].parked.pop().ok_or(Corrupt)?;
        self.turn_to(index);
        let entries = &self.lanes[index].entries;
        let start = entries.len() - length as usize;
        self.parked_bytes -= length as usize;
        let signature = &self.signatures[head.method.index()];
        Ok((self.calls.reopen(head, signature, &self.definitions, &entries[start..])?, start))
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
