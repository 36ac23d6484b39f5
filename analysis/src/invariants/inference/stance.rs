//! Whether some calls met a claim, however few they were.

use crate::invariants::claim::{Claim, Predicate};
use crate::invariants::law::Oriented;
use crate::invariants::summary::{Literal, Summary};
use crate::invariants::witnesses::Witnesses;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::invariants) enum Stance {
    Always,
    Never,
    /// None of the calls had its variables.
    Silent,
    /// Some did and some did not, or the witnesses do not tell.
    Mixed,
}

pub(in crate::invariants) fn stance(witnesses: &Witnesses, claim: &Claim) -> Stance {
    let positions: Option<Vec<usize>> = claim.variables.iter().map(|variable| witnesses.position(variable)).collect();
    let (always, never) = match positions.as_deref() {
        None if claim.variables.iter().any(|variable| variable.subscript.is_some()) => return Stance::Mixed,
        None if claim.variables.iter().any(|variable| witnesses.is_past_the_limit(variable)) => return Stance::Mixed,
        None => return Stance::Silent,
        Some(&[only]) => of_one(&witnesses.variables[only].1, &claim.predicate),
        Some(&[left, right]) => of_two(witnesses, left, right, &claim.predicate),
        Some(_) => (false, false),
    };
    if always {
        Stance::Always
    } else if never {
        Stance::Never
    } else {
        Stance::Mixed
    }
}

/// Whether it always held, and whether it never did.
fn of_one(summary: &Summary, predicate: &Predicate) -> (bool, bool) {
    let by_values = |is_allowed: &dyn Fn(&Literal) -> bool| {
        let values = summary.values.as_deref();
        let all =
            |wanted: bool| values.is_some_and(|values| values.iter().all(|seen| is_allowed(&seen.value) == wanted));
        (all(true), all(false))
    };
    let [low, high] = summary.range.map_or([i64::MIN, i64::MAX], |range| range.map(|end| end.value));
    match predicate {
        Predicate::NotNull => (summary.nulls == 0, summary.nulls == summary.count),
        Predicate::Null => (summary.nulls == summary.count, summary.nulls == 0),
        Predicate::InstanceOf(classes) => {
            by_values(&|value| matches!(value, Literal::Text(class) if classes.contains(class)))
        }
        Predicate::OneOf(allowed) => {
            let (always, never) = by_values(&|value| allowed.contains(value));
            (always, never || allowed.iter().all(|value| !(low..=high).contains(&value.cell())))
        }
        Predicate::AtLeast(bound) => (low >= *bound, high < *bound),
        Predicate::AtMost(bound) => (high <= *bound, low > *bound),
        Predicate::Has(property) => (summary.properties.has(*property), false),
        Predicate::MadeOf(kinds) => (summary.properties.characters & !kinds == 0, false),
        Predicate::BeginsWith(start) => {
            (summary.properties.prefix.as_ref().is_some_and(|prefix| prefix.starts_with(start)), false)
        }
        _ => (false, false),
    }
}

fn of_two(witnesses: &Witnesses, first: usize, second: usize, predicate: &Predicate) -> (bool, bool) {
    let (left, right, is_swapped) = (first.min(second), first.max(second), first > second);
    if witnesses.pairs().binary_search(&(left, right)).is_err() {
        return (false, false);
    }
    let kind = witnesses.kind(left, right);
    let relation = witnesses.relation_of_kind(left, right, &kind);
    match predicate {
        Predicate::Compares(comparison) => {
            let comparison = if is_swapped { comparison.reversed() } else { *comparison };
            let order = relation.order;
            // Once values have been on both sides, ties go uncounted.
            let counts =
                [(order.below, -1), (order.equal + u64::from(order.below * order.above > 0), 0), (order.above, 1)];
            let all =
                |wanted: bool| counts.iter().all(|&(count, left)| count == 0 || comparison.holds(left, 0) == wanted);
            (all(true), all(false))
        }
        Predicate::Obeys(law) => {
            let wanted = Oriented(*law, is_swapped && !law.is_symmetric());
            (relation.laws.surviving(&kind.laws).any(|law| law == wanted), false)
        }
        _ => (false, false),
    }
}
