//! The ways in which a call can end. Witnesses are kept for each, and any condition is a union of them.

use precedent_trace::{Call, Data, Definitions, Ending, Method, Outcome, Repeats, ShapeId, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Case {
    /// With the return instruction, where those are told apart.
    Returned(ResultKind, u8),
    /// With the exception's class.
    Threw(String),
    Unfinished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ResultKind {
    True,
    False,
    Null,
    /// An `Optional` without a value.
    Empty,
    /// The "not found" of indexes.
    MinusOne,
    Other,
    Unknown,
}

/// A case as it is cheap to tell, and whether the call changed its receiver or an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct BatchKey {
    ending: EndingKey,
    pub has_changes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EndingKey {
    Returned(ResultKind, u8),
    Threw(Option<ShapeId>),
    Unfinished,
}

pub(super) const UNKNOWN_EXCEPTION: &str = "an exception";

const MAX_RETURN_SITES: usize = 4;

impl BatchKey {
    #[inline(always)]
    pub fn of(call: &Call<'_>, ending: &Ending<'_>, tells_sites_apart: bool) -> BatchKey {
        let key = match ending.outcome {
            Outcome::Returned { instruction, value } => {
                let kind =
                    if let Some(value) = value { ResultKind::of(value, call.definitions) } else { ResultKind::Other };
                EndingKey::Returned(kind, if tells_sites_apart { instruction as u8 } else { 0 })
            }
            Outcome::Threw(exception) => EndingKey::Threw(exception.shape()),
            Outcome::Unfinished => EndingKey::Unfinished,
        };
        let has_changes = !call.entry.iter().zip(ending.exit.iter()).all(|(entry, exit)| entry.is_stored_with(exit));
        BatchKey { ending: key, has_changes }
    }

    #[inline(always)]
    pub fn of_repeat(repeats: &Repeats<'_>, shift: u32, tells_sites_apart: bool) -> BatchKey {
        BatchKey::of(&repeats.call, &Ending { outcome: repeats.outcome(shift), ..repeats.ending }, tells_sites_apart)
    }

    /// The first of these repeats that have this key, up to `most`.
    #[inline(always)]
    pub fn leading<'s>(self, repeats: &Repeats<'_>, shifts: &'s [u32], most: usize) -> &'s [u32] {
        let shifts = &shifts[..most.min(shifts.len())];
        let (Outcome::Returned { value: Some(result), .. }, EndingKey::Returned(kind, _)) =
            (repeats.ending.outcome, self.ending)
        else {
            return shifts;
        };
        let is_alike = |&&shift: &&u32| ResultKind::of(result.shifted(shift), repeats.call.definitions) == kind;
        &shifts[..shifts.iter().take_while(is_alike).count()]
    }

    pub fn case(self, definitions: &Definitions) -> Case {
        match self.ending {
            EndingKey::Returned(kind, site) => Case::Returned(kind, site),
            EndingKey::Threw(shape) => {
                Case::Threw(shape.map_or(UNKNOWN_EXCEPTION, |shape| &definitions[shape].class).to_owned())
            }
            EndingKey::Unfinished => Case::Unfinished,
        }
    }
}

impl ResultKind {
    #[inline(always)]
    fn of(result: Value<'_>, definitions: &Definitions) -> ResultKind {
        match result.data() {
            Data::Boolean(true) => ResultKind::True,
            Data::Boolean(false) => ResultKind::False,
            Data::Null => ResultKind::Null,
            Data::Integer(-1) => ResultKind::MinusOne,
            Data::NotCaptured => ResultKind::Unknown,
            Data::Object(object)
                if result.shape().is_some_and(|shape| definitions[shape].class.starts_with("java.util.Optional")) =>
            {
                let is_empty = object
                    .inspected()
                    .any(|member| matches!(member.data(), Data::Boolean(false)) && member.shape().is_none());
                if is_empty { ResultKind::Empty } else { ResultKind::Other }
            }
            _ => ResultKind::Other,
        }
    }
}

/// A library's return instructions are its own affair.
pub(super) fn tells_sites_apart(method: &Method) -> bool {
    method.is_own_code() && method.return_lines.len() <= MAX_RETURN_SITES
}
