//! `ignore`, as a verb, a flag, a key of `precedent.toml` and an option of the agent.

use serde_json::Value;

use crate::accepting::{assert_about, check, id_of, learned};

#[test]
fn an_ignored_finding_is_counted_and_never_reported() {
    let (lab, changed) = (learned(), "-Dcurrency=pound -Dchanges=strict,greet");
    lab.run("precedent ignore 12ab34cd").refuses("no check", "precedent check");
    let (id, model) = (id_of(&check(&lab, changed), "currency"), lab.read("precedent.model"));
    lab.write("precedent.toml", "# Ours.\r\nruns = 1\r\n");
    lab.run("precedent ignore Tills$Stock.reserv").refuses("nothing in the model", "is 'Tills$Stock.reserve'");
    lab.run(&format!("precedent ignore {} Tills$Stock::reserve", &id[..6])).expect(0);
    let written = lab.read("precedent.toml");
    assert!(
        written.starts_with(&format!("# Ours.\r\nruns = 1\r\nignore = [\r\n    \"{id}\", # Tills$Prices.currency "))
    );

    assert_about(&check(&lab, changed), &["greet"]);
    assert_eq!(serde_json::from_str::<Value>(&lab.read("report.json")).unwrap()["ignored"], 2);
    lab.run(&format!("precedent ignore {id}")).expect(0).saying("already ignored");
    assert_eq!((lab.read("precedent.toml"), lab.read("precedent.model")), (written, model));
    lab.run(&format!("precedent check --ignore *Clerk --ignore *Clark -- java {changed} Tills"))
        .expect(0)
        .saying("no findings (3 ignored)")
        .saying("'*Clark' is to be ignored, but names no finding and nothing in the model");
}

#[test]
fn calls_to_an_ignored_component_hide_nothing_else() {
    let lab = learned();
    lab.write("precedent.toml", "ignore = 'Tills$Log'");
    assert_about(&check(&lab, "-Dchanges=logging"), &[]);
    assert_about(&check(&lab, "-Dchanges=logging,uncut"), &["cut was skipped"]);
}

#[test]
fn an_ignored_departure_hides_no_later_one_in_its_method() {
    let lab = learned();
    let findings = check(&lab, "-Dchanges=greet,farewell");
    lab.run(&format!("precedent ignore {}", findings[0]["id"].as_str().unwrap())).expect(0);
    assert_about(&check(&lab, "-Dchanges=greet,farewell"), &[]);
    assert_about(&check(&lab, "-Dchanges=greet,uncut"), &["cut was skipped"]);
}

#[test]
fn the_agent_alone_ignores_too() {
    let lab = learned();
    let agent = lab.agent("-o found --ignore Tills$Prices --ignore Tills$Log");
    lab.run(&format!("java {agent} -Dcurrency=pound -Dchanges=logging,strict Tills")).expect(0);
    let findings: Vec<Value> = lab.read("found").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_about(&findings, &["IllegalState"]);
    lab.run("precedent agent --ignore Tills$Price").expect(0).saying("nothing in the model");
}
