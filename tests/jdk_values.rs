//! The JDK's own values.

use serde_json::json;

use crate::harness::Lab;

#[test]
fn a_value_is_spelled_as_the_jdk_spells_it() {
    for lab in Lab::each(8) {
        let events = lab.events("", "JdkValues");
        let taken = events.all("entry", "Sink.take").into_iter().map(|event| &event["values"]);
        let spelled: Vec<_> =
            taken.filter_map(|values| Some((values["label"].as_str()?.strip_prefix('=')?, &values["value"]))).collect();
        assert_eq!(spelled.len(), 25);
        for (expected, value) in spelled {
            // The sign of a duration stands once, as ISO 8601 has it.
            assert_eq!(value, &expected.replace("PT-1H-2M-3.5S", "-PT1H2M3.5S"));
        }
        assert_eq!(events.taken("class")["value"], "java.util.Map$Entry");
    }
}

#[test]
fn holders_show_what_they_hold_and_nothing_is_locked_reordered_or_worked_out() {
    for lab in Lab::each(8) {
        let events = lab.events("", "JdkValues");
        assert_eq!(events.taken("optional")["value.held.held.held.get()"], "1.5");
        assert_eq!(
            (&events.taken("empty")["value.isPresent()"], events.taken("empty").get("value.get()")),
            (&json!(false), None)
        );
        assert_eq!(events.taken("optional int")["value.orElse(0)"], 4);
        let atomics = events.taken("atomics");
        assert_eq!(
            json!([atomics["value[0].get()"], atomics["value[1].get()"], atomics["value[2].get()"]]),
            json!([5, true, "x"])
        );
        assert_eq!(events.taken("date")["value.getTime()"], 86_400_000);
        assert_eq!(events.taken("calendar")["value.getTimeInMillis()"], 15 * 3_600_000);
        assert_eq!(events.taken("calendar")["value.getTimeZone()"], "Asia/Tokyo");
        assert_eq!(events.taken("properties")["value"].to_string(), r#"{"a":"1","b":"2"}"#);
        assert_eq!(events.taken("cache")["value"].to_string(), r#"{"new":2,"old":1}"#);
        let locked = events.taken("locked");
        assert_eq!(
            json!([locked["value[0]"], locked["value[1]"], locked["value[2]"]]),
            json!([["v"], "b", {"k": "w"}])
        );
    }
}

#[test]
fn an_unordered_collection_is_the_same_in_any_iteration_order() {
    let events = Lab::new().events("", "JdkValues");
    for (set, shown) in [("small set", "value[19].held"), ("large set", "value.hash")] {
        let [mut tight, mut roomy] = [1, 4096].map(|capacity| events.taken(&format!("{set} {capacity}")).clone());
        (tight["label"], roomy["label"]) = (json!(set), json!(set));
        assert!(tight[shown].is_string() && tight == roomy, "{tight}\n{roomy}");
    }
}

#[test]
fn records_and_immutable_collections() {
    for lab in Lab::each(17) {
        let events = lab.events("", "Records");
        let line = events.taken("record");
        assert_eq!(
            json!([line["value.item()"], line["value.units()"], line["value.tags()"]]),
            json!(["pen", 2, ["red"]])
        );
        let elements = |label: &str| json!([0, 1, 2].map(|index| &events.taken(label)[format!("value[{index}]")]));
        assert_eq!(elements("lists"), json!([[], [1, 2], [3, 1, 2]]));
        assert_eq!(elements("sets"), json!([[7], [1, 2], [1, 2, 3]]));
        assert_eq!(elements("maps"), json!([{"a": 1}, {"a": 1, "b": 2}, null]));
    }
}
