//! Runs a JVM that may never end, as one with a mutant in it may not.

use anyhow::Result;

use crate::lab::{Finished, Lab};

/// Processor time, so that a busy machine gives the same verdicts. A sound run takes about a second.
const CUT_OFF: [&str; 4] = ["timeout", "120", "prlimit", "--cpu=5"];
/// A loop that fills the heap is a hang too.
const HEAP_LIMIT: [&str; 2] = ["-Xmx256m", "-XX:+ExitOnOutOfMemoryError"];
/// Of a full heap, of `timeout`, and of SIGKILL.
const CUT_OFF_STATUSES: [i32; 3] = [3, 124, 137];

pub fn java_unless_it_hangs(lab: &Lab, arguments: &[&str]) -> Result<Option<Finished>> {
    let finished = lab.run(&[&CUT_OFF[..], &[&lab.tool("java")], &HEAP_LIMIT, arguments].concat())?;
    Ok(Some(finished).filter(|finished| !CUT_OFF_STATUSES.contains(&finished.status)))
}
