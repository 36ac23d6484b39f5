//! What `precedent.toml` says about named classes, and how `show` accounts for each inspector.

use serde_json::{Value, json};

use crate::harness::Lab;

const CONFIGURATION: &str = r#"
inspector = ["PlugIns$Meter::describe()", "*Meter::half", "*Meter::broken"]
no-inspector = ["PlugIns$Meter::getN*"]
field = ["PlugIns$Meter::ticks"]
"#;

#[test]
fn inspectors_are_added_and_forbidden_also_for_subclasses() {
    for lab in Lab::each(8) {
        let class = json!("PlugIns$FineMeter");
        assert_eq!(
            lab.events("", "PlugIns").taken("meter"),
            &json!({"label": "meter", "value.getClass()": class, "value.getNoise()": "noise"})
        );
        lab.write("precedent.toml", CONFIGURATION);
        let events = lab.events("", "PlugIns");
        let expected = json!({"label": "meter", "value.getClass()": class, "value.describe()": "14 ticks", "value.half()": 3.5, "value.ticks": 7});
        assert_eq!(events.taken("meter"), &expected);
        assert_eq!(events.first("entry", "Sink.take")["not_captured"], json!(["value.broken()"]));
        assert!(
            events.all("entry", "Scale.apply").is_empty(),
            "what an inspector calls is not the application's doing"
        );
    }
}

#[test]
fn show_lists_each_inspector_from_a_model_and_from_traces() {
    let lab = Lab::new();
    lab.write("precedent.toml", CONFIGURATION);
    lab.run("precedent record -o traces -- java PlugIns").expect(0);
    lab.run("precedent learn traces").expect(0);
    let text = lab.run("precedent show --classes").expect(0).stdout;
    assert_eq!(lab.run("precedent show --classes traces").stdout, text);
    assert!(text.contains("PlugIns$FineMeter\n  read      ticks\n  called    broken()\n"), "{text}");
    let classes: Value = serde_json::from_str(&lab.run("precedent show --classes --format json").stdout).unwrap();
    assert_eq!(classes["classes"][0]["skipped"], json!([{"name": "getNoise()", "reason": "no-inspector forbids it"}]));
    lab.run("precedent learn --field Meter -- java PlugIns").refuses("'field'", "a class and a member");
}
