//! What the shallow profile records and skips.

use serde_json::Value;

use super::{FINDINGS, METRICS, Service, learned, lines, methods, metric};
use crate::harness::{Events, Lab};

fn report(lab: &Lab, arguments: &str) -> Value {
    lab.run(&format!("precedent check --format json -o report.json {arguments}"));
    serde_json::from_str(&lab.read("report.json")).unwrap()
}

#[test]
fn hot_methods_are_sampled_without_a_false_alarm_and_every_call_is_counted() {
    for lab in Lab::each(8) {
        lab.run("precedent learn --runs 2 --depth 8 -- java Depot work:300 refund threads:8").expect(0);
        let whole = report(&lab, "-- java Depot work:20000 threads:300");
        let sampled = report(&lab, "--profile shallow -- java Depot work:20000 threads:300");
        assert_eq!(sampled["findings"], Value::Array(Vec::new()));
        let [all, checked, skipped] = [&whole["checked_calls"], &sampled["checked_calls"], &sampled["skipped_calls"]]
            .map(|it| it.as_u64().unwrap());
        assert_eq!(checked + skipped, all);
        assert!(checked > 6000 && skipped > checked, "{sampled}");
        assert_eq!(sampled["dropped_events"], 2 * skipped);
    }
}

#[test]
fn a_methods_first_thousand_calls_are_checked() {
    let lab = learned("");
    let report = report(&lab, "--profile shallow --budget 0.001 -- java Depot work:980 fault:weight work:10");
    assert_eq!(
        (&report["findings"][0]["method"], &report["findings"][0]["count"]),
        (&"Depot$Stock.weigh".into(), &10.into())
    );
}

#[test]
fn a_rare_method_is_checked_inside_hot_ones_that_are_skipped() {
    let lab = learned("");
    let mut service = Service::start(&lab, "--profile shallow --budget 0.001");
    service.take("work:100000 fault:refund work:100000 work:100000");
    service.stop().expect(0);
    let lines = lines(&lab, FINDINGS);
    assert_eq!((methods(&lines)[0], &lines.last().unwrap()["count"]), ("Depot$Refunds.grant", &2.into()));
    assert!(metric(&lab, METRICS, "calls_skipped_total") > 10 * metric(&lab, METRICS, "calls_checked_total"));
}

#[test]
fn it_flattens_little_but_for_named_components() {
    let lab = Lab::new();
    let deepest = |options: &str| {
        let events = lab.events(&format!("--profile shallow {options}"), "Depot work:50");
        let values =
            Events::all(&events, "exit", "Stock.pick").into_iter().flat_map(|it| it["values"].as_object().unwrap());
        let names: Vec<&String> = values.map(|(name, _)| name).collect();
        assert!(
            names.iter().all(|name| !name.contains('[')) && names.contains(&&"return.items.size()".to_owned()),
            "{names:?}"
        );
        names.iter().filter(|name| name.ends_with("level")).map(|name| name.matches('.').count()).max().unwrap()
    };
    assert_eq!([deepest(""), deepest("--depth 20"), deepest("--depth Depot$Stock=7")], [3, 5, 7]);
}

#[test]
fn remembered_results_are_not_enforced() {
    let lab = Lab::new();
    lab.run("precedent learn --runs 2 -- java Bank work").expect(0);
    assert!(lab.read("precedent.model").contains("\nresults "));
    lab.run("precedent learn --fresh --profile shallow --runs 2 -- java Bank work").expect(0);
    assert!(!lab.read("precedent.model").contains("\nresults "));
    assert_eq!(lab.findings("-- java Bank work"), Vec::<Value>::new());
}

#[test]
fn a_new_path_is_found_in_a_call_that_is_skipped() {
    let lab = learned("--branches");
    let mut service = Service::start(&lab, "--profile shallow --budget 0.001");
    service.take("work:50000 fault:weight work:1");
    service.stop().expect(0);
    let is_the_path = |line: &Value| line["kind"] == "path" && line["method"] == "Depot$Stock.weigh";
    assert!(lines(&lab, FINDINGS).iter().any(is_the_path), "{}", lab.read(FINDINGS));
}
