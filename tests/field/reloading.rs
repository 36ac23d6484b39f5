//! A model and an ignore list that change under a running agent.

use super::{FINDINGS, METRICS, Service, learned, lines, methods, metric, wait_until};

#[test]
fn a_changed_model_or_ignore_list_is_taken_on_and_a_damaged_one_is_not() {
    let lab = learned("");
    lab.write("precedent.toml", "ignore = ['Depot$Refunds']\n");
    let mut service = Service::start(&lab, "--profile shallow");
    let reloads = |count| wait_until(|| metric(&lab, METRICS, "reloads_total") == count);
    service.take("fault:refund refund");
    wait_until(|| metric(&lab, METRICS, "calls_checked_total") > 200);
    assert!(lines(&lab, FINDINGS).is_empty());

    lab.write("precedent.toml", "");
    reloads(1);
    service.take("refund");
    wait_until(|| !lines(&lab, FINDINGS).is_empty());

    lab.run("precedent accept").expect(0);
    reloads(2);
    lab.write(FINDINGS, "");
    lab.write("precedent.model", "precedent model 1\n");
    service.take("refund fault:weight work:1");
    wait_until(|| !lines(&lab, FINDINGS).is_empty());
    let mut warning = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(service.0.stderr.as_mut().unwrap()), &mut warning)
        .unwrap();
    assert!(warning.contains("keeps its model") && warning.contains("cut off"), "{warning}");
    assert_eq!(service.stop().expect(0).stderr, "");
    assert!(methods(&lines(&lab, FINDINGS)).iter().all(|method| *method == "Depot$Stock.weigh"));
}
