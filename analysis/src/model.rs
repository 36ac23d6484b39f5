//! All that was learned. Merging is commutative and associative, so nothing depends on arrival order.

use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::Note;

use crate::MethodKey;
use crate::invariants::{ClassInvariants, Declaration, Facts, ValueModel};
use crate::method_key::simple_name;
use crate::order::OrderModel;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The options that decided what was recorded. A check applies the same ones.
    pub scope: Vec<(String, String)>,
    pub runs: u64,
    pub scenarios: BTreeSet<String>,
    pub methods: BTreeMap<MethodKey, MethodModel>,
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
    pub fn merge(&mut self, other: Model, runs: Runs) {
        if self.runs == 0 {
            self.scope = other.scope;
        }
        self.runs = runs.add(self.runs, other.runs);
        self.scenarios.extend(other.scenarios);
        self.notes.extend(other.notes);
        for (key, method) in other.methods {
            self.add_method(key, method, runs);
        }
    }

    /// For texts that turned out to be secrets after they were learned.
    pub fn forget_texts(&mut self, is_secret: impl Fn(&str) -> bool) {
        self.methods.values_mut().for_each(|method| method.values.forget_texts(&is_secret));
    }

    /// What holds of each method's values. It includes facts that still wait for a second run.
    pub fn all_facts(&self) -> impl Iterator<Item = (&MethodKey, &MethodModel, Facts)> {
        let mut classes = ClassCache::default();
        self.methods.iter().map(move |(key, method)| {
            let receiver = method.has_receiver().then(|| simple_name(&key.class).to_owned());
            let types = receiver.into_iter().chain(key.parameter_types()).chain([key.result_type()]).collect();
            let declaration = Declaration { slot_names: &method.slot_names, types };
            (key, method, method.values.facts(&declaration, classes.invariants_for(self, key)))
        })
    }

    pub fn calls(&self) -> u64 {
        self.methods.values().map(|method| method.calls).sum()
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
            let first = MethodKey { class: key.class.clone(), name: String::new(), descriptor: String::new() };
            let methods =
                model.methods.range(first..).take_while(|(other, _)| has_receiver && other.class == key.class);
            ClassInvariants::of(methods.filter(|(_, method)| method.has_receiver()).map(|(_, method)| &method.values))
        })
    }
}

impl MethodModel {
    fn has_receiver(&self) -> bool {
        self.slot_names.first().is_some_and(|name| name == "this")
    }

    fn merge(&mut self, other: MethodModel, runs: Runs) {
        let unnamed = |names: &[String]| names.iter().filter(|name| name.starts_with("arg")).count();
        if (unnamed(&other.slot_names), &other.slot_names) < (unnamed(&self.slot_names), &self.slot_names) {
            self.slot_names = other.slot_names;
        }
        self.calls += other.calls;
        self.values.merge(other.values, runs);
        self.order.merge(other.order);
    }
}
