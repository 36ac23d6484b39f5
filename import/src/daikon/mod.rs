//! Daikon's `.dtrace` and `.decls` files. The appendix "File formats" of its developer manual describes them.

mod declarations;
pub mod export;
mod files;
mod literals;
mod masking;
mod records;
mod replay;
mod routine;
mod sample;
mod shapes;
mod survey;
mod tree;
mod values;

use std::io;
use std::path::Path;

use anyhow::anyhow;

pub(crate) use files::{Dtrace, is_named_for_daikon};

/// The highest bit of a hashcode that the export made up from a value's content. It is above any real hashcode or
/// address, so the import does not take it for an identity.
const MADE_UP_BIT: u32 = 52;

/// Why a file cannot be read. It never quotes a value, which may be a secret.
enum Fault {
    /// Lines are counted only once there is a fault.
    InRecord {
        offset: usize,
        problem: String,
    },
    AtLine {
        line: u64,
        problem: String,
    },
    Io(io::Error),
}

impl Fault {
    #[cold]
    fn at(offset: usize, problem: impl ToString) -> Fault {
        Fault::InRecord { offset, problem: problem.to_string() }
    }

    fn in_file(self, path: &Path) -> anyhow::Error {
        let path = path.display();
        match self {
            Fault::AtLine { line, problem } => anyhow!("cannot read {path}: line {line}: {problem}"),
            Fault::InRecord { problem, .. } => anyhow!("cannot read {path}: {problem}"),
            Fault::Io(error) => anyhow!("cannot read {path}: {error}"),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::Io(error)
    }
}
