//! Whether the precondition of some calls implies that of others, as guards on an automaton need to know.

use precedent_analysis::invariants::{Claim, Knowledge};

use crate::program::Java::*;
use crate::program::*;

fn precondition(arguments: impl Fn(i64) -> [Java; 2]) -> Vec<Claim> {
    let model = learn_twice(&times(600, |i| call(arguments(i), Null)));
    model.methods.values().flat_map(|method| method.values.precondition()).collect()
}

fn implies(premises: &[Claim], conclusions: &[Claim]) -> bool {
    let mut knowledge = Knowledge::default();
    premises.iter().for_each(|claim| knowledge.add(claim));
    !conclusions.is_empty() && conclusions.iter().all(|claim| knowledge.implies(claim))
}

#[test]
fn constants_imply_sets_bounds_and_comparisons_and_not_the_reverse() {
    let constants = precondition(|_| [Int(200), Int(300)]);
    let set = precondition(|i| [Int(100 * (1 + i % 2)), Int(300)]);
    let ordered = precondition(|i| [Int(i * 7 % 11 % (1 + i % 12)), Int(1 + i % 12)]);
    assert!(implies(&constants, &set) && implies(&set, &ordered) && implies(&constants, &ordered));
    assert!(!implies(&set, &constants) && !implies(&ordered, &set));
    assert!(!implies(&precondition(|_| [Int(300), Int(200)]), &ordered));
}

#[test]
fn a_text_implies_its_form() {
    let one = precondition(|_| [text("order-seven"), Null]);
    let any = precondition(|i| [text(format!("order-{}", "x".repeat(i as usize % 30))), Null]);
    let form: Vec<Claim> = any.into_iter().filter(|claim| format!("{claim:?}").contains("BeginsWith")).collect();
    assert!(implies(&one, &form));
    assert!(!implies(&precondition(|_| [text("offer-seven"), Null]), &form));
}
