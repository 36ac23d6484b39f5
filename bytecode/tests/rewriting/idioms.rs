//! Code as other and older compilers write it.

use precedent_bytecode::access::STATIC;

use crate::corpus::Everything;
use crate::handmade::op::*;
use crate::handmade::{Body, Handmade, NAME, with};
use crate::tracing::{assert_compiled, trace};

#[test]
fn subroutines_and_wide_jumps_are_relocated() {
    let mut class = Handmade::new(46);
    let code = [&[JSR, 0, 5, ILOAD_0, IRETURN][..], &[ASTORE_1, IINC, 0, 7, RET, 1]].concat();
    class.method(STATIC, "marked", "(I)I", Body { code: &code, ..Body::default() });
    let call = with(INVOKESTATIC, class.method_ref(NAME, "marked", "(I)I"));
    let code = [&[GOTO_W, 0, 0, 0, 10, ICONST_0][..], &call, &[RETURN, ICONST_1], &call, &[RETURN]].concat();
    class.main(Body { code: &code, ..Body::default() });
    assert_eq!(trace(&class.program()), ["0 calling Static Handmade.marked:0", "1 enter marked 1", "1 return#0 8"]);
}

#[test]
fn a_constructor_may_shuffle_this_and_choose_among_super_calls() {
    for major_version in [49, 52] {
        let mut class = Handmade::new(major_version);
        let object = with(NEW, class.class("java/lang/Object"));
        let initialize = with(INVOKESPECIAL, class.method_ref("java/lang/Object", "<init>", "()V"));
        let code = [
            &[LCONST_1, ALOAD_0, DUP_X2, POP, POP2, ILOAD_1, IFEQ, 0, 14][..],
            &object,
            &[SWAP],
            &initialize,
            &initialize,
            &[RETURN],
            &[ASTORE_2, ALOAD_2],
            &initialize,
            &[RETURN],
        ]
        .concat();
        let this_on_the_stack_at_20 = [0, 1, 64 + 20, 6];
        let attributes = [("StackMapTable", &this_on_the_stack_at_20[..])];
        class.method(0, "<init>", "(Z)V", Body { code: &code, attributes: &attributes, ..Body::default() });
        let new = with(NEW, class.class(NAME));
        let construct = with(INVOKESPECIAL, class.method_ref(NAME, "<init>", "(Z)V"));
        let code = [&new[..], &[ICONST_1], &construct, &new, &[ICONST_0], &construct, &[RETURN]].concat();
        class.main(Body { code: &code, ..Body::default() });
        let events = trace(&class.program());
        assert_eq!(events[..3], ["1 enter <init> new null 1", "1 constructed Handmade", "1 return#0"]);
        assert_eq!(events[3..], ["1 enter <init> new null 0", "1 constructed Handmade", "1 return#1"]);
    }
}

/// Java 25 allows a `try` statement ahead of `super()`.
#[test]
fn the_super_call_may_be_reached_through_a_handler_alone() {
    let mut class = Handmade::new(52);
    let initialize = with(INVOKESPECIAL, class.method_ref("java/lang/Object", "<init>", "()V"));
    let code = [&[ACONST_NULL, ATHROW, POP, ALOAD_0][..], &initialize, &[ACONST_NULL, ATHROW]].concat();
    let throwable_on_the_stack = [&[7][..], &class.class("java/lang/Throwable")].concat();
    let frame_at = |offset: u8| [&[0, 1, 64 + offset][..], &throwable_on_the_stack].concat();
    let attributes = [("StackMapTable", &frame_at(2)[..])];
    class.method(0, "<init>", "()V", Body { code: &code, handlers: &[[0, 2, 2]], attributes: &attributes });
    let new = with(NEW, class.class(NAME));
    let construct = with(INVOKESPECIAL, class.method_ref(NAME, "<init>", "()V"));
    let code = [new, construct, vec![RETURN, RETURN]].concat();
    class.main(Body { code: &code, handlers: &[[0, 6, 7]], attributes: &[("StackMapTable", &frame_at(7))] });
    assert_eq!(
        trace(&class.program()),
        ["1 enter <init> new null", "1 constructed Handmade", "1 threw NullPointerException"]
    );
}

#[test]
fn a_lock_handler_that_covers_the_return_is_still_compiled() {
    let mut class = Handmade::new(49);
    let hash = with(INVOKEVIRTUAL, class.method_ref("java/lang/Object", "hashCode", "()I"));
    let body = [&[ALOAD_0, DUP, ASTORE_1, MONITORENTER, ALOAD_0][..], &hash, &[ALOAD_1, MONITOREXIT, IRETURN]].concat();
    let code = [body, vec![ALOAD_1, MONITOREXIT, ATHROW]].concat();
    class.method(
        STATIC,
        "locked",
        "(Ljava/lang/Object;)I",
        Body { code: &code, handlers: &[[4, 11, 11]], ..Body::default() },
    );
    let call = with(INVOKESTATIC, class.method_ref(NAME, "locked", "(Ljava/lang/Object;)I"));
    class.main(Body { code: &[&[ALOAD_0][..], &call, &[RETURN]].concat(), ..Body::default() });
    let program = class.program();
    assert_compiled(&program, &["locked"]);
    assert_compiled(&program.probed(&mut Everything::default()), &["locked"]);
}

#[test]
fn calls_keep_their_lines_when_entries_share_an_offset() {
    let mut class = Handmade::new(52);
    let dump = with(INVOKESTATIC, class.method_ref("java/lang/Thread", "dumpStack", "()V"));
    let lines = [2, 0, 11, 0, 22].map(u16::to_be_bytes).concat();
    let attributes = [("LineNumberTable", &lines[..]), ("Unknown", &[0, 3])];
    class.main(Body { code: &[&dump[..], &dump, &[RETURN]].concat(), attributes: &attributes, ..Body::default() });
    let file_name = class.utf8("Handmade.kt");
    let source_file = [[0, 1], class.utf8("SourceFile"), [0, 0], [0, 2], file_name].concat();
    let program = class.program().map(|bytes| [&bytes[..bytes.len() - 2], &source_file].concat());

    for program in [program.probed(&mut Everything::default()), program] {
        let stderr = program.run(&[]).stderr;
        let frames: Vec<_> = stderr.lines().filter_map(|line| line.strip_prefix("\tat Handmade.main")).collect();
        assert_eq!(frames, ["(Handmade.kt:11)", "(Handmade.kt:22)"]);
    }
}
