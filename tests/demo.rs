//! The README's demo.

use std::path::Path;

use crate::harness::{Lab, Ran, project};

#[test]
fn the_demo_reports_the_four_faults_and_nothing_else() {
    let lab = Lab::new();
    let java = lab.jdk.tool("java");
    let path = format!("{}:{}", Path::new(&java).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut demo = lab.command("bash");
    demo.arg(project("examples/demo")).env("PRECEDENT", env!("CARGO_BIN_EXE_precedent")).env("PATH", path);
    let report = Ran::from(demo.output().unwrap()).expect(0).saying("4 findings").stdout;
    for summary in [
        "Cart.quantityOf was skipped before Cart.put, in Storefront.purchase",
        "Catalog.<init> was added",
        "Settings.currency returned \"USD\"",
        "Catalog.describe returned null",
    ] {
        assert!(report.contains(summary), "{report}");
    }
}
