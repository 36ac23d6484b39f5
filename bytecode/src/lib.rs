//! Class bytes in, class bytes and facts out.
//!
//! - `classfile` reads classes without copying them.
//! - `edit` inserts code into a method and relocates all that refers to an offset. It knows nothing of probes.
//! - `survey` finds what code reads and changes.
//! - `probes` decides what code goes where.
//! - `hooks` makes a test framework say what it runs, and `arguments` adds to those of a `main` method.
//! - `branches` adds the probes of `--branches`.
//! - `agent_probes` and `getter` read code that agents may have rewritten.
//! - `program` compiles such code for the evaluator of getters.
//!
//! No class is ever loaded, no member is added, and malformed bytes give an error, never a panic.
//! "JVMS" is the Java Virtual Machine Specification.

#![forbid(unsafe_code)]

mod agent_probes;
mod arguments;
mod branches;
mod classfile;
mod code_hash;
mod edit;
mod error;
mod getter;
mod hooks;
mod probes;
pub mod program;
mod survey;

pub use arguments::prepend_argument;
pub use branches::{Branched, MAX_ROUTINES, insert_branch_probes};
pub use classfile::class::Class;
pub use classfile::method::Method;
pub use classfile::pool::Pool;
pub use classfile::{access, descriptor};
pub use code_hash::{code_hash, getter_hashes};
pub use error::{Malformed, SkipReason};
pub use getter::{FieldRef, plain_getter};
pub use hooks::{Hook, insert_hooks};
pub use probes::abi::PROBE_CLASS;
pub use probes::facts::MethodFacts;
pub use probes::policy::{Border, Invocation, InvokeKind, Policy};
pub use probes::{Rewritten, Skipped, insert_probes};
pub use survey::structure_hash;
