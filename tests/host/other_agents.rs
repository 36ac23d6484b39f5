//! Beside a Java agent that transforms the same classes.

use crate::harness::Lab;

#[test]
fn in_either_order_the_other_sees_the_original_bytes_and_may_retransform_and_redefine() {
    for lab in Lab::each(8) {
        lab.write("manifest", "Premain-Class: OtherAgent\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n");
        lab.run(&format!("{} cfm other.jar manifest", lab.jdk.tool("jar"))).expect(0);
        for order in ["AGENT -javaagent:other.jar", "-javaagent:other.jar AGENT"] {
            let events = lab.events("--include Meter", &format!("{order} OtherAgent"));
            assert_eq!(events.outline(), format!("Meter.<init>(){}", " Meter.add()".repeat(4)), "{order}");
            let totals: Vec<_> = events.all("exit", "add").iter().map(|exit| &exit["values"]["return"]).collect();
            assert_eq!(totals, [1, 3, 6, 10]);
        }
    }
}
