//! Counts the bytes that are read from input files, for a progress bar.

use std::fs::File;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};

static BYTES: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Tracked(pub File);

/// By all threads, so far.
pub fn bytes_read() -> u64 {
    BYTES.load(Ordering::Relaxed)
}

impl Read for Tracked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = BYTES.fetch_add(count as u64, Ordering::Relaxed))
    }
}
