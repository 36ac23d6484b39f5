//! The events and states near a departure, aligned by dynamic programming. For each position and state the table
//! holds the cost of the faults that remain, so that a repair is judged by all that follows it.

use std::collections::VecDeque;

use super::region::Region;
use super::repair::{Cost, EXTRA_EVENT, FAULT, MISSING_EVENT, Repair};
use crate::automata::{Automaton, StateId, Symbol};

/// A fault can begin before the departure, where its first events happened to fit another path.
const EVENTS_BEFORE: usize = 48;
const EVENTS_AFTER: usize = 256;
/// Stands for the events that are missing when no final state is in the region.
const FAR_END: Cost = 1 << 12;
const IMPOSSIBLE: Cost = Cost::MAX / 2;

pub struct Window<'a> {
    pub events: &'a [Symbol],
    /// Where `events` begin in the sequence. Other positions count from here.
    pub offset: usize,
    pub departure: usize,
    pub region: Region,
    /// For each position up to the departure, where the automaton may stand.
    pub history: Vec<Vec<StateId>>,
    /// For each position, the states that can follow its event, each with the cost that then remains.
    pub resumptions: Vec<Vec<(StateId, Cost)>>,
    remaining: Vec<Vec<Cost>>,
    ends_sequence: bool,
}

impl<'a> Window<'a> {
    /// The automaton follows the sequence from the position and states `since` until `departure`.
    pub fn around(
        whole: &Automaton,
        sequence: &'a [Symbol],
        since: (usize, &[StateId]),
        departure: usize,
    ) -> Window<'a> {
        let offset = departure.saturating_sub(EVENTS_BEFORE).max(since.0);
        let events = &sequence[offset..sequence.len().min(departure + EVENTS_AFTER)];
        let mut history = vec![whole.walk_from_any(since.1, &sequence[since.0..offset]).states];
        for (position, &event) in sequence[offset..departure].iter().enumerate() {
            history.push(whole.walk_from_any(&history[position], &[event]).states);
        }
        let region = Region::around(whole, history.iter().rev().flatten().copied(), events);
        let mut window = Window {
            events,
            offset,
            departure: departure - offset,
            history: history.iter().map(|states| region.renumbered(states)).collect(),
            region,
            resumptions: vec![Vec::new(); events.len() + 1],
            remaining: vec![Vec::new(); events.len() + 1],
            ends_sequence: offset + events.len() == sequence.len(),
        };
        window.align();
        window
    }

    /// `None` if the departure is not overcome from there.
    pub fn remaining_cost(&self, position: usize, state: StateId) -> Option<Cost> {
        Some(self.remaining[position][state]).filter(|&cost| cost < IMPOSSIBLE)
    }

    /// Whether the repair gives up on all of the window, while a better one may lie outside.
    pub fn is_too_small_for(&self, repair: &Repair) -> bool {
        repair.blocks.is_none()
            && repair.observed.end == self.offset + self.events.len()
            && !(self.ends_sequence && self.region.is_whole)
    }

    fn align(&mut self) {
        let automaton = &self.region.automaton;
        let backwards = Backwards::of(automaton);
        let may_end = |state| !self.ends_sequence || automaton.is_final(state);
        // The cost from a state at which a fault has been paid for and may go on.
        let mut within_fault = vec![FAR_END; automaton.states().len()];
        for position in (0..=self.events.len()).rev() {
            let mut costs = vec![IMPOSSIBLE; within_fault.len()];
            if let Some(&event) = self.events.get(position) {
                for &state in automaton.sources_of(event) {
                    let onward = automaton.after(state, Some(event)).map(|next| self.remaining[position + 1][next]);
                    costs[state] = onward.min().unwrap_or(IMPOSSIBLE);
                }
            } else {
                automaton.states().filter(|&state| may_end(state)).for_each(|state| costs[state] = 0);
            }
            backwards.spread(&mut costs, IMPOSSIBLE);
            let possible = |costs: &[Cost]| -> Vec<(StateId, Cost)> {
                costs.iter().copied().enumerate().filter(|&(_, cost)| cost < IMPOSSIBLE).collect()
            };
            self.resumptions[position] = possible(&costs);
            // A repair must get past the departure before another fault may begin.
            if position > self.departure {
                within_fault.iter_mut().zip(&costs).for_each(|(fault, &cost)| *fault = cost.min(*fault + EXTRA_EVENT));
                backwards.spread(&mut within_fault, MISSING_EVENT);
                costs.iter_mut().zip(&within_fault).for_each(|(cost, &fault)| *cost = (*cost).min(fault + FAULT));
            }
            if position == self.events.len() {
                self.resumptions[position] = possible(&costs);
            }
            self.remaining[position] = costs;
        }
    }
}

/// For each state, those that lead to it, and whether that takes an event.
struct Backwards(Vec<Vec<(StateId, bool)>>);

impl Backwards {
    fn of(automaton: &Automaton) -> Backwards {
        let mut predecessors = vec![Vec::new(); automaton.states().len()];
        for state in automaton.states() {
            for &(symbol, next) in automaton.transitions(state) {
                predecessors[next].push((state, symbol.is_some()));
            }
        }
        predecessors.iter_mut().for_each(Vec::dedup);
        Backwards(predecessors)
    }

    /// Lowers each state's cost to that of a state it leads to, plus `per_event` for each event on the way.
    fn spread(&self, costs: &mut [Cost], per_event: Cost) {
        let mut sorted: Vec<(Cost, StateId)> =
            costs.iter().copied().zip(0..).filter(|&(cost, _)| cost < IMPOSSIBLE).collect();
        sorted.sort_unstable();
        // Dijkstra's search. With only two step sizes, a second queue stays sorted without a heap.
        let (mut given, mut lowered) = (VecDeque::from(sorted), VecDeque::new());
        while let Some((cost, state)) = match (given.front(), lowered.front()) {
            (Some(first), Some(second)) if first < second => given.pop_front(),
            _ => lowered.pop_front().or_else(|| given.pop_front()),
        } {
            if cost > costs[state] {
                continue;
            }
            for &(previous, takes_event) in &self.0[state] {
                let through = if takes_event { cost + per_event } else { cost };
                if through < costs[previous] {
                    costs[previous] = through;
                    if takes_event {
                        lowered.push_back((through, previous))
                    } else {
                        lowered.push_front((cost, previous))
                    }
                }
            }
        }
    }
}
