//! The classes that a model has seen, and how those of a run differ from them.

use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::{Definitions, Note, Treatment, WatchedClass};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Model;

/// By class. The modules of one build may each have a version of their own.
pub(super) type Versions = BTreeMap<String, BTreeSet<Version>>;

/// Whether it belongs to a component, and hashes of its bytes, its structure, each getter's code and each method's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Version(pub bool, u32, u32, BTreeMap<String, u32>, BTreeSet<u32>);

/// What an agent needs to tell which methods have changed: for each class, the hashes of its versions and their methods.
#[derive(Default)]
pub struct LearnedCode(FxHashMap<String, (Vec<u32>, BTreeSet<u32>)>);

impl LearnedCode {
    pub fn of(model: &Model) -> LearnedCode {
        let hashes = |versions: &BTreeSet<Version>| {
            (
                versions.iter().map(|version| version.1).collect(),
                versions.iter().flat_map(|version| version.4.clone()).collect(),
            )
        };
        LearnedCode(model.memory.classes.iter().map(|(class, versions)| (class.clone(), hashes(versions))).collect())
    }

    /// The hashes of the learned methods, for a class whose bytes have this hash.
    pub fn unless_unchanged(&self, class: &str, hash: u64) -> Option<&BTreeSet<u32>> {
        self.0.get(class).filter(|(versions, _)| !versions.contains(&(hash as u32))).map(|(_, methods)| methods)
    }
}

/// The classes of one JVM.
pub(super) struct Code<'model> {
    /// `None` while learning.
    model: Option<&'model Model>,
    loaded: FxHashMap<String, Version>,
    seen: usize,
    pub has_changed_components: bool,
    pub rewritten_methods: usize,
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
        let (rewritten_methods, rewritten_getters, loaded, seen, has_changed_components, changed_callers, reshaped) =
            Default::default();
        Code {
            model,
            rewritten_methods,
            rewritten_getters,
            loaded,
            seen,
            has_changed_components,
            changed_callers,
            reshaped,
        }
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
        let version = Version(
            class.component.is_some(),
            class.hash as u32,
            class.structure as u32,
            class.getters.clone(),
            class.methods.clone(),
        );
        self.loaded.insert(class.name.clone(), version.clone());
        let learned = self.model.and_then(|model| model.memory.classes.get(&class.name));
        let Some(learned) = learned.filter(|learned| !learned.contains(&version)) else { return };
        if version.0 {
            self.has_changed_components = true;
            self.rewritten_methods +=
                class.methods.iter().filter(|new| learned.iter().all(|old| !old.4.contains(new))).count();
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
