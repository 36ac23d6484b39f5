//! The table in which the shim looks up what to record for a method. The shim's `Plan` reads its words.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use memmap2::{MmapOptions, MmapRaw};

/// Only the pages that are used take memory.
const MAX_METHODS: usize = 1 << 22;

pub struct Plans(MmapRaw);

#[derive(Clone, Copy)]
pub struct Plan {
    /// 0 for a callback.
    pub component: u32,
    pub depth: u8,
    pub has_values: bool,
    pub has_collections: bool,
    pub is_initializer: bool,
}

impl Plans {
    pub fn new() -> io::Result<Plans> {
        Ok(Plans(MmapOptions::new().len(MAX_METHODS * size_of::<u64>()).map_anon()?.into()))
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    pub fn set(&self, method: u32, plan: Plan) -> Result<()> {
        ensure!((method as usize) < MAX_METHODS, "more than {MAX_METHODS} methods are in scope; narrow it");
        let flags = u64::from(plan.has_values) << 5
            | u64::from(plan.has_collections) << 6
            | u64::from(plan.is_initializer) << 7;
        // SAFETY: the word is aligned and inside the mapping, and no other Rust code accesses it.
        let word = unsafe { AtomicU64::from_ptr(self.0.as_mut_ptr().cast::<u64>().add(method as usize)) };
        word.store(u64::from(plan.component) << 8 | flags | u64::from(plan.depth), Ordering::Release);
        Ok(())
    }
}
