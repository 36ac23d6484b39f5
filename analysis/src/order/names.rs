//! Events' names as numbers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Symbol;

#[derive(Clone, Default)]
pub struct Names {
    names: Vec<Arc<str>>,
    symbols: FxHashMap<Arc<str>, Symbol>,
}

impl Names {
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol as usize]
    }

    pub fn symbol(&mut self, name: &str) -> Symbol {
        if let Some(&symbol) = self.symbols.get(name) {
            return symbol;
        }
        let (name, symbol) = (Arc::<str>::from(name), self.names.len() as Symbol);
        self.symbols.insert(name.clone(), symbol);
        self.names.push(name);
        symbol
    }
}
