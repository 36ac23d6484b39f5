//! The best delete, insert and replace at a departure.

use super::Pattern;
use super::paths::ShortestPaths;
use super::repair::{Cost, EXTRA_EVENT, FAULT, MISSING_EVENT, MOST_FOR_MISSING_EVENTS, Price, Repair};
use super::window::Window;

pub fn repairs(window: &Window) -> Vec<Repair> {
    let mut best: Vec<Repair> = Vec::new();
    let mut lowest = Cost::MAX / 2;
    // Backwards, so that of equal repairs the one nearest the departure stays.
    for start in (0..=window.departure).rev() {
        let paths = ShortestPaths::from(&window.region.automaton, &window.history[start]);
        for end in start..=window.events.len() {
            let extra = end - start;
            if extra * EXTRA_EVENT > lowest {
                break;
            }
            let is_repeat = extra == 1 && start > 0 && window.events[start - 1] == window.events[start];
            for &(state, remaining) in &window.resumptions[end] {
                let Some(missing) = paths.length_to(state) else { continue };
                let for_missing = (missing * MISSING_EVENT).min(MOST_FOR_MISSING_EVENTS);
                let (pattern, for_events) = match (missing, extra) {
                    (_, 0) => (Pattern::Delete, for_missing),
                    // In a loop, a repeat is also a round with all else skipped, which is not how people see it.
                    (0, _) if is_repeat => (Pattern::Insert, 0),
                    (0, _) => (Pattern::Insert, extra * EXTRA_EVENT),
                    _ => (Pattern::Replace, for_missing + extra * EXTRA_EVENT),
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
                    resumed_in: window.region.originals[state],
                    price,
                });
            }
        }
    }
    best
}
