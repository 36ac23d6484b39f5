//! Compares calls with the remembered ones, and tells causes from what follows from them.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use precedent_trace::{Call, Definitions, Ending, Repeats, Run, ScenarioId};

use super::code::outermost;
use super::comparison::{Comparison, Difference, Surroundings};
use super::doubts::Doubts;
use super::evidence::{Evidence, Place};
use super::open_call::{CALLBACKS, Ended};
use super::recorder::Recorder;
use super::rerun::{Change, Conditions, Fate, Matching, Rerun};
use super::transcript::{Index, Record};
use super::tree::Tree;
use super::verdicts::{Account, Verdicts};
use super::wording::{describe, given};
use crate::ambient::Ambient;
use crate::asked::Asked;
use crate::finding_log::{FindingLog, Occurrence};
use crate::learner::entry_at;
use crate::method_key::simple_name;
use crate::{FindingKind, Model};

/// For each scenario. Later ones are not reported.
const MAX_CHANGES: usize = 10_000;
/// Makes an id that no broken fact has.
const SUBJECT: u64 = 1;

pub(crate) struct ResultChecker<'model> {
    model: &'model Model,
    recorder: Recorder<'model>,
    ambient: Ambient,
    /// Only a difference needs them.
    evidence: OnceCell<(Evidence, Asked)>,
    /// By scenario id: whether it was looked up, and what was found.
    reruns: Vec<Option<Option<Box<Rerun<'model>>>>>,
    verdicts: Verdicts,
}

impl<'model> ResultChecker<'model> {
    /// `None` if the model remembers nothing.
    pub fn new(model: &'model Model, run: &Run) -> Option<Box<ResultChecker<'model>>> {
        let (evidence, reruns, verdicts) = Default::default();
        (!model.memory.transcripts.is_empty() && !run.is_partial).then(|| {
            let (recorder, ambient) = (Recorder::new(run, Some(model)), Ambient::new(run));
            Box::new(ResultChecker { model, recorder, ambient, evidence, reruns, verdicts })
        })
    }

    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>, position: u64) {
        if self.follows(call) {
            self.recorder.entered(call, position);
        }
    }

    pub fn passes_over(&mut self, repeats: &Repeats<'_>) -> bool {
        !self.follows(&repeats.call) || self.recorder.passes_over(repeats)
    }

    #[inline(always)]
    fn follows(&mut self, call: &Call<'_>) -> bool {
        let rerun = entry_at(&mut self.reruns, call.scenario.index()).get_or_insert_with(|| {
            let transcript = self.model.memory.transcripts.get(&call.definitions[call.scenario])?;
            Some(Box::new(Rerun::new(Index::of(transcript))))
        });
        // A new test may make objects that known ones use.
        rerun.is_some() || call.scenario.index() > 0
    }

    #[inline(always)]
    pub fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>, occurrence: Occurrence) {
        if let Some(ended) = self.recorder.ended(call, ending) {
            self.compare(call, ending, occurrence, &ended);
            self.recorder.keep(call, ended.record);
        }
    }

    /// The getters whose code is not what was learned, as inspectors are named.
    pub fn rewritten_getters(&mut self, definitions: &Definitions) -> &BTreeSet<String> {
        self.recorder.tools.code.catch_up(definitions);
        &self.recorder.tools.code.rewritten_getters
    }

    pub fn configured(&mut self, scenario: ScenarioId, hash: u64) {
        self.recorder.configured(scenario, hash);
    }

    pub fn conclude(
        &mut self,
        definitions: &Definitions,
        scenario: ScenarioId,
        had_company: bool,
        log: &mut FindingLog,
    ) {
        let now = self.recorder.conclude(definitions, scenario, had_company).setting;
        let Some(Some(rerun)) = self.reruns.get_mut(scenario.index()).and_then(Option::take) else { return };
        let (then, code) = (rerun.index.transcript.setting, &self.recorder.tools.code);
        let conditions = Conditions {
            has_same_callers: !then.is_stale && !self.is_edited(definitions, scenario),
            has_changed_components: code.has_changed_components,
            has_same_past: now.after != 0 && now.after == then.after,
            has_same_java: now.java == then.java,
        };
        // For each change that stands, its finding.
        let mut findings: Vec<Option<usize>> = Vec::new();
        for change in &rerun.changes {
            if !change.stands(conditions, &rerun.vindicated) {
                findings.push(None);
                continue;
            }
            let method = &definitions[change.shown_by.unwrap_or(change.occurrence.method)];
            let (mut kind, mut description) = describe(&change.difference, method, self.ambient.hides_texts);
            if change.shown_by.is_some() {
                let later = format!("{}.{}", simple_name(&method.class), method.name);
                (kind, description.summary) =
                    (FindingKind::Result, format!("ran changed code, after which {later} {}", description.summary));
            }
            let finding = log.report(definitions, change.occurrence, kind, SUBJECT, || description);
            if finding.count == 1 {
                finding.given = given(&change.arguments, method, self.ambient.hides_texts);
            }
            let id = finding.id.clone();
            log.deltas.results_of(id).add(&definitions[scenario], change.record.clone(), change.matching);
            findings.push(Some(log.last_reported()));
        }
        let account = Account::of(rerun.fates, &rerun.changes, &findings);
        self.verdicts.add(scenario, account);
    }

    /// Also folds the other models' findings beneath their causes, and withdraws those that edits account for.
    pub fn finish(&mut self, definitions: &Definitions, log: &mut FindingLog) {
        self.recorder
            .open_scenarios()
            .into_iter()
            .for_each(|scenario| self.conclude(definitions, scenario, false, log));
        let knows = |scenario: ScenarioId| self.model.scenarios.contains(&definitions[scenario]);
        let is_known_suite = self.verdicts.scenarios().any(|scenario| definitions.test(scenario).is_some());
        let has_a_library = self.model.scope.iter().any(|(name, _)| name == "component");
        // Another application's use of a library is held to the general model. New and edited tests are not.
        let has_other_input = |scenario: ScenarioId| match (definitions.test(scenario), knows(scenario)) {
            (Some(_), false) => is_known_suite,
            (None, false) => false,
            (test, true) => (test.is_some() || has_a_library) && self.is_edited(definitions, scenario),
        };
        self.verdicts.settle(definitions, log, has_other_input);
    }

    /// Whether the callers' code has changed. An edit to another test does not count.
    fn is_edited(&self, definitions: &Definitions, scenario: ScenarioId) -> bool {
        let own = definitions.test(scenario).map(|test| outermost(&test.class));
        let is_another_test = |class: &String| {
            let prefix = format!("{class}.");
            let next = self.model.scenarios.range(prefix.clone()..).next();
            own.is_some_and(|own| own != class) && next.is_some_and(|name| name.starts_with(&prefix))
        };
        !self.recorder.tools.code.changed_callers.iter().all(is_another_test)
    }

    fn is_known_to_be_edited(&mut self, call: &Call<'_>) -> bool {
        let changed = self.recorder.tools.code.changed_callers.len();
        let Some(Some(Some(rerun))) = self.reruns.get(call.scenario.index()) else { return false };
        let (then, was_edited) = rerun.is_edited;
        let is_edited = was_edited || then < changed && self.is_edited(call.definitions, call.scenario);
        self.reruns[call.scenario.index()]
            .iter_mut()
            .flatten()
            .for_each(|rerun| rerun.is_edited = (changed, is_edited));
        is_edited
    }

    #[inline(never)]
    fn compare(&mut self, call: &Call<'_>, ending: &Ending<'_>, occurrence: Occurrence, new: &Ended) {
        let may_keep_step = self.recorder.is_main_thread(call) && !self.is_known_to_be_edited(call);
        let Some(Some(Some(rerun))) = self.reruns.get_mut(call.scenario.index()) else { return };
        let found = rerun.find(call, new, may_keep_step);
        let mut cause =
            new.cause.or_else(|| new.families.iter().find_map(|family| rerun.affected.get(family).copied()));
        let has_room = rerun.changes.len() < MAX_CHANGES;
        let java = rerun.index.transcript.setting.java;
        let comparable = found.filter(|(old, _)| old.is_confirmed && has_room && old.outcome != new.record.outcome);
        let difference = comparable
            .and_then(|(old, matching)| Some((self.difference(call, ending, old, new, matching, java)?, matching)));
        let Some(Some(Some(rerun))) = self.reruns.get_mut(call.scenario.index()) else { return };
        match difference {
            Some(((difference, is_more_than_order), matching)) => {
                // Other callbacks make other calls, which end before the call that is to blame.
                let (own, began) = (rerun.changes.len(), new.began);
                if difference.path[0] == CALLBACKS {
                    let first = rerun
                        .changes
                        .iter()
                        .rposition(|inner| inner.shown_by.is_none() && inner.occurrence.position < began)
                        .map_or(0, |last| last + 1);
                    rerun.changes[first..].iter_mut().for_each(|inner| inner.cause = inner.cause.or(Some(own)));
                    cause = cause.filter(|&cause| cause < first);
                }
                let (arguments, record) = (new.arguments.clone(), new.record.clone());
                let mut change = Change {
                    shown_by: None,
                    occurrence,
                    difference,
                    arguments,
                    record,
                    matching,
                    is_more_than_order,
                    cause,
                };
                let culprit = rerun.suspects.culprit(new, self.recorder.tools.code.rewritten_methods);
                if let Some(culprit) = culprit.filter(|_| cause.is_none() && change.difference.path[0] != CALLBACKS) {
                    let earlier = Change {
                        shown_by: Some(occurrence.method),
                        occurrence: culprit,
                        arguments: Vec::new(),
                        ..change.clone()
                    };
                    change.cause = Some(rerun.changes.len());
                    rerun.changes.push(earlier);
                }
                rerun.changes.push(change);
                cause = Some(rerun.changes.len() - 1);
            }
            None => rerun.vindicated.extend(found.filter(|(_, matching)| matching.by_key).and(new.record.key)),
        }
        rerun.suspects.note(new, occurrence);
        let is_sure = |(old, matching): (&Record, Matching)| {
            matching.by_key && matching.doubts == Doubts::NONE && old.outcome.member(CALLBACKS).is_none()
        };
        let fate = if found.is_some_and(is_sure) { Fate::Matched } else { Fate::Unmatched };
        rerun.fates.push((occurrence.position, cause.map_or(fate, Fate::Affected)));
        if let Some(cause) = cause {
            rerun.affected.extend(new.families.iter().map(|&family| (family, cause)));
            self.recorder.enclosing(call).into_iter().for_each(|outer| outer.cause = outer.cause.or(Some(cause)));
        }
    }

    /// Also gives whether it is more than another order of the same things.
    fn difference(
        &mut self,
        call: &Call<'_>,
        ending: &Ending<'_>,
        old: &Record,
        new: &Ended,
        matching: Matching,
        java: u32,
    ) -> Option<(Difference, bool)> {
        let (before, after) = self.with_whole_slots(call, ending, old, &new.record);
        let tools = &self.recorder.tools;
        let (evidence, asked) = self.evidence.get_or_init(|| (Evidence::of(&self.model.memory), Asked::of(self.model)));
        let surroundings = Surroundings {
            evidence,
            asked,
            ambient: &self.ambient,
            year: tools.camera.circumstances.year(),
            rewritten_getters: &tools.code.rewritten_getters,
            reshaped: &tools.code.reshaped,
        };
        let compared = |allows_other_order| {
            let comparison = Comparison {
                doubts: matching.doubts,
                has_random_input: old.key.is_none(),
                has_echo: old.outcome.has_holes(),
                is_other_java: java != self.recorder.java,
                allows_other_order,
                surroundings: Some(surroundings),
            };
            let newly_changed = || {
                let Tree::Members(slots) = &before else { return None };
                let mut slots = slots.iter().filter(|_| !old.is_blurred());
                slots.find_map(|(slot, before)| comparison.member(slot, before, after.member(slot)?, Place::of(old)))
            };
            comparison.outcomes(old, &after).or_else(newly_changed)
        };
        let beyond_order = compared(true).map(|difference| (difference, true));
        beyond_order.or_else(|| {
            compared(false).filter(|_| !matching.doubts.has(Doubts::SHUFFLED)).map(|difference| (difference, false))
        })
    }

    /// A record has only what changed in a slot. So this gives the parts of the slots that the learned call left as they
    /// were at entry, and the new outcome with its slots whole.
    fn with_whole_slots(&mut self, call: &Call<'_>, ending: &Ending<'_>, old: &Record, new: &Record) -> (Tree, Tree) {
        let (mut unchanged, mut outcome) = (Vec::new(), new.outcome.clone());
        let Tree::Members(members) = &mut outcome else { return (Tree::Unknown, outcome) };
        for (slot, (entry, exit)) in call.entry.iter().zip(ending.exit.iter()).enumerate() {
            let name: std::sync::Arc<str> = slot.to_string().into();
            let learned = old.outcome.member(&name);
            if learned.is_none() && new.outcome.member(&name).is_none() {
                continue;
            }
            let mut shot = self.recorder.tools.shot(call, false);
            let (mut before, known): (_, BTreeSet<_>) =
                (shot.take(entry), shot.known_members(entry).into_iter().collect());
            members.retain(|(other, _)| *other != name);
            members.push((name.clone(), shot.take(exit)));
            if let Tree::Typed(_, value) = &mut before
                && let Tree::Members(all) = &mut **value
                && learned != Some(&Tree::Unstable)
            {
                all.retain(|(member, _)| known.contains(member) && learned.and_then(|it| it.member(member)).is_none());
            } else if learned.is_some() {
                continue;
            }
            unchanged.push((name, before));
        }
        (Tree::Members(unchanged), outcome)
    }
}
