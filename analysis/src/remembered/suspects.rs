//! Finds the call that left an object in another state, where no getter shows that.
//!
//! A call that ran only unchanged code cannot have a new outcome of its own making. Some earlier call on its objects ran
//! changed code, and that one is the cause.

use precedent_trace::MethodId;
use rustc_hash::FxHashMap;

use super::histories::FamilyId;
use super::open_call::Ended;
use crate::finding_log::Occurrence;

#[derive(Default)]
pub(super) struct Suspects(FxHashMap<FamilyId, Suspect>);

#[derive(Clone, Copy)]
struct Suspect {
    latest: Occurrence,
    /// `None` if calls to several methods ran changed code.
    only_method: Option<MethodId>,
}

impl Suspects {
    pub fn note(&mut self, call: &Ended, occurrence: Occurrence) {
        if !call.ran_rewritten_code && self.0.is_empty() {
            return;
        }
        let own =
            call.ran_rewritten_code.then_some(Suspect { latest: occurrence, only_method: Some(occurrence.method) });
        if let Some(suspect) = self.of(call).into_iter().chain(own).reduce(Suspect::with) {
            self.0.extend(call.written.iter().map(|&family| (family, suspect)));
        }
    }

    /// Where several methods have changed, and several were called, none is more likely than the next.
    pub fn culprit(&self, call: &Ended, rewritten_methods: usize) -> Option<Occurrence> {
        let suspect = self.of(call).filter(|_| !call.ran_rewritten_code)?;
        (suspect.only_method.is_some() || rewritten_methods == 1).then_some(suspect.latest)
    }

    fn of(&self, call: &Ended) -> Option<Suspect> {
        call.reach.iter().filter_map(|family| self.0.get(family).copied()).reduce(Suspect::with)
    }
}

impl Suspect {
    fn with(self, other: Suspect) -> Suspect {
        Suspect {
            latest: if other.latest.position > self.latest.position { other.latest } else { self.latest },
            only_method: self.only_method.filter(|_| self.only_method == other.only_method),
        }
    }
}
