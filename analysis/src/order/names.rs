//! Events' names as numbers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Symbol;

#[derive(Clone, Default)]
pub struct Names {
    names: Vec<Arc<str>>,
    symbols: FxHashMap<Arc<str>, Symbol>,
    titles: FxHashMap<Symbol, Arc<str>>,
}

impl Names {
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol as usize]
    }

    /// For a reader.
    pub fn title(&self, symbol: Symbol) -> &str {
        self.titles.get(&symbol).unwrap_or(&self.names[symbol as usize])
    }

    pub(super) fn entitle(&mut self, symbol: Symbol, title: String) {
        self.titles.insert(symbol, title.into());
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
