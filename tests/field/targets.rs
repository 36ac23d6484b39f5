//! A scope that is narrower than the model's.

use serde_json::Value;

use super::{FINDINGS, Service, learned, lines, methods};

#[test]
fn no_part_of_the_scope_raises_a_false_alarm() {
    let lab = learned("");
    for target in [
        "--include Depot$Desk",
        "--include Depot$Desk --include Depot$Ledger",
        "--include Depot$Desk --include Depot$Stock",
        "--include Depot$Stock::weigh",
        "--exclude Depot$Refunds",
        "--exclude Depot$Stock::pick",
        "--depth 1 --no-values",
    ] {
        let findings = lab.findings(&format!("--profile shallow {target} -- java Depot work:100 refund"));
        assert_eq!(findings, Vec::<Value>::new(), "{target}");
    }
}

#[test]
fn only_the_target_is_reported() {
    let lab = learned("");
    let found = |target: &str, fault: &str| {
        lab.findings(&format!("--profile shallow {target} -- java Depot fault:{fault} work:100 refund"))
    };
    assert_eq!(methods(&found("--include Depot$Stock", "weight")), ["Depot$Stock.weigh"]);
    assert_eq!(found("--include Depot$Stock", "weight")[0]["caller"], "Depot$Desk.serve");
    assert!(found("--include Depot$Stock::pick", "weight").is_empty());
    assert_eq!(
        methods(&found("--exclude Depot$Stock --exclude Depot$Parcel --exclude Depot$Label", "order")),
        ["Depot$Desk.serve"]
    );
}

#[test]
fn a_class_of_a_library_keeps_the_librarys_border() {
    let lab = learned("--component store=Depot$Stock --component store=Depot$Parcel --component Depot$Ledger");
    let mut service = Service::start(&lab, "--component Depot$Stock::weigh");
    service.take("work:100 fault:weight work:1");
    service.stop().expect(0);
    let lines = lines(&lab, FINDINGS);
    assert!(!lines.is_empty() && lines.iter().all(|line| line["count"] == 1 && line["method"] == "Depot$Stock.weigh"));
}

#[test]
fn a_target_outside_the_model_is_refused() {
    let lab = learned("--include Depot$Stock");
    lab.run("precedent agent --include Depot$Desk")
        .refuses("names no method of the model", "a part of the model's scope");
    lab.run("precedent check --profile shallow --exclude * -- java Depot").refuses("leaves out every method", "model");
}
