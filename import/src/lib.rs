//! Files as events, for the same analysis that runs inside the JVM.

#![forbid(unsafe_code)]

pub mod daikon;
mod logs;
mod sequences;
mod text;
mod trace;
mod tracked;

pub use logs::{LogFiles, LogOptions, log_lines, read_logs};
pub use sequences::{SequenceReader, SequenceSink};
pub use text::text_files;
pub use trace::{Replayed, Trace};
pub use tracked::bytes_read;
