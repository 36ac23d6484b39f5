//! The best anticipation, postponement and swap at a departure.
//!
//! All three are one search, for observed blocks `early between late` that the automaton follows as `late between
//! early`. Pairing a delete with an insert would miss those whose halves fit another branch or a loop.

use std::cmp::Ordering;

use super::Pattern;
use super::repair::{EXTRA_EVENT, FAULT, Price, Repair};
use super::window::Window;
use crate::automata::{StateId, Symbol};

/// States visited for each place where the first block may begin. Only a model that allows most orders uses them up.
const STEPS_FOR_EACH_START: usize = 30_000;
const STEPS_IN_ALL: usize = 300_000;

pub fn repairs(window: &Window) -> Vec<Repair> {
    let mut search = Search { window, best: Vec::new(), steps: 0 };
    for start in (0..=window.departure).rev() {
        search.try_start(start, STEPS_IN_ALL.min(search.steps + STEPS_FOR_EACH_START));
    }
    search.best
}

struct Search<'a> {
    window: &'a Window<'a>,
    best: Vec<Repair>,
    steps: usize,
}

impl Search<'_> {
    fn try_start(&mut self, start: usize, step_limit: usize) {
        let (window, events) = (self.window, self.window.events);
        for late_start in start + 1..events.len() {
            let mut states = window.history[start].clone();
            for end in late_start + 1..=events.len() {
                if self.steps > step_limit {
                    return;
                }
                let Some(next) = self.follow(&states, &events[end - 1..end]) else { break };
                states = next;
                for early_end in (start + 1..=late_start).rev() {
                    if let Some(after_between) = self.follow(&states, &events[early_end..late_start])
                        && let Some(after_all) = self.follow(&after_between, &events[start..early_end])
                    {
                        self.consider([start, early_end, late_start, end], &after_all);
                    }
                }
            }
        }
    }

    fn follow(&mut self, states: &[StateId], events: &[Symbol]) -> Option<Vec<StateId>> {
        let automaton = &self.window.region.automaton;
        if let Some(&first) = events.first()
            && states.iter().all(|&state| automaton.after(state, Some(first)).next().is_none())
        {
            self.steps += states.len() / 8;
            return None;
        }
        let walk = automaton.walk_from_any(states, events);
        self.steps += (walk.length + 1) * walk.states.len();
        (walk.length == events.len()).then_some(walk.states)
    }

    fn consider(&mut self, [start, early_end, late_start, end]: [usize; 4], states: &[StateId]) {
        let (window, events) = (self.window, self.window.events);
        let onward = states.iter().filter_map(|&state| window.remaining_cost(end, state));
        let Some(remaining) = onward.min() else { return };
        let (early, late) = (early_end - start, end - late_start);
        // Moving a block later is moving its neighbour earlier, so the shorter one is said to have moved.
        let (patterns, blamed): (&[Pattern], usize) = match early.cmp(&late) {
            _ if early_end < late_start => (&[Pattern::Swap], early + late),
            Ordering::Less => (&[Pattern::Anticipation], early),
            Ordering::Greater => (&[Pattern::Postponement], late),
            Ordering::Equal => (&[Pattern::Swap, Pattern::Anticipation, Pattern::Postponement], early),
        };
        // As much as one stray event, and less than any two faults.
        let price = Price { total: FAULT + EXTRA_EVENT + usize::from(blamed > 1) + remaining, remaining, blamed };
        for &pattern in patterns {
            let is_as_good = |known: &Repair| (known.price, known.observed.len()) <= (price, end - start);
            if !self.best.iter().any(|known| known.pattern == pattern && is_as_good(known)) {
                self.best.retain(|known| known.pattern != pattern);
                self.best.push(Repair {
                    pattern,
                    observed: window.offset + start..window.offset + end,
                    expected: [late_start..end, early_end..late_start, start..early_end]
                        .map(|block| &events[block])
                        .concat(),
                    blocks: Some((early, late)),
                    price,
                });
            }
        }
    }
}
