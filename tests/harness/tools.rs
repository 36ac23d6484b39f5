//! The test frameworks and build tools that `scripts/install-test-tools` installs.

use std::env;
use std::io::Write;
use std::path::PathBuf;

/// Where the scripts install things.
pub fn development_cache() -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map_or_else(|| env::home_dir().unwrap().join(".cache"), PathBuf::from);
    cache.join("precedent-dev")
}

/// If it is not there, this says so, and the test is to do without.
pub fn tool(name: &str) -> Option<PathBuf> {
    let path = development_cache().join("tools").join(name);
    if !path.exists() {
        // Past the test runner's capture, so that it is always said.
        drop(writeln!(std::io::stderr(), "skipping a test with {name}; scripts/install-test-tools installs it"));
    }
    path.exists().then_some(path)
}
