//! What a call reads besides its arguments, and the defaults that its caller sets.

use serde_json::json;

use crate::harness::{Events, Lab};

const LIBRARY: &str = "--component Surroundings$Library*";

#[test]
fn an_exit_says_what_its_own_code_read() {
    for lab in Lab::each(8) {
        let events = lab.events(LIBRARY, "Surroundings");
        for (source, prefix, calls) in [
            (json!(["chance"]), "chance", 5),
            (json!(["calendar"]), "calendar", 2),
            (json!(["outside"]), "outside", 1),
            (json!(["static-value"]), "staticValue", 3),
            (json!(["static-table"]), "staticTable", 1),
            (json!(["shuffled"]), "shuffled", 1),
            (json!(null), "nothing", 7),
        ] {
            let mut endings = [events.all("exit", ""), events.all("throw", "")].concat();
            endings.retain(|ending| ending["method"].as_str().unwrap().contains(&format!("Library.{prefix}")));
            assert_eq!(endings.len(), calls, "{prefix}");
            endings.iter().for_each(|ending| assert_eq!(ending["reads"], source, "{ending}"));
        }
        assert_eq!(events.first("exit", ".run")["reads"], json!(["chance"]));
        // The evaluator sees through the getter's probe, and its read is no call's.
        let taken = events.first("exit", ".take");
        assert_eq!((&taken["values"]["library.getCounter()"], &taken["reads"]), (&json!(1), &json!(null)));
    }
}

#[test]
fn a_default_that_the_caller_sets_is_an_event_with_a_lasting_hash() {
    let hashes =
        |events: &Events| -> Vec<_> { events.0.iter().filter_map(|event| event.get("hash").cloned()).collect() };
    let events = Lab::new().events(LIBRARY, "Surroundings");
    let set = hashes(&events);
    assert_eq!(set.len(), 12);
    assert_eq!(set[..3], set[6..9]);
    assert_eq!([0, 1, 2].map(|index| set[index] == set[index + 3]), [false, false, true], "a secret does not count");
    assert!(events.outline().ends_with("(setting)) setting setting"), "{}", events.outline());
    assert_eq!(hashes(&Lab::each(8).next().unwrap().events(LIBRARY, "Surroundings")), set);
}
