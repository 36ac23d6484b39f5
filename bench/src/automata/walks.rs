//! Compares two automata by seeded random walks.

use super::machine::Machine;
use crate::random::Random;

const WALKS: usize = 1_000;

/// A walk that has not stopped by then counts as rejected, as does one that gets stuck.
const MAX_STEPS: usize = 100_000;

const SEED: u64 = 1;

/// The share of one machine's walks that another accepts.
pub fn share_accepted(walked: &Machine, judge: &Machine) -> f64 {
    let mut random = Random(SEED);
    let accepted = (0..WALKS).filter(|_| walk(walked, &mut random).is_some_and(|events| judge.accepts(&events)));
    accepted.count() as f64 / WALKS as f64
}

/// Each step chooses evenly among the transitions and, in a final state, stopping.
fn walk<'a>(machine: &'a Machine, random: &mut Random) -> Option<Vec<&'a str>> {
    let mut state = &machine.states[machine.starts[random.below(machine.starts.len())]];
    let mut events = Vec::new();
    for _ in 0..MAX_STEPS {
        let choices = state.transitions.len() + usize::from(state.is_final);
        let Some((event, to)) = state.transitions.get(random.below(choices.max(1))) else {
            return state.is_final.then_some(events);
        };
        events.extend(event.as_deref());
        state = &machine.states[*to];
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_the_walks_of_a_loop_stop_after_its_first_round() {
        let once = Machine::from_table("1\nA\n1\nB\n1\nA B x").unwrap();
        let repeated = Machine::from_table("1\nA\n1\nB\n2\nA B x\nB B x").unwrap();
        assert_eq!(share_accepted(&once, &repeated), 1.0);
        assert!((0.45..0.55).contains(&share_accepted(&repeated, &once)));
    }
}
