//! The witnesses for a pair of variables, over the calls that had both.

use super::Summarised;
use super::column::{Column, variety_bit};
use super::variable::Sort;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Relation {
    /// How often the left value was below, equal to and above the right one.
    pub below: u64,
    pub equal: u64,
    pub above: u64,
    /// The variety of the values at which the two were equal.
    pub ties: u32,
    /// The difference between a whole number at exit and at entry, if it was always the same and not zero.
    pub step: Option<i64>,
}

impl Relation {
    /// No comparison holds, and no later call can change that.
    pub const BROKEN: Relation = Relation { below: 1, equal: 0, above: 1, ties: 0, step: None };

    pub fn of(left: &Column, right: &Column) -> Relation {
        let mut relation = Relation::default();
        let (mut count, mut any_bits, mut all_bits) = (0, 0, -1);
        left.join(right, |_, left, right| {
            count += 1;
            relation.below += u64::from(left < right);
            relation.above += u64::from(left > right);
            any_bits |= left.wrapping_sub(right);
            all_bits &= left.wrapping_sub(right);
        });
        relation.equal = count - relation.below - relation.above;
        if relation.equal < count && !left.variable.sort.is_ordered() {
            return Relation::BROKEN;
        }
        if has_step(&left.variable, &right.variable) && any_bits == all_bits && any_bits != 0 {
            relation.step = Some(any_bits);
        }
        relation.normalised()
    }

    /// Apart from [`Relation::of`], because it costs more and is soon complete.
    pub fn add_ties(&mut self, left: &Column, right: &Column) {
        if self.equal > 0 && self.ties != u32::MAX {
            left.join(right, |_, left, right| self.ties |= if left == right { variety_bit(left) } else { 0 });
        }
    }

    /// The likeliest relation, given the summaries alone. Most pairs have it, so the model need not store them.
    pub fn presumed((left_variable, left): Summarised, (right_variable, right): Summarised) -> Relation {
        let count = left.count.min(right.count);
        let looks_alike = left.variety == right.variety
            && (left_variable.is_exit_of(right_variable) || left.variety.count_ones() == 1);
        let step = |left: i64, right| has_step(left_variable, right_variable).then(|| left.wrapping_sub(right));
        match left.range.zip(right.range) {
            Some(([_, high], [low, _])) if high.value < low.value => {
                Relation { below: count, step: step(high.value, low.value), ..Relation::default() }
            }
            Some(([low, _], [_, high])) if low.value > high.value => {
                Relation { above: count, step: step(low.value, high.value), ..Relation::default() }
            }
            _ if looks_alike => Relation { equal: count, ties: left.variety, ..Relation::default() },
            _ => Relation::BROKEN,
        }
    }

    pub fn merged(self, other: Relation) -> Relation {
        let step = match (self.count(), other.count()) {
            (0, _) => other.step,
            (_, 0) => self.step,
            _ => self.step.filter(|_| self.step == other.step),
        };
        let below = self.below.saturating_add(other.below);
        let equal = self.equal.saturating_add(other.equal);
        let above = self.above.saturating_add(other.above);
        Relation { below, equal, above, ties: self.ties | other.ties, step }.normalised()
    }

    pub fn count(self) -> u64 {
        self.equal.saturating_add(self.below).saturating_add(self.above)
    }

    pub fn normalised(self) -> Relation {
        if self.below > 0 && self.above > 0 { Relation::BROKEN } else { self }
    }
}

fn has_step(left: &super::Variable, right: &super::Variable) -> bool {
    left.sort.family() == Sort::Integer && left.is_exit_of(right)
}
