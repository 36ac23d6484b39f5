//! All that was learned. Merging is commutative and associative, so nothing depends on arrival order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::Note;

use crate::MethodKey;
use crate::accepting::{Amendments, Ignoring};
use crate::guards::GuardModel;
use crate::invariants::{ClassInvariants, Declaration, Facts, ValueModel};
use crate::method_key::simple_name;
use crate::order::{Endings, LogModel, OrderModel, SequenceModel, Tallies};
use crate::paths::PathModel;
use crate::remembered::Memory;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The options that decided what was recorded. A check applies the same ones.
    pub scope: Vec<(String, String)>,
    pub runs: u64,
    pub scenarios: BTreeSet<String>,
    pub methods: BTreeMap<MethodKey, MethodModel>,
    /// The order of the calls on each object, by class.
    pub objects: BTreeMap<String, OrderModel>,
    pub sequences: SequenceModel,
    pub tallies: Tallies,
    pub logs: LogModel,
    pub memory: Memory,
    pub paths: PathModel,
    pub accepted: Amendments,
    /// A check sets it from its options. It is never saved.
    pub ignoring: Ignoring,
    /// How classes were inspected, and which methods were not probed.
    pub notes: BTreeSet<Note>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MethodModel {
    /// The names of a call's slots, for display: `this` if there is one, then the parameters.
    pub slot_names: Vec<String>,
    pub calls: u64,
    pub values: ValueModel,
    pub order: OrderModel,
    pub guards: GuardModel,
    pub endings: Endings,
}

/// The invariants of each class, worked out when they are first needed.
#[derive(Default)]
pub(crate) struct ClassCache(BTreeMap<Option<String>, ClassInvariants>);

/// Whether two models that are merged saw the same run. A concrete value is trusted only once two runs showed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    /// Two scenarios, or two JVMs, of one run. Each side has seen that run only.
    Same,
    Distinct,
}

impl Runs {
    /// Combines two counts of runs.
    pub fn add(self, left: u64, right: u64) -> u64 {
        match self {
            Runs::Same => left.max(right),
            Runs::Distinct => left.saturating_add(right),
        }
    }
}

impl Model {
    /// Both must have the same scope, unless this one is empty.
    pub fn merge(&mut self, mut other: Model, runs: Runs) {
        self.merge_amendments(&mut other);
        if self.runs == 0 {
            self.scope = other.scope;
        }
        self.runs = runs.add(self.runs, other.runs);
        self.scenarios.extend(other.scenarios);
        self.notes.extend(other.notes);
        self.memory.merge(other.memory, runs);
        self.paths.merge(other.paths);
        self.sequences.merge(other.sequences);
        self.tallies.merge(other.tallies);
        self.logs.merge(other.logs);
        other.objects.into_iter().for_each(|(class, order)| self.objects.entry(class).or_default().merge(order));
        for (key, method) in other.methods {
            self.add_method(key, method, runs);
        }
    }

    /// Adds one of a run's snapshots. `earlier` has the methods of those before it, for which the run counts no further.
    pub fn merge_snapshot(&mut self, mut snapshot: Model, earlier: &BTreeSet<MethodKey>) {
        let (again, first) = snapshot.methods.into_iter().partition(|(key, _)| earlier.contains(key));
        snapshot.methods = first;
        snapshot.runs = u64::from(earlier.is_empty() || self.runs == 0);
        self.merge(snapshot, Runs::Distinct);
        BTreeMap::into_iter(again).for_each(|(key, method)| self.add_method(key, method, Runs::Same));
    }

    /// For texts that turned out to be secrets after they were learned.
    pub fn forget_texts(&mut self, is_secret: impl Fn(&str) -> bool) {
        self.memory.forget_texts(&is_secret);
        for method in self.methods.values_mut() {
            method.values.forget_texts(&is_secret);
            method.guards.forget_texts(&is_secret);
        }
    }

    /// For names that turned out to hold secrets.
    pub fn rename_scenarios(&mut self, rename: impl Fn(&str) -> String) {
        self.scenarios = self.scenarios.iter().map(|name| rename(name)).collect();
        self.memory.rename_scenarios(rename);
    }

    /// What holds of each method's values. It includes facts that still wait for a second run.
    pub fn all_facts(&self) -> impl Iterator<Item = (&MethodKey, &MethodModel, Facts)> {
        let mut classes = ClassCache::default();
        self.methods.iter().map(move |(key, method)| {
            let receiver = method.has_receiver().then(|| simple_name(&key.class).to_owned());
            let types = receiver.into_iter().chain(key.parameter_types()).chain([key.result_type()]).collect();
            let declaration = Declaration { slot_names: &method.slot_names, types };
            (
                key,
                method,
                method.values.facts(&declaration, classes.invariants_for(self, key), self.accepted.of_method(key)),
            )
        })
    }

    pub fn calls(&self) -> u64 {
        self.methods.values().map(|method| method.calls).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.methods.is_empty() && self.sequences.is_empty() && self.logs.is_empty()
    }

    pub(crate) fn methods_of<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a MethodModel> {
        let first = MethodKey { class: class.to_owned(), name: String::new(), descriptor: String::new() };
        self.methods.range(first..).take_while(move |(key, _)| key.class == class).map(|(_, method)| method)
    }

    pub(crate) fn add_method(&mut self, key: MethodKey, method: MethodModel, runs: Runs) {
        match self.methods.get_mut(&key) {
            Some(known) => known.merge(method, runs),
            None => drop(self.methods.insert(key, method)),
        }
    }
}

impl ClassCache {
    /// Those of the method's class, if it has a receiver.
    pub fn invariants_for(&mut self, model: &Model, key: &MethodKey) -> &ClassInvariants {
        let has_receiver = model.methods.get(key).is_some_and(MethodModel::has_receiver);
        self.0.entry(has_receiver.then(|| key.class.clone())).or_insert_with(|| {
            let methods = model.methods_of(&key.class).filter(|method| has_receiver && method.has_receiver());
            ClassInvariants::of(methods.map(|method| &method.values))
        })
    }
}

impl MethodModel {
    fn has_receiver(&self) -> bool {
        self.slot_names.first().is_some_and(|name| name == "this")
    }

    fn merge(&mut self, other: MethodModel, runs: Runs) {
        keep_better_names(&mut self.slot_names, other.slot_names);
        self.calls += other.calls;
        self.values.merge(other.values, runs);
        self.order.merge(other.order);
        self.guards.merge(other.guards, runs);
        self.endings.merge(other.endings);
    }
}

/// Prefers more names, and then those from the source to `arg0`. The choice does not depend on which came first.
pub(crate) fn keep_better_names(known: &mut Vec<String>, other: Vec<String>) {
    let rank = |names: &[String]| (Reverse(names.len()), names.iter().filter(|name| name.starts_with("arg")).count());
    if (rank(&other), &other) < (rank(known), known) {
        *known = other;
    }
}
