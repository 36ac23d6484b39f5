//! Turns repairs into interpretations, and folds two neighbouring faults into the move that explains both. That finds
//! the moves which no pure reordering in a window does: the distant ones, and those with noise.

use std::ops::Range;

use super::confidence::{self, common_subsequence};
use super::interpretation::{matching, side_by_side};
use super::repair::Repair;
use super::{Aligned, Anomaly, Departure, Interpretation, Pattern};
use crate::automata::Symbol;

/// The paper's k1 and k2.
const CONTEXT: usize = 4;
/// Comparing two blocks takes the product of their lengths.
const LONGEST_COMPARED_BLOCK: usize = 1024;

pub fn anomalies(departures: &[Departure], sequence: &[Symbol]) -> Vec<Anomaly> {
    let mut anomalies = Vec::new();
    let mut index = 0;
    while let Some(departure) = departures.get(index) {
        // Context stops at a neighbouring fault, whose events were not expected.
        let clear_until = |next: usize| departures.get(next).map_or(sequence.len(), |next| next.observed().start);
        let clear_from = index.checked_sub(1).map_or(0, |previous| departures[previous].observed().end);
        let scope = |next: usize| Scope { sequence, clear: clear_from..clear_until(next) };
        let folded = departures.get(index + 1).and_then(|next| scope(index + 2).fold(departure, next));
        let mut interpretations: Vec<Interpretation> = if let Some(folded) = folded {
            index += 2;
            vec![folded]
        } else {
            index += 1;
            departure.repairs.iter().map(|repair| scope(index).interpret(repair)).collect()
        };
        // The paper's score ignores a repair's size, so it is not let to contradict the ranking.
        let mut ceiling = 1.0;
        for interpretation in &mut interpretations {
            ceiling = interpretation.confidence.min(ceiling);
            interpretation.confidence = ceiling;
        }
        anomalies.push(Anomaly { position: departure.position, interpretations });
    }
    anomalies
}

struct Scope<'a> {
    sequence: &'a [Symbol],
    /// Holds no other fault.
    clear: Range<usize>,
}

impl Scope<'_> {
    fn interpret(&self, repair: &Repair) -> Interpretation {
        let (pattern, observed) = (repair.pattern, &self.sequence[repair.observed.clone()]);
        let Some((early, late)) = repair.blocks else {
            let alignment = self.in_context(side_by_side(&repair.expected, observed), &repair.observed, CONTEXT);
            let confidence = confidence::of_basic(pattern, &alignment).max(1.0 / (alignment.len() + 1) as f64);
            let (missing, extra) = (repair.expected.clone(), observed.to_vec());
            return Interpretation { pattern, confidence, missing, extra, passed: Vec::new(), alignment };
        };
        let (early, rest) = observed.split_at(early);
        let (between, late) = rest.split_at(rest.len() - late);
        let (missing, extra, passed, parts) = match pattern {
            Pattern::Anticipation => (&[][..], early, late, [side_by_side(&[], early), side_by_side(early, &[])]),
            Pattern::Postponement => (&[][..], late, early, [side_by_side(late, &[]), side_by_side(&[], late)]),
            _ => (late, early, between, [side_by_side(late, early), side_by_side(early, late)]),
        };
        let alignment = self.in_context(parts.join(&matching(passed)[..]), &repair.observed, CONTEXT);
        let (missing, extra, passed) = (missing.to_vec(), extra.to_vec(), passed.to_vec());
        // Nothing but the move differs, which the paper's formula scores as 1.
        Interpretation { pattern, confidence: 1.0, missing, extra, passed, alignment }
    }

    fn fold(&self, first: &Departure, second: &Departure) -> Option<Interpretation> {
        let passed = &self.sequence[first.observed().end..second.observed().start];
        let span = first.observed().start..second.observed().end;
        let (first, second) = (&first.repairs[0], &second.repairs[0]);
        let (pattern, confidence, missing, extra) =
            match (self.moved(first, second, passed), self.moved(second, first, passed)) {
                (Some(early), Some(late)) => (Pattern::Swap, early.1.midpoint(late.1), late.0, early.0),
                (Some((block, confidence)), None) => (Pattern::Anticipation, confidence, Vec::new(), block),
                (None, Some((block, confidence))) => (Pattern::Postponement, confidence, Vec::new(), block),
                (None, None) => return None,
            };
        let halves = [first, second].map(|half| side_by_side(&half.expected, &self.sequence[half.observed.clone()]));
        let alignment = self.in_context(halves.join(&matching(passed)[..]), &span, CONTEXT);
        Some(Interpretation { pattern, confidence, missing, extra, passed: passed.to_vec(), alignment })
    }

    /// The events that are extra in one fault and missing in the other, with the confidence that they moved.
    fn moved(&self, insertion: &Repair, deletion: &Repair, passed: &[Symbol]) -> Option<(Vec<Symbol>, f64)> {
        let (new, removed) = (&self.sequence[insertion.observed.clone()], &deletion.expected);
        if insertion.blocks.or(deletion.blocks).is_some() || new.len().max(removed.len()) > LONGEST_COMPARED_BLOCK {
            return None;
        }
        let block = common_subsequence(new, removed);
        // Where the same event also occurs between the two faults, they lie in different rounds of a loop.
        if 4 * block.len() <= new.len() + removed.len() || passed.contains(&block[0]) {
            return None;
        }
        // Laid out as in the paper's Figure 13, with one event of context.
        let inserted = side_by_side(&insertion.expected, new);
        let deleted = [side_by_side(removed, &[]), side_by_side(&[], &self.sequence[deletion.observed.clone()])];
        let confidence = confidence::of_move(
            &self.in_context(inserted, &insertion.observed, 1),
            &self.in_context(deleted.concat(), &deletion.observed, 1),
        );
        Some((block, confidence))
    }

    fn in_context(&self, fault: Vec<Aligned>, observed: &Range<usize>, context: usize) -> Vec<Aligned> {
        let from = observed.start.saturating_sub(context).max(self.clear.start).min(observed.start);
        let until = (observed.end + context).min(self.clear.end).max(observed.end);
        [matching(&self.sequence[from..observed.start]), fault, matching(&self.sequence[observed.end..until])].concat()
    }
}
