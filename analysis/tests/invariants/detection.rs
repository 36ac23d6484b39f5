//! Each kind of fact is learned, and its violation is reported once.

use precedent_analysis::FindingKind;

use crate::program::Java::*;
use crate::program::*;

fn item(quantity: i64, unit: i64, total: i64) -> Java {
    bean([("getQuantity()", Int(quantity)), ("getTotalCost()", Int(total)), ("getUnitCost()", Int(unit))])
}

#[test]
fn a_null_result_after_one_run() {
    let model = learn(&times(320, |i| call([text(i % 4)], text(i))));
    let findings = check(&model, &[call([text(1)], text(7)), call([text(1)], Null), call([text(2)], Null)]);
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!((finding.kind, finding.count, finding.position), (FindingKind::Result, 2, 1));
    assert_eq!(finding.summary, "Shop.call returned null");
    assert_eq!([&finding.expected, &finding.observed], ["return != null", "return = null"]);
}

#[test]
fn a_value_where_there_was_always_null() {
    let model = learn(&times(20, |i| call([Int(i)], Null)));
    assert_eq!(broken(&model, &[call([Int(1)], Masked)]), ["return == null"]);
}

#[test]
fn a_new_exception_class() {
    let model = learn(&times(40, |i| if i % 19 == 9 { throw("java.io.IOException") } else { call([], Int(i)) }));
    let findings = check(&model, &[throw("java.io.IOException"), throw("java.io.UncheckedIOException")]);
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(finding.summary, "Shop.call threw UncheckedIOException, which it never did");
    assert_eq!((finding.kind, finding.expected.as_str()), (FindingKind::Exception, "throws only IOException"));
}

#[test]
fn never_and_always_throwing() {
    let (returning, throwing) = (times(10, |_| call([], Null)), times(10, |_| throw("shop.Closed")));
    assert_eq!(broken(&learn(&returning), &throwing), ["never throws"]);
    assert_eq!(broken(&learn(&throwing), &returning), ["always throws Closed"]);
}

#[test]
fn a_new_class() {
    let model = learn(&times(20, |i| call([], text(i))));
    assert_eq!(broken(&model, &[call([], Boxed(2134))]), ["return instanceof String"]);
}

#[test]
fn a_changed_constant_after_two_runs() {
    let (old, new) = ([call([], text("UTF-8"))], [call([], text("ISO-8859-1"))]);
    assert_eq!(facts(&learn(&old)), [r#"return == "UTF-8""#]);
    assert!(check(&learn(&old), &new).is_empty());
    assert_eq!(check(&learn_twice(&old), &new)[0].summary, r#"Shop.call returned "ISO-8859-1""#);
}

#[test]
fn a_value_outside_a_set() {
    let model = learn_twice(&times(30, |i| call([], text(["new", "paid", "sent"][i as usize % 3]))));
    assert_eq!(broken(&model, &[call([], text("lost"))]), [r#"return in {"new", "paid", "sent"}"#]);
}

#[test]
fn the_contract_of_a_cart_item() {
    let calls = times(40, |i| call([item(1 + i % 5, 150 + i * 7, (1 + i % 5) * (150 + i * 7))], Null));
    let model = learn_twice(&calls);
    let findings = check(&model, &[call([item(0, 200, 200)], Null)]);
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!((finding.kind, finding.expected.as_str()), (FindingKind::Input, "a.getQuantity() > 0"));
    assert_eq!(finding.summary, "Shop.call was called with a.getQuantity() = 0");
    assert_eq!(
        broken(&learn(&calls), &[call([item(2, 300, 200)], Null)]),
        ["a.getTotalCost() == a.getQuantity() * a.getUnitCost()"]
    );
    assert!(!facts(&model).iter().any(|fact| fact.contains("getQuantity() <")), "{:?}", facts(&model));
}

#[test]
fn a_limit_that_values_pile_up_against() {
    let model = learn_twice(&times(150, |i| call([], Int(i.min(100)))));
    assert_eq!(broken(&model, &[call([], Int(101)), call([], Int(-1))]), ["return <= 100", "return >= 0"]);
}

#[test]
fn a_strict_order() {
    let model = learn(&times(600, |i| call([Int(i * 7 % 11 % (1 + i % 12)), Int(1 + i % 12)], Null)));
    assert_eq!(broken(&model, &[call([Int(4), Int(4)], Null)]), ["a < b"]);
}

#[test]
fn a_result_that_equals_a_member() {
    let get = |name: i64, result: i64| call([bean([("name", text(name))])], text(result));
    assert_eq!(broken(&learn(&times(20, |i| get(i, i))), &[get(1, 2)]), ["return == a.name"]);
}

#[test]
fn before_and_after() {
    let cart = |id, total, size| bean([("id", Int(id)), ("items", list((0..size).map(Int))), ("total", Int(total))]);
    let model = learn(&times(30, |i| change(cart(i * 3, 900 + i, i), cart(i * 3, 901 + i * 2, i + 1))));
    let after = |cart_after| broken(&model, &[change(cart(5, 910, 2), cart_after)]);
    assert!(after(cart(5, 911, 3)).is_empty());
    assert_eq!(after(cart(6, 911, 3)), ["a.id == orig(a.id)"]);
    assert_eq!(after(cart(5, 909, 3)), ["a.total >= orig(a.total)"]);
    assert_eq!(after(cart(5, 911, 2)), ["a.items.size() == orig(a.items.size()) + 1"]);
}

#[test]
fn elements_of_a_collection() {
    let priced = |price| bean([("getPrice()", Double(price))]);
    let model = learn_twice(&times(20, |i| call([], list((0..i % 4).map(|j| priced(1.5 + (i * j) as f64))))));
    assert_eq!(broken(&model, &[call([], list([priced(2.0), Null]))]), ["return[] != null"]);
    for price in [-0.5, f64::NAN] {
        assert_eq!(broken(&model, &[call([], list([priced(price)]))]), ["return[].getPrice() >= 0.0"]);
    }
    assert!(check(&model, &[call([], list([priced(-0.0), priced(f64::INFINITY)]))]).is_empty());
}

#[test]
fn sizes_and_lengths() {
    let model = learn_twice(&times(30, |i| call([text("x".repeat(1 + i as usize % 6))], list((0..=i % 4).map(Int)))));
    assert_eq!(broken(&model, &[call([text("")], list([Int(0)]))]), ["a.length() > 0"]);
    assert_eq!(broken(&model, &[call([text("x")], list([]))]), ["return.size() > 0"]);
}

#[test]
fn any_member_of_a_wide_object_in_any_batch() {
    let wide = |i: i64, hole: i64| {
        let members = (0..300).map(|n| (format!("f{n}"), if n == hole { Null } else { Boxed(i * n % 17) }));
        call([], Object("shop.Wide", precedent_trace::Owner::Own, members.collect()))
    };
    let model = learn(&times(20, |i| wide(i, -1)));
    let findings = check(&model, &times(300, |i| wide(i, if i == 200 { 99 } else { -1 })));
    let found: Vec<_> = findings.iter().map(|finding| (finding.expected.as_str(), finding.position)).collect();
    assert_eq!(found, [("return.f99 != null", 200)]);
    assert!(model.to_text().len() < 300 * 400);
}
