//! Gathers the equal departures of many scenarios into one finding.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::accepting::{Delta, Deltas};
use crate::finding_log::Description;
use crate::order::departure::Departure;
use crate::order::{Allowances, Names, Symbol};
use crate::{Finding, FindingKind, Place};

#[derive(Default)]
pub(in crate::order) struct Gathered {
    pub findings: Vec<Finding>,
    pub deltas: Deltas,
    by_subject: FxHashMap<u64, usize>,
}

/// A broken rule that is no automaton's. Its summary tells it from others.
pub(in crate::order) struct Breach {
    pub kind: FindingKind,
    pub description: Description,
    /// The event that shows it. If there is none, something is missing.
    pub event: Option<Symbol>,
}

impl Breach {
    pub fn new(kind: FindingKind, summary: String, expected: String, observed: String) -> Breach {
        Breach { kind, description: Description { summary, expected, observed }, event: None }
    }

    pub fn of_new_event(event: Symbol, names: &Names) -> Breach {
        let title = names.title(event);
        Breach::new(FindingKind::Event, format!("{title} is new"), "never".to_owned(), title.to_owned()).at(event)
    }

    pub fn at(self, event: Symbol) -> Breach {
        Breach { event: Some(event), ..self }
    }
}

impl Gathered {
    /// Gives the finding's index.
    pub fn departure(&mut self, departure: Departure, place: impl FnOnce() -> Place) -> usize {
        let Departure { subject, description, explanation, delta, .. } = departure;
        self.add(subject, delta.take(), || Finding {
            explanation: Some(explanation),
            ..Finding::new(subject, FindingKind::Order, description, place())
        })
    }

    /// Gives the finding's index, unless it was accepted.
    pub fn breach(&mut self, breach: Breach, allowances: &Allowances, place: impl FnOnce() -> Place) -> Option<usize> {
        let subject = xxh3_64(breach.description.summary.as_bytes());
        let delta = allowances.delta_unless_accepted(subject, &breach.description.summary)?;
        Some(self.add(subject, Some(delta), || Finding::new(subject, breach.kind, breach.description, place())))
    }

    pub fn count(&mut self, index: usize, scenario: &str) {
        let finding = &mut self.findings[index];
        finding.count += 1;
        if !finding.scenarios.contains(scenario) {
            finding.scenarios.insert(scenario.to_owned());
        }
    }

    fn add(&mut self, subject: u64, delta: Option<Delta>, make: impl FnOnce() -> Finding) -> usize {
        let index = *self.by_subject.entry(subject).or_insert_with(|| {
            self.findings.push(make());
            self.findings.len() - 1
        });
        delta.into_iter().for_each(|delta| self.deltas.add(self.findings[index].id.clone(), delta));
        index
    }
}
