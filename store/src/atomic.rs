//! Replaces a file so that a reader sees the old one or the new one, whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

/// Making one shows that the file can be written, before any work is done for it.
pub struct Replacement {
    path: PathBuf,
    temporary: NamedTempFile,
}

impl Replacement {
    pub fn of(path: &Path) -> io::Result<Replacement> {
        // A symbolic link stays one.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let permissions = match File::options().append(true).open(&path) {
            Ok(file) => Some(file.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // Made by `File`, so that the user's umask decides who can read it.
        let directory = path.parent().unwrap_or(&path);
        let temporary = Builder::new().prefix(".precedent").make_in(directory, |path| File::create_new(path))?;
        permissions.map(|permissions| temporary.as_file().set_permissions(permissions)).transpose()?;
        Ok(Replacement { path, temporary })
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn commit(self, bytes: &[u8]) -> io::Result<()> {
        self.commit_with(|file| file.write_all(bytes))
    }

    /// For a file that is soon written again, and need not outlast a power cut.
    pub fn commit_unsynced(mut self, bytes: &[u8]) -> io::Result<()> {
        self.temporary.write_all(bytes)?;
        self.persist()
    }

    pub fn commit_with(mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        write(self.temporary.as_file_mut())?;
        self.temporary.as_file().sync_data()?;
        self.persist()
    }

    fn persist(self) -> io::Result<()> {
        self.temporary.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}
