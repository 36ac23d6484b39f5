//! Commands that fail, start several JVMs, or are stopped.

use std::process::Child;

use crate::harness::{Lab, Ran};

pub fn signal(process: u32, signal: i32) {
    // SAFETY: it touches no memory.
    assert_eq!(unsafe { libc::kill(process as i32, signal) }, 0);
}

pub fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

#[test]
fn several_jvms_are_one_run_with_one_report() {
    let lab = Lab::new();
    lab.write("both", "mkdir -p elsewhere; (cd elsewhere; $JAVA $1 Bank work a) & $JAVA $1 Bank work b; wait");
    lab.run("precedent learn -- sh both").expect(0).saying("in 1 run;");
    assert_eq!(lab.learned("Bank$Teller.pay").unwrap()["calls"], 400);
    assert!(lab.findings("-- sh both -Dfault=constant").is_empty());
    let findings = lab.findings("-- sh both -Dfault=null");
    assert_eq!((findings.len(), &findings[0]["count"]), (1, &2.into()));
    assert_eq!(findings[0]["scenarios"], serde_json::json!(["Bank work a", "Bank work b"]));
}

#[test]
fn nothing_is_learned_from_what_failed() {
    let lab = Lab::new();
    lab.write("runner", "$JAVA Bank work; exit 1");
    for command in ["java Bank work exit", "java Bank work crash", "sh runner"] {
        lab.run(&format!("precedent learn -- {command}")).expect(3).saying("learned nothing");
        assert!(!lab.path("precedent.model").exists());
    }
    lab.write("mixed", "$JAVA -Dfault=null Bank work exit; $JAVA Bank work");
    lab.run("precedent learn -- sh mixed").expect(0).saying("left out 1 JVM");
    assert_eq!(lab.findings("-- java -Dfault=null Bank work").len(), 1);
}

#[test]
fn a_failed_check_exits_with_3_unless_it_has_findings() {
    let lab = Lab::new();
    lab.run("precedent learn -- java Bank work").expect(0);
    lab.run("precedent check -- java Bank work exit").expect(3).saying("exit status 4");
    lab.run("precedent check -- java -Dfault=null Bank work exit").expect(1);
}

#[test]
fn what_a_server_did_is_kept_when_it_is_stopped() {
    for (command, stop) in [("java Bank work ready hang", libc::SIGINT), ("sh server", libc::SIGTERM)] {
        let lab = Lab::new();
        lab.write("server", "$JAVA Bank work ready hang; echo the shell goes on");
        let (precedent, _) = lab.start(&format!("precedent learn --runs 5 -- {command}"));
        signal(precedent.id(), stop);
        finish(precedent).expect(0).saying("in 1 run;");
        assert_eq!(lab.learned("Bank$Teller.pay").unwrap()["calls"], 200);
    }
}

#[test]
fn halting_loses_nothing() {
    for lab in Lab::each(8) {
        lab.run("precedent learn -- java Bank work halt").expect(0);
        assert_eq!(lab.learned("Bank$Teller.pay").unwrap()["calls"], 200);
    }
}

#[test]
fn a_killed_jvm_is_no_all_clear() {
    let lab = Lab::new();
    lab.run("precedent learn -- java Bank work").expect(0);
    let (precedent, jvm) = lab.start("precedent check -- java Bank work ready hang");
    signal(jvm.parse().unwrap(), libc::SIGKILL);
    finish(precedent).expect(2).saying("delivered nothing");
}

#[test]
fn input_and_the_users_tool_options_pass_through() {
    let lab = Lab::new();
    lab.write("input", "A");
    std::fs::create_dir(lab.path("a folder")).unwrap();
    let mut command = lab.command("precedent learn -- java Bank work wait");
    command.stdin(std::fs::File::open(lab.path("input")).unwrap()).env("JAVA_TOOL_OPTIONS", "-Dfault=order");
    command.env("TMPDIR", lab.path("a folder")).env("XDG_CACHE_HOME", lab.path("a folder"));
    assert_eq!(Ran::from(command.output().unwrap()).expect(0).stdout, "65\n");
    assert!(lab.learned("Bank$Audit.note").is_none());
}
