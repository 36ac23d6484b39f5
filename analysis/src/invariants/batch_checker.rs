//! Holds a batch of calls against the enforced facts, and reports the rows that break them.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::ValueModel;
use super::amending::Offenders;
use super::case::Case;
use super::claim::{Fact, Predicate};
use super::column::{Column, Rows, each_row};
use super::subscripts::Columns;
use super::table::Table;
use super::variable::{Sort, Variable};
use super::violations::Judge;
use super::wording::Wording;
use crate::FindingKind;
use crate::accepting::Change;
use crate::finding_log::{FindingLog, Occurrence};

pub(super) struct BatchChecker {
    /// If the way in which these calls end is itself new.
    pub new_ending: Option<Case>,
    pub rules: Vec<Rule>,
    pub columns: Columns,
    /// How many of the table's columns the rules know of.
    width: usize,
    /// By row.
    pub occurrences: Vec<Occurrence>,
}

pub(super) struct Rule {
    pub fact: Rc<Fact>,
    /// The column of each of the fact's variables, once all have appeared.
    columns: Option<Vec<usize>>,
    /// Whether some call kept it.
    pub is_upheld: bool,
}

impl BatchChecker {
    pub fn new(facts: impl Iterator<Item = Rc<Fact>>, new_ending: Option<Case>, table: Table) -> BatchChecker {
        let rules = facts.map(|fact| Rule { fact, columns: None, is_upheld: false }).collect();
        BatchChecker { new_ending, rules, columns: Columns::new(table), width: 0, occurrences: Vec::new() }
    }

    #[inline(never)]
    pub fn check(&mut self, model: &ValueModel, judge: &Judge<'_>, log: &mut FindingLog) {
        self.columns.table.close();
        self.columns.derive(|_| true);
        if self.width < self.columns.table.width() {
            self.bind_columns();
        }
        let mut broken = Vec::new();
        let mut sides = Vec::new();
        for rule in &mut self.rules {
            let Some(columns) = &rule.columns else { continue };
            sides.clear();
            sides.extend(columns.iter().map(|&column| self.columns.get(column)));
            let rows = judge.failing(&rule.fact.claim.predicate, &sides);
            rule.is_upheld = rule.is_upheld || sides.iter().fold(!rows, |kept, side| kept & side.present) != 0;
            broken.extend((rows != 0).then(|| (rule.fact.clone(), sides.clone(), rows)));
        }
        for row in each_row(broken.iter().fold(0, |all, (.., rows)| all | rows)) {
            self.report(row, &broken, model, judge, log);
        }
        self.columns.table.clear();
        self.occurrences.clear();
    }

    /// A value that is already blamed in this call explains the other facts that it breaks.
    fn report(
        &self,
        row: usize,
        broken: &[(Rc<Fact>, Vec<Column<'_>>, Rows)],
        model: &ValueModel,
        judge: &Judge<'_>,
        log: &mut FindingLog,
    ) {
        let occurrence = self.occurrences[row];
        // Each with the id of its finding.
        let mut blamed: Vec<(&Variable, String)> = Vec::new();
        for (fact, columns, _) in broken.iter().filter(|(.., rows)| rows >> row & 1 != 0) {
            let claim = &fact.claim;
            let is_within = |own: &Variable, known: &Variable| {
                own.root == known.root && own.path.split('[').next() == known.path.split('[').next()
            };
            let amend = |log: &mut FindingLog, id: String| {
                let delta = log.deltas.of_method(id, &judge.definitions[occurrence.method]);
                delta.add(Change::Fact(fact.key()), Offenders::of(claim, columns, row, judge));
            };
            if let Some((_, id)) =
                blamed.iter().find(|(known, _)| claim.variables.iter().any(|own| is_within(own, known)))
            {
                amend(log, id.clone());
                continue;
            }
            let kind = if claim.is_about_exit() || fact.condition.is_some() {
                FindingKind::Result
            } else {
                FindingKind::Input
            };
            let finding = log.report(judge.definitions, occurrence, kind, xxh3_64(claim.subject().as_bytes()), || {
                let names: Vec<String> = judge.definitions[occurrence.method].slot_names().map(str::to_owned).collect();
                let values = judge.evidence(&claim.predicate, columns, row);
                let witnesses = model.witnesses(|case| fact.applies_to(case)).unwrap_or_default();
                Wording { slot_names: &names, witnesses: &witnesses }.violation(fact, &values, judge)
            });
            let id = finding.id.clone();
            blamed.extend(claim.variables.iter().map(|variable| (variable, id.clone())));
            amend(log, id);
        }
    }

    fn bind_columns(&mut self) {
        let layout = self.columns.table.layout();
        self.width = self.columns.table.width();
        (0..self.width).for_each(|column| self.columns.table.keep_text(column, false));
        for rule in &mut self.rules {
            rule.columns =
                rule.fact.claim.variables.iter().map(|variable| self.columns.bind(variable, &layout)).collect();
            // Spelling out every collection would cost more than a finding's wording is worth.
            let is_worded = |variable: &Variable| {
                variable.sort != Sort::Contents || matches!(rule.fact.claim.predicate, Predicate::OneOf(_))
            };
            for variable in
                rule.fact.claim.variables.iter().filter(|variable| variable.subscript.is_none() && is_worded(variable))
            {
                self.columns
                    .bind(variable, &layout)
                    .into_iter()
                    .for_each(|column| self.columns.table.keep_text(column, true));
            }
        }
    }
}
