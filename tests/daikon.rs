//! Daikon's files in and out. `data/daikon` has six programs with Chicory's traces, and small traces made by hand.

use std::fs;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::harness::{Lab, project};

const PROGRAMS: [&str; 6] = ["bank", "floats", "linked", "sorting", "stack", "strings"];

/// Chicory's trace of one of the programs.
pub fn trace_of(program: &str) -> String {
    let file = fs::File::open(project(&format!("tests/data/daikon/{program}/trace.dtrace.gz"))).unwrap();
    let mut text = String::new();
    GzDecoder::new(file).read_to_string(&mut text).unwrap();
    text
}

pub fn handmade(name: &str) -> String {
    fs::read_to_string(project("tests/data/daikon/handmade").join(name)).unwrap()
}

/// A trace of static methods of `A` that take `int n`. In `calls`, `f1` enters `f` with the nonce 1, and `/f1` returns.
pub fn trace_of_calls(calls: &str) -> String {
    let mut trace = "decl-version 2.0\n\n".to_owned();
    for point in ["f", "g", "h"].iter().flat_map(|name| ["ENTER", "EXIT1"].map(|end| format!("A.{name}(int):::{end}")))
    {
        trace += &format!("ppt {point}\nvariable n\nvar-kind variable\ndec-type int\nrep-type int\n\n");
    }
    for call in calls.split_whitespace() {
        let (end, (name, nonce)) =
            call.strip_prefix('/').map_or(("ENTER", call.split_at(1)), |call| ("EXIT1", call.split_at(1)));
        trace += &format!("A.{name}(int):::{end}\nthis_invocation_nonce\n{nonce}\nn\n{nonce}\n1\n\n");
    }
    trace
}

fn events(lab: &Lab, arguments: &str) -> Vec<Value> {
    let shown = lab.run(&format!("precedent show {arguments}")).expect(0).stdout;
    shown.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events_in(trace: impl AsRef<[u8]>) -> Vec<Value> {
    let lab = Lab::new();
    lab.write("t.dtrace", trace);
    events(&lab, "--from daikon t.dtrace")
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn each_program_is_learned_whole_and_then_has_no_findings() {
    for program in PROGRAMS {
        let (lab, trace) = (Lab::new(), trace_of(program));
        lab.write("plain.dtrace", &trace);
        lab.write("packed.dtrace.gz", gzipped(&trace));
        let calls = trace.matches(":::ENTER\nthis_invocation_nonce").count();
        lab.run("precedent learn --from daikon .").expect(0).saying(&format!("{} calls", 2 * calls)).saying("2 runs");
        assert_eq!(lab.findings("plain.dtrace"), [] as [Value; 0], "{program}");
    }
}

#[test]
fn a_corrupted_result_is_found_at_its_method() {
    let (lab, trace) = (Lab::new(), trace_of("stack"));
    lab.write("good.dtrace", &trace);
    lab.run("precedent learn --from daikon good.dtrace").expect(0);
    let exit = trace.match_indices("\nIntStack.push(int):::EXIT").last().unwrap().0;
    lab.write("bad.dtrace", trace[..exit].to_owned() + &trace[exit..].replacen("this.size\n", "this.size\n-", 1));
    assert_eq!(lab.findings("bad.dtrace")[0]["method"], "IntStack.push");
}

#[test]
fn format_1_gives_the_trees_of_a_jvm() {
    let events = events_in(handmade("shelf.dtrace"));
    let kinds: Vec<_> = events.iter().map(|event| event["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["entry", "exit", "entry", "exit", "entry", "throw", "entry", "exit"]);
    assert_eq!(events[1]["method"], "shop.Shelf.<init>");
    assert_eq!(events[1]["values"].get("this.tags"), Some(&Value::Null));
    assert_eq!(events[3]["signature"], "(Ljava/lang/String;CF)D");
    assert_eq!(events[3]["objects"], json!({ "this": 11 }));
    // The label and the grade were assigned to, which does not change the arguments.
    let expected = json!({
        "this.getClass()": "shop.Shelf",
        "this.tags": ["a \" b", null], "this.tags.getClass()": "java.util.ArrayList", "this.tags.size()": 2,
        "label": "tea \"No. 5\"\né", "grade": "A", "weight": 0.1,
        "globals.getClass()": "globals", "globals.shop.Shelf.count": 2,
        "return": "-Infinity",
    });
    assert_eq!(events[3]["values"], expected);
    assert_eq!(events[4]["values"]["weight"], "NaN");
}

#[test]
fn a_trace_of_c_finds_its_declarations_in_any_order() {
    let lab = Lab::new();
    lab.write("walk.dtrace", handmade("walk.dtrace"));
    lab.write("walk.decls.gz", gzipped(&handmade("walk.decls")));
    lab.write("another.decls", handmade("walk.decls").replace("::total", "::other"));
    let shown = events(&lab, "--from daikon walk.dtrace walk.decls.gz");
    assert_eq!(events(&lab, "--from daikon walk.decls.gz walk.dtrace"), shown);
    assert_eq!(events(&lab, "--from daikon ."), shown);
    assert_eq!(shown[1]["method"], "global.walk");
    let expected = [("name", json!("ONE")), ("globals.total", json!(7)), ("p[0].next.x", json!(-4))];
    for (name, value) in expected.into_iter().chain([("p[1].next", Value::Null), ("return", json!("Infinity"))]) {
        assert_eq!(shown[1]["values"].get(name), Some(&value), "{name}");
    }
    assert_eq!(shown[3]["values"]["name"], "two");
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let trace = handmade("shelf.dtrace");
    let (head, tail) = trace.split_at(trace.len() / 2);
    let expected = events_in(&trace);
    for saved in [
        format!("\u{feff}{}", trace.replace('\n', "\r\n")).into(),
        trace.replace("\n\n", "\n\n\n# a note\n// another\n").into(),
        trace.trim_end_matches("# EOF\n").trim_end().into(),
        [gzipped(head), gzipped(tail)].concat(),
    ] {
        assert_eq!(events_in(saved), expected);
    }
}

#[test]
fn a_call_without_an_exit_threw_if_anything_shows_that_it_ended() {
    for (calls, expected) in [
        ("f1 g2 h3 /h3 /f1", "entry f 0, entry g 1, throw g 1, entry h 1, exit h 1, exit f 0"),
        ("f1 f2 /f2", "entry f 0, throw f 0, entry f 0, exit f 0"),
        ("f1 /f1 f2 g3 /g3", "entry f 0, exit f 0, entry f 0, throw f 0, entry g 0, exit g 0"),
        ("f1 g2 /g2 h3", "entry f 0, entry g 1, exit g 1, entry h 1"),
        ("f1 f2 f3 /f3 /f2", "entry f 0, entry f 1, entry f 2, exit f 2, exit f 1"),
        ("f1 g2 /f1 /g2", "entry f 0, exit f 0, entry g 0, exit g 0"),
        (
            "f1 g2 /f1 f1 g2 /g2 /f1",
            "entry f 0, entry g 1, throw g 1, exit f 0, entry f 0, entry g 1, exit g 1, exit f 0",
        ),
    ] {
        let told = |event: &Value| format!("{} {} {}", event["kind"], event["method"], event["nesting"]);
        let told = events_in(trace_of_calls(calls)).iter().map(told).collect::<Vec<_>>().join(", ");
        assert_eq!(told.replace('"', "").replace("A.", ""), expected, "{calls}");
    }
}

#[test]
fn the_order_of_calls_counts_only_where_threads_do_not_mix() {
    let lab = Lab::new();
    let nested = "f1 g2 /g2 /f1 ".repeat(20);
    lab.write("nested.dtrace", trace_of_calls(&nested));
    lab.write("threads.dtrace", trace_of_calls(&format!("{nested} f1 g2 /f1 /g2")));
    lab.write("changed.dtrace", trace_of_calls(&format!("{nested} f1 /f1")));
    lab.run("precedent learn --from daikon nested.dtrace threads.dtrace").expect(0);
    assert_eq!(lab.findings("threads.dtrace"), [] as [Value; 0]);
    assert_eq!(lab.findings("changed.dtrace")[0]["kind"], "order");
}

#[test]
fn a_long_call_still_has_its_entry_at_its_exit() {
    let events = events_in(trace_of_calls(&format!("f7 {} /f7", "g2 /g2 ".repeat(3000))));
    assert_eq!(events.last().unwrap()["values"], json!({ "n": 7 }));
}

#[test]
fn a_cut_off_trace_is_read_to_its_last_whole_record() {
    let (lab, trace) = (Lab::new(), trace_of_calls("f1 /f1 f2 /f2"));
    let last = trace.rfind("A.f").unwrap();
    for end in last + 1..trace.len() - 2 {
        lab.write("cut.dtrace", &trace[..end]);
        let shown = lab.run("precedent show --from daikon cut.dtrace").expect(0).saying("cut off at line 60");
        assert_eq!(shown.stdout.lines().count(), 3);
    }
    lab.write("cut.dtrace", &trace[..trace.rfind("rep-type").unwrap()]);
    lab.run("precedent show --from daikon cut.dtrace").expect(0).saying("cut off at line 33");
    let (whole, packed) = (events_in(trace_of("linked")), gzipped(&trace_of("linked")));
    lab.write("t.dtrace.gz", &packed[..packed.len() / 2]);
    lab.run("precedent learn --from daikon t.dtrace.gz").expect(0).saying("t.dtrace.gz is cut off");
    let half = events(&lab, "--from daikon t.dtrace.gz");
    assert!(half.len() > whole.len() / 3 && whole.starts_with(&half));
}

#[test]
fn secrets_in_a_trace_stay_out() {
    let lab = Lab::new();
    let trace =
        handmade("shelf.dtrace").replace("label", "password").replace(r#""a \" b""#, r#""ftp://me:hunter2@host""#);
    lab.write("t.dtrace", trace);
    lab.run("precedent learn --from daikon t.dtrace").expect(0);
    let shown = lab.run("precedent show --from daikon t.dtrace").expect(0).stdout;
    assert!(shown.contains(r#""password":"<masked>""#) && shown.contains(r#""password":null"#));
    for text in [shown, lab.read("precedent.model")] {
        assert!(!text.contains("No. 5") && !text.contains("hunter2"), "{text}");
    }
}

#[test]
fn an_export_reads_back_to_the_same_values() {
    for target in ["Bank work", "Values", "JdkValues"] {
        let lab = Lab::new();
        lab.run(&format!("precedent record -o traces -- java {target}")).expect(0);
        lab.run("precedent show --format dtrace -o out.dtrace traces").expect(0);
        let returning = |events: Vec<Value>| events.into_iter().filter(|event| event["kind"] != "throw").collect();
        let recorded: Vec<Value> = returning(events(&lab, "traces"));
        let read_back: Vec<Value> = returning(events(&lab, "--from daikon out.dtrace"));
        assert!(recorded.len() == read_back.len() && !recorded.is_empty());
        for (recorded, read_back) in recorded.iter().zip(&read_back) {
            assert_eq!([&recorded["method"], &recorded["signature"]], [&read_back["method"], &read_back["signature"]]);
            let values = recorded["values"].as_object().unwrap();
            // The format has no place for a part of a text or of a collection, nor for a collection in another.
            let missing = recorded["not_captured"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let partial = missing.filter_map(|name| Some(name.strip_suffix("..]")?.rsplit_once('[')?.0));
            let partial: Vec<_> = partial.chain(values.keys().filter_map(|name| name.strip_suffix(".hash"))).collect();
            let is_beyond_format = |name: &str, value: &Value| {
                let is_nested = name.matches('[').count() + usize::from(value.is_array() || value.is_object()) > 1;
                is_nested || partial.iter().any(|part| name.starts_with(part) && name != format!("{part}.size()"))
            };
            for (name, value) in values.iter().filter(|(name, value)| !is_beyond_format(name, value)) {
                assert_eq!(read_back["values"].get(name), Some(value), "{name} of {recorded} in {read_back}");
            }
        }
    }
}
