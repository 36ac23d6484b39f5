//! Files as events, for the same analysis that runs inside the JVM.

#![forbid(unsafe_code)]

pub mod daikon;
mod sequences;
mod text;
mod trace;

pub use sequences::{SequenceReader, SequenceSink};
pub use text::text_files;
pub use trace::{Replayed, Trace};
