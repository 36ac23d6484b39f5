//! Laws of learning and merging, on generated calls.

use precedent_analysis::{Model, Runs};
use precedent_trace::Owner;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::program::Java::*;
use crate::program::*;

fn value() -> impl Strategy<Value = Java> {
    let leaf = prop_oneof![
        select(vec![NotCaptured, Null, Masked, Cycle, Boolean(true), Boolean(false)]),
        (-2..6i64).prop_map(Int),
        select(vec![i64::MIN, i64::MAX, NOW, 1]).prop_map(Boxed),
        select(vec![f64::NAN, f64::NEG_INFINITY, -0.0, 0.0, 0.1, 7.0]).prop_map(Double),
        select(vec!["", "one", "two\n", "é", "/tmp/x"]).prop_map(text),
    ];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|elements| List("java.util.ArrayList", elements)),
            vec((inner.clone(), inner.clone()), 0..2).prop_map(Map),
            (vec(inner, 0..12), select(vec![Owner::Own, Owner::Library])).prop_map(|(members, owner)| {
                Object("shop.Item", owner, (0..).map(|n| format!("f{n}")).zip(members).collect())
            }),
        ]
    })
}

/// Variations on a few calls, so that many facts hold.
fn varied_workload() -> impl Strategy<Value = Vec<Invocation>> {
    let templates = vec((value(), value(), proptest::option::of(value()), proptest::option::of(value())), 1..6);
    (templates, vec((0..5usize, 0..40i64, 0..3i64), 1..200)).prop_map(|(templates, picks)| {
        let vary = |(pick, shift, growth): (usize, i64, i64)| {
            let (first, second, after, result) = &templates[pick % templates.len()];
            Invocation {
                entry: vec![shifted(first, shift), shifted(second, shift)],
                exit: vec![shifted(after.as_ref().unwrap_or(first), shift), shifted(second, shift + growth.max(1))],
                outcome: result.as_ref().map(|result| shifted(result, shift + growth)).ok_or("shop.Closed"),
            }
        };
        picks.into_iter().map(vary).collect()
    })
}

/// Calls that obey many laws, with now and then one that does not.
fn lawful_workload() -> impl Strategy<Value = Vec<Invocation>> {
    let numbers = (0..50i64, 0..6i64, vec(0..9i64, 0..5), 0..400u32);
    vec(numbers, 1..150).prop_map(|picks| {
        let lawful = |(price, units, mut codes, luck): (i64, i64, Vec<i64>, u32)| {
            let order = |units: i64, codes: &[i64]| {
                let (codes, total) = (list(codes.iter().copied().map(Int)), price * units + i64::from(luck == 0));
                bean([
                    ("codes", codes),
                    ("kilos", Double(units as f64 * 0.25 + 1.5)),
                    ("price", Int(price)),
                    ("total", Int(total)),
                    ("units", Int(units)),
                ])
            };
            let entry = vec![order(units, &codes), text(format!("id-{price}"))];
            codes.sort_unstable();
            let exit = vec![order(units + i64::from(luck % 3 == 0), &codes), entry[1].clone()];
            Invocation {
                entry,
                exit,
                outcome: if luck % 7 == 1 {
                    Err("shop.Closed")
                } else {
                    Ok(Int(codes.first().map_or(-1, |_| 3 * price + units)))
                },
            }
        };
        picks.into_iter().map(lawful).collect()
    })
}

fn workload() -> impl Strategy<Value = Vec<Invocation>> {
    prop_oneof![varied_workload(), lawful_workload()]
}

fn two_orders() -> impl Strategy<Value = (Vec<Invocation>, Vec<Invocation>)> {
    workload().prop_flat_map(|calls| (Just(calls.clone()), Just(calls).prop_shuffle()))
}

fn shifted(value: &Java, shift: i64) -> Java {
    match value {
        Int(number) => Int(number + shift),
        Double(number) => Double(number + shift as f64),
        Object(class, owner, members) => {
            Object(class, *owner, members.iter().map(|(name, member)| (name.clone(), shifted(member, shift))).collect())
        }
        other => other.clone(),
    }
}

/// The first fact or line in which they differ. Which points stand for the equations of real numbers may depend on the
/// order of the calls, unless the coefficients are short.
fn difference(left: &Model, right: &Model) -> Option<(String, String)> {
    let [left, right] =
        [left, right].map(|model| facts(model).join("\n") + &String::from_utf8(model.to_text()).unwrap());
    let is_same =
        |left: &str, right: &str| left == right || left.starts_with("  points") && right.starts_with("  points");
    left.lines()
        .zip(right.lines())
        .find(|(left, right)| !is_same(left, right))
        .map(|(left, right)| (left.into(), right.into()))
}

fn merged(mut left: Model, right: Model, runs: Runs) -> Model {
    left.merge(right, runs);
    left
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_fact_is_false_on_its_training_data(calls in workload()) {
        prop_assert_eq!(broken(&learn_twice(&calls), &calls), [""; 0]);
    }

    #[test]
    fn order_does_not_matter((calls, shuffled) in two_orders()) {
        prop_assert_eq!(difference(&learn(&calls), &learn(&shuffled)), None);
    }

    #[test]
    fn merging_shards_equals_learning_the_whole(first in workload(), second in workload(), size in 5..50usize) {
        let calls = [first, second].concat();
        let shards = calls.chunks(size).rev().map(learn);
        let whole = shards.fold(Model::default(), |all, shard| merged(all, shard, Runs::Same));
        prop_assert_eq!(difference(&whole, &learn(&calls)), None);
    }

    #[test]
    fn merging_runs_is_commutative_and_associative(runs in [workload(), workload(), workload()]) {
        let [a, b, c] = runs.map(|calls| learn(&calls));
        let left = merged(merged(a.clone(), b.clone(), Runs::Distinct), c.clone(), Runs::Distinct);
        prop_assert_eq!(difference(&left, &merged(merged(c, b, Runs::Distinct), a, Runs::Distinct)), None);
    }

    #[test]
    fn text_round_trips(first in workload(), second in workload()) {
        let model = learn_runs(&[&first, &second]);
        prop_assert_eq!(Model::from_text(str::from_utf8(&model.to_text()).unwrap()), Ok(model));
    }
}
