//! `accept`: the findings go, the others stay, and a third behaviour is a finding again.

use serde_json::Value;

use crate::harness::{Lab, Ran};

const SCOPE: &str = "--include Tills$*";

pub fn learned() -> Lab {
    let lab = Lab::new();
    lab.run(&format!("precedent learn {SCOPE} --runs 2 -- java Tills")).expect(0);
    lab
}

/// Each finding and each consequence.
pub fn check(lab: &Lab, properties: &str) -> Vec<Value> {
    fn flattened(findings: &[Value]) -> Vec<Value> {
        let tree = |it: &Value| [vec![it.clone()], flattened(it["consequences"].as_array().unwrap())].concat();
        findings.iter().flat_map(tree).collect()
    }
    flattened(&lab.findings(&format!("-- java {properties} Tills")))
}

/// The findings must be about these and nothing else.
#[track_caller]
pub fn assert_about(findings: &[Value], subjects: &[&str]) {
    let summaries: Vec<&str> = findings.iter().map(|finding| finding["summary"].as_str().unwrap()).collect();
    assert!(subjects.iter().all(|subject| summaries.iter().any(|it| it.contains(subject))), "{summaries:#?}");
    assert!(summaries.iter().all(|it| subjects.iter().any(|subject| it.contains(subject))), "{summaries:#?}");
}

pub fn id_of(findings: &[Value], subject: &str) -> String {
    let finding = findings.iter().find(|finding| finding["summary"].as_str().unwrap().contains(subject));
    finding.unwrap()["id"].as_str().unwrap().to_owned()
}

#[test]
fn every_kind_of_finding_is_accepted_and_its_place_is_still_watched() {
    let (lab, changes) = (learned(), "-Dchanges=strict,greet,recount,stuck");
    let second = format!("-Dcurrency=pound -Dfee=1 {changes}");
    let subjects = ["currency", "total", "IllegalState", "greet was added", "audit was added", "never ended"];
    assert_about(&check(&lab, &second), &subjects);
    lab.run("precedent accept").expect(0).saying("0 findings of the last check left");
    let accepted = lab.read("precedent.model");
    lab.run("precedent accept").expect(0).saying("already accepted");
    assert_eq!(lab.read("precedent.model"), accepted);
    assert_about(&check(&lab, &second), &[]);
    lab.run("precedent accept").expect(0).saying("nothing to accept");

    let shown = lab.run("precedent show").expect(0).stdout;
    assert!(["return == \"pound\"", "greet was added"].iter().all(|text| shown.contains(text)), "{shown}");
    let third = check(&lab, &format!("-Dcurrency=yen -Dfee=2 {changes},broken,farewell,ajar"));
    assert_about(&third, &["currency", "total", "Arithmetic", "greet was added after Tills$Printer.end", "close"]);
}

#[test]
fn a_value_that_changed_everywhere_replaces_the_old_until_that_is_learned_again() {
    let lab = learned();
    check(&lab, "-Dcurrency=pound -Dfee=1");
    lab.run("precedent accept").expect(0);
    assert_about(&check(&lab, ""), &["currency", "total"]);
    lab.run("precedent learn -- java Tills").expect(0);
    assert_about(&check(&lab, ""), &[]);
}

#[test]
fn a_remembered_result_is_replaced_and_enforced_at_once() {
    let lab = learned();
    assert_about(&check(&lab, "-Drebate=13"), &["rebate"]);
    lab.run("precedent accept Tills$Prices.rebate").expect(0);
    assert_about(&check(&lab, "-Drebate=13"), &[]);
    assert_about(&check(&lab, ""), &["rebate"]);
    assert_about(&check(&lab, "-Drebate=14"), &["rebate"]);
}

#[test]
fn a_call_that_changed_does_not_speak_for_others_with_its_input() {
    let lab = learned();
    assert_about(&check(&lab, "-Dchanges=gap"), &["Stock.next"]);
    lab.run("precedent accept").expect(0);
    assert_about(&check(&lab, "-Dchanges=gap"), &[]);
}

#[test]
fn a_value_that_another_jvm_kept_stays_beside_the_new() {
    let lab = learned();
    lab.write("both.sh", "$JAVA -Dcurrency=pound Tills && $JAVA Tills && $JAVA -Dcurrency=franc Tills");
    assert_about(&lab.findings("-- sh both.sh"), &["currency"]);
    lab.run("precedent accept").expect(0);
    assert_about(&lab.findings("-- sh both.sh"), &[]);
    assert_about(&check(&lab, "-Dcurrency=yen"), &["currency"]);
}

#[test]
fn findings_are_named_by_id_method_or_class() {
    let (lab, changed) = (learned(), "-Dcurrency=pound -Dfee=1 -Dchanges=strict,recount,greet,uncut");
    lab.run("precedent accept").refuses("no check of precedent.model yet", "precedent check");
    let findings = check(&lab, changed);
    let (currency, before) = (id_of(&findings, "currency"), lab.read("precedent.model"));
    lab.run(&format!("precedent accept {currency} {currency}0")).refuses("no finding", &format!("is '{currency}'"));
    lab.run("precedent accept Tills$Stock.reserv").refuses("no finding", "is 'Tills$Stock.reserve'");
    assert_eq!(lab.read("precedent.model"), before);

    // Of two departures in one method, the later may be folded beneath the earlier.
    let mut departures = ["greet", "cut"];
    departures.sort_by_key(|name| findings.iter().position(|finding| finding["id"] == id_of(&findings, name)));
    let [earlier, later] = departures;
    lab.run(&format!("precedent accept {} {}", &currency[..5], id_of(&findings, later))).expect(0);
    lab.run("precedent accept Tills$Stock.reserve").expect(0);
    assert_about(&check(&lab, changed), &["total", "audit", earlier]);
    lab.run("precedent accept *Prices::tot* Tills$Drawer").expect(0);
    let report = lab.run(&format!("precedent check -- java {changed} Tills")).expect(1).saying("1 finding").stdout;
    assert!(report.trim_end().ends_with(&format!("intended?     precedent accept {}", id_of(&findings, earlier))));

    lab.run("precedent learn -- java Tills").expect(0);
    lab.run("precedent accept").refuses("has changed since the last check", "'precedent check' again");
}

#[test]
fn new_logging_is_accepted_without_the_anomaly_among_it() {
    for learner in ["kbehavior", "gktail"] {
        let lab = Lab::new();
        lab.run(&format!("precedent learn {SCOPE} --automata {learner} --runs 2 -- java Tills")).expect(0);
        check(&lab, "-Dchanges=logging,uncut");
        lab.run("precedent accept Tills$Log*").expect(0);
        assert_about(&check(&lab, "-Dchanges=logging,uncut"), &["cut was skipped"]);
        assert_about(&check(&lab, "-Dchanges=logging"), &[]);
    }
}

#[test]
fn a_text_that_turns_out_to_be_a_secret_is_kept_nowhere() {
    let lab = learned();
    let run = |line: &str| Ran::from(lab.command(line).env("XDG_CACHE_HOME", lab.path("cache")).output().unwrap());
    run("precedent check -- java -Dcurrency=hunter2hunter2 -Dchanges=login Tills").expect(1);
    run("precedent accept").expect(0);
    for file in lab.files("cache/precedent/checks").into_iter().chain([lab.path("precedent.model")]) {
        assert!(!std::fs::read_to_string(&file).unwrap().contains("hunter2"), "{file:?}");
    }
}

#[test]
fn a_guard_lets_only_the_accepted_value_through() {
    let lab = Lab::new();
    lab.run("precedent learn --automata gktail --runs 2 --include Computers$* -- java Computers").expect(0);
    assert_about(&lab.findings("-- java -Dfault=choice Computers"), &["choice = 1"]);
    lab.run("precedent accept").expect(0);
    assert_about(&lab.findings("-- java -Dfault=choice Computers"), &[]);
    assert_about(&lab.findings("-- java -Dfault=other Computers"), &["choice = 2"]);
}

#[test]
fn findings_in_traces_and_daikon_files_are_accepted() {
    let lab = Lab::new();
    for (name, properties) in [("first", ""), ("second", ""), ("new", "-Dcurrency=pound -Dchanges=greet")] {
        lab.run(&format!("precedent record {SCOPE} -o {name} -- java {properties} Tills")).expect(0);
        lab.run(&format!("precedent show --format dtrace -o {name}.dtrace {name}")).expect(0);
    }
    for (from, end) in [("trace", ""), ("daikon", ".dtrace")] {
        lab.run(&format!("precedent learn --from {from} -m {from} first{end} second{end}")).expect(0);
        let report = lab.run(&format!("precedent check -m {from} new{end}")).expect(1).stdout;
        assert!(report.contains(&format!("precedent accept -m {from} ")), "{report}");
        lab.run(&format!("precedent accept -m {from}")).expect(0);
        lab.run(&format!("precedent check -m {from} new{end}")).expect(0);
    }
}

#[test]
fn one_departure_of_a_sequence_is_accepted_without_the_other() {
    let lab = Lab::new();
    lab.write("good", "open read parse check store index close\n");
    lab.write("new", "open lock read parse check store close\nopen log read parse log check store index log close\n");
    lab.run("precedent learn --from sequences good").expect(0);
    lab.run(&format!("precedent accept {} log", id_of(&lab.findings("new"), "lock"))).expect(0);
    assert_about(&lab.findings("new"), &["index was skipped"]);
    lab.write("third", "log open read parse check lock store index close\n");
    assert_about(&lab.findings("third"), &["lock was added after check"]);
}
