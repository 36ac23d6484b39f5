//! Values that have no end, or do not hold still.

use super::SCOPE;
use crate::harness::Lab;

#[test]
fn cyclic_and_million_element_arguments_make_small_events() {
    for lab in Lab::each(8) {
        let events = lab.events(SCOPE, "-Xms256m -XX:+UseSerialGC Extremes huge");
        for (label, size) in [("cycle", 2), ("list", 1_000_000), ("map", 1_000_000), ("array", 1_000_000)] {
            assert_eq!(events.taken(label)["value.size()"], size, "{label}");
        }
        assert!(lab.files("traces")[0].metadata().unwrap().len() < 20_000);
    }
}

#[test]
fn a_collection_may_change_while_it_is_read() {
    for lab in Lab::each(8) {
        assert_eq!(lab.calls(SCOPE, "Extremes changing")["Sink.take"], 1500);
    }
}
