//! A full stack, a full heap, and the agent's own memory.

use super::SCOPE;
use crate::harness::Lab;

/// How much higher the number is that the target prints, when the agent learns.
fn added_by_agent(lab: &Lab, arguments: &str) -> i64 {
    let printed = |agent: &str| -> i64 {
        let ran = lab.run(&format!("java {agent} {arguments}")).expect(0);
        assert_eq!(ran.stderr, "");
        ran.stdout.trim().parse().unwrap()
    };
    printed(&lab.agent(&format!("--mode learn {SCOPE}"))) - printed("")
}

#[test]
fn the_agent_stays_in_step_through_stack_overflows() {
    for lab in Lab::each(8) {
        for compilers in ["-Xint", "-Xmixed"] {
            let events = lab.events(&format!("{SCOPE} --depth 1"), &format!("{compilers} Extremes overflow"));
            // Were one exit lost, the calls that follow would seem to be nested in it.
            let is_after = |event: &&serde_json::Value| event["values"]["label"] == "after";
            let mut later = events.all("entry", "Meter.twice");
            later.extend(events.all("entry", "Sink.take").into_iter().filter(is_after));
            assert_eq!(later.iter().map(|event| &event["nesting"]).collect::<Vec<_>>(), [0; 3 * 3 + 1]);
            assert_eq!(events.all("entry", "").len(), events.all("exit", "").len() + events.all("throw", "").len());
        }
    }
}

#[test]
fn a_nearly_full_heap_is_enough_for_the_agent_too() {
    for lab in Lab::each(8) {
        let calls = lab.calls(SCOPE, "-Xmx32m -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError Extremes crowd");
        assert_eq!(calls["Meter.<init>"], 100 * 200);
    }
}

#[test]
fn on_a_full_heap_the_agent_says_that_it_is_off_and_the_application_goes_on() {
    for lab in Lab::each(8) {
        let agent = lab.agent(&format!("--mode learn {SCOPE}"));
        let ran = lab.run(&format!("java {agent} -Xmx16m -XX:+UseSerialGC Extremes exhaust"));
        let ran = ran.expect(0).saying("heap was full");
        assert_eq!((&*ran.stdout, ran.stderr.lines().count()), ("42\n", 1));
    }
}

#[test]
fn ended_threads_and_live_objects_keep_little_of_the_heap() {
    let kilobytes = added_by_agent(&Lab::new(), "-Xmx64m -XX:+UseSerialGC Extremes retained 200");
    assert!(kilobytes < 1024 + 64 * 1024 / 150, "{kilobytes} kB");
}

#[test]
#[cfg(target_os = "linux")]
fn deep_recursion_with_large_arguments_takes_little_memory() {
    let kilobytes = added_by_agent(&Lab::new(), "-Xss16m Extremes deep 8000");
    assert!(kilobytes < 80 * 1024, "{kilobytes} kB");
}

#[test]
#[cfg(target_os = "linux")]
fn at_its_memory_cap_the_agent_says_that_it_is_off_and_the_application_goes_on() {
    let lab = Lab::new();
    let agent = lab.agent(&format!("--mode learn {SCOPE}"));
    lab.write("limited", format!("ulimit -m 32768 && exec \"$JAVA\" '{agent}' -Xss16m Extremes deep 8000"));
    let ran = lab.run("sh limited").expect(0).saying("its cap of 8 MB");
    assert_eq!((ran.stdout.lines().count(), ran.stderr.lines().count()), (1, 1));
}
