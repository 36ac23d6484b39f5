//! Numbers for all that can be linked. A symbol holds only names, so a redeployed class adds none.

use std::sync::LazyLock;

use parking_lot::Mutex;
use precedent_bytecode::program::{Lambda, Reference};
use rustc_hash::FxHashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    // The shim's `Linker` has numbers for these three.
    Contents,
    Drain,
    Instantiable,
    /// Named by the class's code.
    Named(Reference),
    /// The method that an object of the class has.
    Select(Selector),
    Lambda(Lambda),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Selector {
    pub name: String,
    pub descriptor: String,
    /// The class that declares the method, if only its package can override it.
    pub package_private_in: Option<String>,
}

struct Table {
    symbols: Vec<Symbol>,
    numbers: FxHashMap<Symbol, i32>,
}

static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(|| {
    let symbols = vec![Symbol::Contents, Symbol::Drain, Symbol::Instantiable];
    Mutex::new(Table { numbers: symbols.iter().cloned().zip(0..).collect(), symbols })
});

impl Symbol {
    pub fn numbered(number: i32) -> Option<Symbol> {
        TABLE.lock().symbols.get(number as usize).cloned()
    }

    pub fn number(self) -> i32 {
        let Table { symbols, numbers } = &mut *TABLE.lock();
        *numbers.entry(self).or_insert_with_key(|symbol| {
            symbols.push(symbol.clone());
            symbols.len() as i32 - 1
        })
    }
}
