//! A library that was learned under one application, checked under another.

use crate::accepting::assert_about;
use crate::harness::Lab;

#[test]
fn a_new_caller_is_no_finding_but_a_new_use_is() {
    let lab = Lab::new();
    lab.run("precedent learn --component journal=Stores$Journal --runs 2 -- java Stores$Pets").expect(0);
    let check = |misuse: &str| lab.findings(&format!("-- java Stores$Hardware {misuse}"));
    assert_about(&check("none"), &[]);

    let null = check("null");
    assert_about(&null, &["null"]);
    assert_eq!((&null[0]["kind"], &null[0]["caller"]), (&"input".into(), &"Stores$Hardware.book".into()));
    let late = check("late");
    assert_about(&late, &["Journal.write"]);
    assert_eq!(late[0]["kind"], "protocol");

    lab.run("precedent accept journal").expect(0);
    assert_about(&check("late"), &[]);
    assert_about(&check("null"), &["null"]);
}
