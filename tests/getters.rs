//! Getters that do more than load a field: their values are right, and working them out changes nothing.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Events, Lab};

#[test]
fn computed_getters_give_what_the_jvm_gives() {
    for lab in Lab::each(8) {
        assert_eq!(compare_with_real_results(&lab, &lab.events("--depth 4", "Computed")), 56);
    }
    for lab in Lab::each(11) {
        assert_eq!(compare_with_real_results(&lab, &lab.events("", "ComputedCopies")), 3);
    }
}

#[test]
fn collections_without_a_field_walk_show_their_contents() {
    for lab in Lab::each(8) {
        let events = lab.events("", "Computed");
        for label in ["map part", "map skip list", "map weak", "map identity"] {
            assert_eq!(events.taken(label)["value"], json!({"2": "n2", "3": "n3"}), "{label}");
        }
        for label in ["list part", "list skip set", "list tree part"] {
            assert_eq!(events.taken(label)["value"], json!([2, 3]), "{label}");
        }
        assert_eq!(events.taken("copies")["value"], json!(["x", "x"]));
        assert_eq!(events.taken("enum set")["value"], json!(["LARGE"]));
        assert_eq!(events.taken("enum map")["value"], json!({"LARGE": 1}));
        assert!(events.taken("entries").to_string().contains("n3"));
        assert_eq!(events.taken("bag")["value.toArray()"], json!([5, 6]));
        assert_eq!(events.taken("bag")["value.elements()"], json!([5, 6]));
        assert_eq!(events.taken("wrapped bag")["value"], json!([5, 6]));
        assert_eq!(events.taken("user map")["value.entrySet()"], json!({"3": 9}));
    }
}

#[test]
fn a_getter_with_an_effect_is_refused_and_the_reason_is_told() {
    let reasons = [
        (
            "would change",
            "Lazy Counted Static Cell CopiedInto Added Recent Appended Ticket FromBuffer Overridden Wrapped Described",
        ),
        ("could wait", "Future Slept"),
        ("too many steps", "Endless Doubled"),
        ("too deeply", "Recursive"),
        ("allocate too much", "Huge"),
        ("static initialiser", "Initialising Constructed"),
        ("finalizer", "Finalized"),
        ("input or output", "Printed"),
        ("a clock", "Time Now Random Identity"),
        ("throw", "Quotient NullLength Thrown"),
        ("not evaluated", "Lambda"),
        ("absent", "Version"),
    ];
    for lab in Lab::each(8) {
        let events = lab.events("", "Refused effects");
        assert_eq!(events.taken("subject"), &json!({"label": "subject", "value.getClass()": "Refused$Subject"}));
        assert_eq!(events.taken("wrapper").get("value"), None);
        assert_eq!(events.taken("optional").get("value.getVersion()"), None);
        assert_eq!(events.taken("optional")["value.getDoubled()"], 4);
        let notes = lab.run("precedent show --classes traces").expect(0).stdout;
        for (reason, getters) in reasons {
            for getter in getters.split(' ') {
                let is_told = |line: &str| line.contains(&format!("get{getter}()")) && line.contains(reason);
                assert!(notes.lines().any(is_told), "get{getter}() is not refused for {reason:?} in {notes}");
            }
        }
    }
}

#[test]
fn a_lazy_getter_shows_once_its_field_is_set() {
    let events = Lab::new().events("", "Refused lazy");
    let takes = events.all("entry", "Sink.take");
    assert!(takes[..5000].iter().all(|event| event["values"].get("value.getText()").is_none()));
    assert_eq!(takes.last().unwrap()["values"]["value.getText()"], "ready");
}

#[test]
fn an_evaluation_pins_no_class_loader() {
    for lab in Lab::each(8) {
        assert_eq!(lab.events("", "Refused loader").taken("deployed")["value.getSize()"], 4);
    }
}

#[test]
fn a_full_stack_ruins_no_class() {
    for lab in Lab::each(8) {
        assert_eq!(lab.events("", "Refused stack").taken("roomy")["value.getByStream()"], 45150);
    }
}

/// Returns how many getters the target really called.
fn compare_with_real_results(lab: &Lab, events: &Events) -> usize {
    let mut compared = 0;
    let mut differences = Vec::new();
    for real in events.all("entry", "Sink.take").iter().map(|event| &event["values"]) {
        let ["real", class, getter] = real["label"].as_str().unwrap().split(' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        let (evaluated, real) = (under(events.taken(class), &format!("value.{getter}()")), under(real, "value"));
        if evaluated != real || real.is_empty() {
            differences.push(format!("{class}.{getter}: {evaluated:?} for {real:?}"));
        }
        compared += 1;
    }
    assert!(differences.is_empty(), "{differences:#?}\n{}", lab.run("precedent show --classes traces").stdout);
    compared
}

/// The values whose names start so. A primitive result has no class, while the real one was boxed.
fn under<'a>(values: &'a Value, start: &str) -> BTreeMap<&'a str, &'a Value> {
    let found = values.as_object().unwrap().iter().filter_map(|(name, value)| Some((name.strip_prefix(start)?, value)));
    found.filter(|(name, value)| *name != ".getClass()" || !value.as_str().unwrap().starts_with("java.lang.")).collect()
}
