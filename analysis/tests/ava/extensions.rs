//! Checking by extension, and kBehavior's two searches.

use precedent_analysis::automata::ExtensionKind::{BranchBack, BranchForward, EarlyEnd, Tail};
use precedent_analysis::automata::kbehavior::{Search, extend_with};
use precedent_analysis::automata::{Extension, extensions};

use crate::models::{chain, from_expression, symbols};

#[test]
fn every_kind_of_extension_is_found() {
    let automaton = chain(&symbols("abcdefghijklmnop"));
    let found = |sequence| -> Vec<_> {
        extensions(&automaton, &symbols(sequence))
            .into_iter()
            .map(|Extension { kind, events }| (kind, events))
            .collect()
    };
    assert_eq!(found("abcdefghijklmnop"), []);
    assert_eq!(found("abcdefghijklmnopxy"), [(Tail, 16..18)]);
    assert_eq!(found("abXefghijcdef"), [(BranchForward, 2..3), (BranchBack, 9..9), (EarlyEnd, 13..13)]);
    assert_eq!(found("acdefgXYZ"), [(BranchForward, 1..1), (Tail, 6..9)]);
}

#[test]
fn the_searches_differ_in_the_match_they_take() {
    let accepts_shorter_match = |search| {
        let mut automaton = from_expression("s(tabcdx|uabcdef)");
        extend_with(&mut automaton, &symbols("sabcdef"), search);
        assert!(automaton.accepts(&symbols("sabcdef")));
        automaton.accepts(&symbols("sabcdx"))
    };
    assert!(accepts_shorter_match(Search::CutOff(4)));
    assert!(!accepts_shorter_match(Search::Longest));
}
