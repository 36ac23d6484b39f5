//! Learning in the field.

use super::{FINDINGS, Service, learned, lines, metric, wait_until};
use crate::harness::Lab;

const SERVE: &str = "Depot$Desk.serve";

fn calls(lab: &Lab) -> u64 {
    let served = lab.path("precedent.model").exists().then(|| lab.learned(SERVE)).flatten();
    served.map_or(0, |method| method["calls"].as_u64().unwrap())
}

#[test]
fn a_kill_loses_only_the_last_interval_and_a_life_is_one_run() {
    let lab = Lab::new();
    for life in 1..=2 {
        let mut service = Service::start(&lab, "--mode learn --profile shallow --interval 1");
        for step in 1..=2 {
            service.take("work:100 refund");
            wait_until(|| calls(&lab) == 130 * (2 * (life - 1) + step));
        }
        service.kill();
        assert!(lab.read("precedent.model").contains(&format!("\nruns {life}\n")));
        // A constant needs two runs.
        assert_eq!(lab.findings("-- java Depot fault:refund work:100 refund").len() as u64, life - 1);
    }
    assert!(lab.findings("-- java Depot work:100 refund").is_empty());
}

#[test]
fn it_learns_while_it_checks_into_a_model_of_its_own_that_merges_with_the_tests() {
    let lab = learned("");
    let mut service = Service::start(&lab, "--profile shallow --also-learn {host}-{pid}.model --metrics agent.prom");
    let own = format!("{}-{}.model", precedent_os::host_name(), service.0.id());
    service.take("work:100 fault:weight work:100");
    service.stop().expect(0);
    assert!(!lines(&lab, FINDINGS).is_empty());
    assert_eq!(metric(&lab, "agent.prom", "calls_learned_total"), calls_in(&lab, &own));

    lab.run(&format!("precedent merge precedent.model {own} -m precedent.model")).expect(0);
    assert_eq!(calls(&lab), 2 * 330 + 200);
    assert!(lab.findings("--profile shallow -- java Depot work:50 fault:weight work:50").is_empty());
}

fn calls_in(lab: &Lab, model: &str) -> u64 {
    lab.read(model).lines().filter_map(|line| line.strip_prefix("  calls ")?.parse::<u64>().ok()).sum()
}
