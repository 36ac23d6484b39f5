//! GK-tail on the PC builder of its paper.

use serde_json::Value;

use crate::harness::Lab;

const SCOPE: &str = "--include Computers$*";
const FAULTY: &str = "java -Dfault=choice Computers";

#[track_caller]
fn assert_blames_the_choice(findings: &[Value]) {
    let [finding] = findings else { panic!("{findings:#?}") };
    assert_eq!((&finding["kind"], &finding["method"]), (&"order".into(), &"Computers$Director.construct".into()));
    let summary = finding["summary"].as_str().unwrap();
    assert!(summary.ends_with("with choice = 1, where it did so only with choice == 3"), "{summary}");
}

#[test]
fn a_sequence_under_the_wrong_choice_is_rejected_where_ktail_accepts_it() {
    let lab = Lab::new();
    lab.run(&format!("precedent learn --automata gktail {SCOPE} -- java Computers")).expect(0);
    assert!(lab.findings(&format!("-- {FAULTY}")).is_empty(), "one run proves no concrete value");
    lab.run("precedent learn -- java Computers").expect(0);
    assert_eq!(lab.findings("-- java Computers"), [] as [Value; 0]);
    assert_blames_the_choice(&lab.findings(&format!("-- {FAULTY}")));
    assert!(lab.findings(&format!("--automata ktail -- {FAULTY}")).is_empty());

    let shown = |format: &str| lab.run(&format!("precedent show --format {format}")).expect(0).stdout;
    assert!(shown("text").contains("Builder.addSound when choice == 3"), "{}", shown("text"));
    assert!(shown("dot").contains("Builder.addSound [choice == 3"));
    assert!(shown("json").contains("\"guard\": \"choice == 3"));
}

#[test]
fn traces_give_the_same_guards_in_any_order_and_through_merge() {
    let lab = Lab::new();
    for (folder, command) in [("first", "java Computers"), ("second", "java Computers"), ("bad", FAULTY)] {
        lab.run(&format!("precedent record {SCOPE} -o {folder} -- {command}")).expect(0);
    }
    lab.run("precedent learn --automata gktail first second").expect(0);
    lab.run("precedent learn --automata gktail -m one first").expect(0);
    lab.run("precedent learn --automata gktail -m other second").expect(0);
    lab.run("precedent merge other one -m merged").expect(0);
    assert_eq!(lab.read("merged"), lab.read("precedent.model"));
    for criterion in ["weak", "strong", "equivalence"] {
        assert!(lab.findings(&format!("--criterion {criterion} first second")).is_empty());
        assert_blames_the_choice(&lab.findings(&format!("--criterion {criterion} bad")));
    }
    lab.run("precedent learn --automata ktail -m plain first second").expect(0);
    assert!(!lab.read("plain").contains("guarded") && lab.findings("-m plain bad").is_empty());
}

#[test]
fn a_nested_daikon_trace_has_guards_too() {
    let lab = Lab::new();
    for (name, command) in [("first", "java Computers"), ("second", "java Computers"), ("bad", FAULTY)] {
        lab.run(&format!("precedent record {SCOPE} -o {name} -- {command}")).expect(0);
        lab.run(&format!("precedent show --format dtrace -o {name}.dtrace {name}")).expect(0);
    }
    lab.run("precedent learn --from daikon --automata gktail first.dtrace second.dtrace").expect(0);
    assert!(lab.findings("first.dtrace").is_empty());
    assert_blames_the_choice(&lab.findings("bad.dtrace"));
}
