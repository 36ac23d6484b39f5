//! When two states are merged: the third step of GK-tail.

use rustc_hash::FxHashMap;

use super::labels::Labels;
use crate::automata::ktail::{END, Tail, merge_equal_tails, merge_states, tails};
use crate::automata::{Automaton, StateId};

/// How the next two steps from one state must relate to those from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// The same calls, under the same guards.
    Equivalence,
    /// The same calls, under guards that allow no more.
    Strong,
    /// Some of the calls, under guards that allow no more.
    Weak,
}

/// A state's tails, each with the names of its calls. Sorted.
type Future = Vec<(Tail, Tail)>;

impl Criterion {
    /// `None` unless the scope asks for GK-tail.
    pub fn of(scope: &[(String, String)]) -> Option<Criterion> {
        let option = |wanted: &str| scope.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
        (option("automata") == Some("gktail")).then(|| match option("criterion") {
            Some("equivalence") => Criterion::Equivalence,
            Some("strong") => Criterion::Strong,
            _ => Criterion::Weak,
        })
    }

    /// A merge gives other states new tails, so it goes on until none is left to make.
    pub(super) fn merge(self, mut automaton: Automaton, labels: &Labels) -> Automaton {
        loop {
            let merged = merge_equal_tails(&merge_states(&automaton, &self.leaders(&automaton, labels)));
            if merged.states() == automaton.states() {
                return merged;
            }
            automaton = merged;
        }
    }

    /// Each state follows the first that subsumes it, and whichever state that one follows.
    fn leaders(self, automaton: &Automaton, labels: &Labels) -> Vec<StateId> {
        let futures: Vec<Future> = automaton.states().map(|state| future(automaton, state, labels)).collect();
        let mut states_with: FxHashMap<Tail, Vec<StateId>> = FxHashMap::default();
        for (state, future) in futures.iter().enumerate() {
            names(future).for_each(|names| states_with.entry(names).or_default().push(state));
        }
        let mut leaders: Vec<StateId> = automaton.states().collect();
        for (state, future) in futures.iter().enumerate() {
            let mut candidates = names(future).take(1).flat_map(|names| &states_with[&names]);
            let subsumes =
                |other: &&StateId| leaders[**other] != state && self.allows(future, &futures[**other], labels);
            if let Some(leader) = candidates.find(subsumes).map(|&other| leaders[other]) {
                leaders.iter_mut().filter(|known| **known == state).for_each(|known| *known = leader);
            }
        }
        leaders
    }

    fn allows(self, narrow: &Future, wide: &Future, labels: &Labels) -> bool {
        match self {
            Criterion::Equivalence => is_covered(narrow, wide, labels) && is_covered(wide, narrow, labels),
            Criterion::Strong => names(narrow).eq(names(wide)) && is_covered(narrow, wide, labels),
            Criterion::Weak => is_covered(narrow, wide, labels),
        }
    }
}

fn future(automaton: &Automaton, state: StateId, labels: &Labels) -> Future {
    let named = |tail: Tail| (tail.map(|label| if label == END { END } else { labels[label].name }), tail);
    let mut future: Future = tails(automaton, state).into_iter().map(named).collect();
    future.sort_unstable();
    future
}

fn names(future: &Future) -> impl Iterator<Item = Tail> {
    future.chunk_by(|left, right| left.0 == right.0).map(|alike| alike[0].0)
}

fn is_covered(narrow: &Future, wide: &Future, labels: &Labels) -> bool {
    narrow.iter().all(|(names, tail)| {
        let from_first = &wide[wide.partition_point(|(other, _)| other < names)..];
        let mut alike = from_first.iter().take_while(|(other, _)| other == names);
        alike.any(|(_, other)| tail.iter().zip(other).all(|(&own, &other)| labels.implies(own, other)))
    })
}
