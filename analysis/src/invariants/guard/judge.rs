//! Holds samples against all the guards on calls to one method. Those share most of their rules, so each is tried once.

use precedent_trace::Definitions;

use super::{Guard, Rule, Sample, SlotNames};
use crate::ambient::Ambient;
use crate::invariants::Offenders;
use crate::invariants::column::{Column, each_row};
use crate::invariants::subscripts::Columns;
use crate::invariants::violations::Judge;
use crate::invariants::witnesses::Witnesses;
use crate::invariants::wording::Wording;

pub(crate) struct GuardJudge {
    rules: Vec<Rule>,
    /// For each rule, the column of each of its variables, once all have appeared.
    bindings: Vec<Option<Vec<usize>>>,
    columns: Columns,
    /// How many of the table's columns the bindings know of.
    width: usize,
}

/// A broken rule in words.
pub(crate) struct Breach {
    pub expected: String,
    pub observed: String,
    pub offenders: Offenders,
}

impl Default for GuardJudge {
    fn default() -> GuardJudge {
        GuardJudge { rules: Vec::new(), bindings: Vec::new(), columns: Columns::new(Sample::table()), width: 0 }
    }
}

impl GuardJudge {
    /// Returns the numbers of the guard's rules. Must come before the first sample.
    pub fn add(&mut self, guard: &Guard) -> Vec<usize> {
        let number = |rule: &Rule| {
            self.rules.iter().position(|known| known == rule).unwrap_or_else(|| {
                self.rules.push(rule.clone());
                self.rules.len() - 1
            })
        };
        guard.rules.iter().map(number).collect()
    }

    /// What a rule is about, without the learned values.
    pub fn subject(&self, rule: usize) -> String {
        self.rules[rule].claim.subject()
    }

    /// Reports each rule that some sample breaks, at least once, with a way to word it.
    pub fn test<'a>(
        &mut self,
        samples: impl Iterator<Item = Sample<'a>>,
        definitions: &Definitions,
        ambient: &Ambient,
        mut report: impl FnMut(usize, &dyn Fn(&SlotNames) -> Breach),
    ) {
        if self.rules.is_empty() {
            return;
        }
        let mut samples = samples.peekable();
        while let Some(sample) = samples.next() {
            if self.columns.table.push_entry(sample.slots(), definitions) || samples.peek().is_none() {
                self.test_batch(&Judge { definitions, ambient }, &mut report);
            }
        }
    }

    fn test_batch(&mut self, judge: &Judge<'_>, report: &mut impl FnMut(usize, &dyn Fn(&SlotNames) -> Breach)) {
        self.columns.table.close();
        self.columns.derive(|_| true);
        if self.width < self.columns.table.width() {
            self.bind_columns();
        }
        let mut sides: Vec<Column<'_>> = Vec::new();
        for (number, (rule, columns)) in self.rules.iter().zip(&self.bindings).enumerate() {
            let Some(columns) = columns else { continue };
            sides.clear();
            sides.extend(columns.iter().map(|&column| self.columns.get(column)));
            let counts = |&row: &usize| rule.foreign.as_ref().is_none_or(|cells| cells.contains(&sides[0].cells[row]));
            let failing = judge.failing(&rule.claim.predicate, &sides);
            let Some(row) = each_row(failing).find(counts) else { continue };
            report(number, &|names| {
                let wording = Wording { slot_names: &names.0, witnesses: &Witnesses::default() };
                let values = judge.evidence(&rule.claim.predicate, &sides, row);
                let description = wording.violation(&rule.fact(), &values, judge);
                let mut offenders = Offenders::default();
                each_row(failing)
                    .filter(counts)
                    .for_each(|row| offenders.merge(Offenders::of(&rule.claim, &sides, row, judge)));
                offenders.replaces = false;
                Breach { expected: description.expected, observed: description.observed, offenders }
            });
        }
        self.columns.table.clear();
    }

    fn bind_columns(&mut self) {
        let layout = self.columns.table.layout();
        self.width = self.columns.table.width();
        let bind = |rule: &Rule| rule.claim.variables.iter().map(|side| self.columns.bind(side, &layout)).collect();
        self.bindings = self.rules.iter().map(bind).collect();
    }
}
