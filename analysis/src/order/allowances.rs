//! The departures from one automaton that were accepted, or are to be ignored.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::departure::Departure;
use super::{Names, Symbol};
use crate::Model;
use crate::accepting::{Change, Delta, Ignoring, Owner};
use crate::automata::Automaton;
use crate::ava::Pattern;
use crate::invariants::Offenders;

pub(crate) struct Allowances {
    owner: Owner,
    departures: FxHashSet<u64>,
    free_events: Vec<Symbol>,
    ignoring: Ignoring,
}

impl Allowances {
    pub fn new(model: &Model, owner: Owner, names: &mut Names) -> Allowances {
        let changes = model.accepted.of(&owner);
        let hash = |change: &Change| if let Change::Departure(hash, _) = change { Some(*hash) } else { None };
        let free_events = changes.free_events().map(|name| names.symbol(name)).collect();
        Allowances {
            owner,
            departures: changes.0.keys().filter_map(hash).collect(),
            free_events,
            ignoring: model.ignoring.clone(),
        }
    }

    /// Where the automaton demands a free event, it still does.
    pub(super) fn loosen(&self, mut automaton: Automaton) -> Automaton {
        for &event in &self.free_events {
            automaton.states().for_each(|state| automaton.add_transition(state, Some(event), state));
        }
        automaton
    }

    /// What `explain` finds in the sequence and was not accepted.
    ///
    /// Many calls to an ignored component blur into their neighbours, so the sequence is explained again without them.
    pub(super) fn departures(
        &self,
        sequence: &[Symbol],
        names: &Names,
        mut explain: impl FnMut(&[Symbol]) -> Vec<Departure>,
    ) -> Vec<Departure> {
        let (mut sequence, mut masked) = (Cow::from(sequence), Vec::new());
        loop {
            let mut found = explain(&sequence);
            let added = found.iter().filter(|departure| self.adds_events(departure)).flat_map(|it| &it.extra);
            let ignored: FxHashSet<Symbol> =
                added.copied().filter(|&event| self.ignoring.covers(names.name(event))).collect();
            if ignored.is_empty() {
                found.retain(|departure| self.is_news(departure, &sequence, names));
                found.append(&mut masked);
                return found;
            }
            // These stay only to be counted as ignored.
            for mut departure in found {
                departure.missing.clear();
                departure.extra.retain(|event| ignored.contains(event));
                masked.extend(
                    (!departure.extra.is_empty() && self.is_news(&departure, &sequence, names)).then_some(departure),
                );
            }
            sequence.to_mut().retain(|event| !ignored.contains(event));
        }
    }

    pub(super) fn delta_unless_accepted(&self, hash: u64, summary: &str) -> Option<Delta> {
        (!self.departures.contains(&hash)).then(|| {
            let mut delta = Delta::new(self.owner.clone());
            delta.add(Change::Departure(hash, summary.to_owned()), Offenders::default());
            delta
        })
    }

    /// An object's own methods are no other component's, however pervasive.
    fn adds_events(&self, departure: &Departure) -> bool {
        matches!(departure.explanation.interpretation, Pattern::Insert | Pattern::Replace)
            && !matches!(self.owner, Owner::Objects(_))
    }

    /// Not if it was accepted after the same event. If so, it gets its delta.
    fn is_news(&self, departure: &Departure, sequence: &[Symbol], names: &Names) -> bool {
        let previous = sequence.iter().take(departure.position).rfind(|event| !self.free_events.contains(event));
        let hash = xxh3_64_with_seed(previous.map_or("", |&event| names.name(event)).as_bytes(), departure.subject);
        let Some(mut delta) = self.delta_unless_accepted(hash, &departure.description.summary) else { return false };
        let whole_name = |&event: &Symbol| match &self.owner {
            Owner::Objects(class) => format!("{class}.{}", names.name(event)),
            _ => names.name(event).to_owned(),
        };
        delta.events.extend(departure.missing.iter().chain(&departure.extra).map(whole_name));
        delta.added.extend(departure.extra.iter().filter(|_| self.adds_events(departure)).map(whole_name));
        departure.delta.set(Some(delta));
        true
    }
}
