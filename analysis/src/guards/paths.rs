//! Follows a sequence through a guarded automaton, and finds the guards that stand in its way.

use super::GuardedAutomaton;
use crate::automata::{START, StateId, Symbol};

/// Why a sequence that the automaton accepts by its names has no path under the guards.
pub(super) struct Obstacle {
    pub position: usize,
    /// Those that would have led on to the sequence's end, but whose guards failed. Never empty.
    pub labels: Vec<Symbol>,
}

impl GuardedAutomaton {
    /// `names` index the callees. `allows` says whether a label's guard held at a position.
    pub(super) fn obstacle(&self, names: &[Symbol], allows: impl Fn(usize, Symbol) -> bool) -> Option<Obstacle> {
        let furthest = self.reached(names, &allows).iter().rposition(|states| !states.is_empty())?;
        if furthest == names.len() {
            return None;
        }
        let viable = self.viable_labels(names);
        let refused =
            |position: usize| viable[position].iter().copied().filter(|&label| !allows(position, label)).collect();
        let obstacles = (0..=furthest).map(|position| Obstacle { position, labels: refused(position) });
        // Where the last guarded path gave out is where the branches part, and that explains the most.
        obstacles
            .filter(|obstacle| !obstacle.labels.is_empty())
            .max_by_key(|obstacle| obstacle.labels.len() == viable[obstacle.position].len())
    }

    /// The states after each prefix, the empty one first.
    fn reached(&self, names: &[Symbol], allows: impl Fn(usize, Symbol) -> bool) -> Vec<Vec<StateId>> {
        let mut reached = vec![vec![START]];
        for (position, &name) in names.iter().enumerate() {
            let steps = reached[position].iter().flat_map(|&state| self.steps_named(state, name));
            reached.push(distinct(steps.filter(|&(label, _)| allows(position, label)).map(|(_, to)| to)));
        }
        reached
    }

    /// For each position, the labels on the paths that spell the whole sequence.
    fn viable_labels(&self, names: &[Symbol]) -> Vec<Vec<Symbol>> {
        let mut reached = self.reached(names, |_, _| true);
        let mut viable = vec![Vec::new(); names.len()];
        for (position, &name) in names.iter().enumerate().rev() {
            let later = reached.pop().unwrap_or_default();
            let onward = |state| self.steps_named(state, name).filter(|(_, to)| later.binary_search(to).is_ok());
            reached[position].retain(|&state| onward(state).next().is_some());
            viable[position] = distinct(reached[position].iter().flat_map(|&state| onward(state)).map(|step| step.0));
        }
        viable
    }

    fn steps_named(&self, from: StateId, name: Symbol) -> impl Iterator<Item = (Symbol, StateId)> {
        self.steps(from).filter(move |&(label, _)| self.labels[label].name == name)
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
