//! The order of calls in a JVM: those that a method makes, and those on an object.

use serde_json::Value;

use crate::harness::Lab;

fn learned(options: &str, program: &str) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("precedent learn --include Orders$* {options} -- java Orders {program}")).expect(0);
    lab
}

fn summaries(findings: &[Value]) -> Vec<String> {
    findings.iter().map(|finding| finding["summary"].as_str().unwrap().replace("Orders$", "")).collect()
}

fn with_fault(lab: &Lab, fault: &str, program: &str) -> Vec<Value> {
    lab.findings(&format!("-- java -Dfault={fault} Orders {program}"))
}

#[test]
fn each_learner_explains_a_skipped_call_once() {
    for learner in ["kbehavior", "ktail", "gktail"] {
        let lab = learned(&format!("--automata {learner}"), "calls");
        assert_eq!(with_fault(&lab, "none", "calls"), [] as [Value; 0]);
        let findings = with_fault(&lab, "leak", "calls");
        assert_eq!(summaries(&findings), ["Ledger.close was skipped before Mailer.send, in Clerk.settle"], "{learner}");
        let finding = &findings[0];
        assert_eq!((&finding["interpretation"], &finding["count"]), (&"delete".into(), &20.into()));
        let [expected, observed] = ["expected", "observed"].map(|line| finding[line].as_str().unwrap());
        assert_eq!(expected.find("Orders$Ledger.close"), observed.find("- "), "{finding:#}");
    }
}

#[test]
fn an_early_anomaly_hides_no_later_one() {
    let findings = with_fault(&learned("", "calls"), "two", "calls");
    assert_eq!(findings.len(), 1, "{findings:#?}");
    assert_eq!(findings[0]["interpretation"], "insert");
    let later = summaries(findings[0]["consequences"].as_array().unwrap());
    assert!(later.contains(&"Ledger.close was skipped before Mailer.send, in Clerk.settle".to_owned()), "{later:?}");
}

#[test]
fn an_object_keeps_its_protocol_but_may_be_looked_at() {
    let lab = learned("", "objects");
    assert!(lab.run("precedent show").expect(0).stdout.contains("open write+ close"));
    assert_eq!(with_fault(&lab, "look", "objects"), [] as [Value; 0]);
    let leak = with_fault(&lab, "leak", "objects");
    assert_eq!(summaries(&leak), ["Ledger.close was skipped at the end after Ledger.write"]);
    assert_eq!(leak[0]["interpretation"], "early-end");
    let late = with_fault(&lab, "late", "objects");
    assert_eq!(summaries(&late), ["Ledger.write changed places with Ledger.close"]);
    assert_eq!((&late[0]["file"], &late[0]["line"]), (&"Orders.java".into(), &40.into()));
}

#[test]
fn an_object_is_followed_from_thread_to_thread() {
    let lab = learned("", "handed");
    assert!(lab.run("precedent show").expect(0).stdout.contains("open write close"));
    assert_eq!(with_fault(&lab, "leak", "handed")[0]["interpretation"], "early-end");
}

#[test]
fn which_thread_came_first_is_no_finding() {
    assert_eq!(with_fault(&learned("", "shared"), "race", "shared"), [] as [Value; 0]);
}

#[test]
fn hash_order_changes_neither_findings_nor_automata() {
    let (lab, other) = (learned("--no-values", "hashes"), Lab::new());
    assert_eq!(with_fault(&lab, "rehash", "hashes"), [] as [Value; 0]);
    assert_eq!(with_fault(&lab, "leak", "hashes")[0]["interpretation"], "early-end");
    other.run("precedent learn --include Orders$* --no-values -- java -Dfault=rehash Orders hashes").expect(0);
    assert_eq!(other.read("precedent.model"), lab.read("precedent.model"));
}

#[test]
fn a_call_that_never_ends_is_reported_unless_it_never_did() {
    for lab in Lab::each(8) {
        lab.run("precedent learn --include Orders$* -- java Orders worker").expect(0);
        assert_eq!(with_fault(&lab, "none", "worker"), [] as [Value; 0]);
        assert_eq!(summaries(&with_fault(&lab, "leak", "worker")), ["Worker.serve never ended"]);
        lab.run("precedent learn -- java -Dfault=leak Orders worker").expect(0).saying("1 call never ended");
        assert_eq!(with_fault(&lab, "leak", "worker"), [] as [Value; 0]);
    }
}

#[test]
fn a_trace_is_learned_with_any_learner() {
    let lab = Lab::new();
    lab.run("precedent record --include Orders$* -o good -- java Orders calls").expect(0);
    lab.run("precedent record --include Orders$* -o bad -- java -Dfault=leak Orders calls").expect(0);
    lab.run("precedent learn --automata ktail good").expect(0);
    assert!(lab.read("precedent.model").contains("ktail"));
    assert_eq!(lab.findings("--automata kbehavior bad")[0]["interpretation"], "delete");
    lab.run("precedent check --automata gktail bad").refuses("'automata' is 'gktail' here", "--fresh");
    assert!(lab.run("precedent show --format dot").expect(0).stdout.contains("[label=\"Orders$Ledger.close\"]"));
}
