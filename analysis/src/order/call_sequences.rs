//! Follows, for each open call, the calls that it makes to other components.

use precedent_trace::{Call, Method, MethodKind, Outcome};
use rustc_hash::FxHashMap;

use super::Symbol;
use super::loops::{KEPT_ROUNDS, surplus};
use crate::learner::entry_at;

/// After compression. A call that makes more has no order worth enforcing.
pub(super) const MAX_LENGTH: usize = 200;

/// Ends the sequence of a call that threw. No method has this name.
pub(super) const THROW: &str = "throw";

#[derive(Default)]
pub(crate) struct CallSequences {
    names: Vec<String>,
    symbols: FxHashMap<String, Symbol>,
    /// By method id.
    callees: Vec<Option<Callee>>,
    lanes: Vec<Lane>,
}

#[derive(Default)]
struct Lane {
    /// The sequences of all open calls, outermost first.
    symbols: Vec<Symbol>,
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
    /// When a JDK collection makes the call, how often it does so depends on hashes.
    FromWatchedCode(Symbol),
    Never,
}

impl CallSequences {
    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>) {
        if call.nesting > 0
            && let Some(symbol) = self.symbol_of(call)
        {
            entry_at(&mut self.lanes, call.lane).append(call.nesting - 1, symbol);
        }
    }

    /// Moves the call's sequence into `sequence`. Returns false if the call never ended, so that it has none.
    #[inline(always)]
    pub fn ended(&mut self, call: &Call<'_>, outcome: Outcome<'_>, sequence: &mut Vec<Symbol>) -> bool {
        sequence.clear();
        if let Some(lane) = self.lanes.get_mut(call.lane)
            && let Some(start) = lane.starts.pop_if(|start| start.nesting == call.nesting)
        {
            sequence.extend_from_slice(&lane.symbols[start.index..]);
            lane.symbols.truncate(start.index);
        }
        if let Outcome::Threw(_) = outcome {
            sequence.push(self.symbol(THROW));
        }
        !matches!(outcome, Outcome::Unfinished)
    }

    pub(super) fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol as usize]
    }

    pub(super) fn symbol(&mut self, name: &str) -> Symbol {
        if let Some(&symbol) = self.symbols.get(name) {
            return symbol;
        }
        self.symbols.insert(name.to_owned(), self.names.len() as Symbol);
        self.names.push(name.to_owned());
        self.names.len() as Symbol - 1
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
        // The compiler numbers lambdas through the class, so an edit elsewhere renumbers them.
        let name = match method.is_lambda() {
            true => method.name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('$'),
            false => &method.name,
        };
        let symbol = self.symbol(&format!("{}.{name}", method.class));
        match name {
            _ if method.kind == MethodKind::Initializer || method.is_resumable => Callee::Never,
            "hashCode" | "equals" | "compareTo" | "compare" | "loadClass" | "findClass" => {
                Callee::FromWatchedCode(symbol)
            }
            _ => Callee::Always(symbol),
        }
    }
}

impl Lane {
    /// To the sequence of the open call at `nesting`, which is the innermost.
    fn append(&mut self, nesting: usize, symbol: Symbol) {
        match self.starts.last() {
            Some(start) if start.nesting == nesting => {
                if self.symbols.len() - start.index <= MAX_LENGTH {
                    self.symbols.push(symbol);
                    self.symbols.truncate(self.symbols.len() - surplus(&self.symbols[start.index..], KEPT_ROUNDS));
                }
            }
            _ => {
                self.starts.push(Start { nesting, index: self.symbols.len() });
                self.symbols.push(symbol);
            }
        }
    }
}
