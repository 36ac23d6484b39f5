//! Damaged bytes give errors, never panics. `PROPTEST_CASES` sets the number of cases.

use std::cell::Cell;

use precedent_bytecode::{Border, Class, Invocation, Method, MethodFacts, Policy, Pool};
use precedent_bytecode::{descriptor, insert_probes, plain_getter};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::corpus::Everything;
use crate::handmade::{Body, Handmade};
use crate::jvm::Program;

#[test]
fn every_truncation_is_an_error() {
    let bytes = Program::target("Flow").main_bytes();
    assert!((0..bytes.len()).all(|length| Class::parse(&bytes[..length]).is_err()));
}

#[test]
fn mutated_classes_are_refused_or_rewritten_to_readable_ones() {
    let rewritten = Cell::new(0);
    for name in ["Flow", "Locks", "Annotated", "Getters", "Facts"] {
        let original = Program::target(name).main_bytes();
        let byte = prop_oneof![any::<u8>(), 0..4u8, Just(255)];
        let outcome = runner().run(&vec((any::<Index>(), byte), 1..4), |changes| {
            let mut bytes = original.clone();
            changes.iter().for_each(|(position, byte)| *position.get_mut(&mut bytes) = *byte);
            rewritten.set(rewritten.get() + usize::from(exercise(&bytes)));
            Ok(())
        });
        outcome.unwrap();
    }
    assert!(rewritten.get() > 1_000, "only {} mutants reached the rewriter", rewritten.get());
}

#[test]
fn random_constructors_are_refused_or_rewritten_to_readable_ones() {
    let code = vec(prop_oneof![0..=201u8, 0..8u8, 87..=95u8], 1..24);
    let outcome = runner().run(
        &(code, vec([0..12u16, 0..12, 0..12], 0..2), vec(any::<u8>(), 0..8)),
        |(code, handlers, frames)| {
            let mut class = Handmade::new(52);
            class.method_ref("java/lang/Number", "<init>", "()V");
            let frames = [&[0, frames.len() as u8 / 3][..], &frames].concat();
            class.method(
                0,
                "<init>",
                "(J)V",
                Body { code: &code, handlers: &handlers, attributes: &[("StackMapTable", &frames)] },
            );
            exercise(&class.bytes());
            Ok(())
        },
    );
    outcome.unwrap();
}

#[test]
fn a_pool_must_fit_its_count() {
    let long = [5, 0, 0, 0, 0, 0, 0, 0, 1];
    assert_eq!([0, 1, 2, 3, 4].map(|count| Pool::parse(count, &long).is_ok()), [false, true, false, true, false]);
}

fn runner() -> TestRunner {
    let defaults = Config::default();
    let cases = defaults.cases.max(3_000);
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..defaults })
}

/// Calls all that reads the bytes, and says whether they were rewritten.
fn exercise(bytes: &[u8]) -> bool {
    let Ok(class) = Class::parse(bytes) else { return false };
    let _ = (class.name(), class.source_file(), class.is_probed());
    let Some(probed) = insert_probes(&class, &mut Inquisitive::default()).bytes else { return false };
    let probed = Class::parse(&probed).unwrap();
    assert_eq!(probed.methods().len(), class.methods().len());
    for (old, new) in class.methods().iter().zip(probed.methods()) {
        let _ = (class.is_method_handle_target(old), descriptor::result(&old.descriptor()));
        if let Ok(code) = class.bytecodes(old) {
            let field = plain_getter(probed.bytecodes(new).unwrap(), probed.pool());
            assert!(plain_getter(code, class.pool()).is_none_or(|plain| Some(plain) == field));
        }
    }
    true
}

/// Probes everything, and asks for the facts too.
#[derive(Default)]
struct Inquisitive(Everything);

impl Policy for Inquisitive {
    fn border(&mut self, method: &Method, facts: &dyn Fn() -> MethodFacts) -> Option<Border> {
        let _ = (facts(), descriptor::parameters(&method.descriptor()).count());
        self.0.border(method, facts)
    }

    fn marks_sites(&self, _: &Method) -> bool {
        true
    }

    fn site(&mut self, caller: &Method, call: &Invocation) -> Option<i32> {
        self.0.site(caller, call)
    }
}
