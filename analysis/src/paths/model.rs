//! What a model keeps of each method's paths: its distinct steps, each with the number of scenarios that took it.

use std::collections::BTreeMap;

use precedent_trace::{ForkCode, PathStep, Routine};
use serde::{Deserialize, Serialize};

use crate::MethodKey;
use crate::model_text::{Lines, invalid};

/// A method with more keeps, of each step, only the two forks and the latest outcome.
const MAX_STEPS: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathModel(pub(crate) BTreeMap<MethodKey, Paths>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Spelled", try_from = "Spelled")]
pub(crate) struct Paths {
    /// The hash of the code that took them.
    pub code: u32,
    pub is_coarse: bool,
    pub steps: BTreeMap<PathStep, u64>,
}

/// Each step is `previous>fork:state*count`, the first three in hexadecimal.
#[derive(Serialize, Deserialize)]
struct Spelled(u32, bool, String);

impl PathModel {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a learned scenario ran the method.
    pub fn knows(&self, routine: &Routine) -> bool {
        self.0.contains_key(&routine.into())
    }

    /// The number of methods, and of distinct steps in all of them.
    pub fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0.values().map(|paths| paths.steps.len()).sum())
    }

    /// Counts the distinct steps that one scenario took through a method.
    pub fn add(&mut self, routine: &Routine, steps: impl IntoIterator<Item = PathStep>) {
        self.add_paths(routine.into(), Paths::of(routine, steps));
    }

    /// Where a method's code differs, that of `other` is taken for the later version.
    pub(crate) fn merge(&mut self, other: PathModel) {
        other.0.into_iter().for_each(|(key, paths)| self.add_paths(key, paths));
    }

    pub(crate) fn add_paths(&mut self, key: MethodKey, paths: Paths) {
        self.0.entry(key).or_default().merge(paths);
    }

    /// Adds the steps that are new, so that doing it again changes nothing.
    pub(crate) fn accept(&mut self, key: MethodKey, paths: &Paths) {
        let (known, mut new) = (self.0.entry(key).or_default(), paths.clone());
        new.steps.retain(|&step, _| known.code != paths.code || !known.steps.contains_key(&known.kept(step)));
        known.merge(new);
    }

    pub(crate) fn write(&self, lines: &mut Lines) {
        self.0
            .iter()
            .for_each(|(key, paths)| lines.push_outer("paths", &(&key.class, &key.name, &key.descriptor, paths)));
    }

    pub(crate) fn read(&mut self, json: &str) -> serde_json::Result<()> {
        let (class, name, descriptor, paths) = serde_json::from_str(json)?;
        let known = self.0.insert(MethodKey { class, name, descriptor }, paths);
        known.map_or(Ok(()), |_| Err(invalid("the method has paths already")))
    }
}

impl Paths {
    pub fn of(routine: &Routine, steps: impl IntoIterator<Item = PathStep>) -> Paths {
        Paths { code: routine.code, is_coarse: false, steps: steps.into_iter().map(|step| (step, 1)).collect() }
    }

    /// As the model would keep it.
    pub fn kept(&self, step: PathStep) -> PathStep {
        if self.is_coarse { step.alone() } else { step }
    }

    pub fn merge(&mut self, other: Paths) {
        if self.code != other.code {
            *self = Paths { code: other.code, ..Paths::default() };
        }
        self.count(other.steps);
        if !self.is_coarse && (other.is_coarse || self.steps.len() > MAX_STEPS) {
            self.is_coarse = true;
            let steps = std::mem::take(&mut self.steps);
            self.count(steps);
        }
    }

    fn count(&mut self, steps: BTreeMap<PathStep, u64>) {
        for (step, count) in steps {
            let known = self.steps.entry(self.kept(step)).or_default();
            *known = known.saturating_add(count);
        }
    }
}

impl From<Paths> for Spelled {
    fn from(paths: Paths) -> Spelled {
        let spelled =
            |(step, count): (&PathStep, _)| format!("{:x}>{:x}:{:x}*{count}", step.previous.0, step.fork.0, step.state);
        Spelled(paths.code, paths.is_coarse, paths.steps.iter().map(spelled).collect::<Vec<_>>().join(" "))
    }
}

impl TryFrom<Spelled> for Paths {
    type Error = &'static str;

    fn try_from(Spelled(code, is_coarse, steps): Spelled) -> Result<Paths, &'static str> {
        let read = |word: &str| {
            let mut parts = word.split(['>', ':', '*']);
            let mut code = || u16::from_str_radix(parts.next()?, 16).ok().map(ForkCode);
            let (previous, fork) = (code()?, code()?);
            let step = PathStep { previous, fork, state: u64::from_str_radix(parts.next()?, 16).ok()? };
            Some((step, parts.next()?.parse().ok()?))
        };
        Ok(Paths {
            code,
            is_coarse,
            steps: steps.split_whitespace().map(read).collect::<Option<_>>().ok_or("a step is malformed")?,
        })
    }
}
