//! Class loaders, modules and generated classes.

use std::fs;

use super::SCOPE;
use crate::harness::Lab;

#[test]
fn a_watched_loader_that_delegates_only_java_and_names_no_class_works() {
    for lab in Lab::each(8) {
        let events = lab.events("--include Meter --include Loaders$Isolating", "Loaders 1");
        assert_eq!(events.first("exit", "Meter.add")["values"]["return"], 2);
        assert_eq!(events.first("entry", "Isolating.loadClass")["values"]["name"], "Meter");
    }
}

#[test]
fn loaders_are_collected_after_redeploys() {
    for lab in Lab::each(8) {
        let ran = lab.undisturbed(&format!("--mode learn --depth 5 {SCOPE}"), "Loaders 50").expect(0);
        assert!(ran.stdout.ends_with("loaders left: 0\n"), "{ran:#?}");
    }
}

#[test]
fn generated_classes_are_left_alone_even_when_everything_is_included() {
    for lab in Lab::each(8) {
        let calls = lab.calls("--include *", "Loaders generated");
        assert_eq!(calls["Meter.twice"], 40);
        let is_written =
            |method: &String| ["Loaders.", "Meter.", "Sink."].iter().any(|class| method.starts_with(class));
        assert!(calls.keys().all(is_written), "{calls:?}");
    }
}

#[test]
fn a_hidden_class_is_left_alone() {
    for lab in Lab::each(25) {
        assert_eq!(lab.events(SCOPE, "Prologues hidden").outline(), "Sink.take()");
    }
}

#[test]
fn a_named_module_is_watched_and_gains_no_access_to_the_jdk() {
    let Some(built) = Lab::each(9).next() else { return };
    fs::create_dir(built.path("app")).unwrap();
    built.write("module-info.java", "module app {}");
    built.write(
        "app/Main.java",
        r#"package app; public class Main { public static void main(String[] a) {
            Module base = Object.class.getModule();
            System.out.println(base.isExported("jdk.internal.misc", Main.class.getModule()));
            System.out.println(base.isExported("jdk.internal.misc", Main.class.getClassLoader().getUnnamedModule()));
        } }"#,
    );
    built.run(&format!("{} -d out module-info.java app/Main.java", built.jdk.tool("javac"))).expect(0);
    for lab in Lab::each(9) {
        let events = lab.events("", &format!("-p {} -m app/app.Main", built.path("out").display()));
        assert_eq!(events.outline(), "app.Main.main()");
    }
}
