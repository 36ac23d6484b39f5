//! The sequences in a form that depends on neither their order nor the numbers of their symbols.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::automata::Symbol;

/// An event by its rank in frequency. The rarest of very many events share the last kind.
pub(super) type Kind = u8;

/// A set with one bit for each kind.
pub(super) type Kinds = u128;

/// Stands between two sequences. So it is forbidden where none may end, and forbids what none may start with.
pub(super) const BOUNDARY: Kind = 0;

pub(super) const MAX_KINDS: usize = Kinds::BITS as usize;

pub(super) struct Samples {
    /// Each ends with `BOUNDARY`, and has a count of at least one.
    pub sequences: Vec<(Vec<Kind>, u64)>,
    /// For each kind.
    pub symbols: Vec<Vec<Symbol>>,
}

impl Samples {
    pub fn new<Name: Ord>(sequences: &[(Vec<Symbol>, u64)], name: impl Fn(Symbol) -> Name) -> Samples {
        // A larger count would prove no more, and no sum of these can overflow.
        let weight = |count: u64| count.clamp(1, 1 << 24);
        let mut frequencies: FxHashMap<Symbol, u64> = FxHashMap::default();
        for (sequence, count) in sequences {
            sequence.iter().for_each(|&symbol| *frequencies.entry(symbol).or_default() += weight(*count));
        }
        let mut ranked: Vec<Symbol> = frequencies.keys().copied().collect();
        ranked.sort_by_cached_key(|symbol| (Reverse(frequencies[symbol]), name(*symbol)));

        let mut symbols = vec![Vec::new(); MAX_KINDS.min(1 + ranked.len())];
        let mut kind_of = FxHashMap::default();
        for (rank, symbol) in ranked.into_iter().enumerate() {
            let kind = (1 + rank).min(MAX_KINDS - 1);
            symbols[kind].push(symbol);
            kind_of.insert(symbol, kind as Kind);
        }

        let kinds = |sequence: &[Symbol]| sequence.iter().map(|symbol| kind_of[symbol]).chain([BOUNDARY]).collect();
        let sequences = sequences.iter().map(|(sequence, count)| (kinds(sequence), weight(*count))).collect();
        Samples { sequences, symbols }
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        0..self.symbols.len() as Kind
    }
}

pub(super) fn only(kind: Kind) -> Kinds {
    1 << kind
}

pub(super) fn has(kinds: Kinds, kind: Kind) -> bool {
    kinds & only(kind) != 0
}

pub(super) fn members(mut kinds: Kinds) -> impl Iterator<Item = Kind> {
    std::iter::from_fn(move || {
        let first = (kinds != 0).then(|| kinds.trailing_zeros() as Kind)?;
        kinds ^= only(first);
        Some(first)
    })
}

pub(super) fn set_of(kinds: impl Iterator<Item = Kind>) -> Kinds {
    kinds.fold(0, |set, kind| set | only(kind))
}
