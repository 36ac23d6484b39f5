//! False alarms and the model's size on a real test suite.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::lab::{Lab, QUICK_START, fetch_jars, jar_of};

const LIBRARY: &str = "org.apache.commons:commons-text:1.13.0";
const UPGRADE: &str = "org.apache.commons:commons-text:1.13.1";
const TESTS: &str = "org.apache.commons:commons-text:1.13.0:tests";
const TEST_DEPENDENCIES: [&str; 6] = [
    "org.junit.jupiter:junit-jupiter:5.12.2",
    "org.junit.platform:junit-platform-console:1.12.2",
    "org.assertj:assertj-core:3.26.3",
    "org.mockito:mockito-inline:4.11.0",
    "commons-io:commons-io:2.18.0",
    "org.apache.commons:commons-rng-simple:1.6",
];
pub const PATTERN: &str = "org.apache.commons.text.*";
pub const SCOPE: [&str; 2] = ["--component", PATTERN];

const CONSOLE: [&str; 6] = [
    "org.junit.platform.console.ConsoleLauncher",
    "execute",
    "--details=summary",
    // These may use the network, but for the reader's, which take as long as all the rest.
    "--exclude-package=org.apache.commons.text.lookup",
    "--exclude-classname=.*(OssFuzz|Interpolator|FilterReader).*",
    // These fill the heap, go through every locale, or read the library's source tree.
    "--exclude-methodname=.*(OutOfMemory|BuiltIn|localeFormatComparison|testLang708|DuplicatedDeclared).*",
];
const IN_RANDOM_ORDER: [&str; 2] = [
    "--config=junit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$Random",
    "--config=junit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
];
const IN_PARALLEL: [&str; 4] = [
    "--config=junit.jupiter.execution.parallel.enabled=true",
    "--config=junit.jupiter.execution.parallel.mode.classes.default=concurrent",
    "--config=junit.jupiter.execution.parallel.config.strategy=fixed",
    "--config=junit.jupiter.execution.parallel.config.fixed.parallelism=4",
];

const RERUNS: usize = 5;
const LEAST_SCENARIOS: u64 = 1000;
const MOST_MEGABYTES: f64 = 10.0;

pub fn run() -> Result<()> {
    let lab = Lab::on_jdk(17)?;
    let class_path = class_path()?;
    let upgraded = class_path.replace(jar_of(LIBRARY, &class_path)?, jar_of(UPGRADE, &fetch_jars(&[UPGRADE])?)?);

    let plain = lab.java(&launch(&class_path, &[])?)?.succeeded()?;
    let learned =
        lab.precedent(&[&["learn", "--runs", "2"][..], &SCOPE].concat(), &launch(&class_path, &[])?)?.succeeded()?;
    let megabytes = fs::metadata(lab.path("precedent.model"))?.len() as f64 / 1e6;
    learned.stderr.lines().filter(|line| line.starts_with("precedent: ")).for_each(|line| println!("{line}"));
    println!(
        "A run takes {:.1} s of CPU alone, and {:.1} s under learn. The model has {megabytes:.1} MB.",
        plain.cpu_seconds,
        learned.cpu_seconds / 2.0
    );

    let mut checks = vec![("Rerun", launch(&class_path, &[])?); RERUNS];
    checks.push(("In random order", launch(&class_path, &IN_RANDOM_ORDER)?));
    checks.push(("In parallel", launch(&class_path, &IN_PARALLEL)?));
    checks.push(("After the upgrade", launch(&upgraded, &[])?));
    let mut total = 0;
    for (name, java) in checks {
        let (checked, report) = lab.check(&[], &java)?;
        let findings = report["findings"].as_array().context("the report has no findings")?;
        println!(
            "{name}: {} findings in {:.1} s of CPU; scenarios {}",
            findings.len(),
            checked.cpu_seconds,
            report["scenarios"]
        );
        for finding in findings {
            println!("    {}: {}, in {}", finding["method"], finding["summary"], finding["scenarios"][0]);
        }
        let known = report["scenarios"]["known"].as_u64().unwrap_or(0);
        ensure!(known >= LEAST_SCENARIOS, "the target is at least {LEAST_SCENARIOS} known scenarios");
        total += findings.len();
    }
    ensure!(total == 0, "the target is no finding");
    ensure!(megabytes < MOST_MEGABYTES, "the target is a model under {MOST_MEGABYTES} MB");
    Ok(())
}

pub fn class_path() -> Result<String> {
    fetch_jars(&[&[LIBRARY, TESTS][..], &TEST_DEPENDENCIES].concat())
}

/// The arguments of `java`. The `settings` are JUnit's.
pub fn launch<'a>(class_path: &'a str, settings: &[&'a str]) -> Result<Vec<&'a str>> {
    let scan = ["--scan-classpath", jar_of(TESTS, class_path)?];
    Ok([&[QUICK_START, "-cp", class_path][..], &CONSOLE, &scan, settings].concat())
}
