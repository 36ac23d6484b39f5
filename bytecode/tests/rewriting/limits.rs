//! Methods that have no room for probes lose their marks first, then their probes, and their class still runs.

use precedent_bytecode::access::STATIC;
use precedent_bytecode::{Class, Rewritten, SkipReason, insert_probes};

use crate::corpus::Everything;
use crate::handmade::op::*;
use crate::handmade::{Body, Handmade, NAME, with};
use crate::jvm::Program;
use crate::tracing::assert_compiled;

#[test]
fn no_method_is_pushed_past_the_compile_limit() {
    let growth = subject_length(&probe(padded(100, 0)).bytes.unwrap()) - 100;
    let fits = probe(padded(8_000 - growth, 0)).bytes.unwrap();
    assert_eq!(subject_length(&fits), 8_000);
    assert_compiled(&Program::of_bytes(NAME, &fits), &["subject"]);

    assert_skipped(padded(8_001 - growth, 0), SkipReason::CompileLimit);
    assert_skipped(padded(8_000, 1), SkipReason::CompileLimit);
    assert_eq!(probe(padded(8_001, 1)).skipped, []);
}

#[test]
fn marks_go_before_probes_do() {
    for (length, reason) in [(7_900, SkipReason::CompileLimit), (65_400, SkipReason::CodeTooLong)] {
        let rewritten = probe(padded(length, 50));
        assert_eq!(rewritten.skipped, []);
        assert_eq!(rewritten.unmarked.iter().map(|method| method.reason).collect::<Vec<_>>(), [reason]);
        let events = Program::of_bytes(NAME, &rewritten.bytes.unwrap()).run(&[]).stderr;
        assert!(events.contains("2 return#0") && !events.contains("2 calling"), "{events}");
    }
}

#[test]
fn the_probes_of_reads_go_before_the_border_does() {
    for (length, reads) in [(100, 20), (7_900, 0)] {
        let mut class = Handmade::new(52);
        let read = with(INVOKESTATIC, class.method_ref("java/lang/Thread", "activeCount", "()I"));
        let mut code = [read, vec![POP]].concat().repeat(20);
        code.resize(length - 1, NOP);
        code.push(RETURN);
        let bytes = probe(with_subject(class, &code)).bytes.unwrap();
        assert!(subject_length(&bytes) <= 8_000);
        let events = Program::of_bytes(NAME, &bytes).run(&[]).stderr;
        assert_eq!((events.matches("2 reading").count(), events.contains("2 return#0")), (reads, true));
    }
}

#[test]
fn a_huge_method_is_left_alone() {
    assert_skipped(padded(65_530, 1), SkipReason::CodeTooLong);
}

#[test]
fn a_jump_that_would_overflow_is_left_alone() {
    let code = [vec![ICONST_0], with(IFEQ, i16::MAX.to_be_bytes()), vec![NOP; 32_763], vec![RETURN, RETURN]].concat();
    assert_skipped(with_subject(Handmade::new(49), &code), SkipReason::JumpTooFar);
}

#[test]
fn a_nearly_full_pool_serves_the_methods_that_fit() {
    let mut outcomes = Vec::new();
    for room in [0, 30, 60, 200] {
        let mut class = padded(500, 100);
        while class.constants.len() < 65_530 - room {
            class.utf8("");
        }
        let bytes = class.bytes();
        // Ids this large need a constant each.
        let rewritten = insert_probes(&Class::parse(&bytes).unwrap(), &mut Everything { methods: 0, sites: 40_000 });
        assert!(
            rewritten.skipped.iter().chain(&rewritten.unmarked).all(|method| method.reason == SkipReason::PoolFull)
        );
        outcomes.push((rewritten.skipped.len(), rewritten.unmarked.len()));
        Program::of_bytes(NAME, &rewritten.bytes.unwrap_or(bytes)).run(&[]);
    }
    assert_eq!(outcomes, [(2, 0), (1, 1), (0, 1), (0, 0)]);
}

#[test]
fn a_constructor_that_overwrites_this_is_left_alone() {
    let mut class = Handmade::new(52);
    let initialize = with(INVOKESPECIAL, class.method_ref("java/lang/Object", "<init>", "()V"));
    let code = [&[ALOAD_0, ALOAD_1, ASTORE_0][..], &initialize, &[RETURN]].concat();
    class.method(0, "<init>", "(Ljava/lang/Object;)V", Body { code: &code, ..Body::default() });
    let rewritten = probe(class);
    assert_eq!((rewritten.skipped[0].reason, rewritten.bytes), (SkipReason::UnusualConstructor, None));
}

#[test]
fn an_empty_finalizer_stays_empty() {
    let mut class = Handmade::new(52);
    class.method(0, "finalize", "()V", Body { code: &[RETURN], ..Body::default() });
    let rewritten = probe(class);
    assert_eq!((rewritten.skipped[0].reason, rewritten.bytes), (SkipReason::EmptyFinalizer, None));
}

fn assert_skipped(class: Handmade, reason: SkipReason) {
    let original = class.bytes();
    let rewritten = insert_probes(&Class::parse(&original).unwrap(), &mut Everything::default());
    let skipped: Vec<_> =
        rewritten.skipped.iter().map(|method| (&*method.name, &*method.descriptor, method.reason)).collect();
    assert_eq!(skipped, [("subject", "()V", reason)]);
    let bytes = rewritten.bytes.unwrap();
    assert_eq!(subject_length(&bytes), subject_length(&original));
    let events = Program::of_bytes(NAME, &bytes).run(&[]).stderr;
    assert!(events.ends_with("1 return#0\n") && !events.contains("2 enter"), "{events}");
}

fn probe(class: Handmade) -> Rewritten {
    insert_probes(&Class::parse(&class.bytes()).unwrap(), &mut Everything::default())
}

/// A class whose subject has `length` bytes of code, with that many calls among them.
fn padded(length: usize, calls: usize) -> Handmade {
    let mut class = Handmade::new(52);
    let mut code = with(INVOKESTATIC, class.method_ref("java/lang/Thread", "yield", "()V")).repeat(calls);
    code.resize(length - 1, NOP);
    code.push(RETURN);
    with_subject(class, &code)
}

/// Adds a method named `subject`, and a `main` that calls it.
fn with_subject(mut class: Handmade, code: &[u8]) -> Handmade {
    class.method(STATIC, "subject", "()V", Body { code, ..Body::default() });
    let call = with(INVOKESTATIC, class.method_ref(NAME, "subject", "()V"));
    class.main(Body { code: &[call, vec![RETURN]].concat(), ..Body::default() });
    class
}

fn subject_length(bytes: &[u8]) -> usize {
    let class = Class::parse(bytes).unwrap();
    class.bytecodes(&class.methods()[0]).unwrap().len()
}
