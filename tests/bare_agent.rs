//! The agent without the command line around it.

use std::time::{Duration, Instant};

use crate::commands::{finish, signal};
use crate::harness::{Events, Lab};

#[test]
fn it_learns_into_the_model_also_from_jvms_side_by_side() {
    let lab = Lab::new();
    let java = format!("$JAVA {} Bank work", lab.agent("--mode learn"));
    lab.write("many", format!("{java} & {java} & {java} exit & {java}; wait"));
    assert_eq!(lab.run("sh many").expect(0).stderr, "");
    assert_eq!(lab.learned("Bank$Teller.pay").unwrap()["calls"], 3 * 200);
}

#[test]
fn it_appends_a_finding_while_the_jvm_still_runs() {
    let lab = Lab::new();
    lab.run("precedent learn -- java Bank work").expect(0);
    let agent = lab.agent("--mode check -o findings.jsonl");
    let (jvm, _) = lab.start(&format!("java {agent} -Dfault=null Bank work ready hang"));
    let deadline = Instant::now() + Duration::from_secs(60);
    while !lab.read("findings.jsonl").ends_with('\n') && Instant::now() < deadline {
        std::thread::yield_now();
    }
    signal(jvm.id(), libc::SIGKILL);
    finish(jvm);
    assert_eq!(Events::parse(&lab.read("findings.jsonl")).0[0]["method"], "Bank$Receipts.issue");
}

#[test]
fn when_it_cannot_work_it_says_so_once_and_the_application_goes_on() {
    let lab = Lab::new();
    let plain = lab.run("java Borders calls");
    let library = lab.agent("").split_once('=').unwrap().0.to_owned();
    for (options, cause) in [
        ("mode=check", "there is no model"),
        ("mode=learn,dept=2", "the nearest is 'depth'"),
        ("mode=learn,model=/dev/null/m", "cannot read the model"),
        ("mode=record,output=/dev/null/traces", "cannot write a trace"),
        ("mode=learn,include=Nothing", "matched no class"),
    ] {
        let ran = lab.run(&format!("java {library}={options} Borders calls")).expect(0).saying(cause);
        assert_eq!((&ran.stdout, ran.stderr.lines().count()), (&plain.stdout, 1));
    }
}
