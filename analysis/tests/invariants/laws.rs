//! Equations, and laws of texts and collections: each is learned in these words, and a call that breaks it is reported.

use crate::program::Java::*;
use crate::program::*;

/// A number from 0 up to the limit, which looks random but is the same in every run.
fn scattered(seed: i64, limit: i64) -> i64 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as i64 % limit
}

fn numbers(seed: i64) -> Vec<i64> {
    (0..3 + seed % 4).map(|index| scattered(seed * 10 + index, 40)).collect()
}

fn ints(numbers: impl IntoIterator<Item = i64>) -> Java {
    list(numbers.into_iter().map(Int))
}

/// `lawful` gets two scattered numbers.
#[track_caller]
fn assert_law(fact: &str, lawful: impl Fn(i64, i64) -> Invocation, unlawful: Invocation) {
    let model = learn_twice(&times(400, |i| lawful(scattered(2 * i, 200), scattered(2 * i + 1, 200))));
    assert!(facts(&model).contains(&fact.to_owned()), "{fact} is not among {:#?}", facts(&model));
    assert_eq!(broken(&model, &times(50, |i| lawful(scattered(9000 + i, 200), scattered(9500 + i, 200)))), [""; 0]);
    assert!(!check(&model, &[unlawful]).is_empty(), "{fact} is not enforced");
}

#[test]
fn equations_of_whole_numbers() {
    let two = |a, b, result| call([Int(a), Int(b)], Int(result));
    assert_law("return == 3 * a + 25", |a, b| two(a, b, 3 * a + 25), two(2, 9, 32));
    assert_law("return == 2 * a - 5 * b + 1", |a, b| two(a, b, 2 * a - 5 * b + 1), two(9, 1, 15));
    assert_law("return == a * b", |a, b| two(a, b, a * b), two(6, 7, 84));
    assert_law("return == a * a", |a, b| two(a, b, a * a), two(6, 7, 42));
    assert_law("return == a % b", |a, b| two(a, b + 1, a % (b + 1)), two(9, 7, 1));
    assert_law("return == max(a, b)", |a, b| two(a, b, a.max(b)), two(6, 7, 8));
    assert_law("return % b == 0", |a, b| two(a, b + 1, a / 9 * (b + 1)), two(30, 7, 22));
    assert_law("return is a power of two", |a, b| two(a, b, 1 << (a % 20)), two(3, 3, 24));
    assert_law("return != 0", |a, b| two(a, b, [-3, -2, -1, 1, 2, 3][b as usize % 6]), two(3, 3, 0));
    assert_law("a != b", |a, b| two(a % 6, (a + 1 + b % 5) % 6, 0), two(3, 3, 0));
}

#[test]
fn overflow_is_no_law_and_breaks_one() {
    let sum = |a: i32, b: i32| call([Int(a.into()), Int(b.into())], Int(a.wrapping_add(b).into()));
    assert_law("return == a + b", |a, b| sum(a as i32, b as i32), sum(i32::MAX, 1));
    let wrapping = times(200, |i| sum(i32::MAX - scattered(i, 50) as i32, scattered(i + 999, 50) as i32));
    assert!(!facts(&learn(&wrapping)).iter().any(|fact| fact.starts_with("return")), "{:?}", facts(&learn(&wrapping)));
}

#[test]
fn equations_of_real_numbers() {
    let two = |a, b, result| call([Double(a), Double(b)], Double(result));
    let real = |number: i64| number as f64 / 7.0 - 9.0;
    assert_law(
        "return == a * 5 / 9 - 17.5",
        |a, b| two(real(a), real(b), real(a) * 5.0 / 9.0 - 17.5),
        two(9.0, 1.0, -12.4),
    );
    assert_law(
        "return == 0.3 * a + 0.7 * b",
        |a, b| two(real(a), real(b), 0.3 * real(a) + 0.7 * real(b)),
        two(1.0, 2.0, 1.71),
    );
    let small = |number: i64| (number % 7 - 3) as f64;
    assert_law("return == a / b", |a, b| two(small(a), small(b), small(a) / small(b)), two(0.0, 0.0, 0.0));
}

#[test]
fn nan_takes_part_in_no_comparison() {
    let larger = |i: i64, result: f64| call([Double(i as f64), Double(scattered(i, 99) as f64)], Double(result));
    let mut calls = times(99, |i| larger(i, (i + scattered(i, 30)) as f64));
    assert!(facts(&learn(&calls)).contains(&"return >= a".to_owned()));
    assert_eq!(broken(&learn(&calls), &[larger(5, f64::NAN)]), ["return >= a"]);
    calls.push(larger(5, f64::NAN));
    assert!(!facts(&learn(&calls)).iter().any(|fact| fact.starts_with("return")));
}

#[test]
fn laws_of_texts() {
    let word =
        |number: i64| format!("{}{}", ["ab", "cde", "f"][number as usize % 3], char::from(b'g' + (number % 19) as u8));
    let two = |a: &str, b: &str, result: &str| call([text(a), text(b)], text(result));
    assert_law(
        "return.contains(b)",
        |a, b| two(&word(a), &word(b), &format!("{a} {} {a}", word(b))),
        two("abg", "fh", "1 fi 1"),
    );
    assert_law(
        "return.startsWith(a)",
        |a, b| two(&word(a), &word(b), &format!("{} {b}", word(a))),
        two("abg", "fh", "abh 1"),
    );
    assert_law(
        r#"return.startsWith("order-")"#,
        |a, b| two("", "", &format!("order-{a}.{b}")),
        two("", "", "ordre-1.1"),
    );
    assert_law(r#"return.matches("[0-9]*")"#, |a, b| two("", "", &format!("{}", a * b % 999)), two("", "", "1a"));
    assert_law(
        "return.length() == a.length() + b.length()",
        |a, b| two(&word(a), &word(b), &(word(b) + &word(a)).to_uppercase()),
        two("abg", "fh", "FHAB"),
    );
}

#[test]
fn laws_of_collections() {
    let sorted = |seed| {
        let mut sorted = numbers(seed);
        sorted.sort_unstable();
        sorted
    };
    let wrong = |result: &[i64]| call([ints([5, 2, 9])], ints(result.iter().copied()));
    assert_law("return[] is sorted", |a, _| call([ints(numbers(a))], ints(sorted(a))), wrong(&[2, 9, 5]));
    assert_law("return[] is a permutation of a[]", |a, _| call([ints(numbers(a))], ints(sorted(a))), wrong(&[2, 5, 5]));
    assert_law(
        "return[] is a subset of a[]",
        |a, _| call([ints(numbers(a))], ints(numbers(a).into_iter().filter(|n| n % 5 > 0))),
        wrong(&[2, 6]),
    );
    assert_law(
        "return[] == 2 * a[] + 1",
        |a, _| call([ints(numbers(a))], ints(numbers(a).iter().map(|n| 2 * n + 1))),
        wrong(&[11, 5, 18]),
    );
    assert_law("return.equals(a)", |a, _| call([ints(numbers(a))], ints(numbers(a))), wrong(&[5, 2, 8]));
    assert_law(
        "return == [1, 2, 3, 5, 8]",
        |a, _| call([Int(a)], ints([1, 2, 3, 5, 8])),
        call([Int(1)], ints([1, 2, 3, 5, 9])),
    );
    let distinct = |a| {
        numbers(a)
            .into_iter()
            .map(|n| n % 9)
            .fold(Vec::new(), |seen, n| if seen.contains(&n) { seen } else { [seen, vec![n]].concat() })
    };
    assert_law("return[] has no duplicates", |a, _| call([Int(a)], ints(distinct(a))), call([Int(1)], ints([4, 1, 4])));
    let priced = |seed| list(numbers(seed).into_iter().map(|price| bean([("price", Int(price))])));
    assert_law(
        "return == sum(a[].price)",
        |a, _| call([priced(a)], Int(numbers(a).iter().sum())),
        call([priced(1)], Int(1000)),
    );
    assert_law(
        "return == a[b]",
        |a, b| call([ints(numbers(a)), Int(b % 3)], Int(numbers(a)[b as usize % 3])),
        call([ints([5, 2, 9]), Int(0)], Int(2)),
    );
    let map = |size: i64, added: &[i64]| {
        Map((0..size).chain(added.iter().copied()).map(|key| (Boxed(key), text(key))).collect())
    };
    let put = |size, key, added: &[i64]| Invocation {
        entry: vec![map(size, &[]), Boxed(key)],
        exit: vec![map(size, added), Boxed(key)],
        outcome: Ok(Null),
    };
    assert_law("b in a.keySet()[]", |a, b| put(a % 9, 50 + b, &[50 + b]), put(3, 60, &[61]));
    assert_law("a.size() == orig(a.size()) + 1", |a, b| put(a % 9, 50 + b, &[50 + b]), put(3, 60, &[60, 61]));
}

#[test]
fn a_reference_that_is_sometimes_null_may_not_turn_null() {
    let node = |key: i64| if key % 4 == 0 { Null } else { bean([("key", Int(key))]) };
    let holder = |key, next| bean([("key", Int(key)), ("next", next)]);
    let kept = learn(&times(200, |i| call([holder(i, node(scattered(i, 99)))], Null)));
    assert_eq!(check(&kept, &[change(holder(1, node(5)), holder(1, Null))]).len(), 1);
    let copied = learn(&times(200, |i| call([node(scattered(i, 99))], holder(i, node(scattered(i, 99))))));
    assert_eq!(check(&copied, &[call([node(5)], holder(1, Null))]).len(), 1);
    assert!(check(&copied, &[call([Null], holder(1, Null))]).is_empty());
}

#[test]
fn facts_that_depend_on_the_outcome() {
    let two = |a, b, outcome| Invocation { outcome, ..call([Int(a), Int(b)], Null) };
    assert_law(
        "return == true ==> a < b",
        |a, b| two(a % 20, b % 20, Ok(Boolean(a % 20 < b % 20))),
        two(9, 3, Ok(Boolean(true))),
    );
    assert_law(
        "return == null ==> a > b",
        |a, b| two(a, b, Ok(if a > b { Null } else { text(a) })),
        two(3, 9, Ok(Null)),
    );
    let refusing = |a, b| two(a, b, if a > b { Err("shop.Overdrawn") } else { Ok(Null) });
    assert_law("throws Overdrawn ==> a > b", refusing, two(3, 9, Err("shop.Overdrawn")));
    assert_law("returns ==> a <= b", |a, b| refusing(a % 20, b % 20), two(9, 3, Ok(Null)));
}

#[test]
fn a_call_leaves_its_argument_unchanged_also_when_it_throws() {
    let account = |balance, owner| bean([("balance", Int(balance)), ("owner", text(owner))]);
    let throwing = |before, after| Invocation { outcome: Err("shop.Closed"), ..change(before, after) };
    assert_law("unchanged(a)", |a, b| call([account(a, b)], Null), change(account(5, 1), account(5, 2)));
    assert_law(
        "throws Closed ==> unchanged(a)",
        |a, b| throwing(account(a, b), account(a, b)),
        throwing(account(5, 1), account(4, 1)),
    );
}
