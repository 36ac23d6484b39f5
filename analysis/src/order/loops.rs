//! Loop compression, so that sequences which differ only in how often a loop ran are equal.

/// The longest loop body that is recognised.
const MAX_PERIOD: usize = 32;

/// Two rounds say "it repeats", which one does not.
pub(super) const KEPT_ROUNDS: usize = 2;

/// How many events to drop from the end, just after one was added, so that no loop has more than `rounds` rounds.
#[inline]
pub(super) fn surplus<T: PartialEq>(sequence: &[T], rounds: usize) -> usize {
    let end = sequence.len();
    let repeats =
        |period: usize| (1..=rounds * period).all(|back| sequence[end - back] == sequence[end - back - period]);
    (1..=MAX_PERIOD.min(end / (rounds + 1))).find(|&period| repeats(period)).unwrap_or(0)
}

/// The sequence with each loop run once.
pub(super) fn single_rounds<T: PartialEq + Copy>(sequence: &[T]) -> Vec<T> {
    let mut kept = Vec::with_capacity(sequence.len());
    for &event in sequence {
        kept.push(event);
        kept.truncate(kept.len() - surplus(&kept, 1));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_loops_shrink_to_one_round() {
        assert_eq!(single_rounds(b"<abbbcabcabbc>"), b"<abc>");
    }

    #[test]
    fn only_a_third_round_is_surplus() {
        assert_eq!(surplus(b"xabab", KEPT_ROUNDS), 0);
        assert_eq!(surplus(b"xababab", KEPT_ROUNDS), 2);
    }
}
