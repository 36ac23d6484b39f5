//! Which calls are recorded.

use serde_json::json;

use crate::harness::{Lab, project};

const LIBRARY: &str = "--component Borders$Lib*";

#[test]
fn calls_into_a_library_and_its_callbacks_are_recorded_and_its_insides_are_not() {
    for lab in Lab::each(8) {
        let events = lab.events(LIBRARY, "Borders calls");
        let expected = "LibList.<init>() LibList.apply(calls$0(LibList.getSize())) LibList.equals() LibList.toString() \
                        LibList.toString() LibList.fail(!) LibList.doubler() LibList.lambda$doubler$0() LibList.mix()";
        assert_eq!(events.outline(), expected);
        assert_eq!(events.first("entry", "lambda$calls$0")["direction"], "callback");
        assert_eq!(events.first("exit", "lambda$calls$0")["values"]["return"], 22);
    }
}

#[test]
fn a_call_has_its_callers_line_unless_unwatched_code_made_it() {
    let source = std::fs::read_to_string(project("tests/java/8/Borders.java")).unwrap();
    let line = source.lines().position(|line| line.ends_with("// The first call site.")).unwrap() + 1;
    for options in [LIBRARY, "--include Borders$Lib*", ""] {
        let events = Lab::new().events(options, "Borders calls");
        let call = events.first("entry", "LibList.apply");
        assert_eq!(json!([call["caller"], call["file"], call["line"]]), json!(["Borders.calls", "Borders.java", line]));
        let by_own_code_and_by_the_jdk = events.all("entry", "LibList.toString");
        assert_eq!(by_own_code_and_by_the_jdk[0]["line"], line + 1);
        assert!(by_own_code_and_by_the_jdk[1]["line"].is_null());
    }
}

#[test]
fn every_primitive_and_the_exception_arrive() {
    for lab in Lab::each(8) {
        let events = lab.events(LIBRARY, "Borders calls");
        let expected =
            json!({"z": true, "b": -1, "c": "x", "s": -2, "j": i64::MIN, "f": 1.5, "d": "NaN", "return": 3.0});
        assert_eq!(events.first("exit", "LibList.mix")["values"], expected);
        let thrown = &events.first("throw", "LibList.fail")["values"];
        assert_eq!(thrown["exception.getClass()"], "java.lang.IllegalStateException");
        assert_eq!(thrown["exception.getMessage()"], "closed");
        assert_eq!(thrown["exception.getCause().getClass()"], "java.lang.ArithmeticException");
        assert_eq!(thrown["exception.getCause().getCause()"], json!(null));
    }
}

#[test]
fn a_constructor_ends_wherever_it_throws() {
    for lab in Lab::each(8) {
        let events = lab.events(LIBRARY, "Borders constructors");
        let expected = "LibChild.<init>() LibChild.<init>(!) LibChild.<init>(!) LibChild.<init>(!) LibSized.<init>(!) \
                        LibList.<init>() LibList.getSize()";
        assert_eq!(events.outline(), expected);
        assert_eq!(events.first("exit", "LibChild.<init>")["values"]["this.count"], 1);
        let thrown: Vec<_> =
            events.all("throw", "<init>").iter().map(|event| &event["values"]["exception.getMessage()"]).collect();
        assert_eq!(json!(thrown), json!(["negative", "negative", "For input string: \"x\"", null]));
    }
}

#[test]
fn in_own_code_each_class_is_a_component() {
    let outline = Lab::new().events("", "Borders constructors").outline();
    let expected = "Borders.main(LibChild.<init>(LibParent.<init>()) LibChild.<init>(LibParent.<init>(!)!)";
    assert!(outline.starts_with(expected), "{outline}");
}

#[test]
fn patterns_choose_classes_and_methods() {
    let lab = Lab::new();
    assert_eq!(
        lab.events("--include *::fail --include *Helper", "Borders calls").outline(),
        "LibHelper.same() LibHelper.same() LibList.fail(!)"
    );
    let outline = lab.events("--exclude *Helper --exclude *::toString", "Borders calls").outline();
    assert!(
        outline.contains("LibList.apply") && !outline.contains("same") && !outline.contains("toString"),
        "{outline}"
    );
}
