//! What a transition carries, as a number, so that k-tail can work on it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::automata::Symbol;
use crate::invariants::Knowledge;
use crate::invariants::guard::Guard;

/// The distinct pairs of a callee and a guard.
#[derive(Default)]
pub(super) struct Labels {
    pub all: Vec<Label>,
    implications: RefCell<FxHashMap<(Symbol, Symbol), bool>>,
}

pub(super) struct Label {
    /// Indexes the callees.
    pub name: Symbol,
    pub guard: Guard,
    knowledge: Knowledge,
}

impl Labels {
    /// Whether both name one callee, and the second allows all that the first does.
    pub fn implies(&self, narrow: Symbol, wide: Symbol) -> bool {
        let prove = || self[wide].guard.follows_from(&self[narrow].knowledge);
        narrow == wide
            || self[narrow].name == self[wide].name
                && *self.implications.borrow_mut().entry((narrow, wide)).or_insert_with(prove)
    }

    pub fn number(&mut self, name: Symbol, guard: Guard) -> Symbol {
        let known = self.all.iter().position(|known| known.name == name && known.guard == guard);
        known.unwrap_or_else(|| {
            self.all.push(Label { name, knowledge: guard.knowledge(), guard });
            self.all.len() - 1
        }) as Symbol
    }
}

impl std::ops::Index<Symbol> for Labels {
    type Output = Label;

    fn index(&self, label: Symbol) -> &Label {
        &self.all[label as usize]
    }
}
