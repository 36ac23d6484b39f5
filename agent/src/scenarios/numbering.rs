//! Numbers the invocations of a test method, where its framework does not.

use std::hash::BuildHasher;

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_64;

/// It keeps only hashes, since a label may be a whole document.
#[derive(Default)]
pub(super) struct Numbering {
    counts: Mutex<FxHashMap<u64, usize>>,
    labels: Mutex<FxHashMap<(u64, u64), usize>>,
}

/// Its class and its name.
type TestMethod<'a> = (&'a str, &'a str);

impl Numbering {
    /// Counts from 0.
    pub fn next(&self, method: TestMethod<'_>) -> usize {
        let mut counts = self.counts.lock();
        let count = counts.entry(FxBuildHasher.hash_one(method)).or_default();
        std::mem::replace(count, *count + 1)
    }

    /// The same label always has the same number.
    pub fn of_label(&self, method: TestMethod<'_>, label: &str) -> usize {
        let key = (FxBuildHasher.hash_one(method), xxh3_64(label.as_bytes()));
        *self.labels.lock().entry(key).or_insert_with(|| self.next(method))
    }
}
