//! Which of a library's getters its callers use.
//!
//! A library's insides may change freely, and its getters lead into them: `mapper.getFactory().getParserFeatures()`. So
//! past an object's own members, only what some caller has asked for counts as behaviour.

use rustc_hash::FxHashSet;

use crate::Model;

/// How far a stream was read depends on the size of the reader's buffer.
pub(crate) const STREAM_POSITION: &str = "position";

pub(crate) struct Asked(FxHashSet<String>);

impl Asked {
    pub fn of(model: &Model) -> Asked {
        let getters = model.methods.keys().filter(|key| key.descriptor.starts_with("()"));
        Asked(getters.map(|key| key.name.clone()).collect())
    }

    /// `member` is an inspector's name. Reading a field leaves no trace, so any may have been read.
    pub fn covers(&self, member: &str) -> bool {
        member.strip_suffix("()").is_none_or(|getter| self.0.contains(getter))
    }
}
