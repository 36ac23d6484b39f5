//! The JVM's own verifier judges the rewriter on the JDK's classes.

use std::env;
use std::process::Command;

use tempfile::TempDir;

use crate::corpus::probe_directory;
use crate::handmade::op::{POP, RETURN};
use crate::handmade::{Body, Handmade};
use crate::jvm::{PROBE, TOOLS, execute, succeed};

#[test]
fn all_of_java_base_verifies_with_every_probe() {
    let (plain, probed) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    succeed(Command::new("java").arg("-cp").arg(&*TOOLS).arg("ExtractJavaBase").arg(plain.path()));
    let summary = probe_directory(plain.path(), probed.path()).unwrap();
    assert!(summary.classes > 5_000 && summary.skipped.values().sum::<usize>() * 1_000 < summary.methods, "{summary}");

    let path = env::join_paths([probed.path(), &PROBE]).unwrap();
    let has_modules = execute(Command::new("java").arg("--list-modules")).success;
    let option = if has_modules { "--patch-module=java.base=" } else { "-Xbootclasspath/p:" };
    let mut java = Command::new("java");
    java.arg(format!("{option}{}", path.display()))
        .args(["-Xverify:all", "-XX:TieredStopAtLevel=1", "-cp"])
        .arg(&*TOOLS);
    let output = succeed(java.arg("Verify").arg(probed.path()));
    assert_eq!(
        output.stdout.trim(),
        format!("{} verified, 0 rejected, 0 not linked", summary.classes),
        "{}",
        output.stderr
    );
}

#[test]
fn the_driver_rejects_a_broken_class() {
    let mut class = Handmade::new(52);
    class.main(Body { code: &[POP, RETURN], ..Body::default() });
    let program = class.program();
    let class_path = env::join_paths([&TOOLS, program.directory.path()]).unwrap();
    let output = execute(Command::new("java").arg("-cp").arg(class_path).arg("Verify").arg(program.directory.path()));
    assert_eq!((output.success, output.stdout.trim()), (false, "0 verified, 1 rejected, 0 not linked"));
}
