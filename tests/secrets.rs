//! Secrets reach no trace, model or report.

use std::path::Path;

use serde_json::json;

use crate::commands::{finish, signal};
use crate::harness::{Events, Lab};

const OPTIONS: &str = "--secret iban --secret-type Logins$Card";

/// The secret argument comes first, where only a later use shows what it is.
fn login(properties: &str) -> String {
    format!(
        "env SHOP_API_KEY=environment-XSECX java -Dshop.secret=property-XSECX {properties} Logins argument-XSECX --password=XSECX"
    )
}

#[track_caller]
fn assert_clean(file: &Path) {
    let bytes = std::fs::read(file).unwrap();
    // As Latin-1, as UTF-16, and as the numbers of an array.
    let forms = [b"XSECX".to_vec(), b"X\0S\0E\0C\0X".to_vec(), b"88,83,69,67,88".to_vec(), br#""X","S","E""#.to_vec()];
    for form in forms {
        let found = bytes.windows(form.len()).position(|window| window == form);
        let around =
            |start: usize| String::from_utf8_lossy(&bytes[start.saturating_sub(40)..start + form.len()]).into_owned();
        assert_eq!(found.map(around), None, "in {}", file.display());
    }
}

#[test]
fn a_trace_has_none_and_keeps_the_rest() {
    for lab in Lab::each(8) {
        lab.run(&format!("precedent record -o traces {OPTIONS} -- {}", login(""))).expect(0);
        lab.run("precedent show -o events traces").expect(0);
        assert_clean(&lab.files("traces")[0]);
        assert_clean(&lab.path("events"));
        let events = Events::parse(&lab.read("events"));
        assert_eq!(
            events.first("entry", "Vault.login")["values"],
            json!({"user": "plain-user", "dbPassword": "<masked>", "pin": "<masked>"})
        );
        assert_eq!(events.taken("visible map")["value"], json!({"db.user": "plain-map"}));
        assert_eq!(events.taken("command")["value"], json!(["--token", "<masked>", "plain-word"]));
        assert_eq!(events.taken("getter and field")["value.passwordLength"], 5);
        assert_eq!(
            events.first("exit", "Vault.issueSessionToken")["values"],
            json!({"owner": "plain-owner", "return": "<masked>"})
        );
    }
}

#[test]
fn the_buffer_of_a_killed_jvm_has_none() {
    let lab = Lab::new();
    let agent = lab.run(&format!("precedent agent --mode record -o traces {OPTIONS}")).expect(0).stdout;
    let (jvm, _) = lab.start(&login(&format!("{agent} -Dhang=true")));
    signal(jvm.id(), libc::SIGKILL);
    finish(jvm);
    assert_eq!(lab.files("traces").len(), 2);
    lab.files("traces").iter().for_each(|file| assert_clean(file));
}

#[test]
fn a_model_and_a_report_have_none_and_a_secret_that_turns_null_is_still_found() {
    let lab = Lab::new();
    lab.run(&format!("precedent learn --runs 2 {OPTIONS} -- {}", login(""))).expect(0);
    assert_clean(&lab.path("precedent.model"));
    assert!(lab.findings(&format!("-- {}", login(""))).is_empty());
    let findings = lab.findings(&format!("-- {}", login("-Dchanged=true")));
    assert!(findings.iter().any(|finding| finding["expected"] == "dbPassword != null"), "{findings:#?}");
    assert_clean(&lab.path("report.json"));
}
