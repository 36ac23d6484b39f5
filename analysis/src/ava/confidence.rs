//! The paper's scores for how well a pattern fits an alignment (its sections 4.2 and 5).

use super::{Aligned, Pattern};
use crate::automata::Symbol;

/// Matches and the pattern's own kind of difference count for it, and other differences against it. From -1 to 1.
pub fn of_basic(pattern: Pattern, alignment: &[Aligned]) -> f64 {
    let weight = |place: &Aligned| match (pattern, place) {
        (_, (expected, observed)) if expected == observed => 1.0,
        (Pattern::Delete | Pattern::EarlyEnd, (_, None)) | (Pattern::Insert, (None, _)) => 1.0,
        (Pattern::Replace, (Some(_), Some(_))) => 1.0,
        _ => -1.0,
    };
    if alignment.is_empty() { 1.0 } else { alignment.iter().map(weight).sum::<f64>() / alignment.len() as f64 }
}

/// How well the events that are new in one alignment are those that the other lacks. From 0 to 1.
pub fn of_move(insertion: &[Aligned], deletion: &[Aligned]) -> f64 {
    let differs = |place: &&Aligned| place.0 != place.1;
    let new: Vec<Symbol> = insertion.iter().filter(differs).filter_map(|place| place.1).collect();
    let removed: Vec<Symbol> = deletion.iter().filter(differs).filter_map(|place| place.0).collect();
    let aligned = common_subsequence(&new, &removed).len();
    // The paper counts a mismatch twice and a gap once, which is once for each event left over.
    let left_over = new.len() + removed.len() - 2 * aligned;
    let matches = insertion.iter().chain(deletion).filter(|place| !differs(place)).count();
    let stray = insertion.iter().filter(|place| place.1.is_none()).count()
        + deletion.iter().filter(|place| place.0.is_none()).count();
    let score =
        ((2 * aligned + matches) as f64 - (left_over + stray) as f64) / (insertion.len() + deletion.len()) as f64;
    (score + 1.0) / 2.0
}

/// A longest one.
pub(super) fn common_subsequence(first: &[Symbol], second: &[Symbol]) -> Vec<Symbol> {
    let mut lengths = vec![vec![0u32; second.len() + 1]; first.len() + 1];
    for row in (0..first.len()).rev() {
        for column in (0..second.len()).rev() {
            lengths[row][column] = if first[row] == second[column] {
                lengths[row + 1][column + 1] + 1
            } else {
                lengths[row + 1][column].max(lengths[row][column + 1])
            };
        }
    }
    let (mut common, mut row, mut column) = (Vec::new(), 0, 0);
    while lengths[row][column] > 0 {
        if first[row] == second[column] {
            common.push(first[row]);
            (row, column) = (row + 1, column + 1);
        } else if lengths[row + 1][column] >= lengths[row][column + 1] {
            row += 1;
        } else {
            column += 1;
        }
    }
    common
}
