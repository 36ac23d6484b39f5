//! What a policy is told, and what happens when it wants nothing.

use precedent_bytecode::{Border, Class, Invocation, Method, MethodFacts, Policy, descriptor, insert_probes};

use crate::corpus::Everything;
use crate::jvm::{Program, target_source};

#[test]
fn a_class_describes_itself() {
    let bytes = Program::target("Facts").main_bytes();
    let class = Class::parse(&bytes).unwrap();
    assert_eq!((&*class.name(), class.source_file().as_deref()), ("Facts", Some("Facts.java")));
    let targets = class.methods().iter().filter(|method| class.is_method_handle_target(method));
    assert_eq!(targets.map(|method| method.name() + method.descriptor()).collect::<Vec<_>>(), ["referenced(I)I"]);

    let first_version_with_nests = 55;
    assert_eq!(class.has_nestmates(), bytes[7] >= first_version_with_nests);
    assert!(!Class::parse(&Program::target("Values").main_bytes()).unwrap().has_nestmates());
}

#[test]
fn lines_and_names_come_from_whichever_attributes_there_are() {
    let names = vec![Some("wide".to_owned()), Some("text".to_owned())];
    let compiled = |options| facts_of_sample(&Program::compile("Facts", &target_source("Facts"), options));
    assert_eq!(
        facts_of_sample(&Program::target("Facts")),
        MethodFacts {
            first_line: Some(8),
            return_lines: vec![Some(9), Some(10)],
            parameter_names: names.clone(),
            ..MethodFacts::default()
        }
    );
    assert_eq!(
        compiled(&["-g:none", "-parameters"]),
        MethodFacts {
            first_line: None,
            return_lines: vec![None, None],
            parameter_names: names,
            ..MethodFacts::default()
        }
    );
    assert_eq!(compiled(&[]).parameter_names, [None, None]);
}

#[test]
fn a_class_is_never_probed_twice() {
    let program = Program::target("Flow");
    assert!(!Class::parse(&program.main_bytes()).unwrap().is_probed());
    let probed = program.probed(&mut Everything::default()).main_bytes();
    let class = Class::parse(&probed).unwrap();
    assert!(class.is_probed());
    assert_eq!(insert_probes(&class, &mut Everything::default()).bytes, None);
}

#[test]
fn descriptors_are_split_into_their_types() {
    let awkward = "(I[[JLa/B);Lü;)[La/C;";
    assert_eq!(descriptor::parameters(awkward).collect::<Vec<_>>(), ["I", "[[J", "La/B);", "Lü;"]);
    assert_eq!([awkward, "()V", "(ü)V", "ü", ""].map(descriptor::result), ["[La/C;", "V", "", "", ""]);
}

/// Collects facts, and wants no probes.
struct Onlooker(Vec<(String, MethodFacts)>);

impl Policy for Onlooker {
    fn border(&mut self, method: &Method, facts: &dyn Fn() -> MethodFacts) -> Option<Border> {
        self.0.push((method.name().into(), facts()));
        None
    }

    fn marks_sites(&self, _: &Method) -> bool {
        true
    }

    fn site(&mut self, _: &Method, _: &Invocation) -> Option<i32> {
        None
    }
}

pub fn facts_of_all(program: &Program) -> Vec<(String, MethodFacts)> {
    let mut onlooker = Onlooker(Vec::new());
    assert_eq!(insert_probes(&Class::parse(&program.main_bytes()).unwrap(), &mut onlooker).bytes, None);
    assert!(onlooker.0.iter().all(|(name, _)| name != "withoutCode"));
    onlooker.0
}

fn facts_of_sample(program: &Program) -> MethodFacts {
    facts_of_all(program).into_iter().find(|(name, _)| name == "größe𝒳").unwrap().1
}
