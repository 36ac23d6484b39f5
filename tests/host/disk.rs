//! A disk that is full at the start, or fills while a trace grows.

use std::fs;

use super::SCOPE;
use crate::harness::{Lab, Ran};

/// The application makes a trace of 30 MB, and then writes 1 MB of its own to the same disk.
fn flood(lab: &Lab, shell: &str, preparation: &str) -> Ran {
    let agent = lab.agent(&format!("--mode record -o disk/traces {SCOPE}"));
    fs::create_dir_all(lab.path("disk")).unwrap();
    lab.write("flood", format!("{preparation} && exec \"$JAVA\" '{agent}' Extremes flood disk/own"));
    lab.run(&format!("{shell} flood"))
}

#[track_caller]
fn goes_on(ran: Ran, cause: &str) {
    let ran = ran.expect(0).saying("precedent: the agent is off").saying(cause);
    assert_eq!((&*ran.stdout, ran.stderr.lines().count()), ("42\n", 1));
}

#[test]
fn a_file_size_limit_stops_only_the_agent() {
    // In blocks of 512 bytes.
    for lab in Lab::each(8) {
        goes_on(flood(&lab, "sh", "ulimit -f 4096"), "cannot reserve its buffer");
        assert!(lab.files("disk/traces").is_empty());
        goes_on(flood(&lab, "sh", "ulimit -f 36000"), "cannot write the trace");
    }
}

#[test]
fn a_trace_leaves_room_on_the_disk_for_the_application() {
    let lab = Lab::new();
    lab.write("mount", "unshare -rm mount -t tmpfs none .");
    if lab.run("sh mount").status != 0 {
        return eprintln!("skipped: this user may not mount a tmpfs");
    }
    for lab in Lab::each(8) {
        for (size, cause) in [("8m", "cannot write a trace in"), ("24m", "cannot write the trace")] {
            goes_on(flood(&lab, "unshare -rm sh", &format!("mount -t tmpfs -o size={size} none disk")), cause);
        }
    }
}
