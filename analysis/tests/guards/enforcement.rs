//! What guards catch, and what they let pass.

use crate::program::Argument::Int;
use crate::program::*;

const SERVER: &str = "board cpu cpu memory disk video network";
const GAMES: &str = "board cpu memory disk video sound network";

fn twice(calls: &[Construction]) -> precedent_analysis::Model {
    learn_runs(&[calls, calls])
}

#[test]
fn few_calls_tell_the_branches_apart_but_only_after_two_runs() {
    let calls = repeated(&[construction(2, SERVER), construction(3, GAMES)], 2);
    let wrong = [construction(2, GAMES)];
    assert_eq!(
        check(&twice(&calls), &wrong),
        ["Director.construct called Builder.memory with choice = 2, where it did so only with choice == 3"]
    );
    assert_eq!(check(&learn(&repeated(&calls, 20)), &wrong), [""; 0]);
}

#[test]
fn a_value_without_precedent_is_reported_only_after_many_calls() {
    let calls = [construction(2, SERVER), construction(3, GAMES)];
    let findings = |times| check(&twice(&repeated(&calls, times)), &[construction(4, GAMES)]).len();
    assert_eq!([findings(2), findings(20)], [0, 1]);
}

#[test]
fn making_no_calls_has_a_guard_too() {
    let model = twice(&repeated(&[construction(0, ""), construction(1, "audit")], 3));
    assert_eq!(
        check(&model, &[construction(1, "")]),
        ["Director.construct made no calls with choice = 1, where it did so only with choice == 0"]
    );
}

#[test]
fn a_guard_relates_the_arguments_of_both_calls() {
    let passing = |choice, x| Construction { choice, steps: vec![("pay", vec![Int(x)])] };
    let model = learn(&(0..40).map(|choice| passing(choice, choice)).collect::<Vec<_>>());
    assert_eq!(check(&model, &[passing(77, 77)]), [""; 0]);
    assert_eq!(
        check(&model, &[passing(5, 6)]),
        ["Director.construct called Builder.pay with choice = 5, x = 6, where it did so only with choice == x"]
    );
}

#[test]
fn an_early_round_of_a_very_long_loop_is_checked() {
    let looping = |odd_round: Option<i64>| {
        let round = |round| ("add", vec![Int(if Some(round) == odd_round { 7 } else { 500 })]);
        Construction { choice: 1, steps: (0..20_000).map(round).collect() }
    };
    let model = twice(&repeated(&[looping(None)], 4));
    assert_eq!(check(&model, &[looping(None)]), [""; 0]);
    assert_eq!(
        check(&model, &[looping(Some(10))]),
        ["Director.construct called Builder.add with x = 7, where it did so only with x == 500"]
    );
}

#[test]
fn a_sequence_that_the_guards_keep_apart_is_a_departure() {
    let model = twice(&repeated(&[construction(2, SERVER), construction(3, GAMES)], 5));
    assert_eq!(check(&model, &[construction(2, "board cpu cpu memory disk video sound network")]).len(), 1);
}

#[test]
fn random_values_and_clocks_seldom_raise_an_alarm() {
    let alarms = (0..100).filter(|&seed| {
        let mut roll = dice(seed);
        let mut run = || {
            let calls = repeated(&[SERVER, GAMES, "board disk"].map(|steps| construction(0, steps)), 3);
            let randomised = calls.into_iter().map(|mut call| {
                call.choice = roll(3);
                for (_, arguments) in &mut call.steps {
                    *arguments = vec![Int(512 << roll(2)), Int(1_798_884_000_000 + roll(50))];
                }
                call
            });
            randomised.collect::<Vec<_>>()
        };
        !check(&learn_runs(&[&run(), &run()]), &run()).is_empty()
    });
    let alarms = alarms.count();
    assert!(alarms <= 2, "{alarms}");
}
