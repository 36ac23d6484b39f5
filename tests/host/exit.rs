//! The end of the JVM, of the agent and of the command.

use std::io::Write;

use super::SCOPE;
use crate::commands::finish;
use crate::harness::{Events, Lab};

#[test]
fn shutdown_hooks_are_watched_while_daemon_threads_run_on() {
    for lab in Lab::each(8) {
        assert_eq!(lab.calls(SCOPE, "Crowds daemons")["Meter.add"], 1);
    }
}

#[test]
fn exit_and_halt_keep_their_status_and_leave_a_whole_trace() {
    for lab in Lab::each(8) {
        for (ending, status, outline) in
            [("exit", 4, "Meter.twice() Meter.<init>() Meter.add()"), ("halt", 5, "Meter.twice()")]
        {
            lab.undisturbed(&format!("--mode record -o traces {SCOPE}"), &format!("Crowds {ending}")).expect(status);
            assert_eq!(Events::parse(&lab.run("precedent show traces").expect(0).stdout).outline(), outline);
            assert_eq!(lab.files("traces").len(), 1);
        }
    }
}

#[test]
fn a_panic_is_said_once_on_standard_error_and_the_application_goes_on() {
    for lab in Lab::each(8) {
        let agent = lab.agent(&format!("--mode learn {SCOPE}"));
        let ran = lab.run(&format!("java {agent} Crowds panic panic daemons")).expect(0).saying("a bug of its own");
        assert_eq!((&*ran.stdout, ran.stderr.lines().count()), ("42\nhook 7\n", 1));
    }
    Lab::new().run("precedent learn -- java Crowds panic").expect(2).saying("a bug of its own");
}

#[test]
fn a_daemon_that_outlives_the_command_is_let_go_and_its_later_jvms_are_unwatched() {
    let lab = Lab::new();
    // The daemon keeps the command's input and output, and the command ends once the daemon has started.
    lab.write(
        "build",
        "exec 3<&0; mkfifo out; \"$JAVA\" Crowds serve <&3 >out & exec 4<out; read first <&4; cat <&4 & echo $first",
    );
    let (mut command, first) = lab.start(&format!("precedent record -o traces {SCOPE} -- sh build"));
    let mut input = command.stdin.take().unwrap();
    assert_eq!((&*first, command.wait().unwrap().code()), ("42", Some(0)));
    input.write_all(b"\n").unwrap();
    let ran = finish(command).saying("still runs");
    assert_eq!(ran.stdout, "42\nwatched: false\nhook 7\nchild 0\nhook 7\n");
    assert!(!ran.stderr.contains("the agent is off"), "{ran:#?}");
    let recorded = Events::parse(&lab.run("precedent show traces").expect(0).stdout);
    assert!(recorded.outline().starts_with("Meter.twice()"), "{}", recorded.outline());
}
