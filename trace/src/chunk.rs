//! A chunk: a run of whole events from one thread, and the slot of the buffer in which it is filled.
//!
//! A slot starts with four little-endian words: its [`State`], the thread, the scenario, and whether the thread must
//! ask for its scenario again before its next event.

use crate::wire::event;
use crate::{Reads, ScenarioId};

/// How many threads can be in the middle of an event at once.
pub const SLOTS: usize = 128;
pub const SLOT_BYTES: usize = 128 * 1024;
/// A cache line, so that events share none with the word that two threads contend for.
pub const SLOT_HEADER_BYTES: usize = 64;

/// The events of a chunk that only says that the thread's innermost call has ended in an unknown way.
pub const LOST_EXIT: [u8; 4] = {
    let header = event::ABANDONED as u32 | (Reads::GAPS.0 as u32) << event::READS_SHIFT;
    ((header << 1 | 1) << 3).to_le_bytes()
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chunk<'a> {
    /// Numbers the chunks of a JVM from 1, in the order in which they were begun.
    pub ticket: u64,
    pub thread: u64,
    pub scenario: ScenarioId,
    pub events: &'a [u8],
}

/// One word, so that a single store publishes an event and a single compare-and-swap takes the slot back:
/// the ticket, then 22 bits for the end of the last whole event, then two flags. Zero is a free slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State(pub u64);

impl State {
    /// The thread is in the middle of an event.
    pub const WRITING: u64 = 1;
    /// The slot was taken from its thread.
    pub const SEALED: u64 = 2;

    pub fn leased(ticket: u64) -> State {
        State(ticket << 24 | (SLOT_HEADER_BYTES as u64) << 2)
    }

    pub fn ticket(self) -> u64 {
        self.0 >> 24
    }

    /// The offset in the slot at which its whole events end.
    pub fn end(self) -> usize {
        (self.0 >> 2) as usize & ((1 << 22) - 1)
    }
}

impl<'a> Chunk<'a> {
    /// The whole events in a slot that nobody writes to any more. `None` if it is free.
    pub fn in_slot(slot: &'a [u8]) -> Option<Chunk<'a>> {
        let ([state, thread, scenario, ..], _) = slot.as_chunks::<8>() else { return None };
        let state = State(u64::from_le_bytes(*state));
        Some(Chunk {
            ticket: state.ticket(),
            thread: u64::from_le_bytes(*thread),
            scenario: ScenarioId(u64::from_le_bytes(*scenario) as u32),
            events: slot.get(SLOT_HEADER_BYTES..state.end())?,
        })
    }
}
