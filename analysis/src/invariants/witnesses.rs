//! All that is kept about the values of some calls. Its size does not depend on how many they were, and the witnesses
//! of any parts merge into those of the whole.

use std::collections::BTreeMap;

use super::arithmetic::{Arithmetic, Evidence};
use super::relation::{PairKind, Relation};
use super::summary::Summary;
use super::variable::{Sort, Variable};
use super::{candidates, subscripts};
use crate::Runs;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Witnesses {
    pub calls: u64,
    /// Sorted.
    pub variables: Vec<(Variable, Summary)>,
    /// By positions in `variables`. Only those that are not as presumed.
    pub relations: BTreeMap<(usize, usize), Relation>,
    pub arithmetic: Arithmetic,
}

impl Witnesses {
    /// Applies the limits. `relation_of` is asked about each pair that is left.
    pub fn new(
        calls: u64,
        mut variables: Vec<(Variable, Summary)>,
        relation_of: impl Fn(&Variable, &Variable, &PairKind) -> Relation,
        parts: Vec<Evidence>,
    ) -> Witnesses {
        let mut ranks = 0..;
        variables.retain(|(variable, _)| ranks.next().is_some_and(|rank| candidates::is_kept(rank, variable)));
        if variables.last().is_some_and(|(last, _)| last.subscript.is_some()) {
            let derived = subscripts::candidates(variables.iter().map(|(variable, _)| variable));
            variables.retain(|(variable, summary)| {
                variable.subscript.is_none() || summary.count == calls && derived.contains(variable)
            });
        }
        let mut witnesses = Witnesses { calls, variables, ..Witnesses::default() };
        // What is presumed of a pair rests on those that come before it here.
        let (twins, others): (Vec<_>, Vec<_>) =
            witnesses.pairs().into_iter().partition(|&(left, right)| witnesses.are_twins(left, right));
        twins.into_iter().for_each(|pair| witnesses.set(pair, &relation_of));
        let (own, echoes): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|&(left, right)| witnesses.spoken_for(left, right).is_none());
        own.into_iter().chain(echoes).for_each(|pair| witnesses.set(pair, &relation_of));
        witnesses.arithmetic = Arithmetic::from_parts(&witnesses, parts);
        witnesses
    }

    pub fn merged(parts: &[&Witnesses], runs: Runs) -> Witnesses {
        if let [only] = parts {
            return (*only).clone();
        }
        let mut variables: BTreeMap<Variable, Summary> = BTreeMap::new();
        for (variable, summary) in parts.iter().flat_map(|part| &part.variables) {
            match variables.get_mut(variable) {
                Some(known) => known.merge(summary, variable.sort, runs),
                None => drop(variables.insert(variable.clone(), summary.clone())),
            }
        }
        let relation_of = |left: &Variable, right: &Variable, kind: &PairKind| {
            let mut relation = Relation::default();
            let known = parts
                .iter()
                .filter_map(|part| Some(part.relation_of_kind(part.position(left)?, part.position(right)?, kind)));
            known.for_each(|known| relation.merge(&known, kind));
            relation
        };
        let calls = parts.iter().fold(0, |calls, part| part.calls.saturating_add(calls));
        Witnesses::new(
            calls,
            variables.into_iter().collect(),
            relation_of,
            parts.iter().map(|part| Evidence::of(part)).collect(),
        )
    }

    /// With some summaries changed. What is presumed rests on them, so all is set anew.
    pub fn with_summaries(&self, change: impl Fn(&mut (Variable, Summary))) -> Witnesses {
        let mut variables = self.variables.clone();
        variables.iter_mut().for_each(change);
        let relation_of = |left: &Variable, right: &Variable, kind: &PairKind| {
            let [left, right] = [left, right].map(|variable| self.rank(variable));
            self.relation_of_kind(left, right, kind)
        };
        Witnesses::new(self.calls, variables, relation_of, vec![Evidence::of(self)])
    }

    pub fn names(&self) -> Vec<&Variable> {
        self.variables.iter().map(|(variable, _)| variable).collect()
    }

    pub fn position(&self, variable: &Variable) -> Option<usize> {
        self.variables.binary_search_by(|(known, _)| known.cmp(variable)).ok()
    }

    /// How many of the variables sort before it.
    fn rank(&self, variable: &Variable) -> usize {
        self.variables.partition_point(|(known, _)| known < variable)
    }

    pub fn summary(&self, variable: &Variable) -> Option<&Summary> {
        self.position(variable).map(|index| &self.variables[index].1)
    }

    /// Whether it would have been left out even if the calls had it.
    pub fn is_past_the_limit(&self, variable: &Variable) -> bool {
        !candidates::is_kept(self.rank(variable), variable)
    }

    /// Whether a value was captured whenever it was there. Which calls an allowance runs out in differs from run to run,
    /// so what held of the others is no law.
    pub fn is_fairly_sampled(&self, variable: &Variable) -> bool {
        !self.variables.iter().any(|(missed, _)| missed.sort == Sort::Missed && variable.is_within(missed))
    }

    pub fn pairs(&self) -> Vec<(usize, usize)> {
        candidates::pairs(&self.names())
    }

    pub fn kind(&self, left: usize, right: usize) -> PairKind {
        PairKind::of(&self.variables[left].0, &self.variables[right].0)
    }

    /// For one of [`Witnesses::pairs`].
    pub fn relation_of_kind(&self, left: usize, right: usize, kind: &PairKind) -> Relation {
        self.relations.get(&(left, right)).cloned().unwrap_or_else(|| self.presumed(left, right, kind))
    }

    pub fn are_twins(&self, entry: usize, exit: usize) -> bool {
        entry + 1 == exit && self.variables[exit].0.is_exit_of(&self.variables[entry].0)
    }

    /// For a slot's value at exit: whether it was what it had been at entry, whenever both were captured.
    pub fn is_unchanged(&self, exit: usize) -> bool {
        let Some(entry) = exit.checked_sub(1).filter(|&entry| self.are_twins(entry, exit)) else { return false };
        let [(variable, before), (_, after)] = [entry, exit].map(|index| &self.variables[index]);
        if !candidates::has_twin_relation(variable) {
            return before == after;
        }
        let kind = self.kind(entry, exit);
        let relation = self.relation_of_kind(entry, exit, &kind);
        relation.order.is_always_equal()
            || relation.laws.surviving(&kind.laws).any(|law| law.0 == super::law::Law::Same) && before == after
    }

    /// The variable at entry, for one at exit that was always the same and so has nothing of its own to say.
    pub fn speaker(&self, index: usize) -> usize {
        let has_same_calls = index > 0
            && self.variables[index].0.at_exit
            && self.variables[index - 1].1.count == self.variables[index].1.count;
        if has_same_calls && self.is_unchanged(index) { index - 1 } else { index }
    }

    /// The pair that says the same, if there is one.
    fn spoken_for(&self, left: usize, right: usize) -> Option<(usize, usize)> {
        let speakers = (!self.are_twins(left, right)).then(|| (self.speaker(left), self.speaker(right)));
        speakers.filter(|&speakers| speakers != (left, right) && speakers.0 < speakers.1)
    }

    fn presumed(&self, left: usize, right: usize, kind: &PairKind) -> Relation {
        if let Some(stored) = self.spoken_for(left, right).and_then(|pair| self.relations.get(&pair)) {
            return stored.clone();
        }
        let [(variable, left_summary), (_, right_summary)] = [left, right].map(|index| &self.variables[index]);
        Relation::presumed(kind, variable.sort, self.are_twins(left, right), left_summary, right_summary)
    }

    fn set(
        &mut self,
        (left, right): (usize, usize),
        relation_of: &impl Fn(&Variable, &Variable, &PairKind) -> Relation,
    ) {
        let kind = self.kind(left, right);
        let relation = relation_of(&self.variables[left].0, &self.variables[right].0, &kind);
        if relation != self.presumed(left, right, &kind) {
            self.relations.insert((left, right), relation);
        }
    }
}
