//! The rules that the tallies bear out, and how a scenario breaks them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Profile, Tallies};
use crate::FindingKind;
use crate::order::files::Breach;
use crate::order::{Names, Symbol};

/// In how many scenarios a rule must have held.
const SUPPORT_FOR_PRESENCE: u64 = 10;
const SUPPORT_FOR_COUNTS: u64 = 30;
const SUPPORT_FOR_ORDER: u64 = 50;
/// The sets of events are all known if at most one scenario in this many had a set of its own (Good-Turing).
const SCENARIOS_PER_NEW_SET: u64 = 100;
/// An event is rare if fewer than one scenario in this many had it.
const SCENARIOS_PER_RARE_EVENT: u64 = 1000;
/// Rules about pairs are kept for this many of the most common events.
const PAIRED_EVENTS: usize = 256;
const SHOWN_EVENTS: usize = 3;

#[derive(Default)]
pub(in crate::order) struct Rules {
    scenarios: u64,
    support: FxHashMap<Symbol, u64>,
    /// Each sorted by event.
    learned: FxHashSet<Vec<(Symbol, u32)>>,
    /// Empty unless they are all known.
    sets: BTreeMap<Vec<Symbol>, u64>,
    /// The least and the most occurrences in a scenario that had it.
    ranges: FxHashMap<Symbol, (u32, u32)>,
    common: Vec<Symbol>,
    pairs: FxHashMap<(Symbol, Symbol), Pair>,
}

/// Of the scenarios that had both events.
#[derive(Default)]
struct Pair {
    scenarios: u64,
    first_came_second: bool,
    counts_differed: bool,
}

impl Rules {
    pub fn new(tallies: &Tallies, names: &mut Names) -> Rules {
        let mut rules = Rules { scenarios: tallies.scenarios, ..Rules::default() };
        let mut events: Vec<_> = tallies.events.iter().map(|(name, &count)| (names.symbol(name), count)).collect();
        events.sort_by_key(|&(_, count)| Reverse(count));
        let common = events.iter().take(PAIRED_EVENTS).filter(|(_, count)| *count >= SUPPORT_FOR_PRESENCE);
        (rules.common, rules.support) = (common.map(|(event, _)| *event).collect(), events.iter().copied().collect());
        for (profile, &scenarios) in &tallies.profiles {
            rules.add(profile.iter().map(|(name, count)| (names.symbol(name), *count)).collect(), scenarios);
        }
        if rules.sets.values().filter(|&&count| count == 1).count() as u64 * SCENARIOS_PER_NEW_SET > rules.scenarios {
            rules.sets.clear();
        }
        rules
    }

    /// Those of the plainest kind that there is.
    pub fn breaches(&self, profile: &Profile, names: &Names) -> Vec<Breach> {
        let mut sorted = profile.to_vec();
        sorted.sort_unstable();
        let unknown = profile.iter().filter(|(event, _)| !self.support.contains_key(event));
        let mut found: Vec<Breach> = unknown.map(|&(event, _)| Breach::of_new_event(event, names)).collect();
        if found.is_empty() && !self.learned.contains(&sorted) {
            let set: Vec<Symbol> = sorted.iter().map(|(event, _)| *event).collect();
            let company = if self.sets.is_empty() { self.lacking(&set, names) } else { self.new_set(&set, names) };
            found.extend(company.or_else(|| self.miscount(profile, names)).or_else(|| self.rarity(profile, names)));
        }
        if found.is_empty() {
            found.extend(self.reversal(profile, names));
        }
        found
    }

    fn add(&mut self, mut profile: Vec<(Symbol, u32)>, scenarios: u64) {
        let common = self.common_of(&profile);
        for (index, &(first, count)) in common.iter().enumerate() {
            for (other_index, &(second, other_count)) in common.iter().enumerate() {
                let pair = self.pairs.entry((first, second)).or_default();
                pair.scenarios += scenarios;
                pair.first_came_second |= index >= other_index;
                pair.counts_differed |= count != other_count;
            }
        }
        for &(event, count) in &profile {
            let (least, most) = self.ranges.entry(event).or_insert((count, count));
            (*least, *most) = (count.min(*least), count.max(*most));
        }
        profile.sort_unstable();
        *self.sets.entry(profile.iter().map(|(event, _)| *event).collect()).or_default() += scenarios;
        self.learned.insert(profile);
    }

    fn common_of(&self, profile: &Profile) -> Vec<(Symbol, u32)> {
        profile.iter().copied().filter(|(event, _)| self.common.contains(event)).collect()
    }

    fn new_set(&self, set: &[Symbol], names: &Names) -> Option<Breach> {
        if self.sets.contains_key(set) {
            return None;
        }
        let without = |all: &[Symbol], others: &[Symbol]| -> Vec<Symbol> {
            all.iter().copied().filter(|event| others.binary_search(event).is_err()).collect()
        };
        let differences = self.sets.iter().map(|(known, count)| (without(known, set), without(set, known), *count));
        let (missing, extra, count) =
            differences.min_by_key(|(missing, extra, count)| (missing.len() + extra.len(), Reverse(*count)))?;
        let (lacked, had) = (listed(&missing, names), listed(&extra, names));
        let (summary, before) = match (missing.is_empty(), extra.is_empty()) {
            (_, true) => (format!("{lacked} did not occur"), format!("with {lacked}")),
            (true, _) => (format!("{had} occurred in new company"), format!("without {had}")),
            _ => (format!("{had} occurred instead of {lacked}"), format!("with {lacked}, and without {had}")),
        };
        let expected = format!("the other events came {before}, in {count} scenarios");
        let breach = Breach::new(FindingKind::Counts, summary, expected, "a new set of events".to_owned());
        Some(Breach { event: extra.first().copied(), ..breach })
    }

    /// The events that every scenario had, or every scenario with one of these.
    fn lacking(&self, set: &[Symbol], names: &Names) -> Option<Breach> {
        let implies = |present: Symbol, absent: Symbol| {
            let with_both = self.pairs.get(&(present, absent)).map_or(0, |pair| pair.scenarios);
            with_both >= SUPPORT_FOR_COUNTS && with_both == self.support[&present]
        };
        let is_due =
            |event: &Symbol| self.support[event] == self.scenarios || set.iter().any(|&it| implies(it, *event));
        let absent = self.common.iter().copied().filter(|event| set.binary_search(event).is_err());
        let missing: Vec<Symbol> = absent.filter(is_due).collect();
        let summary = format!("{} did not occur", listed(&missing, names));
        let (expected, observed) = ("in every scenario with these other events".to_owned(), "missing".to_owned());
        (!missing.is_empty()).then(|| Breach::new(FindingKind::Counts, summary, expected, observed))
    }

    fn miscount(&self, profile: &Profile, names: &Names) -> Option<Breach> {
        let constant = profile.iter().find_map(|&(event, count)| {
            let &(least, most) = self.ranges.get(&event)?;
            (least == most && count != least && self.support[&event] >= SUPPORT_FOR_COUNTS).then(|| {
                let summary = format!("{} occurred {} often than ever", names.title(event), more_or_less(count, least));
                Breach::new(FindingKind::Counts, summary, format!("count = {least}"), format!("count = {count}"))
                    .at(event)
            })
        });
        let common = self.common_of(profile);
        let mut pairs = common.iter().flat_map(|first| common.iter().map(move |second| (*first, *second)));
        constant.or_else(|| {
            let ((first, count), (second, other)) = pairs.find(|&((first, count), (second, other))| {
                let is_law = |pair: &Pair| !pair.counts_differed && pair.scenarios >= SUPPORT_FOR_COUNTS;
                count != other && self.pairs.get(&(first, second)).is_some_and(is_law)
            })?;
            let (more, others) = (more_or_less(count, other), names.title(second));
            let summary = format!("{} occurred {more} often than {others}", names.title(first));
            let observed = format!("{count} against {other}");
            Some(Breach::new(FindingKind::Counts, summary, "equal counts".to_owned(), observed).at(first))
        })
    }

    /// A few occurrences among many scenarios are too little to generalise from.
    fn rarity(&self, profile: &Profile, names: &Names) -> Option<Breach> {
        let is_rare =
            |event: &Symbol| (1..self.scenarios.div_ceil(SCENARIOS_PER_RARE_EVENT)).contains(&self.support[event]);
        let event = profile.iter().map(|(event, _)| *event).find(is_rare).filter(|_| !self.learned.is_empty())?;
        let summary = format!("the rare event {} occurred in a new kind of scenario", names.title(event));
        let expected = format!("in {} of {} scenarios", self.support[&event], self.scenarios);
        Some(Breach::new(FindingKind::Counts, summary, expected, "with other counts of events".to_owned()).at(event))
    }

    fn reversal(&self, profile: &Profile, names: &Names) -> Option<Breach> {
        let common = self.common_of(profile);
        let mut pairs = (0..common.len()).flat_map(|index| common[..index].iter().map(move |early| (early.0, index)));
        let (early, late) = pairs.find_map(|(early, index)| {
            let pair = self.pairs.get(&(common[index].0, early))?;
            (!pair.first_came_second && pair.scenarios >= SUPPORT_FOR_ORDER).then_some((early, common[index].0))
        })?;
        let (first, second) = (names.title(early), names.title(late));
        let (expected, observed) = (format!("{second}, then {first}"), format!("{first}, then {second}"));
        Some(
            Breach::new(FindingKind::Order, format!("{first} came early, before {second}"), expected, observed)
                .at(early),
        )
    }
}

fn more_or_less(count: u32, usual: u32) -> &'static str {
    if count > usual { "more" } else { "less" }
}

fn listed(events: &[Symbol], names: &Names) -> String {
    let mut titles: Vec<&str> = events.iter().map(|&event| names.title(event)).collect();
    titles.sort_unstable();
    let rest = titles.len().saturating_sub(SHOWN_EVENTS);
    let shown = titles[..titles.len() - rest].join(", ");
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}
