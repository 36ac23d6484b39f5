//! Keeps the shallow profile within its budget. The shim's `Sampler` is the other side.
//!
//! At each tick every method is granted the same number of calls, so rare ones never run out and hot ones share the
//! rest. The grant follows the ratio of what the agent may spend to what it has spent.

use std::io;
use std::sync::atomic::{AtomicI32, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use memmap2::{MmapOptions, MmapRaw};

use crate::classes::MAX_METHODS;

/// The last is one of those that threads share.
const STRIPES: usize = 512 + 64;
const STRIPE_BYTES: usize = 64;
// A stripe's words.
const SKIPPED: usize = 0;
const NANOS: usize = 1;

const DEBT_LIMIT: i32 = 1000;
const UNTARGETED: i32 = i32::MAX;

/// Calls a tick that are checked whatever the budget, for a method that has not used up its earlier ones.
const RARE_GRANT: f64 = 5.0;
/// It is too short to time. This is what one adds to a service, whose caches are cold.
const SKIPPED_CALL_SECONDS: f64 = 30e-9;
const FIRST_GRANT: f64 = 100.0;
const MAX_GRANT: f64 = 1e6;

/// Only the pages that are used take memory.
pub struct Sampler {
    accounts: MmapRaw,
    methods: AtomicU32,
    /// A share of the process's CPU time.
    budget: f64,
}

#[repr(C)]
struct Account {
    debt: AtomicI32,
    component: AtomicU32,
}

/// The analysis thread's part.
pub struct Governor<'a> {
    sampler: &'a Sampler,
    grant: f64,
    /// The seconds that were allowed and not spent.
    credit: f64,
    last: Usage,
}

/// Since the start.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub skipped_calls: u64,
    /// By the application's threads.
    pub recording: Duration,
    pub analysis: Duration,
    pub process: Duration,
}

impl Sampler {
    pub fn new(percent: f64) -> io::Result<Sampler> {
        let accounts =
            MmapOptions::new().len(STRIPES * STRIPE_BYTES + MAX_METHODS * size_of::<Account>()).map_anon()?;
        Ok(Sampler { accounts: accounts.into(), methods: AtomicU32::new(0), budget: percent / 100.0 })
    }

    pub fn address(&self) -> usize {
        self.accounts.as_ptr() as usize
    }

    /// Must come before the method's first call.
    pub fn enrol(&self, method: u32, component: u32, is_targeted: bool) {
        self.account(method).component.store(component, Relaxed);
        self.account(method).debt.store(if is_targeted { 0 } else { UNTARGETED }, Relaxed);
        self.methods.fetch_max(method + 1, Relaxed);
    }

    pub fn count_skipped(&self) {
        self.tally(STRIPES - 1, SKIPPED).fetch_add(1, Relaxed);
    }

    fn account(&self, method: u32) -> &Account {
        assert!((method as usize) < MAX_METHODS);
        // SAFETY: it is aligned and inside the mapping, any bits are valid for it, and its fields are atomic.
        unsafe { &*self.accounts.as_mut_ptr().add(STRIPES * STRIPE_BYTES).cast::<Account>().add(method as usize) }
    }

    fn tally(&self, stripe: usize, word: usize) -> &AtomicU64 {
        // SAFETY: the word is aligned and inside the mapping, and the shim writes it whole.
        unsafe { AtomicU64::from_ptr(self.accounts.as_mut_ptr().add(stripe * STRIPE_BYTES).cast::<u64>().add(word)) }
    }

    fn total(&self, word: usize) -> u64 {
        (0..STRIPES).map(|stripe| self.tally(stripe, word).load(Relaxed)).sum()
    }
}

impl Usage {
    /// For the analysis thread to call.
    pub fn now(sampler: Option<&Sampler>) -> Usage {
        let total = |word| sampler.map_or(0, |sampler| sampler.total(word));
        Usage {
            skipped_calls: total(SKIPPED),
            recording: Duration::from_nanos(total(NANOS)),
            analysis: precedent_os::thread_cpu_time(),
            process: precedent_os::process_cpu_time(),
        }
    }

    fn own(&self) -> Duration {
        self.recording + self.analysis
    }
}

impl<'a> Governor<'a> {
    pub fn new(sampler: &'a Sampler) -> Governor<'a> {
        Governor { sampler, grant: FIRST_GRANT, credit: 0.0, last: Usage::default() }
    }

    pub fn tick(&mut self, usage: Usage) {
        self.adjust(usage);
        let (hot, rare) = (self.grant as i32, self.grant.max(RARE_GRANT) as i32);
        for debt in (0..self.sampler.methods.load(Relaxed)).map(|method| &self.sampler.account(method).debt) {
            match debt.load(Relaxed) {
                UNTARGETED => {}
                // The first calls are a right of their own, which the grant does not add to.
                0 if rare <= DEBT_LIMIT => {}
                DEBT_LIMIT.. => debt.store(DEBT_LIMIT - hot, Relaxed),
                owed => debt.store((owed - rare).max(DEBT_LIMIT - rare.max(DEBT_LIMIT)), Relaxed),
            }
        }
    }

    fn adjust(&mut self, usage: Usage) {
        let last = std::mem::replace(&mut self.last, usage);
        let spent = (usage.own() - last.own()).as_secs_f64();
        let budget = self.sampler.budget * (usage.process - last.process).as_secs_f64();
        // Sampling less makes skipping no cheaper, so it never gets under half.
        let allowed =
            budget - (SKIPPED_CALL_SECONDS * (usage.skipped_calls - last.skipped_calls) as f64).min(budget / 2.0);
        // Savings are small, or an idle hour would pay for a burst. Debts are larger, so that the mean holds.
        self.credit = (self.credit + allowed - spent).clamp(-16.0 * allowed, 2.0 * allowed);
        let change = ((allowed + self.credit / 8.0) / spent.max(f64::MIN_POSITIVE)).clamp(0.25, 2.0);
        if change < 1.0 || usage.skipped_calls > last.skipped_calls {
            self.grant = (self.grant * change).clamp(1.0, MAX_GRANT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_settles_on_the_budget_whatever_a_call_costs() {
        for call in [200, 5_000, 300_000].map(Duration::from_nanos) {
            let sampler = Sampler::new(2.0).unwrap();
            let (mut governor, mut usage) = (Governor::new(&sampler), Usage::default());
            let mut run = |ticks| {
                for _ in 0..ticks {
                    usage.process += Duration::from_millis(250);
                    usage.analysis += call * governor.grant as u32;
                    usage.skipped_calls += 1;
                    governor.tick(usage);
                }
                usage
            };
            let (warm, end) = (run(40), run(200));
            let share = (end.own() - warm.own()).div_duration_f64(end.process - warm.process);
            assert!((0.019..0.021).contains(&share), "{share} at {call:?}");
        }
    }
}
