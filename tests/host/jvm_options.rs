//! Collectors, object layouts and restrictions.

use super::SCOPE;
use crate::harness::Lab;

/// The agent finds a field, and the application's output is unchanged.
fn works_with(lab: &Lab, options: &str) {
    let events = lab.events(SCOPE, &format!("{options} Loaders 2"));
    assert_eq!(events.first("exit", "Meter.add")["values"]["this.getTotal()"], 2, "{options}");
}

/// Not every build of a JDK has every collector, or an archive of classes.
fn where_supported(options: &[&str]) {
    for lab in Lab::each(8) {
        let is_supported = |options: &&&str| lab.run(&format!("java {options} -version")).status == 0;
        options.iter().filter(is_supported).for_each(|options| works_with(&lab, options));
    }
}

#[test]
fn every_collector_works() {
    where_supported(&["-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC", "-XX:+UseZGC", "-XX:+UseShenandoahGC"]);
}

#[test]
fn every_object_layout_and_the_interpreter_work() {
    where_supported(&["-XX:-UseCompressedOops", "-XX:+UseCompactObjectHeaders", "-Xint"]);
}

#[test]
fn class_data_sharing_stays_on_without_a_warning() {
    where_supported(&["-Xshare:on"]);
}

#[test]
fn unsafe_and_native_access_may_be_denied() {
    for lab in Lab::each(24) {
        works_with(&lab, "--sun-misc-unsafe-memory-access=deny --illegal-native-access=deny");
    }
}

#[test]
fn a_security_manager_needs_no_grant() {
    for lab in Lab::each(8).filter(|lab| lab.jdk.release < 24) {
        let events = lab.events("", "-Djava.security.manager Loaders generated");
        assert_eq!(events.taken("generated")["value.size()"], 2);
    }
}
