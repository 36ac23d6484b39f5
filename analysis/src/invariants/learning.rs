//! Folds batches of calls into witnesses.

use precedent_trace::{Call, Definitions, Ending, MethodId, Repeats, Run};
use rustc_hash::FxHashMap;

use super::arithmetic::ArithmeticLearner;
use super::case::{BatchKey, tells_sites_apart};
use super::relation::{PairKind, Relation};
use super::subscripts::{self, Columns};
use super::summary::Summary;
use super::table::{ONE_CALL, Table};
use super::variable::{Root, Sort, Variable};
use super::witnesses::Witnesses;
use super::{ValueModel, candidates};
use crate::Runs;
use crate::ambient::{Ambient, names_the_clock};
use crate::learner::entry_at;

pub(crate) struct ValueLearner {
    ambient: Ambient,
    /// By method id.
    methods: Vec<Option<MethodLearner>>,
    scratch: Vec<i64>,
}

struct MethodLearner {
    tells_sites_apart: bool,
    batches: Vec<(BatchKey, Box<BatchLearner>)>,
}

pub(super) struct BatchLearner {
    pub columns: Columns,
    calls: u64,
    /// Each variable that is kept, with its column. Sorted.
    layout: Vec<(Variable, usize)>,
    /// How many of the table's columns the layout knows of.
    width: usize,
    summaries: Vec<(usize, Summary)>,
    /// Those that later calls can still change come first.
    pairs: Vec<Pair>,
    unsettled: usize,
    arithmetic: Option<ArithmeticLearner>,
}

struct Pair {
    key: PairKey,
    kind: PairKind,
    relation: Relation,
}

/// Two columns, and whether they are one value at entry and at exit.
type PairKey = (usize, usize, bool);

impl ValueLearner {
    pub fn new(run: &Run) -> ValueLearner {
        ValueLearner { ambient: Ambient::new(run), methods: Vec::new(), scratch: Vec::new() }
    }

    #[inline]
    pub fn observe(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let method = MethodLearner::among(&mut self.methods, call);
        let batch = method.batch(BatchKey::of(call, ending, method.tells_sites_apart), call);
        if batch.columns.table.push(call, ending, ONE_CALL) {
            batch.absorb(call.definitions, &self.ambient, &mut self.scratch);
        }
    }

    pub fn observe_repeats(&mut self, repeats: &Repeats<'_>) {
        let (method, mut left) = (MethodLearner::among(&mut self.methods, &repeats.call), repeats.shifts);
        while let Some(&shift) = left.first() {
            let key = BatchKey::of_repeat(repeats, shift, method.tells_sites_apart);
            let batch = method.batch(key, &repeats.call);
            let taken = key.leading(repeats, left, batch.columns.table.room());
            if batch.columns.table.push(&repeats.call, &repeats.ending, taken) {
                batch.absorb(repeats.call.definitions, &self.ambient, &mut self.scratch);
            }
            left = &left[taken.len()..];
        }
    }

    pub fn take(&mut self, definitions: &Definitions, id: MethodId) -> ValueModel {
        let mut model = ValueModel::default();
        for (key, mut batch) in
            self.methods.get_mut(id.index()).and_then(Option::take).into_iter().flat_map(|method| method.batches)
        {
            batch.absorb(definitions, &self.ambient, &mut self.scratch);
            let slot_names: Vec<&str> = definitions[id].slot_names().collect();
            let witnesses = batch.finish(&definitions[id].name, &slot_names, &self.ambient);
            model.add(key.case(definitions), witnesses, Runs::Same);
        }
        model
    }
}

impl MethodLearner {
    #[inline(always)]
    fn among<'m>(methods: &'m mut Vec<Option<MethodLearner>>, call: &Call<'_>) -> &'m mut MethodLearner {
        entry_at(methods, call.method.index()).get_or_insert_with(|| MethodLearner {
            tells_sites_apart: tells_sites_apart(&call.definitions[call.method]),
            batches: Vec::new(),
        })
    }

    #[inline(always)]
    fn batch(&mut self, key: BatchKey, call: &Call<'_>) -> &mut BatchLearner {
        let index = self.batches.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            self.batches.push((key, BatchLearner::new(Table::new(call.entry.iter().len(), key.has_changes))));
            self.batches.len() - 1
        });
        &mut self.batches[index].1
    }
}

impl BatchLearner {
    #[cold]
    pub fn new(table: Table) -> Box<BatchLearner> {
        let (calls, layout, width, summaries, pairs, unsettled, arithmetic) = Default::default();
        Box::new(BatchLearner {
            columns: Columns::new(table),
            calls,
            layout,
            width,
            summaries,
            pairs,
            unsettled,
            arithmetic,
        })
    }

    #[inline(never)]
    pub fn absorb(&mut self, definitions: &Definitions, ambient: &Ambient, scratch: &mut Vec<i64>) {
        let rows = self.columns.table.rows();
        if rows == 0 {
            return;
        }
        self.columns.table.close();
        self.columns.derive(|column| self.summaries.iter().rev().any(|(own, _)| *own == column));
        let has_lost_subscript =
            |(_, column): &(Variable, usize)| self.columns.get(*column).present.count_ones() as usize != rows;
        let mut derived = self.layout.iter().rev().take_while(|(_, column)| Columns::is_derived(*column));
        if self.calls == 0 || self.width < self.columns.table.width() || derived.any(has_lost_subscript) {
            self.lay_out(ambient);
        }
        self.calls += rows as u64;
        for (column, summary) in &mut self.summaries {
            summary.absorb(self.columns.get(*column), definitions, ambient, scratch);
        }
        for index in (0..self.unsettled).rev() {
            let Pair { key: (left, right, _), kind, relation } = &mut self.pairs[index];
            relation.absorb(kind, self.columns.get(*left), self.columns.get(*right));
            if relation.is_settled(kind) {
                self.unsettled -= 1;
                self.pairs.swap(index, self.unsettled);
            }
        }
        self.arithmetic.get_or_insert_with(|| ArithmeticLearner::new(&self.layout)).absorb(&self.columns);
        self.choose_texts();
        self.columns.table.clear();
    }

    fn lay_out(&mut self, ambient: &Ambient) {
        let mut layout = self.columns.table.layout();
        // Without their elements, only the empty collections would have contents.
        layout.retain(|(variable, _)| !ambient.is_partial || variable.sort != Sort::Contents);
        let mut ranks = 0..;
        layout.retain(|(variable, _)| ranks.next().is_some_and(|rank| candidates::is_kept(rank, variable)));
        let mut derived = subscripts::candidates(layout.iter().map(|(variable, _)| variable));
        derived.retain(|variable| {
            self.calls == 0 || self.layout.binary_search_by(|(known, _)| known.cmp(variable)).is_ok()
        });
        for variable in derived {
            let column = self.columns.bind(&variable, &layout);
            let is_in_range =
                |column: &usize| self.columns.get(*column).present.count_ones() as usize == self.columns.table.rows();
            layout.extend(column.filter(is_in_range).map(|column| (variable, column)));
        }
        let mut summaries: FxHashMap<usize, Summary> = self.summaries.drain(..).collect();
        let mut columns: Vec<usize> = layout.iter().map(|(_, column)| *column).collect();
        columns.sort_unstable();
        columns.dedup();
        self.summaries = columns
            .into_iter()
            .map(|column| (column, summaries.remove(&column).unwrap_or_else(Summary::new)))
            .collect();

        let mut known: FxHashMap<PairKey, Pair> = self.pairs.drain(..).map(|pair| (pair.key, pair)).collect();
        let mut wanted: FxHashMap<PairKey, Pair> = FxHashMap::default();
        for (left, right) in candidates::pairs(&layout.iter().map(|(variable, _)| variable).collect::<Vec<_>>()) {
            let key = pair_key(&layout[left], &layout[right]);
            if is_with_itself(key, &layout[left].0) {
                continue;
            }
            let new =
                || Pair { key, kind: PairKind::of(&layout[left].0, &layout[right].0), relation: Relation::default() };
            wanted.entry(key).or_insert_with(|| known.remove(&key).unwrap_or_else(new));
        }
        self.pairs.extend(wanted.into_values());
        self.pairs.sort_by_key(|pair| pair.relation.is_settled(&pair.kind));
        self.unsettled = self.pairs.partition_point(|pair| !pair.relation.is_settled(&pair.kind));
        (self.layout, self.width) = (layout, self.columns.table.width());
    }

    /// A single text is always kept, since a column that appears later may be paired with it.
    fn choose_texts(&mut self) {
        for (column, summary) in self.summaries.iter().filter(|(column, _)| !Columns::is_derived(*column)) {
            let variable = self.columns.table.variable(*column);
            let is_needed = match variable.sort {
                Sort::Text => summary.needs_text() || !variable.is_element(),
                _ => summary.values.is_some(),
            };
            self.columns.table.keep_text(*column, is_needed);
        }
    }

    pub fn finish(self, method_name: &str, slot_names: &[&str], ambient: &Ambient) -> Witnesses {
        let summaries: FxHashMap<usize, Summary> = self.summaries.into_iter().collect();
        let summarised = self.layout.iter().map(|(variable, column)| {
            let mut summary = summaries[column].clone();
            if follows_the_clock(variable, method_name, slot_names) {
                summary.distrust_values();
            }
            summary
                .properties
                .prefix
                .iter_mut()
                .filter(|prefix| ambient.may_begin_a_place(prefix) && summary.values.is_none())
                .for_each(String::clear);
            (variable.clone(), summary)
        });
        let relations: FxHashMap<PairKey, Relation> =
            self.pairs.into_iter().map(|pair| (pair.key, pair.relation)).collect();
        let placed = |variable: &Variable| &self.layout[self.layout.partition_point(|(known, _)| known < variable)];
        let relation_of = |left: &Variable, right: &Variable, _: &PairKind| match pair_key(placed(left), placed(right))
        {
            key if is_with_itself(key, left) => Relation::with_itself(&summaries[&key.0]),
            key => relations[&key].clone(),
        };
        Witnesses::new(
            self.calls,
            summarised.collect(),
            relation_of,
            self.arithmetic.map(ArithmeticLearner::finish).into_iter().collect(),
        )
    }
}

fn pair_key((entry, left): &(Variable, usize), (exit, right): &(Variable, usize)) -> PairKey {
    (*left, *right, exit.is_exit_of(entry))
}

/// Such a pair needs no witnesses of its own.
fn is_with_itself((left, right, is_twin): PairKey, variable: &Variable) -> bool {
    is_twin && left == right && !variable.is_element()
}

fn follows_the_clock(variable: &Variable, method_name: &str, slot_names: &[&str]) -> bool {
    let root = match variable.root {
        Root::Returned => Some(method_name),
        Root::Slot(slot) => slot_names.get(slot).copied(),
        Root::Thrown => None,
    };
    let name = variable.holder_and_name().map(|(_, inspector)| inspector).or(root);
    variable.sort != Sort::Class && name.is_some_and(|name| names_the_clock(name) || name == "hashCode")
}
