//! Which of a library's getters its callers use.
//!
//! A library's insides may change freely, and its getters lead into them: `mapper.getFactory().getParserFeatures()`. So
//! past an object's own members, only what some caller has asked for counts as behaviour.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::Model;

/// How far a stream was read depends on the size of the reader's buffer.
pub(crate) const STREAM_POSITION: &str = "position";

pub(crate) struct Asked {
    getters: FxHashSet<String>,
    /// Inspectors whose code has changed since learning. No fact about what they show is enforced.
    pub rewritten: BTreeSet<String>,
}

impl Asked {
    pub fn of(model: &Model) -> Asked {
        let getters = model.methods.keys().filter(|key| key.descriptor.starts_with("()"));
        Asked { getters: getters.map(|key| key.name.clone()).collect(), rewritten: BTreeSet::new() }
    }

    /// `member` is an inspector's name. Reading a field leaves no trace, so any may have been read.
    pub fn covers(&self, member: &str) -> bool {
        member.strip_suffix("()").is_none_or(|getter| self.getters.contains(getter))
    }
}
