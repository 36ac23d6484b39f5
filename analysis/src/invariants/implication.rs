//! Whether some claims imply another. "Yes" is sound for calls that have all the variables; "no" may be for lack of wit.
//!
//! Bounds, comparisons and steps are all of the form `x - y <= c`, so they make a graph in which a path is a proof.
//! Cells keep the order of real numbers, so those take part as they are.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::arithmetic::Operation;
use super::claim::{Claim, Comparison, Predicate};
use super::law::Law;
use super::property::{Property, characters_of};
use super::summary::Literal;
use super::variable::{Sort, Variable};

/// Claims that are taken to hold.
#[derive(Default)]
pub struct Knowledge {
    nodes: FxHashMap<Variable, usize>,
    /// For each node `x`: each `y` and `c`.
    edges: FxHashMap<usize, Vec<(usize, i128)>>,
    /// Each node that is known to equal an earlier one.
    leaders: FxHashMap<usize, usize>,
    claims: Vec<Claim>,
}

const ZERO: usize = 0;

/// `x - y <= c`. `None` is zero.
type Difference<'a> = (Option<&'a Variable>, Option<&'a Variable>, i128);

impl Knowledge {
    pub fn add(&mut self, claim: &Claim) {
        claim.variables.iter().for_each(|variable| _ = self.node(variable));
        if matches!(claim.predicate, Predicate::Compares(Comparison::EQUAL) | Predicate::Obeys(Law::Same)) {
            let [left, right] = [0, 1].map(|side| self.leader(&claim.variables[side]).unwrap_or(ZERO));
            self.leaders.extend((left != right).then_some((left.max(right), left.min(right))));
        }
        for (left, right, limit) in [differences(claim).unwrap_or_default(), self.side_effects(claim)].concat() {
            let [left, right] = [left, right].map(|variable| variable.map_or(ZERO, |variable| self.nodes[variable]));
            self.edges.entry(left).or_default().push((right, limit));
        }
        self.claims.push(claim.clone());
    }

    pub fn implies(&self, claim: &Claim) -> bool {
        let proves = |(left, right, limit): Difference<'_>| {
            self.greatest_difference(left, right).is_some_and(|greatest| greatest <= limit)
        };
        let sides = [claim.variables.first(), claim.variables.get(1)];
        let is_apart = || proves((sides[0], sides[1], -1)) || proves((sides[1], sides[0], -1));
        match &claim.predicate {
            _ if differences(claim).is_some_and(|all| all.into_iter().all(proves)) => true,
            Predicate::Has(Property::NonZero) if is_apart() => true,
            Predicate::Obeys(Law::Differs) if !claim.variables[0].is_element() && is_apart() => true,
            _ if self.claims.iter().any(|known| self.follows(claim, known) || follows_from_the_whole(claim, known)) => {
                true
            }
            // What holds of every element holds of one.
            _ => {
                claim.variables.len() == 1
                    && claim.variables[0].subscript.is_some()
                    && self.implies(&Claim::new(claim.predicate.clone(), [&sequence_of(&claim.variables[0])]))
            }
        }
    }

    fn follows(&self, claim: &Claim, known: &Claim) -> bool {
        let same = |own: usize, other: usize| {
            let (own, other) = (claim.variables.get(own), known.variables.get(other));
            own.zip(other).is_some_and(|(own, other)| {
                own == other || self.leader(own).is_some_and(|leader| Some(leader) == self.leader(other))
            })
        };
        let in_order =
            claim.variables.len() == known.variables.len() && (0..claim.variables.len()).all(|side| same(side, side));
        match (&claim.predicate, &known.predicate) {
            (Predicate::Obeys(law), Predicate::Obeys(stronger)) => {
                (law == stronger || stronger.consequences().contains(law))
                    && (in_order || stronger.is_symmetric() && same(0, 1) && same(1, 0))
            }
            (Predicate::Obeys(Law::Divides), Predicate::Equals(Operation::Times)) => {
                same(1, 0) && (same(0, 1) || same(0, 2))
            }
            (Predicate::Equals(own), Predicate::Equals(other)) => {
                let commutes = !matches!(own, Operation::Over | Operation::Modulo);
                own == other && (in_order || commutes && same(0, 0) && same(1, 2) && same(2, 1))
            }
            _ if !in_order => false,
            (Predicate::InstanceOf(allowed), Predicate::InstanceOf(classes)) => {
                classes.iter().all(|class| allowed.contains(class))
            }
            (Predicate::MadeOf(allowed), Predicate::MadeOf(kinds)) => kinds & !allowed == 0,
            (Predicate::BeginsWith(start), Predicate::BeginsWith(longer)) => longer.starts_with(start),
            (predicate, Predicate::OneOf(values)) => values.iter().all(|value| allows(predicate, value)),
            (own, other) => own == other,
        }
    }

    /// What a claim implies, though it is no difference itself.
    fn side_effects<'a>(&self, claim: &'a Claim) -> Vec<Difference<'a>> {
        let side = |index: usize| claim.variables.get(index);
        match &claim.predicate {
            Predicate::OneOf(values) if claim.variables[0].sort.is_ordered() => {
                let cells = || values.iter().map(|value| i128::from(value.cell()));
                vec![(side(0), None, cells().max().unwrap_or(0)), (None, side(0), -cells().min().unwrap_or(0))]
            }
            Predicate::Has(Property::PowerOfTwo) => vec![(None, side(0), -1)],
            Predicate::Equals(Operation::Min) => vec![(side(0), side(1), 0), (side(0), side(2), 0)],
            Predicate::Equals(Operation::Max) => vec![(side(1), side(0), 0), (side(2), side(0), 0)],
            // With `y == a * x + b`, each bound on `x` gives one on `y`.
            Predicate::Linear(terms) if terms.len() == 3 && terms[0] == 1 && !claim.variables[0].is_element() => {
                let (slope, offset) = (-i128::from(terms[1]), -i128::from(terms[2]));
                let mut reach = [self.greatest_difference(side(1), None), self.greatest_difference(None, side(1))];
                reach.rotate_left(usize::from(slope < 0));
                let [most, least] = reach.map(|reach| reach?.checked_mul(slope.abs()));
                let most = most.map(|most| (side(0), None, most.saturating_add(offset)));
                most.into_iter().chain(least.map(|least| (None, side(0), least.saturating_sub(offset)))).collect()
            }
            // With `z == x + y`, a bound on either term bounds how far the sum is from the other.
            Predicate::Linear(terms)
                if terms.len() == 4
                    && terms[..3].iter().all(|term| term.abs() == 1)
                    && terms[0] + terms[1] + terms[2] != 3 =>
            {
                let sum = (0..3).find(|&index| terms[index] != terms[..3].iter().sum::<i64>()).unwrap_or(0);
                let constant = -i128::from(terms[3]) * i128::from(terms[sum]);
                let mut implied = Vec::new();
                for [term, other] in [[1, 2], [2, 1]].map(|offsets| offsets.map(|offset| side((sum + offset) % 3))) {
                    implied
                        .extend(self.greatest_difference(other, None).map(|most| (side(sum), term, most + constant)));
                    implied
                        .extend(self.greatest_difference(None, other).map(|least| (term, side(sum), least - constant)));
                }
                implied
            }
            _ => Vec::new(),
        }
    }

    fn node(&mut self, variable: &Variable) -> usize {
        let next = self.nodes.len() + 1;
        let node = *self.nodes.entry(variable.clone()).or_insert(next);
        if node == next && matches!(variable.sort, Sort::Size | Sort::Length) {
            self.edges.entry(ZERO).or_default().push((node, 0));
        }
        node
    }

    fn leader(&self, variable: &Variable) -> Option<usize> {
        std::iter::successors(self.nodes.get(variable), |node| self.leaders.get(node)).last().copied()
    }

    /// The shortest path, after Bellman and Ford. Contradictory claims make a negative cycle, so the rounds are bounded.
    fn greatest_difference(&self, left: Option<&Variable>, right: Option<&Variable>) -> Option<i128> {
        let node =
            |variable: Option<&Variable>| variable.map_or(Some(ZERO), |variable| self.nodes.get(variable).copied());
        let (from, to) = (node(left)?, node(right)?);
        let mut distances = vec![None; self.nodes.len() + 1];
        distances[from] = Some(0);
        let mut improved = vec![from];
        for _ in 0..distances.len() {
            for node in std::mem::take(&mut improved) {
                for &(next, limit) in self.edges.get(&node).into_iter().flatten() {
                    let distance = distances[node].map(|distance: i128| distance.saturating_add(limit));
                    if distances[next].is_none_or(|known| distance < Some(known)) {
                        distances[next] = distance;
                        improved.push(next);
                    }
                }
            }
            if improved.is_empty() {
                break;
            }
            improved.sort_unstable();
            improved.dedup();
        }
        distances[to]
    }
}

fn sequence_of(element: &Variable) -> Variable {
    Variable { subscript: None, ..element.clone() }
}

/// Where the two claims are about different aspects of the same values.
fn follows_from_the_whole(claim: &Claim, known: &Claim) -> bool {
    let is_about = |aspect: &dyn Fn(&Variable) -> Variable| {
        let aspects: Vec<Variable> = known.variables.iter().map(aspect).collect();
        claim.variables == aspects || claim.variables.iter().rev().eq(&aspects)
    };
    let measure = |variable: &Variable| match variable.sort {
        _ if variable.is_element() => variable.extent(),
        Sort::Contents => variable.with_sort(Sort::Size),
        _ => variable.with_sort(Sort::Length),
    };
    match (&claim.predicate, &known.predicate) {
        (
            Predicate::Compares(Comparison::EQUAL),
            Predicate::Compares(Comparison::EQUAL) | Predicate::Obeys(Law::Same | Law::Reverses | Law::Permutes),
        ) => is_about(&measure),
        (Predicate::Obeys(Law::Holds), Predicate::Compares(Comparison::EQUAL)) => is_about(&sequence_of),
        (Predicate::Obeys(Law::Same), Predicate::Compares(Comparison::EQUAL)) => {
            is_about(&|whole| {
                Variable::new(whole.root, &format!("{}[]", whole.path), claim.variables[0].sort, whole.at_exit)
            }) && known.variables[0].sort == Sort::Contents
        }
        _ => false,
    }
}

/// The differences that together say just what the claim says.
fn differences(claim: &Claim) -> Option<Vec<Difference<'_>>> {
    let (left, right) = (claim.variables.first(), claim.variables.get(1));
    let apart_by = |right, distance: i128| vec![(left, right, distance), (right, left, -distance)];
    Some(match &claim.predicate {
        Predicate::AtMost(high) => vec![(left, None, (*high).into())],
        Predicate::AtLeast(low) => vec![(None, left, -i128::from(*low))],
        Predicate::OneOf(values) if values.len() == 1 => apart_by(None, values[0].cell().into()),
        Predicate::Compares(Comparison { order: Ordering::Equal, .. }) => apart_by(right, 0),
        Predicate::Compares(Comparison { order: Ordering::Less, may_tie }) => {
            vec![(left, right, i128::from(*may_tie) - 1)]
        }
        Predicate::Compares(Comparison { may_tie, .. }) => vec![(right, left, i128::from(*may_tie) - 1)],
        Predicate::Linear(terms) if terms[..] == [1, -1, terms[2]] && !claim.variables[0].is_element() => {
            apart_by(right, -i128::from(terms[2]))
        }
        _ => return None,
    })
}

fn allows(predicate: &Predicate, value: &Literal) -> bool {
    match (predicate, value) {
        (Predicate::OneOf(allowed), _) => allowed.contains(value),
        (Predicate::Has(property), Literal::Cell(cell)) => {
            Property::OF_NUMBERS.contains(property) && property.holds_of_number(*cell)
        }
        (Predicate::MadeOf(kinds), Literal::Text(text)) => characters_of(text) & !kinds == 0,
        (Predicate::BeginsWith(start), Literal::Text(text)) => text.starts_with(start),
        _ => false,
    }
}
