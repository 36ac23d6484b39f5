//! Permissions, locks and disk blocks.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

/// In bytes.
pub struct DiskSpace {
    pub available: u64,
    pub total: u64,
}

/// A new file that only its owner can read.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)
}

/// Makes the directory if need be, and refuses one in which another user could have put something.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    let metadata = path.symlink_metadata()?;
    if metadata.uid() != user_id() || metadata.mode() & 0o022 != 0 {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "other users can write to it"));
    }
    Ok(())
}

/// The places for this user's cache, best first.
pub fn cache_directory() -> impl Iterator<Item = PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = chosen.or_else(|| Some(std::env::home_dir()?.join(".cache"))).map(|cache| cache.join("precedent"));
    usual.into_iter().chain([std::env::temp_dir().join(format!("precedent-{}", user_id()))])
}

/// Excludes other processes that lock it, until the result is dropped. It leaves no lock file behind.
pub fn lock_directory(path: &Path) -> io::Result<File> {
    let directory = File::open(path)?;
    directory.lock()?;
    Ok(directory)
}

/// A store into a mapped file that has no block for it is a SIGBUS once the disk is full.
#[cfg(target_os = "linux")]
pub fn reserve_blocks(file: &File, bytes: usize) -> io::Result<()> {
    // SAFETY: the descriptor is open for as long as `file` is borrowed.
    match unsafe { libc::posix_fallocate(file.as_raw_fd(), 0, bytes as libc::off_t) } {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code)),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn reserve_blocks(mut file: &File, bytes: usize) -> io::Result<()> {
    io::Write::write_all(&mut file, &vec![0; bytes])
}

/// Of the file system that holds the file.
#[allow(clippy::unnecessary_cast, reason = "the fields are narrower on other systems")]
pub fn disk_space(file: &File) -> io::Result<DiskSpace> {
    // SAFETY: all zeros is a valid `statvfs`, and the descriptor is open for as long as `file` is borrowed.
    let facts = unsafe {
        let mut facts: libc::statvfs = std::mem::zeroed();
        if libc::fstatvfs(file.as_raw_fd(), &mut facts) != 0 {
            return Err(io::Error::last_os_error());
        }
        facts
    };
    let bytes = |blocks| (blocks as u64).saturating_mul(facts.f_frsize as u64);
    Ok(DiskSpace { available: bytes(facts.f_bavail), total: bytes(facts.f_blocks) })
}

fn user_id() -> u32 {
    // SAFETY: it takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}
