//! One vocabulary for flags, `precedent.toml` keys and agent options, and the scope that they describe.

#![forbid(unsafe_code)]

mod options;
mod pattern;
mod scope;
mod target;
mod vocabulary;

pub use options::{Input, Mode, OptionError, Options, nearest};
pub use pattern::Pattern;
pub use scope::{Component, MAX_DEPTH, PlugIns, Scope};
pub use target::Target;
pub use vocabulary::{FORMATS, Key, Spec, VOCABULARY, ValueKind, Verb};
