//! Where a report goes: standard output, or the file of `-o`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use precedent_options::{Key, Options};
use precedent_store::Replacement;

pub struct Destination(Option<PathBuf>);

impl Destination {
    pub const STANDARD_OUTPUT: Destination = Destination(None);

    /// Only a terminal does, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
    pub fn shows_colour(&self) -> bool {
        self.0.is_none() && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
    }

    /// Fails now if the report could not be written later.
    pub fn of(options: &Options, inputs: &[PathBuf]) -> Result<Destination> {
        let Some(path) = options.path(Key::Output).filter(|path| path != Path::new("-")) else {
            return Ok(Destination(None));
        };
        let is_same =
            |input: &PathBuf| fs::canonicalize(input).is_ok_and(|input| path.canonicalize().ok() == Some(input));
        if inputs.iter().chain([&options.model()]).any(is_same) {
            bail!("the output would overwrite {}, which is being read; name another file with -o", path.display());
        }
        if !is_stream(&path) {
            Replacement::of(&path).map_err(|error| unwritable(&path, error))?;
        }
        Ok(Destination(Some(path)))
    }

    /// A closed pipe is no error.
    pub fn write(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |output: &mut dyn Write| {
            let mut output = BufWriter::new(output);
            write(&mut output).and_then(|()| output.flush())
        };
        let written = match &self.0 {
            None => buffered(&mut io::stdout().lock()),
            Some(path) if is_stream(path) => {
                File::options().append(true).open(path).and_then(|mut file| buffered(&mut file))
            }
            Some(path) => Replacement::of(path).and_then(|file| file.commit_with(buffered)),
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => written.map_err(|error| unwritable(self.0.as_deref().unwrap_or(Path::new("standard output")), error)),
        }
    }
}

/// A device or a pipe, which must not be replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
        || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

fn unwritable(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow!("cannot write to {}: {error}; name a writable file with -o", path.display())
}
