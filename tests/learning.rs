//! Learning and checking, live.

use serde_json::json;

use crate::harness::Lab;

#[test]
fn unchanged_code_is_silent_on_every_jdk_and_in_another_directory() {
    let first = Lab::new();
    first.run("precedent learn --runs 2 -- java Bank work").expect(0).saying("in 2 runs");
    assert_eq!(first.files(""), [first.path("precedent.model")]);
    for lab in Lab::each(8) {
        let ran = lab.run(&format!("precedent check -m {} -- java Bank work", first.path("precedent.model").display()));
        assert_eq!(ran.expect(0).saying("no findings").stdout, "");
    }
}

#[test]
fn each_kind_of_change_is_found_first_at_its_method() {
    let lab = Lab::new();
    lab.run("precedent learn --runs 2 -- java Bank work").expect(0);
    for (fault, kind, method, count) in [
        ("null", "result", "Bank$Receipts.issue", 1),
        ("constant", "result", "Bank$Receipts.currency", 180),
        ("exception", "exception", "Bank$Account.deposit", 20),
        ("order", "order", "Bank$Teller.pay", 180),
    ] {
        let findings = lab.findings(&format!("-- java -Dfault={fault} Bank work"));
        let first = &findings[0];
        assert_eq!(json!([first["kind"], first["method"], first["count"]]), json!([kind, method, count]));
        assert_eq!(json!([first["file"], first["scenarios"]]), json!(["Bank.java", ["Bank work"]]));
        assert_eq!(first["id"], lab.findings(&format!("-- java -Dfault={fault} Bank work"))[0]["id"]);
    }
}

#[test]
fn a_constant_is_enforced_only_after_a_second_run() {
    let lab = Lab::new();
    lab.run("precedent learn -- java Bank work").expect(0).saying("two runs");
    assert!(lab.findings("-- java -Dfault=constant Bank work").is_empty());
    assert_eq!(lab.findings("-- java -Dfault=null Bank work").len(), 1);
    lab.run("precedent learn -- java Bank work").expect(0).saying("now holds 2 runs");
    assert_eq!(lab.findings("-- java -Dfault=constant Bank work").len(), 1);
    lab.run("precedent learn --fresh -- java Bank work").expect(0);
    assert_eq!(lab.learned("Bank$Teller.pay").unwrap()["calls"], 200);
}

#[test]
fn show_prints_a_methods_contract() {
    let lab = Lab::new();
    lab.run("precedent learn --runs 2 -- java Bank work").expect(0);
    let deposit = lab.learned("Bank$Account.deposit").unwrap();
    assert_eq!(deposit["signature"], "(I)V");
    assert!(deposit["entry"].as_array().unwrap().contains(&json!("amount >= 0")), "{deposit}");
    assert!(deposit["exit"].to_string().contains("orig(this.getBalance())"), "{deposit}");
    let text = lab.run("precedent show").expect(0).stdout;
    assert!(
        text.contains("Bank$Teller.pay(Bank$Account, int)") && text.contains("Bank$Account.deposit Bank$Audit.note")
    );
    assert_eq!(lab.run("precedent show precedent.model").stdout, text);
}

#[test]
fn a_class_has_no_invariant_that_one_of_its_methods_had_no_room_to_test() {
    let lab = Lab::new();
    lab.run("precedent learn --runs 2 --include Wide$Box -- java Wide").expect(0);
    assert!(lab.learned("Wide$Box.first").unwrap()["entry"].to_string().contains("this.inner.inner.count == 500"));
    assert_eq!(lab.findings("-- java Wide"), [] as [serde_json::Value; 0]);
    assert!(!lab.learned("Wide$Box.crowded").unwrap().to_string().contains("this.inner.inner.count == 500"));
}

#[test]
fn recorded_text_cannot_drive_the_terminal() {
    let lab = Lab::new();
    lab.run("precedent learn --runs 2 -- java Bank work").expect(0);
    let report = lab.run("precedent check -- java -Dfault=constant Bank work").expect(1).stdout;
    assert!(report.contains("USD") && !report.contains(['\u{1b}', '\u{202e}']), "{report}");
}

#[test]
fn no_call_is_lost_when_threads_outnumber_the_buffers_slots() {
    let lab = Lab::new();
    lab.run("precedent learn --component Bank$* -- java Bank threads").expect(0);
    assert_eq!(lab.learned("Bank$Teller.pay").unwrap()["calls"], 300 * 200);
    assert!(lab.findings("-- java Bank threads").is_empty());
}

#[test]
fn the_configuration_file_gives_options_and_flags_override_it() {
    let lab = Lab::new();
    lab.write("precedent.toml", "include = ['Bank$Teller']\nruns = 3\nformat = 'json'\n");
    lab.run("precedent learn --runs 2 -- java Bank work").expect(0).saying("2 methods in 2 runs");
    assert!(lab.run("precedent show").stdout.starts_with('{'));
}
