//! What goes into a library is seen whole.

use serde_json::{Value, json};

use crate::harness::{Events, Lab};

fn recorded(lab: &Lab) -> Events {
    lab.events("--component Sink --component Inputs$Row", "Inputs")
}

fn shown(events: &Events, label: &str, names: &str) -> Value {
    names.split(' ').map(|name| events.taken(label)[format!("value.{name}")].clone()).collect()
}

#[test]
fn streams_and_formats_show_the_same_on_every_jdk() {
    for lab in Lab::each(8) {
        let events = recorded(&lab);
        for (label, names, expected) in [
            ("string", "content position", json!(["a,b", 1])),
            ("secret", "content", json!(["<masked>"])),
            ("characters", "content position", json!(["abcd", 1])),
            ("wrapped", "position source.charset source.position", json!([4, "UTF-8", 7])),
            ("wrapped", "source.source.source.source.content", json!(["one\ntwo"])),
            ("closed", "source", json!([null])),
            ("unreadable", "source.getClass()", json!(["java.io.FileInputStream"])),
            ("printer", "target.target.target.content", json!(["printed"])),
            ("dates", "toPattern() locale getTimeZone()", json!(["yyyy-MM", "fr_FR", "Asia/Tokyo"])),
            ("numbers", "getPositiveSuffix() getMinimumFractionDigits()", json!([" kg", 2])),
            ("numbers", "getDecimalFormatSymbols().getDecimalSeparator()", json!([","])),
            ("context", "getPrecision() getRoundingMode()", json!([7, "HALF_EVEN"])),
        ] {
            assert_eq!(shown(&events, label, names), expected, "{}", events.taken(label));
        }
    }
}

#[test]
fn the_callers_objects_show_all_their_fields_but_no_outer_instance() {
    let expected = json!({
        "label": "own",
        "value.getClass()": "Inputs$Account",
        "value.getCents()": 7,
        "value.owner": "outer's",
        "value.password": "<masked>",
    });
    assert_eq!(recorded(&Lab::new()).taken("own"), &expected);
}

#[test]
fn a_components_object_keeps_its_identity_directly_inside_an_argument() {
    let events = recorded(&Lab::new());
    let objects = |label: &str| {
        events.all("entry", ".take").into_iter().find(|event| event["values"]["label"] == label).unwrap()["objects"]
            .clone()
    };
    let id = &objects("alone")["value"];
    assert!(id.is_number());
    for (label, name) in
        [("list", "value[1]"), ("array", "value[0]"), ("map", "value[\"key\"]"), ("optional", "value.get()")]
    {
        assert_eq!(objects(label), json!({ name: id }));
    }
    assert_eq!([objects("set"), objects("nested")], [Value::Null, Value::Null]);
}
