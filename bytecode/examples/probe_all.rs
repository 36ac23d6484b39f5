//! Probes every method and marks every call in a directory of classes, to feed `tests/java/tools/Verify.java`.
//!
//! Usage: `cargo run --release -p precedent-bytecode --example probe_all -- INPUT_DIRECTORY OUTPUT_DIRECTORY`

#[path = "../tests/rewriting/corpus.rs"]
mod corpus;

use std::path::PathBuf;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, output] = arguments.as_slice() else {
        anyhow::bail!("usage: probe_all INPUT_DIRECTORY OUTPUT_DIRECTORY");
    };
    print!("{}", corpus::probe_directory(input, output)?);
    Ok(())
}
