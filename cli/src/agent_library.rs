//! The agent, which the binary carries and unpacks to a private cache.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use precedent_options::Options;
use precedent_store::Replacement;

const LIBRARY: &[u8] = include_bytes!(env!("AGENT_LIBRARY"));

/// The whole `-agentpath:...` argument.
pub fn argument(options: &Options) -> Result<String> {
    let mut failure = None;
    // The JVM takes the first `=` as the end of the path.
    for cache in precedent_os::cache_directory().filter(|cache| !cache.to_string_lossy().contains('=')) {
        match unpack(&cache) {
            Ok(library) => return Ok(format!("-agentpath:{}={}", library.display(), options.to_agent_argument())),
            Err(error) => failure = failure.or(Some(format!(" to {}: {error}", cache.display()))),
        }
    }
    Err(anyhow!("cannot unpack the agent{}; point XDG_CACHE_HOME at a folder of your own", failure.unwrap_or_default()))
}

fn unpack(cache: &Path) -> io::Result<PathBuf> {
    let directory = cache.join(env!("AGENT_HASH"));
    precedent_os::create_private_directory(cache)?;
    precedent_os::create_private_directory(&directory)?;
    let library = directory.join(format!("{DLL_PREFIX}precedent{DLL_SUFFIX}"));
    if !library.metadata().is_ok_and(|metadata| metadata.len() == LIBRARY.len() as u64) {
        Replacement::of(&library)?.commit(LIBRARY)?;
    }
    Ok(library)
}
