//! One bounded mapping, whose slots are leased to threads. The shim's `EventWriter` is the other side.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use memmap2::{MmapOptions, MmapRaw};
use parking_lot::{Condvar, Mutex, MutexGuard};
use precedent_trace::chunk::{Chunk, LOST_EXIT, SLOT_BYTES, SLOT_HEADER_BYTES, SLOTS, State};
use precedent_trace::{Conclusion, ScenarioId};

pub const BUFFER_BYTES: usize = SLOTS * SLOT_BYTES;

/// A thread that was in the middle of an event keeps its slot, and tells nobody when it is done.
const RETRY: Duration = Duration::from_millis(5);

/// Reading every thread's slot holds them all up, which a service with a new token for each request cannot afford.
const WIDE_REWRITES: u64 = 256;
/// The shim's `Flattener.MAX_EVENT_BYTES`.
const MAX_EVENT_BYTES: usize = 56 * 1024;

/// Threads that may not wait start to take back idle slots when this few are free, so that the analysis is ahead of them.
const LOW_WATER: usize = SLOTS / 4;

// Words of a slot's header.
const SCENARIO: usize = 2;
const IS_OUTDATED: usize = 3;

pub struct Buffer {
    mapping: MmapRaw,
    leases: Mutex<Leases>,
    slot_freed: Condvar,
    /// Only one thread looks for a slot at a time. Thousands that all did so would starve the analysis.
    line: Mutex<()>,
    may_wait: bool,
    hand_over: Box<dyn Fn(Handed) + Send + Sync>,
}

pub enum Handed {
    Slot(Sealed),
    /// Follows all the slots of its scenario.
    Conclusion(Conclusion),
}

pub enum Refusal {
    NoRoom,
    Closed,
}

/// A slot that was taken from its thread, and is not yet free.
pub struct Sealed {
    /// `None` for a lost exit.
    slot: Option<usize>,
    state: State,
    thread: u64,
    pub thread_name: String,
}

struct Leases {
    /// The last one freed is leased first, so that few pages are ever touched.
    free: Vec<usize>,
    /// Each leased slot and its thread, oldest first.
    leased: Vec<(usize, u64)>,
    /// By slot.
    thread_names: Vec<String>,
    /// Each waits for a thread that was in the middle of an event when its scenario ended.
    conclusions: Vec<Conclusion>,
    last_ticket: u64,
    rewrites: u64,
    is_closed: bool,
}

impl Buffer {
    /// In a file, the events outlive `kill -9`. `hand_over` gets each thread's slots in order.
    pub fn new(
        file: Option<&File>,
        may_wait: bool,
        hand_over: impl Fn(Handed) + Send + Sync + 'static,
    ) -> io::Result<Buffer> {
        let mapping = match file {
            Some(file) => {
                precedent_os::reserve_blocks(file, BUFFER_BYTES)?;
                MmapOptions::new().len(BUFFER_BYTES).map_raw(file)?
            }
            None => MmapOptions::new().len(BUFFER_BYTES).map_anon()?.into(),
        };
        let leases = Leases {
            free: (0..SLOTS).rev().collect(),
            leased: Vec::new(),
            thread_names: vec![String::new(); SLOTS],
            conclusions: Vec::new(),
            last_ticket: 0,
            rewrites: 0,
            is_closed: false,
        };
        let (slot_freed, line) = Default::default();
        Ok(Buffer { mapping, leases: Mutex::new(leases), slot_freed, line, may_wait, hand_over: Box::new(hand_over) })
    }

    pub fn address(&self) -> usize {
        self.mapping.as_ptr() as usize
    }

    /// Takes the thread's slot, if it has one, and gives the address of an empty one.
    pub fn lease(&self, thread: u64, name: String, scenario: impl FnOnce() -> ScenarioId) -> Result<usize, Refusal> {
        let mut leases = self.leases.lock();
        let own = leases.leased.iter().find(|&&(_, holder)| holder == thread);
        let filled = own.map_or(0, |&(slot, _)| State(self.word(slot, 0).load(Ordering::Relaxed)).end());
        self.seal(&mut leases, |holder, _| holder == thread);
        if !self.may_wait && leases.free.len() <= LOW_WATER {
            self.seal(&mut leases, is_idle);
        } else if leases.free.is_empty() {
            let _first_in_line = MutexGuard::unlocked(&mut leases, || self.line.lock());
            while leases.free.is_empty() && !leases.is_closed {
                self.seal(&mut leases, is_idle);
                self.slot_freed.wait_for(&mut leases, RETRY);
            }
        }
        if leases.is_closed {
            return Err(Refusal::Closed);
        }
        let slot = leases.free.pop().ok_or(Refusal::NoRoom)?;
        leases.thread_names[slot] = name;
        leases.leased.push((slot, thread));
        leases.last_ticket += 1;
        self.word(slot, 1).store(thread, Ordering::Relaxed);
        // Asked under the lock, so that no slot is leased to a scenario whose conclusion has been handed over.
        self.word(slot, SCENARIO).store(scenario().0.into(), Ordering::Relaxed);
        self.word(slot, IS_OUTDATED).store(0, Ordering::Relaxed);
        self.word(slot, 0).store(State::leased(leases.last_ticket).0 | State::WRITING, Ordering::Release);
        drop(leases);
        // The analysis's core last held these cache lines. The compare-and-swap of each event would wait for them one by
        // one, so a busy thread claims them here in one stream.
        let claimed = filled.clamp(SLOT_HEADER_BYTES, SLOT_BYTES) - SLOT_HEADER_BYTES;
        // SAFETY: the range lies in the slot, which has no events yet and is marked as being written by this thread.
        unsafe { self.mapping.as_mut_ptr().add(slot * SLOT_BYTES + SLOT_HEADER_BYTES).write_bytes(0, claimed) };
        Ok(self.address() + slot * SLOT_BYTES)
    }

    /// For a thread that was just refused a slot. It may never ask again, and its call would then stay open for good.
    pub fn lose_exit(&self, thread: u64) {
        let mut leases = self.leases.lock();
        leases.last_ticket += 1;
        let state = State::leased(leases.last_ticket);
        (self.hand_over)(Handed::Slot(Sealed { slot: None, state, thread, thread_name: String::new() }));
    }

    /// Lets `change` at the events that the analysis has not been given: all of those of the thread, which must be in
    /// the middle of an event, and the first few times those of the other threads too.
    pub fn rewrite(&self, thread: u64, change: impl Fn(&mut [u8])) {
        let mut leases = self.leases.lock();
        leases.rewrites += 1;
        for &(slot, holder) in
            leases.leased.iter().filter(|(_, holder)| *holder == thread || leases.rewrites <= WIDE_REWRITES)
        {
            let published = State(self.word(slot, 0).load(Ordering::Acquire)).end();
            let end = if holder == thread { published + MAX_EVENT_BYTES } else { published };
            let length = end.clamp(SLOT_HEADER_BYTES, SLOT_BYTES) - SLOT_HEADER_BYTES;
            // SAFETY: the range lies in the slot, which the lock keeps from the analysis. Another thread only writes
            // past what it has published, and the caller is not writing now.
            change(unsafe {
                std::slice::from_raw_parts_mut(
                    self.mapping.as_mut_ptr().add(slot * SLOT_BYTES + SLOT_HEADER_BYTES),
                    length,
                )
            });
        }
    }

    /// Takes back the slots that are only partly filled.
    pub fn collect(&self) {
        self.seal(&mut self.leases.lock(), is_idle);
    }

    /// Makes every thread lease a new slot for its next event, since a slot holds the events of one scenario.
    pub fn change_scenarios(&self, concluded: Vec<Conclusion>) {
        let mut leases = self.leases.lock();
        leases.leased.iter().for_each(|&(slot, _)| self.word(slot, IS_OUTDATED).store(1, Ordering::Relaxed));
        leases.conclusions.extend(concluded);
        self.seal(&mut leases, is_idle);
    }

    /// Takes back every slot, with the events in it that are whole. None is leased again, so a thread that is in the
    /// middle of an event overwrites nothing.
    pub fn close(&self) {
        let mut leases = self.leases.lock();
        leases.is_closed = true;
        self.seal(&mut leases, |_, _| true);
        self.slot_freed.notify_all();
    }

    /// Reads a sealed slot, and frees it.
    pub fn consume<T>(&self, sealed: Sealed, read: impl FnOnce(Chunk<'_>) -> T) -> T {
        let Sealed { slot, state, thread, .. } = sealed;
        let Some(slot) = slot else {
            return read(Chunk { ticket: state.ticket(), thread, scenario: ScenarioId::default(), events: &LOST_EXIT });
        };
        let length = state.end().clamp(SLOT_HEADER_BYTES, SLOT_BYTES) - SLOT_HEADER_BYTES;
        // SAFETY: the range lies in the slot. Its thread published these bytes, and only ever writes past them.
        let events = unsafe {
            std::slice::from_raw_parts(self.mapping.as_ptr().add(slot * SLOT_BYTES + SLOT_HEADER_BYTES), length)
        };
        let result = read(Chunk { ticket: state.ticket(), thread, scenario: self.scenario(slot), events });
        self.word(slot, 0).store(0, Ordering::Release);
        self.leases.lock().free.push(slot);
        self.slot_freed.notify_one();
        result
    }

    fn seal(&self, leases: &mut Leases, should_take: impl Fn(u64, State) -> bool) {
        leases.leased.retain(|&(slot, thread)| {
            let take = |word: u64| should_take(thread, State(word)).then_some(word | State::SEALED);
            let taken = self.word(slot, 0).try_update(Ordering::AcqRel, Ordering::Acquire, take);
            let Ok(word) = taken else { return true };
            let thread_name = std::mem::take(&mut leases.thread_names[slot]);
            (self.hand_over)(Handed::Slot(Sealed { slot: Some(slot), state: State(word), thread, thread_name }));
            false
        });
        let is_ready = |conclusion: &mut Conclusion| {
            leases.leased.iter().all(|&(slot, _)| self.scenario(slot) != conclusion.scenario)
        };
        leases.conclusions.extract_if(.., is_ready).for_each(|ready| (self.hand_over)(Handed::Conclusion(ready)));
    }

    fn scenario(&self, slot: usize) -> ScenarioId {
        ScenarioId(self.word(slot, SCENARIO).load(Ordering::Relaxed) as u32)
    }

    fn word(&self, slot: usize, index: usize) -> &AtomicU64 {
        // SAFETY: a slot's header is aligned and inside the mapping, and the shim also accesses it atomically.
        unsafe { AtomicU64::from_ptr(self.mapping.as_mut_ptr().add(slot * SLOT_BYTES).cast::<u64>().add(index)) }
    }
}

fn is_idle(_thread: u64, state: State) -> bool {
    state.0 & State::WRITING == 0
}
