//! An anomaly in words.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Symbol;
use crate::accepting::Delta;
use crate::automata::{Automaton, Extension, ExtensionKind, extensions};
use crate::ava::{self, Anomaly, Interpretation, Pattern};
use crate::finding_log::Description;

const SHOWN_EVENTS: usize = 4;
const SHOWN_ALTERNATIVES: usize = 2;
/// An anomaly takes about the square of the transitions that are aligned. This many take a few seconds.
const ALLOWANCE: usize = 400_000_000;
const MAX_COPIED: usize = 4096;
const MAX_LEAD: usize = 32;
const GAP: &str = "-";

/// What AVA makes of a departure from an automaton.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub interpretation: Pattern,
    pub confidence: f64,
    /// What kBehavior would have to add to the automaton there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<ExtensionKind>,
    /// Each expected event over the observed one.
    pub alignment: Vec<(Option<String>, Option<String>)>,
    /// The events that are missing, added or moved.
    pub events: Vec<String>,
    /// Less likely readings, in words.
    pub alternatives: Vec<String>,
    /// How many events came before the departure, and the last of them.
    pub lead_length: usize,
    pub lead: Vec<String>,
}

pub(super) struct Departure {
    /// Where in the sequence it begins.
    pub position: usize,
    /// The same for the same departure in any sequence and any run.
    pub subject: u64,
    pub description: Description,
    pub explanation: Explanation,
    pub missing: Vec<Symbol>,
    pub extra: Vec<Symbol>,
    /// The first report takes it.
    pub delta: Cell<Option<Delta>>,
}

/// Explains sequences in full until its allowance of work is spent, and by their first departure from then on.
#[derive(Default)]
pub(super) struct Explainer {
    spent: usize,
}

impl Explainer {
    /// One for each place at which the sequence leaves the automaton. `shown` gives an event's name for a reader.
    pub fn departures(
        &mut self,
        automaton: &Automaton,
        sequence: &[Symbol],
        shown: impl Fn(Symbol) -> String,
    ) -> Vec<Departure> {
        if self.spent > ALLOWANCE {
            return worded(sequence, ava::sketch(automaton, sequence), &[], shown);
        }
        let (anomalies, (transitions, _)) = (ava::explain(automaton, sequence), automaton.transition_counts());
        self.spent += anomalies.len() * transitions.min(1024).pow(2);
        let is_worth_a_copy = !anomalies.is_empty() && transitions + sequence.len() <= MAX_COPIED;
        worded(sequence, anomalies, &if is_worth_a_copy { extensions(automaton, sequence) } else { Vec::new() }, shown)
    }
}

fn worded(
    sequence: &[Symbol],
    anomalies: Vec<Anomaly>,
    extensions: &[Extension],
    shown: impl Fn(Symbol) -> String,
) -> Vec<Departure> {
    let worded = |Anomaly { position, interpretations }: Anomaly| {
        let best = &interpretations[0];
        let named = |symbols: &[Symbol]| symbols.iter().map(|&symbol| shown(symbol)).collect::<Vec<_>>();
        let alignment: Vec<_> = best.alignment.iter().map(|&(old, new)| (old.map(&shown), new.map(&shown))).collect();
        let (expected, observed) = aligned(&alignment);
        let identity = format!("{:?}", (best.pattern, named(&best.missing), named(&best.extra), named(&best.passed)));
        let lead = &sequence[..position.min(sequence.len())];
        let others = interpretations[1..].iter().take(SHOWN_ALTERNATIVES);
        Departure {
            position,
            missing: best.missing.clone(),
            extra: best.extra.clone(),
            delta: Cell::default(),
            subject: xxh3_64(identity.as_bytes()),
            description: Description { summary: in_words(best, &shown), expected, observed },
            explanation: Explanation {
                interpretation: best.pattern,
                confidence: best.confidence,
                extension: extensions.iter().rfind(|added| added.events.start <= position).map(|added| added.kind),
                alignment,
                lead_length: lead.len(),
                lead: named(&lead[lead.len().saturating_sub(MAX_LEAD)..]),
                events: [named(&best.missing), named(&best.extra)].concat(),
                alternatives: others.map(|other| in_words(other, &shown)).collect(),
            },
        }
    };
    anomalies.into_iter().map(worded).collect()
}

/// A sequence of calls in words.
pub fn listed(sequence: &[impl AsRef<str>]) -> String {
    match sequence {
        [] => "no calls".to_owned(),
        _ => sequence.iter().map(|name| short(name.as_ref())).collect::<Vec<_>>().join(", "),
    }
}

/// `shop.Cart.add` without its package.
pub(crate) fn short(name: &str) -> &str {
    name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..])
}

fn in_words(reading: &Interpretation, shown: &impl Fn(Symbol) -> String) -> String {
    let block = |symbols: &[Symbol]| {
        let mut names: Vec<String> = symbols.iter().take(SHOWN_EVENTS).map(|&symbol| shown(symbol)).collect();
        names.extend((symbols.len() > SHOWN_EVENTS).then(|| format!("{} more", symbols.len() - SHOWN_EVENTS)));
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    };
    let was = |symbols: &[Symbol]| format!("{} {}", block(symbols), if symbols.len() == 1 { "was" } else { "were" });
    let columns = &reading.alignment;
    let differs = |(expected, observed): &(Option<Symbol>, Option<Symbol>)| expected != observed;
    let previous = columns.iter().position(differs).and_then(|first| columns[..first].last()?.1);
    let next = columns.iter().rposition(differs).and_then(|last| columns.get(last + 1)?.1);
    let after = previous.map(|symbol| format!(" after {}", shown(symbol)));
    let before = next.map(|symbol| format!(" before {}", shown(symbol)));
    let Interpretation { missing, extra, passed, .. } = reading;
    match reading.pattern {
        Pattern::Delete => format!("{} skipped{}", was(missing), before.or(after).unwrap_or_default()),
        Pattern::EarlyEnd => format!("{} skipped at the end{}", was(missing), after.unwrap_or_default()),
        Pattern::Insert => format!("{} added{}", was(extra), after.or(before).unwrap_or_default()),
        Pattern::Replace => format!("{} replaced by {}", was(missing), block(extra)),
        Pattern::Anticipation => format!("{} came early, before {}", block(extra), block(passed)),
        Pattern::Postponement => format!("{} came late, after {}", block(extra), block(passed)),
        Pattern::Swap => format!("{} changed places with {}", block(missing), block(extra)),
    }
}

/// Two lines whose columns match.
fn aligned(columns: &[(Option<String>, Option<String>)]) -> (String, String) {
    let (mut expected, mut observed) = (String::new(), String::new());
    for (old, new) in columns {
        let (old, new) = (old.as_deref().unwrap_or(GAP), new.as_deref().unwrap_or(GAP));
        let width = old.chars().count().max(new.chars().count()) + 2;
        expected += &format!("{old:width$}");
        observed += &format!("{new:width$}");
    }
    (expected.trim_end().to_owned(), observed.trim_end().to_owned())
}
