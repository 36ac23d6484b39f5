//! Which states each criterion merges.

use std::collections::BTreeSet;

use precedent_analysis::guards::Criterion::{self, Equivalence, Strong, Weak};
use precedent_analysis::guards::GuardedAutomaton;

use crate::program::Argument::{Int, Str};
use crate::program::*;

fn automaton(traces: &[Construction], criterion: Criterion) -> GuardedAutomaton {
    let calls = repeated(traces, 10);
    let model = learn_runs(&[&calls, &calls]);
    assert_eq!(check(&model, traces), [""; 0]);
    let (_, construct) = model.methods.iter().find(|(key, _)| key.name == "construct").unwrap();
    construct.guards.automaton(criterion).unwrap()
}

fn states_after(automaton: &GuardedAutomaton, steps: &str) -> BTreeSet<usize> {
    steps.split(' ').fold([0].into(), |states, step| {
        let onward = automaton.transitions().into_iter().filter(|transition| states.contains(&transition.from));
        onward.filter(|transition| transition.name.ends_with(step)).map(|transition| transition.to).collect()
    })
}

fn figure_3() -> [Construction; 4] {
    let m1 = |x| ("m1", vec![Int(x)]);
    let m2 = |x, y| ("m2", vec![Int(x), Int(y)]);
    let m3 = |z| ("m3", vec![Str(z)]);
    let traces = [
        [m1(0), m1(1), m2(0, 0), m3("IT"), m1(0), m2(0, 0)],
        [m3("UK"), m3("UK"), m2(0, 3), m3("UK"), m1(0), m2(0, 15)],
        [m1(15), m1(1), m2(0, 0), m3("UK"), m1(0), m2(0, 20)],
        [m1(0), m1(1), m2(0, 0), m3("IT"), m3("IT"), m2(0, 30)],
    ];
    traces.map(|steps| Construction { choice: 0, steps: steps.into() })
}

/// The paper's state 2 follows `m1 m1` in the first and third trace, and its state 23 in the fourth.
#[test]
fn state_2_of_the_paper_subsumes_its_state_23() {
    let apart = automaton(&figure_3(), Equivalence);
    assert_eq!(states_after(&apart, "m1 m1").len(), 2);
    let before_m3 = states_after(&apart, "m1 m1 m2");
    let onward = apart.transitions().into_iter().filter(|transition| before_m3.contains(&transition.from));
    let guards: BTreeSet<String> = onward.filter_map(|transition| transition.guard).collect();
    assert_eq!(Vec::from_iter(guards), [r#"x == "IT""#, r#"x in {"IT", "UK"}"#]);
    for criterion in [Strong, Weak] {
        assert_eq!(states_after(&automaton(&figure_3(), criterion), "m1 m1").len(), 1);
    }
}

#[test]
fn each_criterion_merges_what_the_stricter_one_does_and_more() {
    let merges = |traces: &[Construction]| {
        [Equivalence, Strong, Weak].map(|criterion| {
            let automaton = automaton(traces, criterion);
            states_after(&automaton, "a") == states_after(&automaton, "b")
        })
    };
    let of = |traces: &[(i64, &'static str)]| {
        merges(&traces.iter().map(|&(choice, steps)| construction(choice, steps)).collect::<Vec<_>>())
    };
    assert_eq!(of(&[(1, "a c d"), (1, "b c d")]), [true, true, true]);
    assert_eq!(of(&[(1, "a c d"), (1, "b c d"), (2, "b c d")]), [false, true, true]);
    assert_eq!(of(&[(1, "a c d"), (1, "b c d"), (1, "b e f")]), [false, false, true]);
    assert_eq!(of(&[(1, "a c d"), (2, "b c d")]), [false, false, false]);
}
