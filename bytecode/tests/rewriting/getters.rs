//! Plain getters are recognised, with or without probes in them.

use precedent_bytecode::{Border, Class, FieldRef, Invocation, Method, MethodFacts, PROBE_CLASS, Policy, plain_getter};

use crate::corpus::Everything;
use crate::handmade::op::*;
use crate::handmade::{Body, Handmade, NAME, with};
use crate::jvm::Program;

#[test]
fn only_methods_that_just_return_a_field_are_plain() {
    let program = Program::target("Getters");
    for program in [program.probed(&mut Everything { methods: 40_000, sites: 0 }), program] {
        let getters = getters(&program);
        assert!(getters.iter().all(|(method, field)| *method == field.name && field.class == "Getters"));
        let types: Vec<_> = getters.iter().map(|(_, field)| &field.descriptor).collect();
        assert_eq!(types, ["I", "J", "Ljava/lang/Object;", "D", "Ljava/lang/String;"]);
    }
}

#[test]
fn jacoco_probes_are_seen_through_under_ours() {
    let mut class = Handmade::new(55);
    let by_call = with(INVOKESTATIC, class.method_ref(NAME, "$jacocoInit", "()[Z"));
    let cast = with(CHECKCAST, class.class("[Z"));
    let by_constant = [vec![LDC, class.dynamic("$jacocoData", "Ljava/lang/Object;")[1]], cast].concat();
    let by_stranger = with(INVOKESTATIC, class.method_ref(NAME, "flags", "()[Z"));
    let get = with(GETFIELD, class.field_ref("value", "I"));
    for (name, fetch) in [("byCall", by_call), ("byConstant", by_constant), ("byStranger", by_stranger)] {
        let code = [&fetch[..], &[ASTORE_1, ALOAD_0], &get, &SET_FLAG, &[IRETURN]].concat();
        class.method(0, name, "()I", Body { code: &code, ..Body::default() });
    }
    let program = class.program();
    for program in [program.probed(&mut Everything::default()), program.probed(&mut SitesOnly), program] {
        assert_eq!(
            getters(&program).into_iter().map(|(method, _)| method).collect::<Vec<_>>(),
            ["byCall", "byConstant"]
        );
    }
}

/// JaCoCo turns the prologue's jump around, and sets a flag on each way out of it.
#[test]
fn our_probes_are_seen_through_under_jacoco() {
    let mut class = Handmade::new(52);
    let fetch = with(INVOKESTATIC, class.method_ref(NAME, "$jacocoInit", "()[Z"));
    let get = with(GETFIELD, class.field_ref("value", "I"));
    let mut probe = |name, descriptor| with(INVOKESTATIC, class.method_ref(PROBE_CLASS, name, descriptor));
    let code = [
        &fetch[..],
        &[ASTORE_1],
        &probe("thread", "()Ljava/lang/Object;"),
        &[DUP, ASTORE_2, ICONST_0],
        &probe("enter", "(Ljava/lang/Object;I)I"),
        &[DUP, ISTORE_3, IFGT, 0, 10],
        &SET_FLAG,
        &[GOTO, 0, 17, ALOAD_2, ALOAD_0],
        &probe("value", "(Ljava/lang/Object;Ljava/lang/Object;)V"),
        &[ALOAD_2, ICONST_0],
        &probe("entered", "(Ljava/lang/Object;I)V"),
        &SET_FLAG,
        &[ALOAD_0],
        &get,
        &[DUP, ALOAD_2, ILOAD_3, ICONST_0],
        &probe("returned", "(ILjava/lang/Object;II)V"),
        &SET_FLAG,
        &[IRETURN],
    ]
    .concat();
    class.method(0, "get", "()I", Body { code: &code, ..Body::default() });
    let field = FieldRef { class: NAME.into(), name: "value".into(), descriptor: "I".into() };
    assert_eq!(getters(&class.program()), [("get".to_owned(), field)]);
}

const SET_FLAG: [u8; 4] = [ALOAD_1, ICONST_0, ICONST_1, BASTORE];

struct SitesOnly;

impl Policy for SitesOnly {
    fn border(&mut self, _: &Method, _: &dyn Fn() -> MethodFacts) -> Option<Border> {
        None
    }

    fn marks_sites(&self, _: &Method) -> bool {
        true
    }

    fn site(&mut self, _: &Method, _: &Invocation) -> Option<i32> {
        Some(300)
    }
}

fn getters(program: &Program) -> Vec<(String, FieldRef)> {
    let bytes = program.main_bytes();
    let class = Class::parse(&bytes).unwrap();
    let field = |method| plain_getter(class.bytecodes(method).unwrap(), class.pool());
    class.methods().iter().filter_map(|method| Some((method.name().into(), field(method)?))).collect()
}
