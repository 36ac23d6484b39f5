//! What probed code from javac does. A target's `//>` comments list the events that it must cause.

use crate::corpus::Everything;
use crate::jvm::{Program, target_source};
use crate::tracing::{assert_compiled, trace};

#[test]
fn arguments_and_results_of_every_kind_are_reported() {
    assert_events(&Program::target("Values"));
}

#[test]
fn loops_switches_handlers_and_lambdas_keep_their_flow() {
    assert_events(&Program::target("Flow"));
}

#[test]
fn constructors_report_delegation_and_exceptions() {
    assert_events(&Program::target("Constructors"));
}

#[test]
fn classes_from_before_frames_work_alike() {
    for (name, major_version) in [("Values", 46), ("Constructors", 49), ("Constructors", 50)] {
        assert_events(&Program::target(name).map(|mut bytes| {
            bytes[7] = major_version;
            bytes
        }));
    }
}

#[test]
fn messages_and_stack_traces_are_unchanged() {
    let without_variable_names = Program::compile("Messages", &target_source("Messages"), &[]);
    for program in [Program::target("Messages"), without_variable_names] {
        let plain = program.run(&[]).stdout;
        assert!(plain.contains("NullPointerException") && plain.contains("Messages.java:15"), "{plain}");
        assert_eq!(program.probed(&mut Everything::default()).run(&[]).stdout, plain);
    }
}

#[test]
fn synchronized_code_is_still_compiled() {
    let probed = Program::target("Locks").probed(&mut Everything::default());
    assert_compiled(&probed, &["<init>", "whole", "block", "nested"]);
}

#[test]
fn locals_past_255_are_addressed_wide() {
    let locals: String = (0..200).map(|number| format!("long v{number} = seed + {number};")).collect();
    let source = format!(
        "public class Wide {{
            static long sum(long seed) {{ {locals} int i = 0; while (i < 2) i++; return v199 + i; }}
            public static void main(String[] arguments) {{ System.out.println(sum(1)); }}
        }}"
    );
    assert_eq!(trace(&Program::compile("Wide", &source, &[])), ["1 enter sum 1L", "1 return#0 202L"]);
}

fn assert_events(program: &Program) {
    let source = target_source(&program.main_class);
    let expected: Vec<_> = source.lines().filter_map(|line| line.trim().strip_prefix("//> ")).collect();
    assert_eq!(trace(program), expected);
}
