//! Checks a sequence by extending a copy of the automaton with it, so that one departure hides no later one.

use std::ops::Range;

use super::kbehavior::{self, Change};
use super::{Automaton, StateId, Symbol};

/// Later extensions for the same sequence are not reported.
pub const MOST_EXTENSIONS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extension {
    pub kind: ExtensionKind,
    /// The events on the new path. Empty for a jump or an early end.
    pub events: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExtensionKind {
    /// To a state that the original automaton could have gone on to.
    BranchForward,
    BranchBack,
    Tail,
    EarlyEnd,
}

/// What kBehavior would add for the sequence, in its order. Empty exactly if the sequence is accepted.
pub fn extensions(automaton: &Automaton, sequence: &[Symbol]) -> Vec<Extension> {
    if automaton.accepts(sequence) {
        return Vec::new();
    }
    let mut changes: Vec<Change> = Vec::new();
    kbehavior::extend_and_report(&mut automaton.clone(), sequence, &mut |change| {
        let has_room = changes.len() < MOST_EXTENSIONS;
        match changes.last_mut() {
            // A new path grows one state at a time.
            Some(last) if last.to.is_none() && last.events.end == change.events.start => {
                (last.events.end, last.to) = (change.events.end, change.to);
            }
            _ if has_room => changes.push(change),
            _ => {}
        }
    });
    let classified = changes.into_iter().map(|Change { events, from, to }| {
        let kind = match to {
            Some(to) if leads_to(automaton, from, to) => ExtensionKind::BranchForward,
            Some(_) => ExtensionKind::BranchBack,
            None if events.is_empty() => ExtensionKind::EarlyEnd,
            None => ExtensionKind::Tail,
        };
        Extension { kind, events }
    });
    classified.collect()
}

/// False for a state that only the copy has.
fn leads_to(automaton: &Automaton, from: StateId, to: StateId) -> bool {
    let mut unseen = vec![true; automaton.states().len()];
    let mut pending = vec![from];
    while let Some(state) = pending.pop() {
        if unseen.get_mut(state).is_some_and(std::mem::take) {
            if state == to {
                return true;
            }
            pending.extend(automaton.transitions(state).iter().map(|&(_, next)| next));
        }
    }
    false
}
