//! Recording, and learning and checking from what was recorded.

use crate::commands::{finish, signal};
use crate::harness::{Events, Lab};

#[test]
fn the_same_traces_give_the_same_bytes_in_any_order() {
    let lab = Lab::new();
    lab.run("precedent record -o first -- java Bank work").expect(0).saying("1 trace");
    lab.run("precedent record -o second --runs 2 -- java Bank work").expect(0).saying("2 traces");
    lab.run("precedent learn -m at-once first second first").expect(0).saying("in 3 runs");
    lab.run("precedent learn -m in-turn second").expect(0);
    lab.run("precedent learn -m in-turn first").expect(0);
    assert_eq!(lab.read("at-once"), lab.read("in-turn"));
}

#[test]
fn live_and_offline_agree() {
    let lab = Lab::new();
    lab.run("precedent record -o good --component Borders$Lib* -- java Borders calls").expect(0);
    lab.run("precedent learn -m offline good").expect(0);
    lab.run("precedent learn -m live --component Borders$Lib* -- java Borders calls").expect(0);
    assert_eq!(lab.read("offline"), lab.read("live"));

    lab.run("precedent learn -- java Bank work").expect(0);
    lab.run("precedent record -o bad -- java -Dfault=order Bank work").expect(0);
    assert_eq!(lab.findings("bad"), lab.findings("-- java -Dfault=order Bank work"));
}

#[test]
fn a_trace_has_every_whole_event_after_kill_9() {
    let lab = Lab::new();
    let (precedent, jvm) =
        lab.start(&format!("precedent record -o traces -- java Bank {} ready hang", "work ".repeat(9)));
    signal(jvm.parse().unwrap(), libc::SIGKILL);
    finish(precedent).expect(3);
    let events = Events::parse(&lab.run("precedent show traces").expect(0).saying("killed").stdout);
    assert_eq!(events.all("exit", "Receipts.currency").len(), 9 * 180);
    lab.run("precedent learn traces").expect(0);
}

#[test]
fn the_trace_of_a_failed_command_is_not_learned() {
    let lab = Lab::new();
    lab.write("runner", "$JAVA Bank work; exit 1");
    lab.run("precedent record -o traces -- java Bank work exit").expect(3);
    lab.run("precedent record -o traces -- sh runner").expect(3);
    lab.run("precedent learn traces").expect(3).saying("left out 2 JVMs");
}

#[test]
fn a_trace_is_one_private_file() {
    use std::os::unix::fs::PermissionsExt;
    let lab = Lab::new();
    lab.write("both", "$JAVA -version; $JAVA Bank work");
    lab.run("precedent record -o traces -- sh both").expect(0);
    let modes: Vec<u32> =
        lab.files("traces").iter().map(|file| file.metadata().unwrap().permissions().mode()).collect();
    assert_eq!(modes, [0o100600]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let lab = Lab::new();
    lab.run("precedent record -o traces -- java Bank work work").expect(0);
    let (mut show, _) = lab.start("precedent show traces");
    drop(show.stdout.take());
    assert_eq!(finish(show).expect(0).stderr, "");
}

#[test]
fn an_unchanged_argument_is_written_once_and_a_changed_one_again() {
    let lab = Lab::new();
    lab.run("precedent record -o read --include Tallies$Relay -- java Tallies read").expect(0);
    let bytes = std::fs::read(&lab.files("read")[0]).unwrap();
    assert_eq!(String::from_utf8_lossy(&bytes).matches("a title that takes").count(), 1000);

    lab.run("precedent record -o nested --include Tallies$Counter --include Tallies$Relay -- java Tallies nest")
        .expect(0);
    let events = Events::parse(&lab.run("precedent show nested").expect(0).stdout);
    let exits = events.all("exit", ".nest");
    assert!(exits.len() > 2000);
    for exit in exits {
        assert_eq!(exit["values"]["tally.count"].as_i64(), Some(exit["values"]["return"].as_i64().unwrap()), "{exit}");
    }
}
