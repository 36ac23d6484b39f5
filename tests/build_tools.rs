//! `mvn test` and `gradle test` on the two modules in `suites/modules`, whose builds know nothing of Precedent.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Lab, project, tool};
use crate::manual::blocks;

const ALL_KNOWN: &str = "no findings in 3 calls to 2 of the model's 2 methods; scenarios: 5 known, 0 new, 0 not run";
const PRICES: &str = "core/src/main/java/shop/Prices.java";

/// Stops the daemon, also if the test fails.
struct Daemon<'a>(&'a Lab);

#[test]
fn maven_is_watched_in_forks_and_in_its_own_jvm() {
    let Some(maven) = tool("mvn") else { return };
    let (lab, maven) = (modules(), format!("{} --quiet --batch-mode", maven.display()));
    // In this phase, one module sees the other as a jar.
    lab.run(&format!("precedent learn -- {maven} package")).expect(0).saying("2 tests passed");
    assert_learned_both_modules(&lab);
    let coverage = lab.read("app/target/site/jacoco/jacoco.csv");
    assert!(coverage.contains("app,shop,Cart,0,5,"), "{coverage}");

    let [properties, configuration] = &blocks("docs/ci.md", "xml")[..] else { panic!("the snippets have changed") };
    let surefire = "<version>3.6.1</version>";
    let pom = lab.read("pom.xml").replace("<properties>", properties.trim_end().trim_end_matches("</properties>"));
    lab.write("pom.xml", pom.replace(surefire, &format!("{surefire}{configuration}")));
    fs::remove_file(lab.path("app/target/jacoco.exec")).unwrap();
    lab.run(&format!("{maven} package -Dprecedent.agent={}", lab.agent("--mode learn -m tests.model"))).expect(0);
    assert!(lab.read("tests.model").contains("shop.CartTest.sums") && lab.path("app/target/jacoco.exec").exists());
    assert_eq!(lab.read("app/target/site/jacoco/jacoco.csv"), coverage);

    lab.run(&format!("precedent learn -- {maven} test -DforkCount=2 -DreuseForks=false")).expect(0);
    lab.run(&format!("precedent check -- {maven} test -DforkCount=0")).expect(0).saying(ALL_KNOWN);
    assert_finds_a_changed_price(&lab, &format!("{maven} test"));
}

/// Its daemon outlives each command, and keeps the environment of the one that started it.
#[test]
fn gradle_is_watched_through_its_daemon_and_only_when_asked() {
    let (Some(gradle), Some(jars)) = (tool("gradle"), tool("junit-6")) else { return };
    let lab = modules();
    fs::copy(jars, lab.path("class-path")).unwrap();
    let home = gradle.display();
    lab.write("build.sh", format!("JAVA_HOME={home}/lib/jvm exec {home}/bin/gradle --offline -g gradle-home \"$@\""));
    let _daemon = Daemon(&lab);

    lab.run("precedent learn --runs 2 -- sh build.sh test").expect(0).saying("4 tests passed");
    assert_learned_both_modules(&lab);

    let plain = lab.run("sh build.sh test --info").expect(0).stdout;
    assert!(plain.contains("Starting process 'Gradle Test Executor") && !plain.contains("agentpath"), "{plain}");
    let skipped = lab.run("sh build.sh test").expect(0).stdout;
    assert!(skipped.contains(":app:test UP-TO-DATE"), "{skipped}");
    lab.run("precedent check -- sh build.sh test").expect(0).saying(ALL_KNOWN);
    lab.run("precedent check -- sh build.sh cleanTest test").expect(0).saying(ALL_KNOWN);

    lab.write("build.gradle", lab.read("build.gradle") + &blocks("docs/ci.md", "groovy")[0]);
    for runs in [2, 4] {
        lab.run(&format!("sh build.sh test -PprecedentAgent={}", lab.agent("--mode learn -m tests.model"))).expect(0);
        assert!(lab.read("tests.model").contains(&format!("\nruns {runs}\n")));
    }

    // This daemon never had the agent.
    lab.run("sh build.sh --stop").expect(0);
    lab.run("sh build.sh help").expect(0);
    assert_finds_a_changed_price(&lab, "sh build.sh test");
}

fn modules() -> Lab {
    let lab = Lab::new();
    lab.run(&format!("cp -R {}/. .", project("tests/suites/modules").display())).expect(0);
    lab
}

#[track_caller]
fn assert_learned_both_modules(lab: &Lab) {
    let model: Value = serde_json::from_str(&lab.run("precedent show --format json").expect(0).stdout).unwrap();
    let scenarios =
        ["shop.CartTest", "shop.CartTest.sums", "shop.PricesTest", "shop.PricesTest.pricesTea", "test runner"];
    assert_eq!(model["scenarios"], json!(scenarios));
    let calls = |method| lab.learned(method).unwrap()["calls"].as_u64().unwrap() / model["runs"].as_u64().unwrap();
    assert_eq!([calls("shop.Cart.total"), calls("shop.Prices.of")], [1, 2]);
}

#[track_caller]
fn assert_finds_a_changed_price(lab: &Lab, command: &str) {
    lab.write(PRICES, lab.read(PRICES).replace("100", "101"));
    let findings = lab.findings(&format!("-- {command}"));
    assert_eq!(findings[0]["method"], "shop.Prices.of", "{findings:#?}");
    assert_eq!(findings[0]["scenarios"], json!(["shop.CartTest.sums", "shop.PricesTest.pricesTea"]));
}

impl Drop for Daemon<'_> {
    fn drop(&mut self) {
        self.0.run("sh build.sh --stop");
    }
}
