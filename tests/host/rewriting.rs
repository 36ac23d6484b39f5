//! Code that is hard to rewrite or to record.

use std::fs;

use crate::harness::{Lab, jdks};

const CONSTRUCTORS: &str =
    "Derived.<init>(Base.<init>() Base.<init>()) Derived.reuse() Derived.<init>(Base.<init>(!)!)";

#[test]
fn a_constructor_may_make_objects_before_super_and_super_may_throw() {
    for lab in Lab::each(8) {
        assert_eq!(lab.events("--include Idioms$*", "Idioms constructors").outline(), CONSTRUCTORS);
    }
}

#[test]
fn a_constructor_may_branch_loop_and_throw_before_super() {
    for lab in Lab::each(25) {
        let events = lab.events("--include Prologues$*", "Prologues");
        assert_eq!(events.outline(), "Checked.<init>(Base.<init>() Base.<init>()) Checked.<init>(!)");
    }
}

#[test]
fn classes_from_before_stack_maps_are_watched() {
    for lab in Lab::each(8) {
        for (class, version) in [("Idioms", 49), ("Idioms$Base", 45), ("Idioms$Derived", 48)] {
            let mut bytes = fs::read(lab.jdk.targets().join(format!("{class}.class"))).unwrap();
            bytes[4..8].copy_from_slice(&[0, if version == 45 { 3 } else { 0 }, 0, version]);
            lab.write(&format!("{class}.class"), bytes);
        }
        let arguments = format!("-cp .:{} Idioms constructors", lab.jdk.targets().display());
        assert_eq!(lab.events("--include Idioms$*", &arguments).outline(), CONSTRUCTORS);
    }
}

#[test]
fn methods_near_a_size_limit_run_unprobed_and_are_listed() {
    // An increment is three bytes of code.
    let method = |name, bytes: usize| format!("static int {name}(int x) {{ {} return x; }}", "x++;".repeat(bytes / 3));
    let methods = [method("full", 65_520), method("hot", 7_990), method("small", 30)].concat();
    let main = "public static void main(String[] a) { System.out.println(Big.full(0) + Big.hot(0) + Big.small(0)); }";
    let built = Lab::on(&jdks()[0]);
    built.write("Main.java", format!("class Big {{ {methods} }} public class Main {{ {main} }}"));
    built.run(&format!("{} Main.java", built.jdk.tool("javac"))).expect(0);
    for lab in Lab::each(8) {
        let events = lab.events("--include Big", &format!("-cp {} Main", built.path("").display()));
        assert_eq!(events.outline(), "Big.small()");
        let listed = lab.run("precedent show --classes traces").expect(0).stdout;
        assert!(listed.contains("full(I)I: probes would take it past the limit of 65,535 bytes"), "{listed}");
        assert!(listed.contains("hot(I)I: probes would take it past 8,000 bytes"), "{listed}");
    }
}

#[test]
fn synchronized_code_is_still_compiled() {
    for lab in Lab::each(8) {
        let agent = lab.agent("--mode learn");
        let options = "-Xbatch -XX:-TieredCompilation -XX:CompileThreshold=1000 -XX:+PrintCompilation";
        let only = "-XX:CompileCommand=quiet -XX:CompileCommand=compileonly,*Locks::*";
        let log = lab.run(&format!("java {agent} {options} {only} Idioms locks")).expect(0).stdout;
        assert!(log.contains("Locks::guarded") && log.contains("Locks::whole"), "{log}");
        assert!(!log.contains("SKIPPED") && !log.contains("not compilable"), "{log}");
        assert_eq!(lab.learned("Idioms$Locks.guarded").unwrap()["calls"], 3000);
    }
}

#[test]
fn the_null_arguments_of_a_resumed_suspend_function_are_not_recorded() {
    for lab in Lab::each(8) {
        let events = lab.events("--include Idioms$*", "Idioms suspend");
        for method in ["fetch", "invokeSuspend"] {
            let values = events.first("entry", method)["values"].as_object().unwrap();
            assert!(values.is_empty(), "{values:?}");
        }
        assert!(lab.run("precedent show --classes traces").stdout.contains("it can suspend"));
    }
}

#[test]
fn identity_hashes_shift_the_same_way_in_every_mode() {
    for lab in Lab::each(8) {
        // The main thread's hashes are always this sequence, but where `main` starts in it is a race on JDK 11.
        let sequence = lab.run("java Idioms sequence").stdout;
        let place = |hash: &str| sequence.lines().position(|known| known == hash).unwrap();
        let hashes_used = |verb| {
            let ran = lab.run(&format!("precedent {verb} --include Meter --include Sink -- java Idioms hashes"));
            let printed = ran.expect(0).stdout;
            let places: Vec<usize> = printed.lines().map(place).collect();
            places[1] - places[0]
        };
        let learning = hashes_used("learn");
        assert_eq!([hashes_used("check -o report"), hashes_used("record -o traces")], [learning; 2]);
    }
}
