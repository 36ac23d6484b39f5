//! `diagnose` ranks the places that may be at fault. Here each JVM is one scenario, which passes by its exit status.

use serde_json::{Value, json};

use crate::harness::Lab;

const PRICES: &str = "class Prices {
    static int discount(int units) {
        if (units > 10) {
            return 5;
        }
        return 0;
    }

    static int postage(int units) {
        return units > 3 ? 2 : 1;
    }
}

class Quote {
    public static void main(String[] arguments) {
        int units = Integer.parseInt(arguments[0]);
        int total = Prices.postage(units) + Prices.discount(units);
        System.exit(Math.abs(total - Integer.parseInt(arguments[1])));
    }
}
";

/// Each case is a number of units and the total that it should give. Ten units should get the discount.
fn suite(cases: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.write("Prices.java", PRICES);
    lab.run("javac -g -d . Prices.java").expect(0);
    lab.write("suite", cases.iter().map(|case| format!("java -cp . Quote {case}\n")).collect::<String>());
    lab
}

#[test]
fn the_faulty_method_comes_first_with_its_source_line() {
    let lab = suite(&["1 1", "5 2", "10 7", "20 7"]);
    let report = lab.run("precedent diagnose --format json -- sh suite").expect(1).stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    let first = &report["findings"][0];
    assert_eq!(json!([first["method"], first["line"]]), json!(["Prices.discount", 3]));
    assert_eq!((&first["source"], &first["scenarios"]), (&json!("if (units > 10) {"), &json!(["Quote 10 7"])));
    assert_eq!(report["failing_tests"], json!([{"name": "Quote 10 7", "is_flagged": true}]));
    assert!(!lab.path("precedent.model").exists());
}

#[test]
fn it_says_when_no_test_failed_or_none_passed() {
    suite(&["1 1", "20 7"]).run("precedent diagnose -- sh suite").expect(0).saying("no test failed");
    suite(&["10 7"]).run("precedent diagnose -- sh suite").expect(2).saying("no test passed");
}
