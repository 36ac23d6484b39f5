//! What an event shows of its values.

use serde_json::{Value, json};

use crate::harness::Lab;

#[test]
fn leaves_and_objects_keep_their_run_time_class() {
    for lab in Lab::each(8) {
        let events = lab.events("", "Values");
        assert_eq!(events.taken("text")["value"], "café");
        assert_eq!(events.taken("wide text")["value"], "€ 😀 \u{fffd}");
        assert_eq!(events.taken("box"), &json!({"label": "box", "value": 5, "value.getClass()": "java.lang.Long"}));
        assert_eq!(
            events.taken("enum"),
            &json!({"label": "enum", "value": "LARGE", "value.getClass()": "Values$Size"})
        );
        assert_eq!(events.taken("null"), &json!({"label": "null", "value": null}));
        assert_eq!(events.taken("doubles")["value"], json!([0.5, -1.0]));
        assert_eq!(events.taken("matrix")["value[0]"], json!([1, 2]));
        assert_eq!(events.taken("beans")["value[0].getName()"], "pen");
        let expected = json!({
            "label": "subclass", "value.getClass()": "Values$Gift", "value.getName()": "gift", "value.getStock()": 4,
            "value.isWrapped()": true, "value.next": null,
        });
        assert_eq!(events.taken("subclass"), &expected);
        assert_eq!(events.first("entry", "Filler.fill")["values"]["words"], json!([]));
        assert_eq!(events.first("exit", "Filler.fill")["values"]["words"], json!(["filled"]));
    }
}

#[test]
fn the_common_collections_show_their_elements() {
    for lab in Lab::each(8) {
        let events = lab.events("", "Values");
        let mut checked = 0;
        for values in events.all("entry", "Sink.take").iter().map(|event| &event["values"]) {
            let expected = match values["label"].as_str().unwrap().split_once(' ') {
                Some(("list", _)) => json!([30, 1, 17]),
                Some(("sorted", _)) => json!([1, 17, 30]),
                Some(("map", _)) => json!({"1": "n1", "17": "n17", "30": "n30"}),
                Some(("empty", _)) => json!([]),
                Some(("single", _)) => json!([7]),
                _ => continue,
            };
            assert_eq!(values["value"], expected, "{values}");
            checked += 1;
        }
        assert_eq!(checked, 30);
    }
}

#[test]
fn a_collection_with_state_of_its_own_shows_both() {
    let events = Lab::new().events("", "Values");
    assert_eq!(events.taken("tagged")["value.get$ref()"], "tag");
    assert_eq!(events.taken("tagged")["value.entrySet()"].to_string(), r#"{"b":2,"a":1}"#);
}

#[test]
fn cycles_are_cut_and_depth_is_limited() {
    let lab = Lab::new();
    let events = lab.events("", "Values");
    let cycle = events.0.iter().find(|event| event["values"]["label"] == "cycle").unwrap();
    assert_eq!(cycle["cycles"], json!(["value.next.next"]));
    assert_eq!(events.taken("deep")["value.next.next.getName()"], "3");
    assert_eq!(events.taken("deep")["value.next.next.next.getClass()"], "Values$Item");
    assert_eq!(events.taken("deep").get("value.next.next.next.getName()"), None);

    let events = lab.events("--depth 1 --depth Sink=4 --no-collections", "Values");
    assert_eq!(events.taken("deep")["value.next.next.next.getName()"], "4");
    assert_eq!(events.all("exit", "Item.<init>").last().unwrap()["values"].get("this.next.getName()"), None);
    assert_eq!((events.taken("doubles").get("value"), &events.taken("doubles")["value.size()"]), (None, &json!(2)));
}

#[test]
fn what_is_past_the_size_limit_keeps_its_length_and_a_hash() {
    let events = Lab::new().events("", "Values");
    assert_eq!(events.taken("long text")["value"].as_str().unwrap(), "ab".repeat(256));
    assert_eq!(events.taken("long text")["value.length()"], 2000);
    for kind in ["numbers", "words"] {
        let (first, second) = (events.taken(&format!("{kind} 0")), events.taken(&format!("{kind} 1")));
        assert_eq!((&first["value"], &first["value.size()"]), (&second["value"], &json!(5000)));
        assert!(first["value.hash"].is_string() && first["value.hash"] != second["value.hash"]);
    }
}

#[test]
fn without_values_nothing_reads_as_null() {
    let events = Lab::new().events("--no-values", "Borders calls");
    let exit = events.first("exit", "LibList.apply");
    assert_eq!(
        (&exit["values"], &exit["not_captured"]),
        (&json!({}), &json!(["this", "operator", "number", "return"]))
    );
    let thrown: &Value = &events.first("throw", "LibList.fail")["values"];
    assert_eq!(thrown, &json!({"exception.getClass()": "java.lang.IllegalStateException"}));
}
