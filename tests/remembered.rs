//! Remembered results, across versions of a library and edits to its client.

use serde_json::Value;

use crate::harness::{Lab, project};

type Edits<'a> = &'a [(&'a str, &'a str)];

const HARMLESS: Edits = &[
    ("public int getGrams() {", "public int getStamps() { return stamps.size(); }\npublic int getGrams() {"),
    ("100 + 7 *", "99 + 1 + 7 *"),
];

const EDITS: Edits = &[
    ("i = 0; i < 20", "i = 3; i < 31"),
    ("parcel.stamp(\"fragile\");", "parcel.stamp(\"fragile\"); if (i % 2 == 0) parcel.stamp(\"heavy\");"),
    ("post.price(city);", "post.price(city); if (i == 15) post.setSurcharge(9); Post.nextNumber();"),
    ("\"Accra\"));", "\"Lima\"));"),
    (" Main Street ", "High Street"),
];

fn learned() -> Lab {
    let lab = Lab::new();
    let line = version(&lab, "first", &[]);
    lab.run(&format!("precedent learn --component Post* --runs 2 {line}")).expect(0);
    lab
}

/// Compiles the library and the client with the edits, and gives the end of a command line that runs them.
fn version(lab: &Lab, name: &str, edits: Edits) -> String {
    let mut sources = ["Post", "Sender"]
        .map(|class| std::fs::read_to_string(project(&format!("tests/java/8/{class}.java"))).unwrap());
    for (old, new) in edits {
        let source = sources.iter_mut().find(|source| source.contains(old)).unwrap();
        *source = source.replace(old, new);
    }
    lab.write("Post.java", &sources[0]);
    lab.write("Sender.java", &sources[1]);
    lab.run(&format!("{} -J-XX:TieredStopAtLevel=1 -g -d {name} Post.java Sender.java", lab.jdk.tool("javac")))
        .expect(0);
    format!("-- java -cp {name} Sender")
}

fn summaries(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["summary"].as_str().unwrap()).collect()
}

#[test]
fn each_kind_of_outcome_is_reported_with_its_old_and_new_value() {
    let lab = learned();
    let changes = [
        ("7 * city.length() % 5", "7 * city.length() % 5 + (city.equals(\"Lima7\") ? 1 : 0)"),
        ("by=road", "by=rail"),
        ("new IllegalArgumentException", "new IllegalStateException"),
        ("if (!goesOn.test(city))", "if (!goesOn.test(city.equals(\"Lima\") ? \"LIMA\" : city))"),
        ("cities.add(1,", "cities.add(2,"),
        (".readLine().trim()", ".readLine()"),
    ];
    let findings = lab.findings(&version(&lab, "second", &changes));
    let expected = [
        "Post.label returned \"id=⁇ at=⁇ to=Oslo0 by=rail\", where it returned \"id=⁇ at=⁇ to=Oslo0 by=road\"",
        "Post.price returned 101, where it returned 100",
        "Post.zip threw java.lang.IllegalStateException \"no zip\", where it threw java.lang.IllegalArgumentExceptio",
        "Post.visit called back lambda(\"LIMA\"), where it called back lambda(\"Lima\")",
        "Post.route left cities[1] = \"Bergen\", where it was \"hub\"",
        "Post.firstLine returned \" Main Street \", where it returned \"Main Street\"",
    ];
    assert_eq!(findings.len(), expected.len(), "{:#?}", summaries(&findings));
    summaries(&findings)
        .iter()
        .zip(expected)
        .for_each(|(summary, start)| assert!(summary.starts_with(start), "{summary}"));
    let keys = ["with", "file", "line", "count"].map(|key| findings[1][key].to_string());
    assert_eq!(keys, [r#""city = \"Lima7\"""#, r#""Sender.java""#, "18", "1"]);
}

#[test]
fn one_change_gives_one_finding_at_its_cause() {
    let lab = learned();
    let findings = lab.findings(&version(&lab, "second", &[("grams / 100 * 100", "(grams + 50) / 100 * 100")]));
    assert_eq!(summaries(&findings), ["Post.pack gave return.getGrams() = 300, where it was 200"]);
    assert!(findings[0]["consequences"].as_array().unwrap().iter().any(|each| each["method"] == "Post$Parcel.cost"));
}

#[test]
fn edits_and_a_harmless_upgrade_are_silent_and_hide_no_change() {
    let lab = learned();
    for (name, edits) in [("same", vec![]), ("upgraded", HARMLESS.to_vec()), ("both", [HARMLESS, EDITS].concat())] {
        assert_eq!(summaries(&lab.findings(&version(&lab, name, &edits))), [""; 0], "{name}");
    }
    let changed = version(&lab, "changed", &[HARMLESS, EDITS, &[("grams * rate", "grams * rate + 1")]].concat());
    assert_eq!(summaries(&lab.findings(&changed)), ["Post$Parcel.cost returned 902, where it returned 901"]);
}

#[test]
fn a_rerun_on_another_jdk_is_silent() {
    let lab = Lab::new();
    let classes = crate::harness::jdks()[0].targets().display().to_string();
    lab.run(&format!("precedent learn --component Post* --runs 2 -- java -cp {classes} Sender")).expect(0);
    for other in Lab::each(8) {
        other.write("precedent.model", lab.read("precedent.model"));
        assert_eq!(summaries(&other.findings(&format!("-- java -cp {classes} Sender"))), [""; 0]);
    }
}

#[test]
fn learning_changed_code_replaces_a_result_and_does_not_mask_it() {
    let lab = learned();
    let second = version(&lab, "second", &[("by=road", "by=rail"), ("cities.add(1,", "cities.add(2,")]);
    for _ in 0..2 {
        lab.run(&format!("precedent learn {second}")).expect(0);
        assert_eq!(summaries(&lab.findings(&second)), [""; 0]);
    }
    let reverted = lab.findings("-- java -cp first Sender");
    assert_eq!(reverted.iter().map(|finding| &finding["method"]).collect::<Vec<_>>(), ["Post.label", "Post.route"]);
}

#[test]
fn one_run_enforces_no_result() {
    let lab = Lab::new();
    lab.run(&format!("precedent learn --component Post* {}", version(&lab, "first", &[]))).expect(0);
    assert_eq!(summaries(&lab.findings(&version(&lab, "second", &[("by=road", "by=rail")]))), [""; 0]);
}

#[test]
fn a_class_that_can_no_longer_be_initialised_is_a_finding() {
    let lab = learned();
    let edits = [("private static int issued;", "private static int issued = Integer.parseInt(\"x\");")];
    let findings = lab.findings(&version(&lab, "second", &edits));
    assert_eq!(summaries(&findings), ["Post.<clinit> threw NumberFormatException, so its class cannot be used"]);
}

#[test]
fn a_change_that_no_getter_shows_is_traced_to_the_call_that_ran_changed_code() {
    let lab = learned();
    let findings =
        lab.findings(&version(&lab, "second", &[("stamps.add(stamp);", "stamps.add(stamp); stamps.add(stamp);")]));
    let expected =
        "Post$Parcel.stamp ran changed code, after which Post$Parcel.cost returned 302, where it returned 301";
    assert_eq!(summaries(&findings), [expected]);
}
