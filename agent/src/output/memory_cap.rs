//! Counts all that the agent allocates, so that it stops before the system kills its host for want of memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

/// The share that a JVM takes for its own heap by default.
static CAP_BYTES: LazyLock<u64> = LazyLock::new(|| precedent_os::memory_limit() / 4);

#[global_allocator]
static ALLOCATOR: Counting = Counting(AtomicUsize::new(0));

pub fn allocated_bytes() -> u64 {
    ALLOCATOR.0.load(Ordering::Relaxed) as u64
}

pub fn ensure_under_cap() -> Result<()> {
    ensure!(
        allocated_bytes() <= *CAP_BYTES,
        "it reached its cap of {} MB, a quarter of the memory that this process may use; narrow its scope or depth",
        *CAP_BYTES >> 20
    );
    Ok(())
}

struct Counting(AtomicUsize);

// SAFETY: each method passes its arguments to the system's allocator, and returns its answer.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Ordering::Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Ordering::Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.0.fetch_add(size.wrapping_sub(layout.size()), Ordering::Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.realloc(block, layout, size) }
    }
}
