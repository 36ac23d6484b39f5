//! Checks logs: for new events, and then the known ones for their order, their counts and their values.

use precedent_trace::log::{Log, Scenario};
use rustc_hash::FxHashMap;

use super::events::{Events, Part, Strand};
use super::flows::FlowJudge;
use super::ranking::{Gravity, ranked};
use crate::accepting::{Deltas, Owner};
use crate::order::files::{Breach, Case, Gathered, OrderJudge, TallyJudge, Trust};
use crate::order::{Allowances, Names, Symbol};
use crate::{Finding, Model, Place};

struct LogChecker<'a> {
    model: &'a Model,
    log: &'a Log,
    events: &'a Events,
    place: &'a dyn Fn(u32) -> Place,
    names: Names,
    trust: Trust,
    allowances: Allowances,
    /// The events that the model lacks. Once one has occurred, its finding, unless that was accepted.
    new_events: FxHashMap<Symbol, Option<Option<usize>>>,
    gravities: FxHashMap<usize, Gravity>,
    /// `None` where order is not stable.
    whole: Option<OrderJudge<'a>>,
    parts: FxHashMap<Part, Option<OrderJudge<'a>>>,
    tallies: TallyJudge,
    flows: FlowJudge,
    gathered: Gathered,
}

/// `place` is given one of a scenario's lines.
pub fn check_log(model: &Model, log: &Log, place: &dyn Fn(u32) -> Place) -> (Vec<Finding>, Deltas) {
    let mut names = Names::default();
    model.logs.entitle(&mut names);
    let events = &Events::new(log, &mut names);
    let all_events = events.all();
    let trust = Trust::of(model);
    let mut checker = LogChecker {
        model,
        log,
        events,
        place,
        trust,
        allowances: Allowances::new(model, Owner::Sequences, &mut names),
        new_events: all_events.filter(|&it| !model.tallies.knows(names.name(it))).map(|it| (it, None)).collect(),
        gravities: FxHashMap::default(),
        whole: OrderJudge::new(model, trust, &model.sequences, &mut names),
        parts: FxHashMap::default(),
        tallies: TallyJudge::new(model, &mut names),
        flows: FlowJudge::new(&model.logs.flows, &mut names),
        gathered: Gathered::default(),
        names,
    };
    for scenario in &log.scenarios {
        let mut found = checker.new_records(scenario);
        if !scenario.is_leftover {
            found.extend(checker.known_records(scenario));
        }
        found.into_iter().for_each(|index| checker.gathered.count(index, &scenario.name));
    }
    (ranked(checker.gathered.findings, &checker.gravities), checker.gathered.deltas)
}

impl LogChecker<'_> {
    fn new_records(&mut self, scenario: &Scenario) -> Vec<usize> {
        let mut found = Vec::new();
        for (&kind, &line) in scenario.records.iter().zip(&scenario.lines) {
            let Some(event) = self.events.of_kind(kind) else { continue };
            let Some(finding) = self.new_events.get_mut(&event) else { continue };
            found.extend(*finding.get_or_insert_with(|| {
                let (breach, kind) = (Breach::of_new_event(event, &self.names), &self.log.kinds[kind as usize]);
                let index = self.gathered.breach(breach, &self.allowances, || (self.place)(line))?;
                // For input that cannot be read again.
                self.gathered.findings[index].source = Some(kind.sample.clone());
                self.gravities.insert(index, Gravity::of(kind, line));
                Some(index)
            }));
        }
        found
    }

    /// The first model that objects speaks for all, since one fault shows in several.
    fn known_records(&mut self, scenario: &Scenario) -> Vec<usize> {
        let is_known = |event| !self.new_events.contains_key(&event);
        let whole = self.events.whole(scenario, is_known);
        if whole.events.is_empty() {
            return Vec::new();
        }
        let (is_cut, locate) = (self.events.is_cut(scenario), self.place);
        let place = |record: u32| locate(scenario.lines[record as usize]);
        let judged = |strand: &Strand, judge: &mut dyn FnMut(&Case<'_>) -> Option<Vec<usize>>| {
            judge(&Case { events: &strand.events, is_cut, place: &|index| place(strand.records[index]) })
        };
        let mut departures = None;
        if let Some(judge) = &mut self.whole {
            departures = judged(&whole, &mut |case| judge.judge(case, &self.names, &mut self.gathered));
        } else {
            for (part, strand) in self.events.parts(scenario, is_known, &mut self.names) {
                let judge = self.parts.entry(part).or_insert_with(|| {
                    let sequences = self.model.logs.parts.get(&part.name(&self.names))?;
                    OrderJudge::new(self.model, self.trust, sequences, &mut self.names)
                });
                let is_said = matches!(part, Part::Components | Part::Actions) && departures.is_some();
                if let Some(judge) = judge.as_mut().filter(|_| !is_said)
                    && let Some(more) = judged(&strand, &mut |case| judge.judge(case, &self.names, &mut self.gathered))
                {
                    departures.get_or_insert_default().extend(more);
                }
            }
        }
        let counts = || judged(&whole, &mut |case| Some(self.tallies.judge(case, &self.names, &mut self.gathered)));
        let mut found = departures.or_else(counts).unwrap_or_default();
        if found.is_empty() {
            let breaches = self.flows.breaches(scenario, self.events, &self.names).into_iter();
            let index = |(breach, record)| self.gathered.breach(breach, &self.allowances, || place(record));
            found = breaches.filter_map(index).collect();
        }
        found
    }
}
