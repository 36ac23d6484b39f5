//! Holds batches of calls against the enforced facts.

use precedent_trace::{Call, Definitions, Ending, Layout, MethodId, Outcome, Owner, Run, Shape, ShapeId};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::ValueModel;
use super::column::{Column, LIBRARY_CLASS, NULL, class_name};
use super::fact::{Claim, Fact};
use super::inference::{cells_from, infer};
use super::outcomes::exception_class;
use super::summary::echoes;
use super::table::Table;
use super::variable::{Sort, Variable};
use super::wording::Wording;
use crate::FindingKind;
use crate::ambient::Ambient;
use crate::finding_log::{FindingLog, Occurrence};
use crate::learner::entry_at;

pub(crate) struct ValueChecker<'model> {
    ambient: Ambient,
    /// By method id.
    methods: Vec<Option<Box<MethodChecker<'model>>>>,
    /// The methods that were called since the last flush.
    pending: Vec<MethodId>,
}

struct MethodChecker<'model> {
    model: &'model ValueModel,
    may_return: bool,
    /// Those about the entry first: a broken input explains a broken exit.
    rules: Vec<Rule<'model>>,
    table: Table,
    /// How many of the table's columns the rules know of.
    bound_columns: usize,
    /// By row.
    occurrences: Vec<Occurrence>,
    is_pending: bool,
}

struct Rule<'model> {
    fact: Fact<'model>,
    subject: u64,
    /// The columns of the fact's variable and of its other one, which may be the same, once both have appeared.
    columns: Option<[usize; 2]>,
}

struct Violation {
    row: u32,
    rule: usize,
    cells: [i64; 2],
}

impl<'model> ValueChecker<'model> {
    pub fn new(run: &Run) -> ValueChecker<'model> {
        ValueChecker { ambient: Ambient::new(run), methods: Vec::new(), pending: Vec::new() }
    }

    #[inline]
    pub fn observe(
        &mut self,
        model: &'model ValueModel,
        call: &Call<'_>,
        ending: &Ending<'_>,
        occurrence: Occurrence,
        log: &mut FindingLog,
    ) {
        let definitions = call.definitions;
        let method = entry_at(&mut self.methods, call.method.index())
            .get_or_insert_with(|| MethodChecker::new(model, call.entry.iter().len()));
        let mut report = |thrown: Option<&str>| {
            let subject = xxh3_64(thrown.unwrap_or_default().as_bytes());
            log.report(definitions, occurrence, FindingKind::Exception, subject, || model.outcomes.describe(thrown));
        };
        match ending.outcome {
            Outcome::Returned { .. } if !method.may_return => report(None),
            Outcome::Threw(exception) => {
                let class = exception_class(definitions, exception.shape());
                if !model.outcomes.may_throw(class) {
                    report(Some(class));
                }
            }
            _ => {}
        }
        if method.rules.is_empty() {
            return;
        }
        if !std::mem::replace(&mut method.is_pending, true) {
            self.pending.push(call.method);
        }
        method.occurrences.push(occurrence);
        if method.table.push(call, ending) {
            method.check(definitions, &self.ambient, log);
        }
    }

    pub fn flush(&mut self, definitions: &Definitions, log: &mut FindingLog) {
        for id in self.pending.drain(..) {
            if let Some(method) = &mut self.methods[id.index()] {
                method.check(definitions, &self.ambient, log);
                method.is_pending = false;
            }
        }
    }
}

impl<'model> MethodChecker<'model> {
    #[cold]
    fn new(model: &'model ValueModel, slots: usize) -> Box<MethodChecker<'model>> {
        let mut rules: Vec<Rule> = infer(model).into_iter().filter(|fact| fact.is_enforced).map(Rule::new).collect();
        rules.sort_by_key(|rule| (rule.fact.is_about_exit(), rule.fact.other().is_some()));
        Box::new(MethodChecker {
            model,
            may_return: model.outcomes.may_return(),
            rules,
            table: Table::new(slots),
            bound_columns: 0,
            occurrences: Vec::new(),
            is_pending: false,
        })
    }

    #[inline(never)]
    fn check(&mut self, definitions: &Definitions, ambient: &Ambient, log: &mut FindingLog) {
        self.table.fill_columns();
        if self.bound_columns < self.table.columns.len() {
            self.bind_columns();
        }
        let mut violations = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            let Some(columns) = rule.columns else { continue };
            let columns = columns.map(|column| &self.table.columns[column]);
            let add = |row, cells| violations.push(Violation { row, rule: index, cells });
            find_violations(&rule.fact.claim, columns, definitions, ambient, add);
        }
        violations.sort_by_key(|violation| violation.row);
        for of_one_call in violations.chunk_by(|left, right| left.row == right.row) {
            self.report(of_one_call, definitions, log);
        }
        self.table.clear_columns();
        self.occurrences.clear();
    }

    /// A value that is already blamed in this call explains the other facts that it breaks.
    fn report(&self, violations: &[Violation], definitions: &Definitions, log: &mut FindingLog) {
        let mut blamed: Vec<&Variable> = Vec::new();
        for violation in violations {
            let Rule { fact, subject, columns: Some(columns) } = &self.rules[violation.rule] else { continue };
            if fact.variables().any(|variable| blamed.iter().any(|known| known.has_place_of(variable))) {
                continue;
            }
            blamed.extend(fact.variables());
            let occurrence = self.occurrences[violation.row as usize];
            let kind = if fact.is_about_exit() { FindingKind::Result } else { FindingKind::Input };
            log.report(definitions, occurrence, kind, *subject, || {
                let names: Vec<String> = definitions[occurrence.method].slot_names().map(str::to_owned).collect();
                let cells = [0, 1].map(|side| (&self.table.columns[columns[side]], violation.cells[side]));
                Wording { slot_names: &names, model: self.model }.violation(fact, cells, definitions)
            });
        }
    }

    fn bind_columns(&mut self) {
        let columns = &mut self.table.columns;
        let indices: FxHashMap<Variable, usize> =
            columns.iter().map(|column| column.variable.clone()).zip(0..).collect();
        columns.iter_mut().for_each(|column| column.keeps_text = false);
        for rule in &mut self.rules {
            let [left, right] = [rule.fact.variable, rule.fact.other().unwrap_or(rule.fact.variable)]
                .map(|variable| indices.get(variable).copied());
            rule.columns = left.zip(right).map(Into::into);
            [left, right].into_iter().flatten().for_each(|column| columns[column].keeps_text = true);
        }
        self.bound_columns = columns.len();
    }
}

impl<'model> Rule<'model> {
    fn new(fact: Fact<'model>) -> Rule<'model> {
        let keys: Vec<String> = fact.variables().map(Variable::key).collect();
        let subject = xxh3_64(format!("{} {}", fact.claim.name(), keys.join(" ")).as_bytes());
        Rule { fact, subject, columns: None }
    }
}

fn find_violations(
    claim: &Claim<'_>,
    [column, other]: [&Column; 2],
    definitions: &Definitions,
    ambient: &Ambient,
    mut add: impl FnMut(u32, [i64; 2]),
) {
    let add_cell = |row, cell| {
        if !echoes(ambient, column, cell) {
            add(row, [cell; 2]);
        }
    };
    let is_instant = |cell| column.variable.sort == Sort::Integer && ambient.is_instant(cell);
    match claim {
        Claim::NotNull => scan(column, |cell| cell != NULL, add_cell),
        Claim::Null => scan(column, |cell| cell == NULL, add_cell),
        Claim::InstanceOf(classes) => {
            let mut allowed = NULL;
            let is_allowed = |cell| {
                if cell != allowed && cell >= 0 && is_among(&definitions[ShapeId(cell as u32)], classes) {
                    allowed = cell;
                }
                cell == allowed || cell < 0
            };
            scan(column, is_allowed, add_cell);
        }
        Claim::OneOf(values) => {
            let [first, second, third] = [0, 1, 2].map(|index| values[index % values.len()].cell());
            scan(column, |cell| (cell == first) | (cell == second) | (cell == third), add_cell);
        }
        Claim::AtLeast(low) => {
            let allowed = cells_from(column.variable.sort, *low);
            scan(column, |cell| allowed.contains(&cell), add_cell);
        }
        Claim::AtMost(high) => scan(column, |cell| cell <= *high, add_cell),
        Claim::Compares(comparison, _) => column.join(other, |row, left, right| {
            if !(comparison.holds(left, right) || is_instant(left) && is_instant(right)) {
                add(row, [left, right]);
            }
        }),
        Claim::Steps(step, _) => column.join(other, |row, left, right| {
            if left.wrapping_sub(right) != *step && !is_instant(left) {
                add(row, [left, right]);
            }
        }),
    }
}

/// The first pass has no branch, and is nearly always the only one.
#[inline(always)]
fn scan(column: &Column, mut holds: impl FnMut(i64) -> bool, mut add: impl FnMut(u32, i64)) {
    if !column.cells.iter().fold(true, |all, &cell| all & holds(cell)) {
        let broken = column.cells.iter().enumerate().filter(|(_, cell)| !holds(**cell));
        broken.for_each(|(index, &cell)| add(column.row(index), cell));
    }
}

/// A library may put a class of its own in place of a JDK object, or the reverse, but not in place of a string or a box.
fn is_among(shape: &Shape, classes: &[&str]) -> bool {
    const VALUES: [&str; 9] = ["String", "Boolean", "Character", "Byte", "Short", "Integer", "Long", "Float", "Double"];
    match shape.owner {
        _ if classes.contains(&class_name(shape)) => true,
        Owner::Library => classes.iter().any(|class| !VALUES.contains(class)),
        Owner::Jdk => classes.contains(&LIBRARY_CLASS) && !matches!(shape.layout, Layout::Text | Layout::Boxed(_)),
        Owner::Own | Owner::Unwatched => false,
    }
}
