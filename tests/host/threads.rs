//! Far more threads than the buffer has slots.

use crate::harness::Lab;

#[test]
fn every_call_of_100_000_virtual_threads_is_counted() {
    for lab in Lab::each(21) {
        let calls = lab.calls("--include Meter --include VirtualThreads$Gate", "VirtualThreads 100000");
        assert_eq!((calls["VirtualThreads$Gate.pass"], calls["Meter.<init>"]), (100_000, 100_000));
    }
}

#[test]
fn thousands_of_idle_threads_hold_nobody_up() {
    for lab in Lab::each(8) {
        assert_eq!(lab.calls("--include Meter", "Crowds idle")["Meter.twice"], 1 + 2 * 2000);
    }
}
