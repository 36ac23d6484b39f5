//! The classes that a model has seen, and how those of a run differ from them.

use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::{Definitions, Note, Treatment, WatchedClass};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Model;

/// By class. The modules of one build may each have a version of their own.
pub(super) type Versions = BTreeMap<String, BTreeSet<Version>>;

/// Whether it belongs to a component, a hash of its bytes, a hash of its structure, and a hash of each getter's code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Version(pub bool, u32, u32, BTreeMap<String, u32>);

/// The classes of one JVM.
pub(super) struct Code<'model> {
    /// `None` while learning.
    model: Option<&'model Model>,
    loaded: FxHashMap<String, Version>,
    seen: usize,
    pub has_changed_components: bool,
    /// As inspectors are named. Such a getter may show the same state in another way, and so may one of the same name that
    /// passes the call on to it. Only a caller that really calls it sees a change.
    pub rewritten_getters: BTreeSet<String>,
    /// Outermost classes.
    pub changed_callers: BTreeSet<String>,
    /// Those of the caller's classes that look different to reflection.
    pub reshaped: BTreeSet<String>,
}

impl<'model> Code<'model> {
    pub fn new(model: Option<&'model Model>) -> Code<'model> {
        let (rewritten_getters, loaded, seen, has_changed_components, changed_callers, reshaped) = Default::default();
        Code { model, rewritten_getters, loaded, seen, has_changed_components, changed_callers, reshaped }
    }

    #[inline]
    pub fn catch_up(&mut self, definitions: &Definitions) {
        while let Some(class) = definitions.classes().get(self.seen) {
            self.seen += 1;
            self.add(class);
        }
    }

    pub fn versions(&self) -> Versions {
        self.loaded.iter().map(|(name, version)| (name.clone(), [version.clone()].into())).collect()
    }

    pub fn is_component(&self, class: &str) -> bool {
        self.loaded.get(class).is_some_and(|version| version.0)
    }

    /// 0 for any other class.
    pub fn callers_structure(&self, class: &str) -> u64 {
        self.loaded.get(class).filter(|version| !version.0).map_or(0, |version| version.2.into())
    }

    /// Whether the learned version of the class showed this member. All do while learning, and of a class that is new.
    pub fn had_member(&self, class: &str, member: &str) -> bool {
        let Some(model) = self.model else { return true };
        let first = Note { class: class.to_owned(), treatment: Treatment::Read, member: String::new() };
        let mut notes = model.notes.range(first..).take_while(|note| note.class == class).peekable();
        let is_shown =
            |note: &Note| matches!(note.treatment, Treatment::Read | Treatment::Computed | Treatment::Called);
        notes.peek().is_none() || notes.any(|note| note.member == member && is_shown(note))
    }

    fn add(&mut self, class: &WatchedClass) {
        let version =
            Version(class.component.is_some(), class.hash as u32, class.structure as u32, class.getters.clone());
        self.loaded.insert(class.name.clone(), version.clone());
        let learned = self.model.and_then(|model| model.memory.classes.get(&class.name));
        let Some(learned) = learned.filter(|learned| !learned.contains(&version)) else { return };
        if version.0 {
            self.has_changed_components = true;
            let is_rewritten = |(name, hash): &(&String, &u32)| {
                learned.iter().all(|old| old.3.get(*name).is_some_and(|old| old != *hash))
            };
            self.rewritten_getters
                .extend(class.getters.iter().filter(is_rewritten).map(|(name, _)| format!("{name}()")));
            return;
        }
        self.changed_callers.insert(outermost(&class.name).to_owned());
        self.reshaped.extend(learned.iter().all(|old| old.2 != version.2).then(|| class.name.clone()));
    }
}

pub(super) fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}
