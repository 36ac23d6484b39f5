//! Links the programs that the shim's evaluator runs.

use anyhow::Result;

use crate::jvm::Jvm;

/// The number by which the evaluator knows a method's name and descriptor.
pub fn selector(_name: &str, _descriptor: &str) -> i64 {
    0
}

/// Called once the shim's classes are defined, before any is initialised.
pub fn bind_natives(_jvm: &Jvm, _defined: &[(&str, crate::jvm::Class<'_>)]) -> Result<()> {
    Ok(())
}
