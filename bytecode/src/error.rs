//! Why a class cannot be read, and why a method cannot be rewritten.

use thiserror::Error;

/// The bytes break the class file format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Error)]
#[error("malformed class file: {0}")]
pub struct Malformed(pub(crate) &'static str);

/// Why a method was left as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Error)]
pub enum SkipReason {
    #[error("probes would take it past 8,000 bytes, and the JVM would stop compiling it")]
    CompileLimit,
    #[error("probes would take it past the limit of 65,535 bytes of code")]
    CodeTooLong,
    #[error("probes would stretch one of its jumps past 32,767 bytes")]
    JumpTooFar,
    #[error("its class has no room for more constants")]
    PoolFull,
    #[error("it has no room for more local variables, stack slots or table entries")]
    MethodFull,
    #[error("the constructor treats `this` in a way that no exception handler can cover")]
    UnusualConstructor,
    #[error("probes in an empty finalize() would make the JVM finalize every instance")]
    EmptyFinalizer,
    #[error(transparent)]
    Malformed(#[from] Malformed),
}
