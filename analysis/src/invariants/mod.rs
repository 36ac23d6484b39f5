//! Facts about the values at a method's entry and exit.
//!
//! Calls are flattened into the columns of a `table`, one for each `variable`. Learning folds each batch into
//! witnesses that add up in any order: a `summary` for each variable and a `relation` for each pair of `candidates`.
//! The model holds witnesses only. `inference` decides from them which facts hold and which are enforced.

mod candidates;
mod checking;
mod column;
mod confidence;
mod fact;
mod inference;
mod learning;
mod outcomes;
mod relation;
mod summary;
mod table;
mod text;
mod variable;
mod wording;

use std::collections::BTreeMap;

pub(crate) use checking::ValueChecker;
pub(crate) use learning::ValueLearner;

use crate::Runs;
use outcomes::Outcomes;
use relation::Relation;
use summary::Summary;
use variable::Variable;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueModel {
    outcomes: Outcomes,
    variables: BTreeMap<Variable, Summary>,
    /// Only those that say more than the two summaries do.
    relations: BTreeMap<(Variable, Variable), Relation>,
}

/// Short Java-like expressions, best first.
#[derive(Debug, Default)]
pub struct Facts {
    pub entry: Vec<String>,
    pub exit: Vec<String>,
}

impl ValueModel {
    /// Includes facts about concrete values that still wait for a second run.
    pub fn facts(&self, slot_names: &[String]) -> Facts {
        let mut facts = Facts::default();
        let wording = wording::Wording { slot_names, model: self };
        for fact in inference::infer(self).iter().filter(|fact| !fact.repeats_entry) {
            if fact.is_about_exit() { &mut facts.exit } else { &mut facts.entry }.push(wording.fact(fact));
        }
        facts.exit.extend(self.outcomes.fact());
        facts
    }

    pub(crate) fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        let is_secret =
            |seen: &summary::Seen<_>| matches!(&seen.value, summary::Literal::Text(text) if is_secret(text));
        let texts = self.variables.iter_mut().filter(|(variable, _)| variable.sort == variable::Sort::Text);
        texts
            .filter(|(_, summary)| summary.values.iter().flatten().any(is_secret))
            .for_each(|(_, summary)| summary.distrust_values());
    }

    pub(crate) fn merge(&mut self, other: ValueModel, runs: Runs) {
        let mut variables = self.variables.clone();
        for (variable, summary) in &other.variables {
            match variables.get_mut(variable) {
                Some(known) => known.merge(summary, variable.sort, runs),
                None => drop(variables.insert(variable.clone(), summary.clone())),
            }
        }
        let mut merged =
            ValueModel::new(variables, |left, right| self.relation(left, right).merged(other.relation(left, right)));
        merged.outcomes = std::mem::take(&mut self.outcomes);
        merged.outcomes.merge(other.outcomes);
        *self = merged;
    }

    /// Applies the limits on variables and pairs.
    fn new(
        mut variables: BTreeMap<Variable, Summary>,
        relation_of: impl Fn(&Variable, &Variable) -> Relation,
    ) -> ValueModel {
        let mut ranks = 0..;
        variables.retain(|variable, _| ranks.next().is_some_and(|rank| candidates::is_kept(rank, variable)));
        let mut model = ValueModel { variables, ..ValueModel::default() };
        let informative = model.pairs().into_iter().filter_map(|(left, right)| {
            let relation = relation_of(left.0, right.0);
            (relation != Relation::presumed(left, right)).then(|| ((left.0.clone(), right.0.clone()), relation))
        });
        model.relations = informative.collect();
        model
    }

    fn pairs(&self) -> Vec<(Summarised<'_>, Summarised<'_>)> {
        let summarised: Vec<Summarised> = self.variables.iter().collect();
        let variables: Vec<&Variable> = self.variables.keys().collect();
        candidates::pairs(&variables).into_iter().map(|(left, right)| (summarised[left], summarised[right])).collect()
    }

    fn relation(&self, left: &Variable, right: &Variable) -> Relation {
        let Some((left, right)) = self.variables.get_key_value(left).zip(self.variables.get_key_value(right)) else {
            return Relation::default();
        };
        let stored = self.relations.get(&(left.0.clone(), right.0.clone()));
        stored.copied().unwrap_or_else(|| Relation::presumed(left, right))
    }
}

type Summarised<'a> = (&'a Variable, &'a Summary);
