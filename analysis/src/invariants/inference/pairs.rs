//! Claims about two variables.

use std::cmp::Ordering;

use super::{Claims, Inference, MAX_NEAR_DEPTH};
use crate::ambient::names_the_clock;
use crate::invariants::candidates::has_twin_relation;
use crate::invariants::claim::{Claim, Comparison, Predicate};
use crate::invariants::confidence::{Confidence, HITS, chances_of_disorder, distinct, magnitudes};
use crate::invariants::law::{Law, Oriented};
use crate::invariants::relation::{Order, PairKind, Relation};
use crate::invariants::summary::Summary;
use crate::invariants::variable::{Root, Sort, Variable};

/// The different values at which two variables must have met.
const MEETINGS: u32 = 3;

/// One pair being read.
struct Pair<'a> {
    variables: [&'a Variable; 2],
    summaries: [&'a Summary; 2],
    is_twin: bool,
    confidence: Confidence,
    distinct_calls: u64,
}

impl Inference<'_> {
    pub(super) fn of_pairs(&self) -> Claims {
        let witnesses = self.witnesses;
        let mut pairs = witnesses.pairs();
        let is_own = |index: usize| witnesses.speaker(index) == index;
        pairs.retain(|&(left, right)| witnesses.are_twins(left, right) || is_own(left) && is_own(right));
        let is_one_element = |left: usize, right: usize| {
            witnesses.variables[left].0.subscript.is_some() && witnesses.are_twins(left, right)
        };
        let is_told_otherwise =
            |right: usize| witnesses.variables[right].0.sort == Sort::Class && !witnesses.is_unchanged(right);
        pairs.retain(|&(left, right)| !is_told_otherwise(right) && !is_one_element(left, right));
        let candidates = pairs.iter().filter(|(left, _)| witnesses.variables[*left].0.sort != Sort::Class).count();
        let confidence = Confidence::among(self.rivals * candidates);
        let mut claims = Vec::new();
        for (left, right) in pairs {
            let sides = [left, right].map(|index| &witnesses.variables[index]);
            let is_twin = witnesses.are_twins(left, right);
            let pair = Pair {
                variables: sides.map(|side| &side.0),
                summaries: sides.map(|side| &side.1),
                is_twin,
                confidence,
                distinct_calls: self.distinct_calls,
            };
            let kind = witnesses.kind(left, right);
            if is_twin && witnesses.is_unchanged(right) {
                let same = if sides[0].0.is_element() {
                    Predicate::Obeys(Law::Same)
                } else {
                    Predicate::Compares(Comparison::EQUAL)
                };
                claims.extend(self.has_frame_fact(right).then(|| (Claim::new(same, [&sides[1].0, &sides[0].0]), true)));
            } else {
                let relation = witnesses.relation_of_kind(left, right, &kind);
                let own = pair.claims(&relation, &kind);
                let copy = own.iter().find(|(claim, _)| claim.predicate == Predicate::Compares(Comparison::EQUAL));
                let nulls = copy.and_then(|(copy, _)| self.null_together(copy, relation.order.count()));
                claims.extend(nulls.map(|claim| (claim, true)).filter(|claim| !claims.contains(claim)));
                claims.extend(own);
            }
        }
        claims
    }

    /// An equality says nothing of a call in which one side is lost to a null. If the two sides, or the objects that
    /// hold them, were non-null in just the calls in which they met, then they are null together.
    fn null_together(&self, copy: &Claim, meetings: u64) -> Option<Claim> {
        let [left, right] = [&copy.variables[0], &copy.variables[1]];
        if left.at_exit == right.at_exit || [left, right].iter().any(|side| side.path.contains('[')) {
            return None;
        }
        let holder =
            |side: &Variable| Some(Variable::new(side.root, side.holder_and_name()?.0, Sort::Class, side.at_exit));
        let is_optional = |side: &Variable| {
            let fits =
                |seen: &Summary| seen.count - seen.nulls == meetings && seen.nulls >= self.confidence.coin_flips();
            self.witnesses.summary(side).is_some_and(fits)
        };
        let own = [left, right].map(|side| side.with_sort(Sort::Class));
        let holders = holder(left).zip(holder(right)).map(<[Variable; 2]>::from);
        let sides = [own].into_iter().chain(holders).find(|sides| sides.iter().all(is_optional))?;
        Some(Claim::new(Predicate::NullTogether, &sides))
    }

    /// For an unchanged value at exit: whether the calls were enough, and varied enough, to say so.
    pub(super) fn has_frame_fact(&self, exit: usize) -> bool {
        let (variable, summary) = &self.witnesses.variables[exit];
        let needed = self.confidence.coin_flips();
        // Two readings of a clock are equal until it ticks between them.
        let may_tick = names_the_clock(&variable.path);
        let is_varied = self.distinct_calls >= needed || distinct(summary) >= MEETINGS.into();
        // A null has no other aspect to compare, and no fact about one value covers a member that is only sometimes null.
        let is_optional = variable.depth > 0 && summary.nulls.min(summary.count - summary.nulls) >= needed;
        has_twin_relation(variable)
            && (variable.sort != Sort::Class || is_optional)
            && !may_tick
            && self.trials(summary.count) >= needed
            && is_varied
    }
}

impl Pair<'_> {
    fn claims(&self, relation: &Relation, kind: &PairKind) -> Claims {
        let [left, right] = self.variables;
        // The output reads first, and an operand before a member.
        let is_flipped =
            right.is_output() && (!left.is_output() || left.root != Root::Returned && right.root == Root::Returned);
        let mut claims = Vec::new();
        if let Some(step) = relation
            .order
            .step
            .filter(|_| self.has_samples(relation.order.count()) && distinct(self.summaries[0]) >= MEETINGS.into())
        {
            // A step of one is a count. Any other is a concrete value.
            let is_enforced = step.unsigned_abs() == 1 || self.summaries[0].runs >= 2;
            claims
                .extend(step.checked_neg().map(|constant| {
                    (Claim::new(Predicate::Linear(vec![1, -1, constant]), [right, left]), is_enforced)
                }));
        } else if let Some(comparison) = self.comparison(relation.order) {
            let (comparison, sides) =
                if is_flipped { (comparison.reversed(), [right, left]) } else { (comparison, [left, right]) };
            claims.push((Claim::new(Predicate::Compares(comparison), sides), true));
        }
        let held: Vec<Oriented> = relation.laws.surviving(&kind.laws).collect();
        for &Oriented(law, is_swapped) in held.iter().filter(|&&law| self.is_law(law, &held, relation)) {
            let is_swapped = is_swapped || law.is_symmetric() && is_flipped;
            claims.push((
                Claim::new(Predicate::Obeys(law), if is_swapped { [right, left] } else { [left, right] }),
                true,
            ));
        }
        let is_long = self.summaries.iter().all(|summary| {
            distinct(summary) >= self.confidence.coin_flips() && self.has_samples(summary.properties.sequences)
        });
        let is_paired = self.summaries[0].properties.sequences == self.summaries[1].properties.sequences
            && right.is_output() != left.is_output();
        for line in relation.line.iter().flat_map(|line| line.laws()).filter(|line| {
            is_long && is_paired && line[..2].iter().all(|&coefficient| coefficient != 0) && line[..] != [1, -1, 0]
        }) {
            let (line, sides) =
                if is_flipped { (vec![line[1], line[0], line[2]], [right, left]) } else { (line, [left, right]) };
            claims.push((
                Claim::new(Predicate::Linear(line.iter().map(|term| term * line[0].signum()).collect()), sides),
                self.summaries[0].runs >= 2,
            ));
        }
        claims
    }

    fn has_samples(&self, calls: u64) -> bool {
        calls.min(self.distinct_calls.saturating_mul(3)) >= self.confidence.coin_flips()
    }

    fn comparison(&self, seen: Order) -> Option<Comparison> {
        let ([left, right], needed) = (self.variables, self.confidence.coin_flips());
        if seen == Order::BROKEN || !self.has_samples(seen.count()) {
            return None;
        }
        let meetings = seen.ties.count_ones();
        if seen.is_always_equal() {
            let may_tick = self.variables.iter().all(|variable| names_the_clock(&variable.path))
                && left.at_exit != right.at_exit
                && left.root == right.root;
            // An output that follows an input through both of its values.
            let follows_both = meetings == 2
                && seen.count() >= 2 * needed
                && left.at_exit != right.at_exit
                && self.summaries.iter().all(|summary| summary.values.iter().flatten().all(|seen| seen.hits >= HITS));
            let is_same_object = left.sort == Sort::Identity && left.depth + right.depth == 0 && left.at_exit;
            return ((meetings >= MEETINGS || follows_both || is_same_object) && !may_tick)
                .then_some(Comparison::EQUAL);
        }
        let order = if seen.below > 0 { Ordering::Less } else { Ordering::Greater };
        let trials = seen.count().min(distinct(self.summaries[0]).saturating_mul(distinct(self.summaries[1])));
        let is_subscripted = self.variables.iter().any(|variable| variable.subscript.is_some());
        if seen.count() - seen.equal < needed || trials < needed || !left.sort.is_ordered() {
            return None;
        }
        if self.is_twin && !is_subscripted {
            let is_strict = seen.equal == 0 && self.confidence.rules_out(0.05, trials);
            return (distinct(self.summaries[1]) >= needed).then_some(Comparison { order, may_tie: !is_strict });
        }
        let (crossing, tying) = self.chances(order);
        // Along a chain of `<=`, ties grow rare with the distance, though the ranges stay alike.
        let is_near = left.depth.max(right.depth) <= MAX_NEAR_DEPTH;
        let is_strict = seen.equal == 0 && is_near && !left.sort.is_real() && self.confidence.rules_out(tying, trials);
        let is_justified = (meetings >= MEETINGS && seen.equal >= HITS && !is_subscripted)
            || self.confidence.rules_out(crossing, trials);
        is_justified.then_some(Comparison { order, may_tie: !is_strict })
    }

    /// Unrelated values are often ordered just because they differ in scale. A law shows where the values could have
    /// crossed, or tied, and did not. These are the chances of that in one call.
    fn chances(&self, order: Ordering) -> (f64, f64) {
        let ranges = [0, 1].map(|side| magnitudes(self.variables[side].sort, self.summaries[side]));
        let [lower, upper] = if order == Ordering::Less { ranges } else { [ranges[1], ranges[0]] };
        let (crossing, tying) = chances_of_disorder(lower, upper);
        let logarithmic = |range: [f64; 2]| range.map(f64::asinh);
        (crossing.min(chances_of_disorder(logarithmic(lower), logarithmic(upper)).0), tying)
    }

    fn is_law(&self, Oriented(law, is_swapped): Oriented, held: &[Oriented], relation: &Relation) -> bool {
        let (calls, telling) = (relation.laws.calls, u64::from(relation.laws.telling.count_ones()));
        let [first, second] = if is_swapped { [1, 0] } else { [0, 1] };
        // An empty sequence was not tried, so a law that it would break must have been tried in every call.
        let had = |side: usize| {
            if self.variables[side].is_element() {
                self.summaries[side].properties.sequences
            } else {
                self.summaries[side].count
            }
        };
        let holds = |law: Law| held.contains(&Oriented(law, is_swapped && !law.is_symmetric()));
        let is_told = telling >= self.confidence.coin_flips().min(20);
        let involves_outcome = self.variables[0].is_output() != self.variables[1].is_output();
        let trials = calls.min(self.distinct_calls);
        let toward = |order: Ordering| self.chances(if is_swapped { order.reverse() } else { order });
        let bounds = |order: Ordering, strict: Law, is_strict: bool| {
            let (crossing, tying) = toward(order);
            is_told
                && if is_strict {
                    self.confidence.rules_out(tying.min(crossing), trials)
                } else {
                    !holds(strict) || self.confidence.rules_out(crossing, trials)
                }
        };
        match law {
            Law::Differs if self.variables[0].sort == Sort::Identity => {
                let shared = (self.summaries[0].variety & self.summaries[1].variety).count_ones();
                !involves_outcome
                    && shared >= 3
                    && distinct(self.summaries[0]) < 29
                    && self.confidence.rules_out(1.0 / 32.0, calls)
            }
            Law::Differs => {
                let is_plain = self.variables[0].sort == Sort::Integer
                    && !self.variables[0].is_element()
                    && relation.order == Order::BROKEN;
                is_plain
                    && self.confidence.rules_out(
                        self.chances(Ordering::Less).1,
                        calls.min(distinct(self.summaries[0]) * distinct(self.summaries[1]) * 4),
                    )
            }
            Law::Divides => is_told && distinct(self.summaries[first]) >= 4,
            Law::Contains | Law::StartsWith | Law::EndsWith => is_told,
            Law::PrecedesOrEquals => {
                is_told
                    && involves_outcome
                    && !holds(Law::Differs)
                    && !held.iter().any(|law| matches!(law.0, Law::Contains | Law::Permutes))
            }
            Law::Same => {
                calls == had(0)
                    && calls == had(1)
                    && self.has_samples(calls)
                    && self.summaries[0].variety.count_ones() >= 2 * MEETINGS
            }
            Law::Reverses | Law::Permutes => {
                is_told && (calls == had(0) && calls == had(1) || !self.variables[0].is_element())
            }
            Law::Includes => {
                is_told && calls == had(second) && distinct(self.summaries[second]) >= self.confidence.coin_flips()
            }
            Law::Holds | Law::SumsTo => {
                is_told
                    && distinct(self.summaries[second]) >= 2 * u64::from(MEETINGS)
                    && (calls == had(second) || law == Law::SumsTo)
            }
            Law::AllEqual => is_told && distinct(self.summaries[second]) >= MEETINGS.into(),
            Law::AllAtMost | Law::AllBelow => bounds(Ordering::Less, Law::AllBelow, law == Law::AllBelow),
            Law::AllAtLeast | Law::AllAbove => bounds(Ordering::Greater, Law::AllAbove, law == Law::AllAbove),
            Law::EachAtMost | Law::EachBelow => {
                calls == had(0) && calls == had(1) && bounds(Ordering::Less, Law::EachBelow, law == Law::EachBelow)
            }
        }
    }
}
