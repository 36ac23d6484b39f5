//! Holds a scenario to an automaton, or to the tallies. Each judge gives the indexes of the scenario's findings.

use rustc_hash::FxHashMap;

use super::gathered::{Breach, Gathered};
use super::{SequenceModel, Trust};
use crate::accepting::Owner;
use crate::automata::{Acceptor, Automaton};
use crate::ava::Pattern;
use crate::order::departure::{Departure, Explainer};
use crate::order::loops::{FILE_ROUNDS, compress};
use crate::order::tallies::{Counter, Rules};
use crate::order::{Allowances, Names, Symbol, Technique};
use crate::{FindingKind, Model, Place};

/// How many events the scenarios whose verdicts are remembered may have in all.
const MAX_REMEMBERED_EVENTS: usize = 4 << 20;

pub(in crate::order) struct Case<'a> {
    pub events: &'a [Symbol],
    /// Its last event is not known, so it may well have gone on.
    pub is_cut: bool,
    /// By the index of an event.
    pub place: &'a dyn Fn(usize) -> Place,
}

pub(in crate::order) struct OrderJudge<'model> {
    sequences: &'model SequenceModel,
    automaton: Automaton,
    acceptor: Acceptor,
    allowances: Allowances,
    explainer: Explainer,
    compressed: Vec<Symbol>,
    verdicts: Verdicts<Symbol>,
}

pub(in crate::order) struct TallyJudge {
    rules: Rules,
    allowances: Allowances,
    counter: Counter,
    verdicts: Verdicts<(Symbol, u32)>,
}

#[derive(Default)]
struct Verdicts<T> {
    known: FxHashMap<Box<[T]>, Vec<usize>>,
    events: usize,
}

impl<'model> OrderJudge<'model> {
    /// `None` where order is not enforced.
    pub fn new(
        model: &Model,
        trust: Trust,
        sequences: &'model SequenceModel,
        names: &mut Names,
    ) -> Option<OrderJudge<'model>> {
        if !trust.covers(sequences) {
            return None;
        }
        let allowances = Allowances::new(model, Owner::Sequences, names);
        let automaton = allowances.loosen(sequences.automaton(Technique::for_sequences(&model.scope), names));
        let acceptor = Acceptor::new(&automaton);
        let (explainer, compressed, verdicts) = Default::default();
        Some(OrderJudge { sequences, automaton, acceptor, allowances, explainer, compressed, verdicts })
    }

    /// `None` if the automaton takes it as it is. Departures that were accepted give no finding either.
    #[inline]
    pub fn judge(&mut self, case: &Case<'_>, names: &Names, gathered: &mut Gathered) -> Option<Vec<usize>> {
        (!self.acceptor.accepts_quickly(case.events)).then(|| self.explain(case, names, gathered))
    }

    fn explain(&mut self, case: &Case<'_>, names: &Names, gathered: &mut Gathered) -> Vec<usize> {
        compress(case.events, FILE_ROUNDS, &mut self.compressed);
        let compressed = &self.compressed[..];
        self.verdicts.of(compressed, case.is_cut, || {
            let joined = compressed.iter().map(|&symbol| names.name(symbol)).collect::<Vec<_>>().join(" ");
            if self.sequences.has_learned(&joined) {
                return Vec::new();
            }
            let shown = |symbol| names.title(symbol).to_owned();
            let explain = |events: &[Symbol]| self.explainer.departures(&self.automaton, events, shown);
            let mut found = self.allowances.departures(compressed, names, explain);
            found.retain(|departure| !case.is_cut || departure.explanation.interpretation != Pattern::EarlyEnd);
            let index = |departure: Departure| {
                let prefix = &compressed[..compressed.len().min(departure.position + 1)];
                gathered.departure(departure, || (case.place)(end_of(prefix, case.events)))
            };
            found.into_iter().map(index).collect()
        })
    }
}

impl TallyJudge {
    pub fn new(model: &Model, names: &mut Names) -> TallyJudge {
        let (rules, allowances) = (Rules::new(&model.tallies, names), Allowances::new(model, Owner::Sequences, names));
        TallyJudge { rules, allowances, counter: Counter::default(), verdicts: Verdicts::default() }
    }

    pub fn judge(&mut self, case: &Case<'_>, names: &Names, gathered: &mut Gathered) -> Vec<usize> {
        let profile = self.counter.profile(case.events);
        self.verdicts.of(profile, case.is_cut, || {
            let mut found = self.rules.breaches(profile, names);
            found.retain(|breach| !case.is_cut || breach.kind != FindingKind::Counts);
            let index = |breach: Breach| {
                let shown_at = breach.event.and_then(|event| case.events.iter().position(|&it| it == event));
                gathered.breach(breach, &self.allowances, || (case.place)(shown_at.unwrap_or(case.events.len() - 1)))
            };
            found.into_iter().filter_map(index).collect()
        })
    }
}

impl<T: Copy + Eq + std::hash::Hash> Verdicts<T> {
    fn of(&mut self, key: &[T], is_special: bool, judge: impl FnOnce() -> Vec<usize>) -> Vec<usize> {
        if is_special {
            return judge();
        } else if let Some(known) = self.known.get(key) {
            return known.clone();
        }
        self.events += key.len();
        if self.events > MAX_REMEMBERED_EVENTS {
            self.known.clear();
            self.events = 0;
        }
        self.known.entry(key.into()).or_insert_with(judge).clone()
    }
}

/// Where a prefix of the events with their loops cut ends among all the events.
fn end_of(prefix: &[Symbol], events: &[Symbol]) -> usize {
    let after =
        |from: usize, wanted: &Symbol| events[from..].iter().position(|it| it == wanted).map(|at| from + at + 1);
    let earliest = prefix.iter().try_fold(0, after).unwrap_or(events.len());
    let step = &prefix[prefix.len().saturating_sub(2)..];
    (earliest..=events.len()).find(|&end| events[..end].ends_with(step)).unwrap_or(earliest).saturating_sub(1)
}
