//! How values pass from one event to another, such as the id that is opened and then closed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::log::{Log, Scenario};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::Events;
use super::rewriting::Strategy;
use crate::FindingKind;
use crate::model_text::Lines;
use crate::order::files::Breach;
use crate::order::{Names, Symbol};

/// Two attributes share a rewriter if they share this many values, and this much of the smaller set.
const MIN_SHARED: usize = 5;
const MIN_SHARE: f64 = 0.85;
/// A group is dropped if it takes this many symbols to cover half of its occurrences.
const MAX_SYMBOLS: usize = 10;
/// Of those with the most values in a scenario.
const MAX_COMPARED: usize = 64;
/// Larger symbols count as this one.
const LAST_SYMBOL: u32 = 100;
const MIN_OCCURRENCES: u64 = 50;

/// An event, and the index of one of its values.
type Slot = (Symbol, u8);
/// For each member of a group: how often it had each symbol.
type Counts = Vec<BTreeMap<u32, u64>>;
type Occurrence = (usize, u32, u32);
type Group = (Vec<(String, u8)>, Strategy);

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Flows(BTreeMap<Group, Counts>);

pub(super) struct FlowJudge(Vec<(Vec<Slot>, Strategy, Counts)>);

impl Flows {
    pub fn learn(log: &Log, events: &Events, names: &Names) -> Flows {
        let scenarios: Vec<_> =
            log.scenarios.iter().filter(|it| !it.is_leftover && !it.attributes.is_empty()).collect();
        let flow = |mut members: Vec<Slot>| {
            members.sort_by_key(|&(event, index)| (names.name(event), index));
            let own: Vec<_> = scenarios.iter().map(|scenario| occurrences(scenario, events, &members)).collect();
            let counted = |strategy| {
                let mut counts: Counts = vec![BTreeMap::new(); members.len()];
                for (member, _, symbol) in own.iter().flat_map(|own| rewritten(own, strategy)) {
                    *counts[member].entry(symbol).or_default() += 1;
                }
                (symbols_needed(&counts), strategy, counts)
            };
            let ((for_half, _), strategy, counts) = Strategy::ALL.map(counted).into_iter().min()?;
            let named = members.iter().map(|&(event, index)| (names.name(event).to_owned(), index)).collect();
            (for_half < MAX_SYMBOLS).then_some(((named, strategy), counts))
        };
        Flows(groups(&scenarios, events).into_iter().filter_map(flow).collect())
    }

    /// A flow holds of all that was learned only if both sides found it.
    pub fn meet(&mut self, mut other: Flows) {
        self.0.retain(|group, counts| {
            let Some(others) = other.0.remove(group) else { return false };
            for (known, more) in counts.iter_mut().zip(others) {
                more.into_iter().for_each(|(symbol, count)| *known.entry(symbol).or_default() += count);
            }
            true
        });
    }

    pub fn write(&self, lines: &mut Lines) {
        self.0.iter().for_each(|flow| lines.push("flow", &flow));
    }

    pub fn read(&mut self, json: &str) -> serde_json::Result<()> {
        serde_json::from_str::<(Group, Counts)>(json).map(|flow| self.0.extend([flow]))
    }
}

impl FlowJudge {
    pub fn new(flows: &Flows, names: &mut Names) -> FlowJudge {
        let numbered = |((members, strategy), counts): (&Group, &Counts)| {
            (members.iter().map(|(event, index)| (names.symbol(event), *index)).collect(), *strategy, counts.clone())
        };
        FlowJudge(flows.0.iter().map(numbered).collect())
    }

    /// For each group the first, with its record. One odd value shifts the symbols of all that follow.
    pub fn breaches(&self, scenario: &Scenario, events: &Events, names: &Names) -> Vec<(Breach, u32)> {
        let first = |(members, strategy, counts): &(Vec<Slot>, Strategy, Counts)| {
            let is_fresh = |symbol: u32| symbol == 0 && *strategy != Strategy::GlobalOrder;
            // A member with several symbols may well have more, but one that never brought a value in will not.
            let is_news = |&(member, _, symbol): &Occurrence| {
                counts.get(member).is_some_and(|known| {
                    let is_settled = known.len() == 1 || is_fresh(symbol);
                    is_settled && !known.contains_key(&symbol) && known.values().sum::<u64>() >= MIN_OCCURRENCES
                })
            };
            let (member, record, symbol) =
                rewritten(&occurrences(scenario, events, members), *strategy).find(is_news)?;
            let ((event, index), known) = (members[member], &counts[member]);
            let observed =
                if is_fresh(symbol) { "a value that no earlier record had" } else { "the value of another record" };
            let summary = format!("{} had {observed}, as its value {}", names.title(event), index + 1);
            let expected =
                if known.keys().copied().all(is_fresh) { "always a new value" } else { "the value of its partner" };
            Some((Breach::new(FindingKind::Flow, summary, expected.to_owned(), observed.to_owned()), record))
        };
        self.0.iter().filter_map(first).collect()
    }
}

/// Each value's slot, record and hash.
fn values<'a>(scenario: &'a Scenario, events: &'a Events) -> impl Iterator<Item = (Slot, u32, u32)> + 'a {
    scenario.attributes.iter().filter_map(|attribute| {
        let event = events.of_kind(scenario.records[attribute.record as usize])?;
        Some(((event, attribute.index), attribute.record, attribute.hash))
    })
}

/// Each occurrence's member, record and hash.
fn occurrences(scenario: &Scenario, events: &Events, members: &[Slot]) -> Vec<Occurrence> {
    let member = |(slot, record, hash)| Some((members.iter().position(|&it| it == slot)?, record, hash));
    values(scenario, events).filter_map(member).collect()
}

/// With a symbol in place of each hash.
fn rewritten(own: &[Occurrence], strategy: Strategy) -> impl Iterator<Item = Occurrence> {
    let symbols = strategy.rewrite(own.iter().map(|&(_, _, hash)| hash));
    own.iter().zip(symbols).map(|(&(member, record, _), symbol)| (member, record, symbol.min(LAST_SYMBOL)))
}

/// The attributes that share their values in every scenario that has enough of both.
fn groups(scenarios: &[&Scenario], events: &Events) -> Vec<Vec<Slot>> {
    let mut are_linked: BTreeMap<(Slot, Slot), bool> = BTreeMap::new();
    for scenario in scenarios {
        let mut sets: FxHashMap<Slot, FxHashSet<u32>> = FxHashMap::default();
        values(scenario, events).for_each(|(slot, _, hash)| sets.entry(slot).or_default().extend([hash]));
        let mut sets: Vec<_> = sets.into_iter().filter(|(_, set)| set.len() >= MIN_SHARED).collect();
        sets.sort_by_key(|(slot, set)| (Reverse(set.len()), *slot));
        for (index, (slot, smaller)) in sets.iter().enumerate().take(MAX_COMPARED) {
            for (other, larger) in &sets[..index] {
                let shared = smaller.intersection(larger).count();
                *are_linked.entry((*slot.min(other), *slot.max(other))).or_insert(true) &=
                    shared >= MIN_SHARED && shared as f64 >= MIN_SHARE * smaller.len() as f64;
            }
        }
    }
    let mut groups: Vec<BTreeSet<Slot>> = Vec::new();
    for ((first, second), _) in are_linked.into_iter().filter(|(_, is_linked)| *is_linked) {
        let touched = groups.extract_if(.., |group| group.contains(&first) || group.contains(&second));
        let joined = touched.flatten().chain([first, second]).collect();
        groups.push(joined);
    }
    groups.into_iter().map(Vec::from_iter).collect()
}

/// To cover half of the occurrences, and all.
fn symbols_needed(counts: &Counts) -> (usize, usize) {
    let mut by_symbol: BTreeMap<u32, u64> = BTreeMap::new();
    counts.iter().flatten().for_each(|(&symbol, count)| *by_symbol.entry(symbol).or_default() += count);
    let total: u64 = by_symbol.values().sum();
    by_symbol.remove(&LAST_SYMBOL);
    let mut sizes: Vec<u64> = by_symbol.into_values().collect();
    sizes.sort_unstable_by_key(|&size| Reverse(size));
    let mut covered = 0;
    let is_half = |size: &u64| {
        covered += size;
        2 * covered >= total
    };
    (sizes.iter().position(is_half).map_or(MAX_SYMBOLS, |last| last + 1), sizes.len())
}
