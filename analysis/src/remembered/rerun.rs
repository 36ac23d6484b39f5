//! Follows one scenario as it runs again, and finds for each call the remembered one that had the same input.

use precedent_trace::{Call, MethodId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::open_call::{CALLBACKS, Ended};

use super::comparison::Difference;
use super::doubts::Doubts;
use super::histories::FamilyId;
use super::suspects::Suspects;
use super::transcript::{Index, Record};
use super::tree::Tree;
use super::wording::shown;
use crate::finding_log::Occurrence;

pub(super) struct Rerun<'model> {
    pub index: Index<'model>,
    /// Whether the callers have made the learned calls so far. Then a call is known by its place alone.
    callers_keep_step: bool,
    /// The same for the calls between components, which a refactoring may change.
    components_keep_step: bool,
    /// The methods that got other inputs from run to run.
    randomly_called: FxHashSet<&'model str>,
    /// The families that got other inputs by chance.
    strays: FxHashSet<FamilyId>,
    /// How many of the callers' classes were known to have changed when this was last worked out, and whether one matters.
    pub is_edited: (usize, bool),
    pub suspects: Suspects,
    pub changes: Vec<Change>,
    /// The families that a changed call touched or made, each with that change.
    pub affected: FxHashMap<FamilyId, usize>,
    /// The keys with which a call had its old outcome.
    pub vindicated: FxHashSet<u64>,
    /// Each recorded call's position in the JVM, and what became of it.
    pub fates: Vec<(u64, Fate)>,
}

#[derive(Clone)]
pub(super) struct Change {
    /// The method of the later call that showed it, if this call only left something changed.
    pub shown_by: Option<MethodId>,
    pub occurrence: Occurrence,
    pub difference: Difference,
    pub arguments: Vec<Tree>,
    pub record: Record,
    pub matching: Matching,
    /// It is still a difference if the order of things may vary.
    pub is_more_than_order: bool,
    /// The earlier change that it follows from.
    pub cause: Option<usize>,
}

/// How a call was found to have had the same input.
#[derive(Clone, Copy)]
pub(super) struct Matching {
    pub by_key: bool,
    pub in_step: bool,
    pub doubts: Doubts,
}

#[derive(Clone, Copy)]
pub(super) enum Fate {
    /// It had a remembered input, and depends on nothing else.
    Matched,
    Unmatched,
    /// It is that change, or follows from it.
    Affected(usize),
}

/// What is known of a scenario once it is over.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    pub has_same_callers: bool,
    pub has_changed_components: bool,
    /// The same scenarios came before it, and none ran beside it.
    pub has_same_past: bool,
    pub has_same_java: bool,
}

impl<'model> Rerun<'model> {
    pub fn new(index: Index<'model>) -> Rerun<'model> {
        let random = index.transcript.records.iter().filter(|record| record.input.contains(&None));
        let randomly_called = random.map(|record| &*record.method).collect();
        let (suspects, is_edited, strays, changes, affected, vindicated, fates) = Default::default();
        let components_keep_step = !index.transcript.setting.has_gaps;
        Rerun {
            index,
            callers_keep_step: true,
            components_keep_step,
            randomly_called,
            strays,
            is_edited,
            suspects,
            changes,
            affected,
            vindicated,
            fates,
        }
    }

    /// `may_keep_step` is false on other threads than the main one, and for callers that are known to have changed.
    pub fn find(&mut self, call: &Call<'_>, ended: &Ended, may_keep_step: bool) -> Option<(&'model Record, Matching)> {
        let (in_step, new) = (may_keep_step.then(|| self.step(call, ended)).flatten(), &ended.record);
        let old = in_step.or_else(|| self.index.by_key(new.key)).filter(|old| old.has_name_of(new))?;
        let by_key = old.key == new.key && self.index.by_key(new.key).is_some();
        let doubts = old.doubts | new.doubts;
        // Out of step, a secret may be any value.
        let doubts = doubts | Doubts::CHANCE.when(in_step.is_none() && doubts.has(Doubts::SECRET));
        let matching = Matching { by_key, in_step: in_step.is_some(), doubts };
        (!matching.doubts.has(Doubts::UNTRACKED)).then_some((old, matching))
    }

    fn step(&mut self, call: &Call<'_>, Ended { record: new, families, .. }: &Ended) -> Option<&'model Record> {
        let old = self.index.by_slot(new.slot).filter(|old| old.position > 0);
        let has_same_input = old.is_some_and(|old| old.has_input_of(new));
        // Two runs may agree on a random input by chance. That only sets this call and its objects apart.
        let is_chance =
            old.map_or(self.index.transcript.setting.has_gaps, |_| self.randomly_called.contains(&*new.method));
        let keeps_step = has_same_input || is_chance;
        self.components_keep_step &= keeps_step && old.is_some_and(|old| old.position == new.position);
        let is_from_a_component =
            call.enclosing.is_some_and(|enclosing| call.definitions[enclosing].component.is_some());
        self.callers_keep_step &= keeps_step || is_from_a_component;
        let has_strayed = !has_same_input && is_chance || families.iter().any(|family| self.strays.contains(family));
        if has_strayed && old.is_none_or(|old| old.key != new.key) {
            self.strays.extend(families);
            return None;
        }
        // After a change the callers may take other paths, and the same site then has other objects.
        let is_same_call =
            |old: &&Record| if old.key.is_some() { old.key == new.key } else { old.position == new.position };
        let old = old.filter(|old| self.changes.is_empty() || is_same_call(old));
        old.filter(|_| self.callers_keep_step && (self.components_keep_step || !is_from_a_component))
    }
}

impl Change {
    /// As with a name that a counter numbers.
    fn is_only_in_digits(&self) -> bool {
        let letters = |value: &Option<Tree>| {
            value.iter().map(shown).collect::<String>().replace(|it: char| it.is_ascii_digit(), "")
        };
        letters(&self.difference.old) == letters(&self.difference.new)
    }

    /// Whether nothing but the component's code can account for it.
    pub fn stands(&self, conditions: Conditions, vindicated: &FxHashSet<u64>) -> bool {
        let Matching { by_key, in_step, doubts } = self.matching;
        let is_in_step = in_step && conditions.has_same_callers;
        let is_known_by_key = by_key && self.record.key.is_some_and(|key| !vindicated.contains(&key));
        let is_undisturbed = conditions.has_same_callers && conditions.has_same_past && conditions.has_same_java;
        let is_small = self.difference.path[0] != CALLBACKS
            && matches!(self.difference.old, Some(Tree::Boolean(_) | Tree::Integer(_) | Tree::Items(_) | Tree::Null));
        let has_other_code = conditions.has_changed_components || doubts.has(Doubts::ACCEPTED);
        let needs = |any: Doubts, condition: bool| !doubts.has(any) || condition;
        (is_in_step || is_known_by_key)
            && (self.is_more_than_order || is_undisturbed)
            // What came in unseen may have changed as well.
            && needs(Doubts::HIDDEN | Doubts::OUTSIDE, is_in_step && has_other_code)
            && needs(Doubts::CALLER, conditions.has_same_callers)
            && needs(Doubts::SECRET, !in_step || is_in_step && conditions.has_changed_components)
            && needs(Doubts::CONFIGURED, conditions.has_same_past)
            && needs(Doubts::STATIC_VALUE, is_in_step && conditions.has_same_past || !is_small && !self.is_only_in_digits())
            && needs(Doubts::STATIC_TABLE, conditions.has_same_past && conditions.has_same_callers || !is_small)
    }
}
