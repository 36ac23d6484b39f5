//! All that was learned. Merging is commutative and associative, so nothing depends on arrival order.

use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::Note;

use crate::MethodKey;
use crate::invariants::{Facts, ValueModel};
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

    /// What holds of a method's values. It includes facts that still wait for a second run.
    pub fn facts(&self, method: &MethodKey) -> Facts {
        self.methods.get(method).map(|known| known.values.facts(&known.slot_names)).unwrap_or_default()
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

impl MethodModel {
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
