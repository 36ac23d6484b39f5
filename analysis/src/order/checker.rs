//! Checks one method's sequences against its automata.

use precedent_trace::Definitions;
use rustc_hash::FxHashMap;

use super::call_sequences::THROW;
use super::departure::{Departure, Explainer, short};
use super::model::Ended;
use super::steps::{MAX_LENGTH, settled};
use super::{Allowances, Names, OrderModel, Step, Technique};
use crate::FindingKind;
use crate::automata::Automaton;
use crate::finding_log::{FindingLog, Occurrence};
use crate::guards::GuardedAutomaton;
use crate::method_key::simple_name;

const MAX_REMEMBERED_VERDICTS: usize = 1024;

pub(crate) struct OrderChecker {
    returning: Option<Automaton>,
    throwing: Option<Automaton>,
    pub accepts_empty: bool,
    allowances: Allowances,
    explainer: Explainer,
    verdicts: FxHashMap<Box<[Step]>, Vec<Departure>>,
}

impl OrderChecker {
    /// `None` if the method's order is not enforced.
    pub fn new(
        model: &OrderModel,
        technique: Technique,
        guarded: Option<&GuardedAutomaton>,
        allowances: Allowances,
        names: &mut Names,
    ) -> Option<OrderChecker> {
        let [returning, throwing] = [Ended::Normally, Ended::Abruptly].map(|end| model.enforced(end, technique, names));
        let returning = returning.map(|plain| model.guarded(guarded, names).unwrap_or(plain));
        let [returning, throwing] = [returning, throwing].map(|automaton| Some(allowances.loosen(automaton?)));
        let accepts_empty = returning.as_ref().is_none_or(|automaton| automaton.accepts(&[]));
        (returning.is_some() || throwing.is_some()).then(|| OrderChecker {
            returning,
            throwing,
            accepts_empty,
            allowances,
            explainer: Explainer::default(),
            verdicts: FxHashMap::default(),
        })
    }

    #[inline]
    pub fn observe(
        &mut self,
        steps: &[Step],
        names: &Names,
        definitions: &Definitions,
        occurrence: Occurrence,
        log: &mut FindingLog,
    ) {
        if steps.is_empty() && self.accepts_empty {
            return;
        }
        let departures = match self.verdicts.get(steps) {
            Some(departures) => departures,
            None => self.judge(steps, names, definitions),
        };
        for departure in departures {
            departure.report(FindingKind::Order, definitions, occurrence, log, || {
                let method = &definitions[occurrence.method];
                format!(", in {}.{}", simple_name(&method.class), method.name)
            });
        }
    }

    #[cold]
    fn judge(&mut self, steps: &[Step], names: &Names, definitions: &Definitions) -> &Vec<Departure> {
        let mut sequence = settled(steps, names, definitions);
        let has_thrown = sequence.pop_if(|last| names.name(*last) == THROW).is_some();
        let automaton = if has_thrown { &self.throwing } else { &self.returning };
        let shown = |symbol| short(names.name(symbol)).to_owned();
        let mut found = automaton.as_ref().map_or(Vec::new(), |automaton| {
            self.allowances.departures(&sequence, names, |events| self.explainer.departures(automaton, events, shown))
        });
        if sequence.len() > MAX_LENGTH {
            found.retain(|departure| !departure.is_early_end());
        }
        if self.verdicts.len() == MAX_REMEMBERED_VERDICTS {
            self.verdicts.clear();
        }
        self.verdicts.entry(steps.into()).or_insert(found)
    }
}

impl Departure {
    pub fn is_early_end(&self) -> bool {
        self.explanation.interpretation == crate::ava::Pattern::EarlyEnd
    }

    /// `place` ends the summary.
    pub fn report(
        &self,
        kind: FindingKind,
        definitions: &Definitions,
        occurrence: Occurrence,
        log: &mut FindingLog,
        place: impl FnOnce() -> String,
    ) {
        let finding = log.report(definitions, occurrence, kind, self.subject, || self.description.clone());
        if finding.explanation.is_none() {
            finding.summary = self.description.summary.clone() + &place();
            finding.explanation = Some(self.explanation.clone());
        }
        if let Some(delta) = self.delta.take() {
            let id = finding.id.clone();
            log.deltas.add(id, delta);
        }
    }
}
