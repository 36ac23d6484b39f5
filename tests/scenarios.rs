//! Each test is a scenario. The suites are in `suites/`, and are compiled into one folder with the code that they test.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::harness::{Events, Lab, Ran, project, tool};

const CONSOLE: &str = "org.junit.platform.console.ConsoleLauncher execute --disable-banner --details=none";
const IN_PARALLEL: &str = "--config=junit.jupiter.execution.parallel.enabled=true \
     --config=junit.jupiter.execution.parallel.mode.default=concurrent \
     --config=junit.jupiter.execution.parallel.config.strategy=fixed \
     --config=junit.jupiter.execution.parallel.config.fixed.parallelism=4";

const JUNIT_4_CLASSES: &str = "shop.PlainTest shop.RowsTest shop.OldTest";
const JUNIT_4_NOTES: &str = "\
OldTest: open
OldTest.testFails: before
OldTest.testPasses: before passes
PlainTest: close open
PlainTest.assumes: after before new
PlainTest.fails: after before new
PlainTest.timed: after before new timed
RowsTest.notes[0]: first inner
RowsTest.notes[1]: inner second
";

const JUPITER_NOTES: &str = "\
HeirTest.inherited: heir
PlainTest: close open
PlainTest$Inside.nests: nests new
PlainTest.assumes: new
PlainTest.disabled: new
PlainTest.fails: new
PlainTest.makes: new
PlainTest.makes[1]: made
PlainTest.notes[1]: first new
PlainTest.notes[2]: new second
PlainTest.repeats[1]: new
PlainTest.repeats[2]: new
PlainTest.timed: new timed
";

struct Suite {
    lab: Lab,
    /// With the class path.
    java: String,
}

#[test]
fn junit_4_tests_are_scenarios() {
    for suite in ["junit-4.12", "junit-4.13"].into_iter().filter_map(|jars| Suite::of("junit4", jars)) {
        let arguments = format!("org.junit.runner.JUnitCore {JUNIT_4_CLASSES}");
        assert_eq!(suite.notes(&arguments, "4 tests passed; left out 2 that failed and 1 skipped"), JUNIT_4_NOTES);
    }
}

#[test]
fn junit_3_needs_no_later_runner() {
    let Some(suite) = Suite::of("junit4", "junit-4.13") else { return };
    let notes = suite.notes("junit.textui.TestRunner shop.OldTest", "1 test passed; left out 1 that failed");
    assert!(notes.lines().eq(JUNIT_4_NOTES.lines().take(3)), "{notes}");
}

#[test]
fn the_vintage_engine_counts_each_test_once() {
    let Some(suite) = Suite::of("junit4", "junit-5") else { return };
    let arguments = format!("{CONSOLE} -c {}", JUNIT_4_CLASSES.replace(' ', " -c "));
    assert_eq!(suite.notes(&arguments, "4 tests passed; left out 2 that failed and 1 skipped"), JUNIT_4_NOTES);
}

#[test]
fn jupiter_tests_are_scenarios() {
    for suite in ["junit-5", "junit-6"].into_iter().filter_map(|jars| Suite::of("jupiter", jars)) {
        for settings in ["", IN_PARALLEL] {
            let arguments = format!("{CONSOLE} {settings} -c shop.PlainTest -c shop.HeirTest");
            assert_eq!(suite.notes(&arguments, "8 tests passed; left out 1 that failed and 2 skipped"), JUPITER_NOTES);
        }
    }
}

#[test]
fn a_thread_belongs_to_the_test_that_started_it() {
    let Some(suite) = Suite::of("jupiter", "junit-5") else { return };
    suite.run("record -o traces", &format!("{CONSOLE} {IN_PARALLEL} -c shop.TogetherTest")).expect(0);
    assert_eq!(suite.recorded_notes(), "TogetherTest.left: left\nTogetherTest.right: right\n");
}

#[test]
fn testng_tests_are_scenarios() {
    let expected = "\
PlainTest.fails: after before
PlainTest.notes[0]: after before first
PlainTest.notes[1]: after before second
PlainTest.open: open
PlainTest.repeats[0]: after before
PlainTest.repeats[1]: after before
PlainTest.skips: after before
PlainTest.timed: after before timed
";
    for suite in ["testng-6", "testng-7"].into_iter().filter_map(|jars| Suite::of("testng", jars)) {
        let arguments = "org.testng.TestNG -usedefaultlisteners false -testclass shop.PlainTest";
        assert_eq!(suite.notes(arguments, "5 tests passed; left out 1 that failed and 1 skipped"), expected);
    }
}

#[test]
fn a_check_says_which_scenarios_ran() {
    let Some(suite) = Suite::of("junit4", "junit-4.13") else { return };
    let learned = suite.run("learn --runs 2", "org.junit.runner.JUnitCore shop.PlainTest shop.RowsTest");
    learned.expect(3).saying("6 tests passed over 2 runs; left out 2 that failed").saying("in 2 runs");
    let checked = suite.run("check --format json -o report.json", "org.junit.runner.JUnitCore shop.PlainTest");
    // Its failed test and the runner, which failed with it, were never learned.
    checked.expect(3).saying("scenarios: 2 known, 2 new, 3 not run");
    let report: Value = serde_json::from_str(&suite.lab.read("report.json")).unwrap();
    assert_eq!(report["scenarios"], json!({"known": 2, "new": 2, "not_run": 3}));
}

impl Suite {
    fn of(sources: &str, jars: &str) -> Option<Suite> {
        let (lab, jars) = (Lab::new(), fs::read_to_string(tool(jars)?).unwrap());
        let mut javac = lab.command(&format!(
            "{} -g -Xlint:all,-classfile,-path -Werror -d classes -cp {jars}",
            lab.jdk.tool("javac")
        ));
        let folders =
            ["main", sources].map(|folder| fs::read_dir(project(&format!("tests/suites/{folder}/shop"))).unwrap());
        Ran::from(javac.args(folders.into_iter().flatten().map(|file| file.unwrap().path())).output().unwrap())
            .expect(0);
        Some(Suite { lab, java: format!("java -XX:TieredStopAtLevel=1 -cp classes:{jars}") })
    }

    fn run(&self, verb: &str, arguments: &str) -> Ran {
        self.lab.run(&format!("precedent {verb} -- {} {arguments}", self.java))
    }

    /// For a suite with a failing test. It asserts that only what passed is learned, live and from a trace alike.
    #[track_caller]
    fn notes(&self, arguments: &str, tally: &str) -> String {
        drop(fs::remove_dir_all(self.lab.path("traces")));
        self.run("record -o traces", &format!("-Xcheck:jni {arguments}")).expect(3);
        self.lab.run("precedent learn --fresh -m traced.model traces").expect(0).saying(tally);
        self.run("learn --fresh", arguments).expect(3).saying(tally);
        let [live, traced] = ["precedent.model", "traced.model"].map(|model| {
            let shown = self.lab.run(&format!("precedent show --format json -m {model}")).expect(0).stdout;
            serde_json::from_str::<Value>(&shown).unwrap()
        });
        assert_eq!(live, traced);
        let methods: Vec<&Value> = live["methods"].as_array().unwrap().iter().map(|each| &each["method"]).collect();
        assert_eq!(methods, ["shop.Till.note"]);
        self.recorded_notes()
    }

    /// A line for each scenario, with the labels that it passed to `Till.note`.
    fn recorded_notes(&self) -> String {
        let events = Events::parse(&self.lab.run("precedent show traces").expect(0).stdout);
        let mut labels = BTreeMap::<&str, Vec<&str>>::new();
        for event in events.all("entry", "Till.note") {
            let scenario = event["scenario"].as_str().unwrap().trim_start_matches("shop.");
            labels.entry(scenario).or_default().push(event["values"]["label"].as_str().unwrap());
        }
        // A trace does not order the events of two threads.
        labels.values_mut().for_each(|labels| labels.sort_unstable());
        labels.iter().map(|(scenario, labels)| format!("{scenario}: {}\n", labels.join(" "))).collect()
    }
}
