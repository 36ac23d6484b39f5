//! Runs the independent parts of a study side by side.

use std::sync::Mutex;
use std::thread;

use anyhow::Result;

/// Each job starts JVMs, which have threads of their own.
const JOBS_AT_A_TIME: usize = 2;

/// The results come in the order of `parts`. All parts run even if one fails.
pub fn run_side_by_side<Part: Sync, Done: Send>(
    parts: &[Part],
    run: impl Fn(&Part) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let waiting = Mutex::new(parts.iter().enumerate());
    let take = || waiting.lock().expect("taking a part cannot panic").next();
    let work = || std::iter::from_fn(take).map(|(index, part)| (index, run(part))).collect::<Vec<_>>();
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..JOBS_AT_A_TIME).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a job panicked")).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
