//! Tries one method's guards on the samples of a call, and words what stood in its way.

use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::Definitions;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::open_calls::{Digest, OpenCall};
use super::paths::Obstacle;
use super::{GuardedAutomaton, RETURN};
use crate::FindingKind;
use crate::accepting::{Change, Changes};
use crate::ambient::Ambient;
use crate::automata::Symbol;
use crate::finding_log::{Description, FindingLog, Occurrence};
use crate::invariants::guard::{Breach, GuardJudge};
use crate::order::{Names, short};

pub(super) struct Enforcer {
    pub automaton: GuardedAutomaton,
    /// The callee that each of the run's symbols names.
    callees: FxHashMap<Symbol, Symbol>,
    /// By callee.
    judges: Vec<GuardJudge>,
    /// By label: the numbers that its callee's judge has for the rules of its guard.
    rules: Vec<Vec<usize>>,
    accepted: Changes,
    /// Those that were accepted anywhere, and are part of no learned sequence.
    pub free_events: Vec<Symbol>,
}

/// The rules that the samples at one position broke, each with its first breach.
#[derive(Default)]
pub(super) struct Breaches(BTreeMap<usize, Breach>);

impl Digest for Breaches {
    fn add(&mut self, later: Breaches) {
        later.0.into_iter().for_each(|(rule, breach)| self.note(rule, breach));
    }
}

impl Breaches {
    fn note(&mut self, rule: usize, breach: Breach) {
        match self.0.get_mut(&rule) {
            Some(first) => first.offenders.merge(breach.offenders),
            None => drop(self.0.insert(rule, breach)),
        }
    }
}

impl Enforcer {
    pub fn new(automaton: GuardedAutomaton, accepted: &Changes, names: &mut Names) -> Enforcer {
        let callees: FxHashMap<Symbol, Symbol> =
            automaton.callees.iter().map(|callee| names.symbol(&callee.name)).zip(0..).collect();
        let mut judges: Vec<GuardJudge> = automaton.callees.iter().map(|_| GuardJudge::default()).collect();
        let rules = automaton.labels.all.iter().map(|label| judges[label.name as usize].add(&label.guard)).collect();
        let free_events = accepted.free_events().map(|name| names.symbol(name));
        let free_events = free_events.filter(|event| !callees.contains_key(event)).collect();
        Enforcer { automaton, callees, judges, rules, accepted: accepted.clone(), free_events }
    }

    /// A sequence that no path spells is not for the guards to report.
    pub fn check(
        &mut self,
        open: &mut OpenCall<Breaches>,
        definitions: &Definitions,
        ambient: &Ambient,
        occurrence: Occurrence,
        log: &mut FindingLog,
    ) {
        let callees = open.sequence.iter().map(|symbol| self.callees.get(symbol).copied());
        let Some(callees) = callees.collect::<Option<Vec<Symbol>>>() else { return };
        // Nearly every call breaks the guards of the branches that it did not take, so nothing is worded yet.
        let mut broken: Vec<(usize, usize)> = Vec::new();
        for (position, &callee) in callees.iter().enumerate() {
            broken.extend(open.digest_at(position).0.keys().map(|&rule| (position, rule)));
            let samples = open.samples(position).map(|(_, sample)| sample);
            self.judges[callee as usize].test(samples, definitions, ambient, |rule, _| broken.push((position, rule)));
        }
        if broken.is_empty() {
            return;
        }
        broken.sort_unstable();
        let first_broken = |rules: &[usize], position: usize| {
            rules.iter().copied().find(|&rule| broken.binary_search(&(position, rule)).is_ok())
        };
        let allows = |position, label: Symbol| first_broken(&self.rules[label as usize], position).is_none();
        let Some(Obstacle { position, labels }) = self.automaton.obstacle(&callees, allows) else { return };
        let blamed: BTreeSet<usize> =
            labels.iter().filter_map(|&label| first_broken(&self.rules[label as usize], position)).collect();
        let callee = callees[position] as usize;
        let subjects: BTreeSet<String> = blamed.iter().map(|&rule| self.judges[callee].subject(rule)).collect();
        let subject = xxh3_64(format!("{} {subjects:?}", self.automaton.callees[callee].name).as_bytes());
        let mut breaches = std::mem::take(open.digest_at(position));
        breaches.add(self.breaches(open, position, definitions, ambient));
        breaches.0.retain(|rule, _| blamed.contains(rule));
        let change =
            |rule: usize| Change::Guard(self.automaton.callees[callee].name.clone(), self.judges[callee].subject(rule));
        let is_accepted = |(&rule, breach): (&usize, &Breach)| {
            self.accepted.0.get(&change(rule)).is_some_and(|accepted| accepted.include(&breach.offenders))
        };
        if breaches.0.iter().all(is_accepted) {
            return;
        }
        let finding = log.report(definitions, occurrence, FindingKind::Order, subject, || {
            let name = |position: usize| short(&self.automaton.callees[callees[position] as usize].name);
            describe(name(position), position.checked_sub(1).map(name), &breaches)
        });
        let id = finding.id.clone();
        let delta = log.deltas.of_method(id, &definitions[occurrence.method]);
        breaches.0.into_iter().for_each(|(rule, breach)| delta.add(change(rule), breach.offenders));
    }

    /// Of the samples that are still held at a position.
    pub fn breaches(
        &mut self,
        open: &OpenCall<Breaches>,
        position: usize,
        definitions: &Definitions,
        ambient: &Ambient,
    ) -> Breaches {
        let mut breaches = Breaches::default();
        if let Some(&callee) = self.callees.get(&open.sequence[position]) {
            let names = &self.automaton.callees[callee as usize].slot_names;
            let samples = open.samples(position).map(|(_, sample)| sample);
            self.judges[callee as usize].test(samples, definitions, ambient, |rule, word| {
                breaches.note(rule, word(names));
            });
        }
        breaches
    }
}

fn describe(name: &str, previous: Option<&str>, breaches: &Breaches) -> Description {
    let joined = |part: fn(&Breach) -> &str, separator: &str| {
        Vec::from_iter(breaches.0.values().map(part).collect::<BTreeSet<_>>()).join(separator)
    };
    let (allowed, seen) = (joined(|breach| &breach.expected, " or "), joined(|breach| &breach.observed, ", "));
    let deed = match (name, previous) {
        (RETURN, Some(previous)) => format!("returned after {previous}"),
        (RETURN, None) => "made no calls".to_owned(),
        _ => format!("called {name}"),
    };
    Description {
        summary: format!("{deed} with {seen}, where it did so only with {allowed}"),
        expected: format!("{name} with {allowed}"),
        observed: format!("{name} with {seen}"),
    }
}
