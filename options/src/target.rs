//! The part of a model's scope that is monitored.
//!
//! The borders stay the model's: a component with any targeted method gets all its probes, or calls inside it would
//! pass for calls from outside.

use std::collections::BTreeSet;

use crate::scope::split_name;
use crate::{Key, OptionError, Options, Pattern, Scope};

#[derive(Clone, Debug)]
pub struct Target {
    /// None stands for all.
    pub includes: Vec<Pattern>,
    excludes: Vec<Pattern>,
    libraries: BTreeSet<String>,
}

impl Target {
    /// `None` if it leaves none of the learned methods out.
    pub(crate) fn new(focus: &Options, scope: &Scope, learned: &[(&str, &str)]) -> Result<Option<Target>, OptionError> {
        let named = focus.all(Key::Component).map(|given| split_name(given).1).chain(focus.all(Key::Include));
        let mut target = Target {
            includes: named.map(Pattern::new).collect(),
            excludes: focus.all(Key::Exclude).map(Pattern::new).collect(),
            libraries: BTreeSet::new(),
        };
        let is_idle = |pattern: &&Pattern| !learned.iter().any(|(class, method)| pattern.covers(class, method));
        if let Some(idle) = target.includes.iter().find(is_idle) {
            return Err(OptionError::NoTarget(idle.text().to_owned()));
        }
        let classes: Vec<&str> =
            learned.iter().filter(|(class, method)| target.covers(class, method)).map(|&(class, _)| class).collect();
        target.libraries = classes.iter().filter_map(|class| scope.library_of(class)).map(str::to_owned).collect();
        match classes.len() {
            covered if covered == learned.len() && target.excludes.is_empty() => Ok(None),
            0 => Err(OptionError::NothingTargeted),
            _ => Ok(Some(target)),
        }
    }

    pub(crate) fn covers(&self, class: &str, method: &str) -> bool {
        let is_among = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.covers(class, method));
        (self.includes.is_empty() || is_among(&self.includes)) && !is_among(&self.excludes)
    }

    pub(crate) fn needs(&self, class: &str, library: Option<&str>) -> bool {
        match library {
            Some(library) => self.libraries.contains(library),
            None => {
                (self.includes.is_empty() || self.includes.iter().any(|pattern| pattern.touches_class(class)))
                    && !self.excludes.iter().any(|pattern| pattern.covers_class(class))
            }
        }
    }
}
