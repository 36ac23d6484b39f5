//! The reading that a person would choose, where several are possible.

use precedent_analysis::automata::Automaton;
use precedent_analysis::ava::{Pattern, explain};

use crate::models::{from_expression, symbols, text};

/// Each anomaly's best interpretation: position, pattern, `-missing`, `+extra` and `~passed`.
fn explained(model: &str, sequence: &str) -> String {
    let anomalies = explain(&from_expression(model), &symbols(sequence));
    let lines = anomalies.iter().map(|anomaly| {
        let best = &anomaly.interpretations[0];
        let parts = [("-", &best.missing), ("+", &best.extra), ("~", &best.passed)];
        let parts = parts.iter().filter(|(_, events)| !events.is_empty());
        let parts: String = parts.map(|(sign, events)| format!(" {sign}{}", text(events))).collect();
        format!("{} {:?}{parts}", anomaly.position, best.pattern)
    });
    lines.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    let actual: Vec<_> = cases.iter().map(|&(model, sequence, _)| explained(model, sequence)).collect();
    assert_eq!(actual, cases.iter().map(|case| case.2).collect::<Vec<_>>());
}

#[test]
fn single_faults() {
    check(&[
        ("abcd", "abcd", ""),
        ("abcd", "bcd", "0 Delete -a"),
        ("abcd", "abc", "3 EarlyEnd -d"),
        ("abcd", "", "0 EarlyEnd -abcd"),
        ("abcd", "abcdx", "4 Insert +x"),
        ("abcd", "abcx", "3 Replace -d +x"),
        ("abcd", "xy", "0 Replace -abcd +xy"),
        ("", "x", "0 Insert +x"),
        ("a(bc|def)g", "adfg", "2 Delete -e"),
        ("a[bcd]e", "abcdbdbcde", "5 Delete -c"),
    ]);
}

#[test]
fn a_repeated_event_is_an_insert() {
    check(&[
        ("abcd", "abbcd", "2 Insert +b"),
        ("s[ab]e", "sabbabe", "3 Insert +b"),
        ("abc", "abccc", "3 Insert +cc"),
        ("s[abc]de", "sabcdcde", "5 Insert +cd"),
    ]);
}

#[test]
fn the_shorter_block_is_the_one_that_moved() {
    check(&[
        ("abcd", "acbd", "1 Swap -b +c"),
        ("abcdef", "aebcdf", "1 Anticipation +e ~bcd"),
        ("abcdef", "acdebf", "1 Postponement +b ~cde"),
        ("abcdef", "aecdbf", "1 Swap -b +e ~cd"),
        ("abcdefg", "afgdebc", "1 Swap -bc +fg ~de"),
        ("o[w]c", "owwcw", "4 Swap -w +c"),
    ]);
}

#[test]
fn unrelated_faults_stay_apart() {
    check(&[
        ("abcdefgh", "acdefxgh", "1 Delete -b, 5 Insert +x"),
        ("abcde", "axcye", "1 Replace -b +x, 3 Replace -d +y"),
        ("abcde", "ace", "1 Delete -b, 2 Delete -d"),
        ("abcdefgh", "bacdegfh", "0 Swap -a +b, 5 Swap -f +g"),
        ("abcdefgh", "acdef", "1 Delete -b, 5 EarlyEnd -gh"),
        ("abcdefgh", "acbdef", "1 Swap -b +c, 6 EarlyEnd -gh"),
        ("s[abc]e", "sacabcace", "2 Delete -b, 7 Delete -b"),
    ]);
}

#[test]
fn a_swap_of_neighbours_lists_both_moves_and_neither_half() {
    let anomalies = explain(&from_expression("abcd"), &symbols("acbd"));
    let patterns: Vec<_> = anomalies[0].interpretations.iter().map(|interpretation| interpretation.pattern).collect();
    assert_eq!(patterns, [Pattern::Swap, Pattern::Anticipation, Pattern::Postponement]);
}

#[test]
fn an_automaton_that_accepts_nothing_still_gives_an_anomaly() {
    assert_eq!(explain(&Automaton::new(), &[]).len(), 1);
    assert_eq!(explain(&Automaton::new(), &[1, 2])[0].interpretations[0].extra, [1, 2]);
}
