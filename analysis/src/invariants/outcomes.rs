//! How a method's calls ended.

use std::collections::BTreeMap;

use super::case::{Case, UNKNOWN_EXCEPTION};
use super::confidence::Confidence;
use crate::accepting::{Change, Changes};
use crate::finding_log::Description;
use crate::method_key::simple_name;

#[derive(Default)]
pub(super) struct Outcomes {
    returned: u64,
    /// By the exception's class.
    threw: BTreeMap<String, u64>,
}

/// Whether a thread is interrupted in a call or between two is a matter of timing.
const INTERRUPTIONS: [&str; 2] = ["java.lang.InterruptedException", "java.nio.channels.ClosedByInterruptException"];

impl Outcomes {
    pub fn of<'a>(cases: impl Iterator<Item = (&'a Case, u64)>, accepted: &Changes) -> Outcomes {
        let mut outcomes = Outcomes::default();
        for (case, calls) in cases {
            match case {
                Case::Returned(..) => outcomes.returned = outcomes.returned.saturating_add(calls),
                Case::Threw(class) => drop(outcomes.threw.insert(class.clone(), calls)),
                Case::Unfinished => {}
            }
        }
        for change in accepted.0.keys() {
            match change {
                Change::Ending(Some(class)) => _ = outcomes.threw.entry(class.clone()).or_insert(1),
                Change::Ending(None) => outcomes.returned = outcomes.returned.max(1),
                _ => {}
            }
        }
        outcomes
    }

    pub fn allow(&self, case: &Case) -> bool {
        match case {
            Case::Returned(..) => self.may_return(),
            Case::Threw(class) => self.may_throw(class),
            Case::Unfinished => true,
        }
    }

    fn calls(&self) -> u64 {
        self.threw.values().fold(self.returned, |calls, &count| calls.saturating_add(count))
    }

    pub fn fact(&self) -> Option<String> {
        let classes = self.threw.keys().map(|class| simple_name(class)).collect::<Vec<_>>().join(" or ");
        self.is_trusted().then(|| match (self.returned, self.threw.len()) {
            (_, 0) => "never throws".to_owned(),
            (0, _) => format!("always throws {classes}"),
            _ if self.threw.contains_key(UNKNOWN_EXCEPTION) => "may throw".to_owned(),
            _ => format!("throws only {classes}"),
        })
    }

    fn may_return(&self) -> bool {
        self.returned > 0 || !self.is_trusted() || self.threw.keys().any(|class| INTERRUPTIONS.contains(&&**class))
    }

    fn may_throw(&self, class: &str) -> bool {
        let could_be_known =
            self.threw.contains_key(UNKNOWN_EXCEPTION) || (class == UNKNOWN_EXCEPTION && !self.threw.is_empty());
        self.threw.contains_key(class) || could_be_known || INTERRUPTIONS.contains(&class) || !self.is_trusted()
    }

    /// `thrown` is `None` for a call that returned.
    pub fn describe(&self, thrown: Option<&str>) -> Description {
        let (summary, observed) = match thrown {
            Some(class) => (format!("threw {}, which it never did", simple_name(class)), format!("threw {class}")),
            None => ("returned, where it always threw".to_owned(), "returned".to_owned()),
        };
        Description { summary, expected: self.fact().unwrap_or_default(), observed }
    }

    fn is_trusted(&self) -> bool {
        self.calls() >= Confidence::among(1).coin_flips()
    }
}
