//! Loop compression, so that sequences which differ only in how often a loop ran are equal.

use rustc_hash::FxHashSet;

use crate::automata::{Automaton, START, StateId, Symbol};

/// The longest loop body that is recognised.
const MAX_PERIOD: usize = 32;

/// In a JVM, two rounds say "it repeats", which one does not.
pub(crate) const CALL_ROUNDS: usize = 2;
/// In a file, an event that comes twice is taken at its word.
pub(super) const FILE_ROUNDS: usize = 3;

/// How many events to drop from the end, just after one was added, so that no loop has more than `rounds` rounds.
#[inline]
pub(crate) fn surplus<T: PartialEq>(sequence: &[T], rounds: usize) -> usize {
    let end = sequence.len();
    let repeats =
        |period: usize| (1..=rounds * period).all(|back| sequence[end - back] == sequence[end - back - period]);
    (1..=MAX_PERIOD.min(end / (rounds + 1))).find(|&period| repeats(period)).unwrap_or(0)
}

pub(super) fn compress(sequence: &[Symbol], rounds: usize, kept: &mut Vec<Symbol>) {
    kept.clear();
    let mut rest = sequence;
    while let Some((&event, later)) = rest.split_first() {
        kept.push(event);
        rest = later;
        let period = surplus(kept, rounds);
        kept.truncate(kept.len() - period);
        while period > 0 && rest.starts_with(&kept[kept.len() - period..]) {
            rest = &rest[period..];
        }
    }
}

/// Lets each loop that was cut to `rounds` run any number of times, from once up.
pub(super) fn reopen<'a>(automaton: &mut Automaton, sequences: impl Iterator<Item = &'a [Symbol]>, rounds: usize) {
    let mut links = Vec::new();
    for sequence in sequences {
        let loops = loops_of(sequence, rounds);
        let Some(path) = (!loops.is_empty()).then(|| path_of(automaton, sequence)).flatten() else { continue };
        for (end, period) in loops {
            let ends = (0..rounds - 1).map(|round| (path[end - round * period], path[end - (round + 1) * period]));
            links.extend(ends.filter(|(late, early)| late != early).flat_map(|(a, b)| [(a, b), (b, a)]));
        }
    }
    links.sort_unstable();
    links.dedup();
    links.into_iter().for_each(|(from, to)| automaton.add_transition(from, None, to));
}

/// The end and the period of each stretch that repeats `rounds` times.
fn loops_of(sequence: &[Symbol], rounds: usize) -> Vec<(usize, usize)> {
    let mut loops = Vec::new();
    for period in 1..=MAX_PERIOD.min(sequence.len() / rounds) {
        let mut repeated = 0;
        for end in period..sequence.len() {
            repeated = if sequence[end] == sequence[end - period] { repeated + 1 } else { 0 };
            loops.extend((repeated == (rounds - 1) * period).then_some((end + 1, period)));
        }
    }
    loops
}

/// The state after each prefix, along one path that accepts the sequence.
fn path_of(automaton: &Automaton, sequence: &[Symbol]) -> Option<Vec<StateId>> {
    const TRIES_PER_EVENT: usize = 256;
    let mut path = vec![START];
    let mut seen = FxHashSet::default();
    let mut pending = vec![(0, START, true)];
    while let Some((position, state, has_advanced)) = pending.pop() {
        if !seen.insert((position, state)) {
            continue;
        }
        path.truncate(position + usize::from(!has_advanced));
        path.extend(has_advanced.then_some(state));
        if position == sequence.len() && automaton.is_final(state) {
            return Some(path);
        } else if seen.len() > TRIES_PER_EVENT * sequence.len() {
            break;
        }
        let transitions = || automaton.transitions(state).iter().rev();
        pending.extend(transitions().filter(|(label, _)| label.is_none()).map(|&(_, to)| (position, to, false)));
        let onward = transitions().filter(|(label, _)| label.is_some() && label.as_ref() == sequence.get(position));
        pending.extend(onward.map(|&(_, to)| (position + 1, to, true)));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::automata::kbehavior;

    fn symbols(text: &str) -> Vec<Symbol> {
        text.chars().map(Symbol::from).collect()
    }

    #[test]
    fn only_a_third_round_is_surplus() {
        assert_eq!(surplus(b"xabab", CALL_ROUNDS), 0);
        assert_eq!(surplus(b"xababab", CALL_ROUNDS), 2);
    }

    #[test]
    fn nested_loops_are_cut_and_then_run_any_number_of_times() {
        let (mut kept, mut automaton) = (Vec::new(), Automaton::new());
        compress(&symbols("<abbbcabbcabbbbcabbc>"), CALL_ROUNDS, &mut kept);
        assert_eq!(kept, symbols("<abbcabbc>"));
        kbehavior::extend(&mut automaton, &kept);
        reopen(&mut automaton, [&kept[..]].into_iter(), CALL_ROUNDS);
        assert!(["<abc>", "<abbbbbcabcabbbc>"].iter().all(|text| automaton.accepts(&symbols(text))));
        assert!(["<ac>", "<>", "<abcb>"].iter().all(|text| !automaton.accepts(&symbols(text))));
    }
}
