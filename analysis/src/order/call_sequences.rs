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
    starts: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Callee {
    Always(Symbol),
    /// When a JDK collection makes the call, how often it does so depends on hashes.
    FromWatchedCode(Symbol),
    Never,
}

impl CallSequences {
    #[inline]
    pub fn entered(&mut self, call: &Call<'_>) {
        let symbol = if call.nesting == 0 { None } else { self.symbol_of(call) };
        let lane = entry_at(&mut self.lanes, call.lane);
        if let (Some(symbol), Some(&start)) = (symbol, lane.starts.last())
            && lane.symbols.len() - start <= MAX_LENGTH
        {
            lane.symbols.push(symbol);
            lane.symbols.truncate(lane.symbols.len() - surplus(&lane.symbols[start..], KEPT_ROUNDS));
        }
        lane.starts.push(lane.symbols.len());
    }

    /// Moves the call's sequence into `sequence`. Returns false if the call never ended, so that it has none.
    #[inline]
    pub fn ended(&mut self, call: &Call<'_>, outcome: Outcome<'_>, sequence: &mut Vec<Symbol>) -> bool {
        let lane = entry_at(&mut self.lanes, call.lane);
        let start = lane.starts.pop().unwrap_or(0);
        sequence.clear();
        if start < lane.symbols.len() {
            sequence.extend(lane.symbols.drain(start..));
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

    #[inline]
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
