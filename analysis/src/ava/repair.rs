//! A change to a sequence that gets it past a departure, what such changes cost, and which is best.

use std::ops::Range;

use super::Pattern;
use crate::automata::Symbol;

pub type Cost = usize;

/// Just under what one matching event saves, so that it keeps the faults on either side of it apart.
pub const FAULT: Cost = 4;
/// An observed event is evidence, and it is dearer to dismiss one than to suppose that one was skipped.
pub const EXTRA_EVENT: Cost = 4;
pub const MISSING_EVENT: Cost = 1;

#[derive(Clone, Debug)]
pub struct Repair {
    pub pattern: Pattern,
    /// The stretch of the sequence that is at fault.
    pub observed: Range<usize>,
    /// What should have stood there.
    pub expected: Vec<Symbol>,
    /// For a reordering: the lengths of the block that came too early and of the one that came too late.
    pub blocks: Option<(usize, usize)>,
    pub price: Price,
}

/// Lower is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Price {
    /// Of this fault and the later ones in the window.
    pub total: Cost,
    /// Of the later ones alone.
    pub remaining: Cost,
    /// How many events are said to be wrong.
    pub blamed: usize,
}

/// Best first. The others stay only if they are about as cheap and leave no more to explain, which drops the halves
/// of a reordering.
pub fn ranked(mut repairs: Vec<Repair>) -> Vec<Repair> {
    // A replace that is an insert with one end matched by chance, and with more to be supposed missing, adds nothing.
    if let Some(insert) = repairs.iter().find(|repair| repair.pattern == Pattern::Insert).map(|repair| repair.price) {
        repairs.retain(|Repair { pattern, price, .. }| {
            *pattern != Pattern::Replace || price.remaining < insert.remaining || price.blamed < insert.blamed
        });
    }
    // On a tie, the reordering: it needs no event to appear or vanish.
    repairs
        .sort_by_key(|repair| (repair.price, repair.blocks.is_none(), repair.pattern != Pattern::Swap, repair.pattern));
    if let Some(best) = repairs.first().map(|repair| repair.price) {
        repairs.retain(|repair| repair.price.remaining <= best.remaining && repair.price.total <= best.total + FAULT);
    }
    repairs
}
