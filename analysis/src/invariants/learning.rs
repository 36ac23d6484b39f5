//! Folds batches of calls into witnesses.

use precedent_trace::{Call, Definitions, Ending, Method, MethodId, Outcome, Run, ShapeId};
use rustc_hash::FxHashMap;

use super::outcomes::exception_class;
use super::relation::Relation;
use super::summary::Summary;
use super::table::Table;
use super::variable::{Root, Sort, Variable};
use super::{ValueModel, candidates};
use crate::ambient::{Ambient, names_the_clock};
use crate::learner::entry_at;

pub(crate) struct ValueLearner {
    ambient: Ambient,
    /// By method id.
    methods: Vec<Option<Box<MethodLearner>>>,
}

struct MethodLearner {
    table: Table,
    returned: u64,
    threw: FxHashMap<Option<ShapeId>, u64>,
    /// By column.
    summaries: Vec<Summary>,
    /// By pair of columns.
    relations: FxHashMap<(usize, usize), Relation>,
}

impl ValueLearner {
    pub fn new(run: &Run) -> ValueLearner {
        ValueLearner { ambient: Ambient::new(run), methods: Vec::new() }
    }

    #[inline]
    pub fn observe(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let method = entry_at(&mut self.methods, call.method.index())
            .get_or_insert_with(|| MethodLearner::new(call.entry.iter().len()));
        match ending.outcome {
            Outcome::Returned { .. } => method.returned += 1,
            Outcome::Threw(exception) => *method.threw.entry(exception.shape()).or_default() += 1,
            Outcome::Unfinished => {}
        }
        if method.table.push(call, ending) {
            method.absorb(call.definitions, &self.ambient);
        }
    }

    pub fn take(&mut self, definitions: &Definitions, id: MethodId) -> ValueModel {
        let Some(mut method) = self.methods.get_mut(id.index()).and_then(Option::take) else {
            return ValueModel::default();
        };
        method.absorb(definitions, &self.ambient);
        let variables = || method.table.columns.iter().map(|column| &column.variable);
        let summaries = variables().zip(method.summaries).map(|(variable, mut summary)| {
            if follows_the_clock(variable, &definitions[id]) {
                summary.distrust_values();
            }
            (variable.clone(), summary)
        });
        let columns: FxHashMap<&Variable, usize> = variables().zip(0..).collect();
        let mut model =
            ValueModel::new(summaries.collect(), |left, right| method.relations[&(columns[left], columns[right])]);
        model.outcomes.returned = method.returned;
        for (shape, count) in method.threw {
            model.outcomes.add_throws(exception_class(definitions, shape), count);
        }
        model
    }
}

impl MethodLearner {
    #[cold]
    fn new(slots: usize) -> Box<MethodLearner> {
        let (threw, summaries, relations) = Default::default();
        Box::new(MethodLearner { table: Table::new(slots), returned: 0, threw, summaries, relations })
    }

    #[inline(never)]
    fn absorb(&mut self, definitions: &Definitions, ambient: &Ambient) {
        self.table.fill_columns();
        if self.summaries.len() < self.table.columns.len() {
            self.adopt_new_columns();
        }
        let columns = &mut self.table.columns;
        for (summary, column) in self.summaries.iter_mut().zip(columns.iter_mut()) {
            summary.absorb(column, definitions, ambient);
            column.keeps_text = summary.values.is_some();
        }
        for (&(left, right), relation) in self.relations.iter_mut().filter(|(_, known)| **known != Relation::BROKEN) {
            let batch = Relation::of(&columns[left], &columns[right]);
            *relation = relation.merged(batch);
            if batch.equal > 0 {
                relation.add_ties(&columns[left], &columns[right]);
            }
        }
        self.table.clear_columns();
    }

    fn adopt_new_columns(&mut self) {
        let columns = &self.table.columns;
        self.summaries.resize(columns.len(), Summary::EMPTY);
        let mut sorted: Vec<usize> = (0..columns.len()).collect();
        sorted.sort_unstable_by_key(|&index| &columns[index].variable);
        let variables: Vec<&Variable> = sorted.iter().map(|&index| &columns[index].variable).collect();
        let pairs = candidates::pairs(&variables).into_iter().map(|(left, right)| (sorted[left], sorted[right]));
        self.relations = pairs.map(|pair| (pair, self.relations.get(&pair).copied().unwrap_or_default())).collect();
    }
}

fn follows_the_clock(variable: &Variable, method: &Method) -> bool {
    let root = match variable.root {
        Root::Returned => Some(method.name.as_str()),
        Root::Slot(slot) => method.slot_names().nth(slot),
        Root::Thrown => None,
    };
    let name = variable.path.rsplit_once('.').map(|(_, inspector)| inspector).or(root);
    variable.sort != Sort::Class && name.is_some_and(names_the_clock)
}
