//! What must not raise an alarm.

use precedent_analysis::{Model, Runs};
use precedent_trace::Owner;
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::program::Java::*;
use crate::program::*;

#[track_caller]
fn assert_silent(model: &Model, calls: &[Invocation]) {
    assert_eq!(broken(model, calls), [""; 0], "{:?}", calls[0]);
}

fn returning(value: &Java) -> Vec<Invocation> {
    times(50, |i| call([Int(i)], value.clone()))
}

fn echoes_of_the_run() -> impl Iterator<Item = Java> {
    let numbers = [NOW + 5, NOW / 1000, NOW / 86_400_000, 2027, 20_270_102, 41_873, 73_512_345_678_901];
    let texts = [
        "2027-01-02",
        "at 10:15",
        "SATURDAY",
        "/srv/shop/target",
        "file:/tmp/members.csv",
        "/home/ada",
        "db.example",
        "123e4567-e89b-12d3-a456-426614174abc",
        "Item@6d06d69c",
        "localhost:41873",
        "pool-1-thread-2",
    ];
    numbers.map(Int).into_iter().chain(texts.map(text)).chain([Double(NOW as f64 / 1000.0)])
}

#[test]
fn echoes_of_the_run_are_neither_learned_nor_reported() {
    for echo in echoes_of_the_run() {
        let ordinary = match echo {
            Int(_) => Int(700),
            Double(_) => Double(0.5),
            _ => text("jdbc"),
        };
        assert_silent(&learn_twice(&returning(&echo)), &returning(&ordinary));
        assert_silent(&learn_twice(&returning(&ordinary)), &returning(&echo));
    }
    assert_eq!(broken(&learn_twice(&returning(&text("jdbc"))), &returning(&text("odbc"))).len(), 1);
}

#[test]
fn parts_of_a_date_are_known_by_name() {
    let changed = |name| broken(&learn_twice(&returning(&bean([(name, Int(2))]))), &returning(&bean([(name, Int(3))])));
    assert!(changed("getDayOfMonth()").is_empty() && changed("hour").is_empty());
    assert_eq!(changed("getTimeout()"), ["return.getTimeout() == 2"]);
}

#[test]
fn two_shards_of_one_run_confirm_nothing() {
    let mut model = learn(&returning(&text("one")));
    model.merge(model.clone(), Runs::Same);
    assert_silent(&model, &returning(&text("two")));
}

#[test]
fn runs_that_disagree_confirm_nothing() {
    let model = learn_runs(&[&returning(&Int(512)), &returning(&Int(77))]);
    assert_silent(&model, &returning(&Int(-3)));
}

#[test]
fn a_small_value_may_repeat_by_chance() {
    for (agreed, other) in [(Int(3), Int(4)), (Boolean(true), Boolean(false)), (text("a"), text("b"))] {
        assert_silent(&learn_twice(&vec![call([], agreed); 100]), &[call([], other)]);
    }
}

#[test]
fn a_step_other_than_one_waits_for_a_second_run() {
    let adding = |step| times(30, |i| change(bean([("n", Int(i * 9))]), bean([("n", Int(i * 9 + step))])));
    assert_silent(&learn(&adding(37)), &adding(12));
    assert_eq!(broken(&learn_twice(&adding(37)), &adding(12)), ["a.n == orig(a.n) + 37"]);
}

#[test]
fn a_few_samples_prove_nothing() {
    let model = learn(&times(5, |i| call([Int(i), Int(i)], text(i))));
    assert_silent(&model, &[call([Int(1), Int(2)], Null), call([], Boxed(1)), throw("shop.Closed")]);
}

#[test]
fn a_repeated_sample_proves_no_relation() {
    assert_silent(&learn(&vec![call([Int(5), Int(5)], Int(9)); 500]), &[call([Int(7), Int(2)], Int(1))]);
}

#[test]
fn the_extremes_of_a_sample_are_no_law() {
    assert_silent(&learn_twice(&times(100, |i| call([], Int(10 + i)))), &[call([], Int(3)), call([], Int(900))]);
}

#[test]
fn values_of_different_scales_are_unrelated() {
    assert_silent(&learn(&times(200, |i| call([Int(i % 9), Int(500 + i)], Null))), &[call([Int(8), Int(2)], Null)]);
}

#[test]
fn hidden_values_say_little() {
    let model = learn_twice(&returning(&text("one")));
    [NotCaptured, Masked, Cycle].iter().for_each(|hidden| assert_silent(&model, &returning(hidden)));
    assert_silent(&learn_twice(&returning(&NotCaptured)), &returning(&Null));
    assert_silent(&learn_twice(&returning(&Masked)), &returning(&text("one")));
    assert_eq!(broken(&learn(&returning(&Cycle)), &returning(&Null)), ["return != null"]);
}

#[test]
fn a_value_that_was_captured_only_in_some_calls_has_no_law() {
    let costly = |value| bean([("getAll()", value)]);
    let learned = |missed: i64| {
        learn_twice(&times(60, |i| {
            call([Int(i)], costly(if i < missed { NotCaptured } else { bean([("n", text("all"))]) }))
        }))
    };
    let other = [call([Int(1)], costly(bean([("n", text("some"))])))];
    assert_silent(&learned(1), &other);
    assert_eq!(broken(&learned(0), &other), [r#"return.getAll().n == "all""#]);
}

#[test]
fn inspectors_may_come_and_go() {
    let model = learn_twice(&returning(&bean([("kept", Int(1)), ("old", Int(2))])));
    assert_silent(&model, &returning(&bean([("added", Null), ("kept", Int(1))])));
}

#[test]
fn classes_behind_libraries_and_collections_may_change() {
    let library = |class| Object(class, Owner::Library, Vec::new());
    let list = |class| List(class, Vec::new());
    let kinds = [library("csv.Old"), library("csv.New"), list("java.util.ArrayList"), list("java.util.LinkedList")];
    for old in &kinds {
        kinds.iter().for_each(|new| assert_silent(&learn_twice(&returning(old)), &returning(new)));
    }
}

#[test]
fn an_interruption_is_timing() {
    assert_silent(&learn(&returning(&Null)), &[throw("java.lang.InterruptedException")]);
}

#[test]
fn random_workloads_rarely_alarm() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut workload = |calls| {
        times(calls, |_| {
            let mut below = |limit: i64| Int(random.random_range(0..limit));
            let order = bean([("age", below(100)), ("cents", below(5000)), ("code", below(4)), ("units", below(10))]);
            call([order, below(1000)], text(random.next_u64()))
        })
    };
    let sizes = [1, 3, 10, 30, 100].repeat(40);
    let alarms = sizes.iter().flat_map(|&calls| {
        let model = learn_runs(&[&workload(calls), &workload(calls)]);
        broken(&model, &workload(calls))
    });
    let alarms: Vec<String> = alarms.collect();
    assert!(alarms.len() <= sizes.len() / 100, "{alarms:?}");
}
