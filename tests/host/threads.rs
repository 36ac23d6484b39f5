//! Far more threads than the buffer has slots.

use crate::harness::Lab;

#[test]
fn every_call_of_100_000_virtual_threads_is_counted() {
    for lab in Lab::each(21) {
        let calls = lab.calls("--include Meter --include VirtualThreads$Gate", "VirtualThreads 100000");
        assert_eq!((calls["VirtualThreads$Gate.pass"], calls["Meter.<init>"]), (100_000, 100_000));
    }
}

/// They contend for the table of identities in the middle of their events. The limit only ends a deadlock.
#[test]
fn virtual_threads_that_wait_in_the_agent_keep_their_carriers() {
    for lab in Lab::each(21) {
        let (java, carriers) = (lab.jdk.tool("java"), "-Djdk.virtualThreadScheduler.parallelism=8");
        let rush = format!("timeout --signal KILL 300 {java} {carriers} VirtualThreads 50000 rush");
        lab.run(&format!("precedent learn --include VirtualThreads$Ticket -- {rush}")).expect(0).saying("400000 calls");
    }
}

#[test]
fn thousands_of_idle_threads_hold_nobody_up() {
    for lab in Lab::each(8) {
        assert_eq!(lab.calls("--include Meter", "Crowds idle")["Meter.twice"], 1 + 2 * 2000);
    }
}
