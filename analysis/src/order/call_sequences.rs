//! Follows, for each open call, the calls that it makes to other components.

use precedent_trace::{Call, Ending, Method, MethodKind, Outcome};

use super::{Names, Step, Symbol};
use crate::learner::entry_at;

/// Ends the sequence of a call that threw. No method has this name.
pub(crate) const THROW: &str = "throw";

/// Collections and class loaders call these, as often as hashes and timing have it.
pub(super) const INCIDENTAL: [&str; 6] = ["hashCode", "equals", "compareTo", "compare", "loadClass", "findClass"];

#[derive(Default)]
pub(crate) struct CallSequences {
    pub names: Names,
    /// By method id.
    callees: Vec<Option<Callee>>,
    lanes: Vec<Lane>,
}

#[derive(Default)]
struct Lane {
    /// The sequences of all open calls, outermost first.
    steps: Vec<Step>,
    /// Only for the calls that have made a call, so that the others cost nothing.
    starts: Vec<Start>,
}

struct Start {
    nesting: usize,
    index: usize,
}

#[derive(Clone, Copy)]
enum Callee {
    Always(Symbol),
    FromWatchedCode(Symbol),
    Never,
}

impl CallSequences {
    /// Returns the call's name in the sequence of the enclosing call, if it has a firm place there.
    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>) -> Option<Symbol> {
        let enclosing = call.nesting.checked_sub(1)?;
        if call.site.is_some_and(|site| call.definitions[site].is_indirect) {
            return None;
        }
        let step = Step::of(call, self.symbol_of(call)?);
        entry_at(&mut self.lanes, call.lane).append(enclosing, step);
        step.firm_symbol()
    }

    /// For so many calls in a row that make none. Loops are cut short, so they soon add nothing.
    pub fn repeated(&mut self, call: &Call<'_>, times: usize) {
        let length = |this: &Self| this.lanes.get(call.lane).map(|lane| lane.steps.len());
        for _ in 0..times {
            let before = length(self);
            self.entered(call);
            if length(self) == before {
                break;
            }
        }
    }

    /// Moves the call's sequence into `sequence`. Returns false if it is not whole: the call never ended, or has gaps.
    #[inline(always)]
    pub fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>, sequence: &mut Vec<Step>) -> bool {
        sequence.clear();
        if let Some(lane) = self.lanes.get_mut(call.lane)
            && let Some(start) = lane.starts.pop_if(|start| start.nesting == call.nesting)
        {
            sequence.extend_from_slice(&lane.steps[start.index..]);
            lane.steps.truncate(start.index);
        }
        if let Outcome::Threw(_) = ending.outcome {
            sequence.push(Step::firm(self.names.symbol(THROW)));
        }
        !matches!(ending.outcome, Outcome::Unfinished) && !ending.has_gaps()
    }

    #[inline(always)]
    fn symbol_of(&mut self, call: &Call<'_>) -> Option<Symbol> {
        let callee = match *entry_at(&mut self.callees, call.method.index()) {
            Some(callee) => callee,
            None => {
                let callee = self.classify(&call.definitions[call.method]);
                *self.callees[call.method.index()].insert(callee)
            }
        };
        match callee {
            Callee::Always(symbol) => Some(symbol),
            Callee::FromWatchedCode(symbol) => call.site.map(|_| symbol),
            Callee::Never => None,
        }
    }

    #[cold]
    fn classify(&mut self, method: &Method) -> Callee {
        let symbol = self.names.symbol(&format!("{}.{}", method.class, method.lasting_name()));
        match method.kind {
            _ if method.is_resumable => Callee::Never,
            MethodKind::Initializer => Callee::Never,
            _ if INCIDENTAL.contains(&&*method.name) => Callee::FromWatchedCode(symbol),
            _ => Callee::Always(symbol),
        }
    }
}

impl Lane {
    /// To the sequence of the open call at `nesting`, which is the innermost.
    fn append(&mut self, nesting: usize, step: Step) {
        match self.starts.last() {
            Some(start) if start.nesting == nesting => step.append_to(&mut self.steps, start.index),
            _ => {
                self.starts.push(Start { nesting, index: self.steps.len() });
                self.steps.push(step);
            }
        }
    }
}
