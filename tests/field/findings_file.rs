//! The file of live findings, and the verbs that read it.

use serde_json::{Value, json};

use super::{FINDINGS, METRICS, Service, learned, lines, metric, wait_until};
use crate::harness::Lab;

fn shown(lab: &Lab, file: &str) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&lab.run(&format!("precedent show --format json {file}")).expect(0).stdout).unwrap();
    report["findings"].as_array().unwrap().clone()
}

fn run_with_a_fault(lab: &Lab, options: &str) {
    let mut service = Service::start(lab, options);
    service.take("fault:refund refund");
    assert_eq!(service.stop().expect(0).stderr, "");
}

#[test]
fn a_finding_has_its_circumstances_and_outlives_a_kill() {
    let lab = learned("");
    let mut service = Service::start(&lab, "--profile shallow");
    service.take("work:10 fault:refund work:1");
    wait_until(|| !lines(&lab, FINDINGS).is_empty() && metric(&lab, METRICS, "findings_total") == 1);
    service.kill();
    let line = &lines(&lab, FINDINGS)[0];
    assert_eq!((&line["thread"], &line["caller"]), (&json!("main"), &json!("Depot$Desk.serve")));
    assert_eq!(line["earlier_calls"].as_array().unwrap()[3..], ["Depot$Stock.weigh", "Depot$Ledger.note"]);
    assert!(line["time"].as_str().unwrap().ends_with('Z') && line["time"].as_str() <= line["updated"].as_str());
    assert!(lab.run(&format!("precedent check {FINDINGS}")).expect(1).stdout.contains("on the thread main"));
}

#[test]
fn strings_are_left_out_unless_asked_for() {
    let lab = Lab::new();
    // The scenario is known, so remembered results apply too.
    lab.run("precedent learn --runs 2 -- java Depot ready").expect(0);
    lab.run("precedent learn --runs 2 -- java Depot refund").expect(0);
    for (options, is_shown) in [("", false), ("--profile shallow", false), ("--strings", true)] {
        lab.write(FINDINGS, "");
        run_with_a_fault(&lab, options);
        assert!(!lines(&lab, FINDINGS).is_empty());
        assert_eq!(lab.read(FINDINGS).contains("Quixwell"), is_shown, "{}", lab.read(FINDINGS));
    }
    lab.run("precedent learn --fresh --runs 2 -- java Bank work").expect(0);
    lab.run(&format!("java {} -Dfault=constant Bank work", lab.agent("-o bank.jsonl"))).expect(0);
    assert!(lab.read("bank.jsonl").contains("EUR") && !lab.read("bank.jsonl").contains("USD"));
}

#[test]
fn repeats_fold_into_counts_over_jvms_and_a_torn_line_costs_only_itself() {
    let lab = learned("");
    run_with_a_fault(&lab, "");
    lab.write(FINDINGS, lab.read(FINDINGS) + r#"{"id":"cut"#);
    std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(|| run_with_a_fault(&lab, "")))));
    assert!(lab.read(FINDINGS).lines().count() <= 9);
    assert_eq!(shown(&lab, FINDINGS).iter().map(|finding| &finding["count"]).collect::<Vec<_>>(), [4 * 30]);
    lab.run(&format!("precedent show {FINDINGS}")).saying("left out 1 line");
}

#[test]
fn a_full_file_is_rotated() {
    let lab = learned("");
    (0..4).for_each(|_| run_with_a_fault(&lab, "-o full.jsonl --max-bytes 1500"));
    let sizes = ["full.jsonl", "full.jsonl.1"].map(|file| lab.read(file).len());
    assert!(sizes.iter().all(|size| (1..=1500).contains(size)), "{sizes:?}");
    assert!(shown(&lab, "full.jsonl")[0]["count"].as_u64() > Some(30));
}

#[test]
fn a_file_is_known_in_any_order_of_its_keys() {
    let lab = learned("");
    run_with_a_fault(&lab, "-o live.jsonl");
    let sorted = |line: &str| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        line.sort_all_objects();
        format!("{line}\n")
    };
    lab.write("sorted", lab.read("live.jsonl").lines().map(sorted).collect::<String>());
    assert_eq!(shown(&lab, "sorted"), shown(&lab, "live.jsonl"));
}

#[test]
fn a_live_finding_can_be_accepted_or_ignored() {
    let lab = learned("");
    run_with_a_fault(&lab, "-o live.jsonl --strings");
    let id = shown(&lab, "live.jsonl")[0]["id"].as_str().unwrap().to_owned();
    assert!(lab.run("precedent show live.jsonl").stdout.contains(&format!("precedent accept live.jsonl {id}")));
    lab.run(&format!("precedent accept live.jsonl {id}")).expect(0).saying("accepted 1 finding");
    assert!(lab.findings("--profile shallow -- java Depot refund fault:refund refund").is_empty());

    lab.run(&format!("precedent ignore live.jsonl {id}")).expect(0);
    lab.run("precedent check live.jsonl").expect(0).saying("1 ignored");
}

#[test]
fn without_a_model_or_a_place_to_write_the_application_runs_unwatched() {
    let lab = learned("");
    let library = lab.agent("").split_once('=').unwrap().0.to_owned();
    lab.write("damaged.model", &lab.read("precedent.model")[..200]);
    for (options, cause) in [
        ("model=damaged.model", "cut off"),
        ("output=/dev/null/findings", "cannot write"),
        ("metrics=/dev/null/metrics", "cannot write"),
        ("also-learn=precedent.model", "its own precedent"),
        ("budget=0", "a percentage"),
    ] {
        let ran = lab.run(&format!("java {library}=profile=shallow,{options} Depot work:5")).expect(0).saying(cause);
        assert_eq!((&*ran.stdout, ran.stderr.lines().count()), ("work:5\n", 1));
    }
}
