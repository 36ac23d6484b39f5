//! A log's records as events, and a scenario's events by component and by action.

use std::collections::BTreeMap;

use precedent_trace::log::{Log, Scenario};
use xxhash_rust::xxh3::xxh3_64;

use crate::order::{Names, Symbol};

pub(super) struct Events {
    /// By kind of record: its event, unless it is cut short, and its logger.
    symbols: Vec<(Option<Symbol>, Option<Symbol>)>,
}

/// What has an automaton of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Part {
    Component(Symbol),
    Action(Symbol),
    /// The switches between them.
    Components,
    Actions,
}

/// Events, and the record of each if their lines are known.
#[derive(Default)]
pub(super) struct Strand {
    pub events: Vec<Symbol>,
    pub records: Vec<u32>,
}

/// An event is a template with its exception. A model names it by a hash, since it is often long.
pub(super) fn event_of(template: &str, exception: Option<&str>, names: &mut Names) -> Symbol {
    let title = title_of(template, exception);
    let event = names.symbol(&format!("{:012x}", xxh3_64(title.as_bytes()) >> 16));
    names.entitle(event, title);
    event
}

pub(super) fn title_of(template: &str, exception: Option<&str>) -> String {
    exception.map_or_else(|| format!("\"{template}\""), |class| format!("\"{template}\" with {class}"))
}

impl Events {
    pub fn new(log: &Log, names: &mut Names) -> Events {
        let symbols = log.kinds.iter().map(|kind| {
            let event = kind.template.as_ref().map(|template| event_of(template, kind.exception.as_deref(), names));
            (event, (!kind.logger.is_empty()).then(|| word(&kind.logger, names)))
        });
        Events { symbols: symbols.collect() }
    }

    pub fn all(&self) -> impl Iterator<Item = Symbol> {
        self.symbols.iter().filter_map(|(event, _)| *event)
    }

    pub fn of_kind(&self, kind: u32) -> Option<Symbol> {
        self.symbols[kind as usize].0
    }

    pub fn is_cut(&self, scenario: &Scenario) -> bool {
        scenario.records.iter().any(|&kind| self.of_kind(kind).is_none())
    }

    pub fn whole(&self, scenario: &Scenario, is_wanted: impl Fn(Symbol) -> bool) -> Strand {
        let mut whole = Strand { events: Vec::with_capacity(scenario.records.len()), records: Vec::new() };
        self.wanted(scenario, is_wanted).for_each(|(event, record)| whole.push(event, record, scenario));
        whole
    }

    /// A component comes once, and an action as often as it began.
    pub fn parts(
        &self,
        scenario: &Scenario,
        is_wanted: impl Fn(Symbol) -> bool,
        names: &mut Names,
    ) -> Vec<(Part, Strand)> {
        let (mut parts, mut actions) = (BTreeMap::<Part, Strand>::new(), Vec::<(Part, Strand)>::new());
        let mut starts = scenario.actions.iter().peekable();
        for (event, record) in self.wanted(scenario, is_wanted) {
            if let Some(logger) = self.symbols[scenario.records[record as usize] as usize].1 {
                parts.entry(Part::Component(logger)).or_default().push(event, record, scenario);
                let switches = parts.entry(Part::Components).or_default();
                if switches.events.last() != Some(&logger) {
                    switches.push(logger, record, scenario);
                }
            }
            while let Some((_, name)) = starts.next_if(|(start, _)| *start <= record) {
                let action = word(name, names);
                parts.entry(Part::Actions).or_default().push(action, record, scenario);
                actions.push((Part::Action(action), Strand::default()));
            }
            actions.last_mut().into_iter().for_each(|(_, strand)| strand.push(event, record, scenario));
        }
        actions.into_iter().chain(parts).filter(|(_, strand)| !strand.events.is_empty()).collect()
    }

    fn wanted(&self, scenario: &Scenario, is_wanted: impl Fn(Symbol) -> bool) -> impl Iterator<Item = (Symbol, u32)> {
        let events = (0..).zip(&scenario.records).filter_map(|(record, &kind)| Some((self.of_kind(kind)?, record)));
        events.filter(move |(event, _)| is_wanted(*event))
    }
}

impl Part {
    pub fn name(self, names: &Names) -> String {
        match self {
            Part::Component(logger) => format!("component {}", names.name(logger)),
            Part::Action(action) => format!("action {}", names.name(action)),
            Part::Components => "components".to_owned(),
            Part::Actions => "actions".to_owned(),
        }
    }
}

impl Strand {
    fn push(&mut self, event: Symbol, record: u32, scenario: &Scenario) {
        self.events.push(event);
        self.records.extend((!scenario.lines.is_empty()).then_some(record));
    }
}

/// An event's name has no white space.
fn word(name: &str, names: &mut Names) -> Symbol {
    names.symbol(&name.replace(char::is_whitespace, "_"))
}
