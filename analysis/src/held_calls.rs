//! Copies of a test's calls, kept until its verdict says whether they are learned.

use precedent_trace::{Call, Definitions, Ending, MethodId, Outcome, Reads, ScenarioId, SiteId, Slots, ValueStore};

/// About 6 MB, and more with long texts. A test that does more has paid for a learner of its own.
const MAX_VALUES: u32 = 1 << 18;

#[derive(Default)]
pub(crate) struct HeldCalls {
    calls: Vec<Held>,
    store: ValueStore,
    /// For each call, its slots at entry and then at exit.
    roots: Vec<u32>,
}

struct Held {
    scenario: ScenarioId,
    thread: u64,
    lane: usize,
    nesting: usize,
    method: MethodId,
    enclosing: Option<MethodId>,
    site: Option<SiteId>,
    slots: usize,
    outcome: HeldOutcome,
    reads: Reads,
}

enum HeldOutcome {
    Returned(u32, Option<u32>),
    Threw(u32),
    Unfinished,
}

impl HeldCalls {
    pub fn is_full(&self) -> bool {
        self.store.position() as usize + self.calls.len() > MAX_VALUES as usize
    }

    pub fn push(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let (store, first) = (&mut self.store, self.roots.len());
        self.roots.extend(call.entry.iter().map(|value| store.push_copy(value)));
        let slots = self.roots.len() - first;
        for (slot, (entry, exit)) in call.entry.iter().zip(ending.exit.iter()).enumerate() {
            // Sharing a place is what marks a value as unchanged.
            let root = if entry.is_stored_with(exit) { self.roots[first + slot] } else { store.push_copy(exit) };
            self.roots.push(root);
        }
        let outcome = match ending.outcome {
            Outcome::Returned { instruction, value } => {
                HeldOutcome::Returned(instruction, value.map(|value| store.push_copy(value)))
            }
            Outcome::Threw(exception) => HeldOutcome::Threw(store.push_copy(exception)),
            Outcome::Unfinished => HeldOutcome::Unfinished,
        };
        let Call { scenario, thread, lane, nesting, method, enclosing, site, .. } = *call;
        let reads = ending.reads;
        self.calls.push(Held { scenario, thread, lane, nesting, method, enclosing, site, slots, outcome, reads });
    }

    /// In the order in which they ended.
    pub fn replay(self, definitions: &Definitions, mut observe: impl FnMut(&Call<'_>, &Ending<'_>)) {
        let (store, mut roots) = (&self.store, &self.roots[..]);
        for Held { scenario, thread, lane, nesting, method, enclosing, site, slots, outcome, reads } in self.calls {
            let [entry, exit] = [&roots[..slots], &roots[slots..2 * slots]].map(|roots| Slots::new(store, roots));
            roots = &roots[2 * slots..];
            let outcome = match outcome {
                HeldOutcome::Returned(instruction, value) => {
                    Outcome::Returned { instruction, value: value.map(|value| store.value(value)) }
                }
                HeldOutcome::Threw(exception) => Outcome::Threw(store.value(exception)),
                HeldOutcome::Unfinished => Outcome::Unfinished,
            };
            let call = Call { definitions, scenario, thread, lane, nesting, method, enclosing, site, entry };
            observe(&call, &Ending { outcome, exit, reads });
        }
    }
}
