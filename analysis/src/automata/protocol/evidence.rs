//! How surprising it is that an event never came where it had chances to.

/// The accepted chance that luck alone gives a protocol a rule.
const FALSE_RULE_CHANCE: f64 = 0.01;

/// The surprise that proves a rule. Every pair of events is a candidate, so they share the chance (Bonferroni).
pub(super) fn needed_surprise(kinds: usize) -> f64 {
    ((kinds * kinds) as f64 / FALSE_RULE_CHANCE).ln()
}

/// Fisher's exact test, as the negative logarithm of the probability that all `occurrences` fall among `open` places
/// when `closed` further ones are just as good.
pub(super) fn surprise(occurrences: u64, open: u64, closed: u64) -> f64 {
    let arrangements = |places: u64| log_factorial(places) - log_factorial(places - occurrences);
    arrangements(open + closed) - arrangements(open)
}

/// Stirling's series, which is off by less than 0.003.
fn log_factorial(number: u64) -> f64 {
    let n = number as f64;
    if number < 2 { 0.0 } else { n * n.ln() - n + (std::f64::consts::TAU * n).ln() / 2.0 + 1.0 / (12.0 * n) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lady_who_tastes_eight_cups_of_tea_guesses_right_once_in_seventy() {
        assert_eq!(surprise(4, 4, 4).exp().round(), 70.0);
        assert_eq!(surprise(4, 9, 0), 0.0);
    }
}
