//! The best delete, insert and replace at a departure.

use super::Pattern;
use super::paths::ShortestPaths;
use super::repair::{Cost, EXTRA_EVENT, FAULT, MISSING_EVENT, Price, Repair};
use super::window::Window;
use crate::automata::Symbol;

/// Among this many stray events, one or two may fit by chance. A discount keeps them from splitting the fault.
const LONG_STRETCH: usize = 7;

pub fn repairs(window: &Window) -> Vec<Repair> {
    let mut best: Vec<Repair> = Vec::new();
    let mut lowest = Cost::MAX / 2;
    // Backwards, so that of equal repairs the one nearest the departure stays.
    for start in (0..=window.departure).rev() {
        let paths = ShortestPaths::from(&window.region.automaton, &window.history[start]);
        for end in start..=window.events.len() {
            let extra = end - start;
            let repeated = repeated_block(window.events, start, end);
            if repeated.is_none() && cost_of_extra(extra) > lowest {
                continue;
            }
            for &(state, remaining) in &window.resumptions[end] {
                let Some(missing) = paths.length_to(state) else { continue };
                let (pattern, for_events) = match (missing, extra) {
                    (_, 0) => (Pattern::Delete, cost_of_jump(missing)),
                    // In a loop, this is also a round with all else skipped, which is not how people see it.
                    (0, _) if repeated == Some(1) => (Pattern::Insert, 0),
                    (0, _) if repeated.is_some() => (Pattern::Insert, cost_of_jump(extra)),
                    (0, 1) => (Pattern::Insert, EXTRA_EVENT),
                    // In a loop, any two stray events are also two deletes, which would otherwise be cheaper.
                    (0, _) => (Pattern::Insert, cost_of_extra(extra) - FAULT / 2),
                    _ => (Pattern::Replace, cost_of_jump(missing) + cost_of_extra(extra)),
                };
                let price = Price { total: FAULT + for_events + remaining, remaining, blamed: missing + extra };
                if best.iter().any(|known| known.pattern == pattern && known.price <= price) {
                    continue;
                }
                lowest = lowest.min(price.total);
                best.retain(|known| known.pattern != pattern);
                best.push(Repair {
                    pattern,
                    observed: window.offset + start..window.offset + end,
                    expected: paths.events_to(state),
                    blocks: None,
                    price,
                });
            }
        }
    }
    best
}

/// One wrong jump skips or repeats any number of events.
fn cost_of_jump(events: usize) -> Cost {
    (events * MISSING_EVENT).min(EXTRA_EVENT)
}

fn cost_of_extra(events: usize) -> Cost {
    events * EXTRA_EVENT - if events >= LONG_STRETCH { FAULT } else { 0 }
}

/// The length of the shortest neighbouring block of which the stretch is one or more copies.
fn repeated_block(events: &[Symbol], start: usize, end: usize) -> Option<usize> {
    let stretch = &events[start..end];
    let copies_earlier =
        |&length: &usize| events[start - length..].starts_with(stretch) && stretch.len().is_multiple_of(length);
    let earlier = (1..=stretch.len().min(start)).find(copies_earlier);
    earlier.or(events[end..].starts_with(stretch).then_some(stretch.len()))
}
