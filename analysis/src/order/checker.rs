//! Checks one method's sequences against its automaton, and words the first departure of each.

use std::collections::BTreeSet;

use precedent_trace::Definitions;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::call_sequences::{MAX_LENGTH, THROW};
use super::{CallSequences, OrderModel, Symbol};
use crate::FindingKind;
use crate::automata::{Automaton, START};
use crate::finding_log::{Description, FindingLog, Occurrence};

const MAX_REMEMBERED_VERDICTS: usize = 1024;

pub(crate) struct OrderChecker<'model> {
    model: &'model OrderModel,
    automaton: Automaton,
    accepts_empty: bool,
    /// For each sequence met, where it departs.
    verdicts: FxHashMap<Box<[Symbol]>, Option<Departure>>,
}

#[derive(Clone, Copy)]
struct Departure {
    index: usize,
    subject: u64,
}

impl<'model> OrderChecker<'model> {
    /// `None` if the method's order is not enforced.
    pub fn new(model: &'model OrderModel, names: &mut CallSequences) -> Option<OrderChecker<'model>> {
        let automaton = model.automaton(|name| names.symbol(name))?;
        Some(OrderChecker { model, accepts_empty: automaton.accepts(&[]), automaton, verdicts: FxHashMap::default() })
    }

    #[inline]
    pub fn observe(
        &mut self,
        sequence: &[Symbol],
        names: &CallSequences,
        definitions: &Definitions,
        occurrence: Occurrence,
        log: &mut FindingLog,
    ) {
        if sequence.is_empty() && self.accepts_empty {
            return;
        }
        let verdict = self.verdicts.get(sequence).copied().unwrap_or_else(|| {
            let verdict = self.departure(sequence, names);
            if self.verdicts.len() < MAX_REMEMBERED_VERDICTS {
                self.verdicts.insert(sequence.into(), verdict);
            }
            verdict
        });
        if let Some(Departure { index, subject }) = verdict {
            log.report(definitions, occurrence, FindingKind::Order, subject, || self.describe(sequence, index, names));
        }
    }

    fn departure(&self, sequence: &[Symbol], names: &CallSequences) -> Option<Departure> {
        let walk = self.automaton.walk(START, sequence);
        let name_at = |index: usize| sequence.get(index).map(|&symbol| names.name(symbol));
        let is_fine = match name_at(walk.length) {
            // An exception may cut any call short. Whether it may or must be thrown is a fact about values.
            Some(name) => name == THROW,
            None if self.automaton.next_symbols(&walk).all(|symbol| names.name(symbol) == THROW) => true,
            None => self.automaton.can_end(&walk) || sequence.len() > MAX_LENGTH,
        };
        let step = (walk.length.checked_sub(1).and_then(name_at), name_at(walk.length));
        (!is_fine).then(|| Departure { index: walk.length, subject: xxh3_64(format!("{step:?}").as_bytes()) })
    }

    fn describe(&self, sequence: &[Symbol], index: usize, names: &CallSequences) -> Description {
        let observed: Vec<&str> = sequence.iter().map(|&symbol| names.name(symbol)).collect();
        let walk = self.automaton.walk(START, &sequence[..index]);
        let usual: BTreeSet<&str> = self.automaton.next_symbols(&walk).map(|symbol| names.name(symbol)).collect();
        let usual: Vec<&str> = usual.into_iter().filter(|name| *name != THROW).map(short).collect();
        let place = index.checked_sub(1).map_or(String::new(), |last| format!(" after {}", short(observed[last])));
        let summary = match (observed.get(index).copied().map(short), usual.join(" or ")) {
            (Some(new), usual) if usual.is_empty() => format!("called {new}{place}, which it never did"),
            (Some(new), usual) => format!("called {new}{place}, where it used to call {usual}"),
            (None, usual) => format!("returned{place} without calling {usual}"),
        };
        let likeness = |(learned, calls): &(&[String], u64)| {
            let shared = learned.iter().filter(|name| observed.contains(&name.as_str())).count();
            (
                learned.iter().zip(&observed).take_while(|(old, new)| old == *new).count(),
                shared.min(observed.len()),
                *calls,
            )
        };
        let nearest = self.model.sequences().max_by_key(likeness).map_or(&[][..], |(learned, _)| learned);
        Description { summary, expected: listed(nearest), observed: listed(&observed) }
    }
}

/// A sequence of calls in words.
pub fn listed(sequence: &[impl AsRef<str>]) -> String {
    match sequence {
        [] => "no calls".to_owned(),
        _ => sequence.iter().map(|name| short(name.as_ref())).collect::<Vec<_>>().join(", "),
    }
}

/// `shop.Cart.add` without its package.
fn short(name: &str) -> &str {
    name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..])
}
