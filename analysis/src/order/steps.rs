//! A sequence of calls as it grows: loops are cut short, and calls in hash order are put into the order of the code.

use precedent_trace::{Call, Definitions, SiteId};

use super::loops::{CALL_ROUNDS, surplus};
use super::{Names, Symbol};

/// After compression. A longer sequence has no order worth enforcing.
pub(crate) const MAX_LENGTH: usize = 200;

/// One call in a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Step {
    /// `FIRM`, or else the call is in hash order, and this is its site or `NO_SITE`.
    site: u32,
    symbol: Symbol,
}

const FIRM: u32 = u32::MAX;
const NO_SITE: u32 = u32::MAX - 1;

impl Step {
    pub fn firm(symbol: Symbol) -> Step {
        Step { site: FIRM, symbol }
    }

    /// Own code marks its calls, so one without a mark came through the JDK, as in `set.forEach(Listener::fire)`.
    #[inline(always)]
    pub fn of(call: &Call<'_>, symbol: Symbol) -> Step {
        // An imported trace has no watched classes, and no marks at all.
        let has_marks = || !call.definitions.classes().is_empty();
        let site = match (call.site, call.enclosing) {
            (Some(site), _) if call.definitions[site].is_in_hash_order => site.0,
            (None, Some(enclosing)) if call.definitions[enclosing].is_own_code() && has_marks() => NO_SITE,
            _ => FIRM,
        };
        Step { site, symbol }
    }

    pub(super) fn symbol(self) -> Symbol {
        self.symbol
    }

    /// `None` for a call in hash order.
    #[inline(always)]
    pub(super) fn firm_symbol(self) -> Option<Symbol> {
        (self.site == FIRM).then_some(self.symbol)
    }

    /// To the sequence that begins at `start`. A run of calls in hash order is kept as a set.
    #[inline]
    pub(super) fn append_to(self, steps: &mut Vec<Step>, start: usize) {
        let sequence = &steps[start..];
        if sequence.len() > MAX_LENGTH {
            return;
        }
        if self.site == FIRM {
            steps.push(self);
            steps.truncate(steps.len() - surplus(&steps[start..], CALL_ROUNDS));
        } else {
            let run = sequence.iter().rposition(|step| step.site == FIRM).map_or(0, |firm| firm + 1);
            if let Err(index) = sequence[run..].binary_search(&self) {
                steps.insert(start + run + index, self);
            }
        }
    }
}

/// The symbols, in an order that does not depend on how this run numbered them.
pub(super) fn settled(steps: &[Step], names: &Names, definitions: &Definitions) -> Vec<Symbol> {
    let mut steps = steps.to_vec();
    for run in steps.chunk_by_mut(|left, right| left.site != FIRM && right.site != FIRM).filter(|run| run.len() > 1) {
        run.sort_by_key(|step| {
            let class = (step.site != NO_SITE).then(|| &definitions[SiteId(step.site)].class);
            (class, step.site, names.name(step.symbol))
        });
    }
    steps.into_iter().map(Step::symbol).collect()
}
