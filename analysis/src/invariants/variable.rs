//! Names for the values of a call. They use positions and inspector names only, so they outlive a new version.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Shallow variables sort first, and limits keep those that sort first. An entry stands just before its exit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Variable {
    pub depth: usize,
    pub root: Root,
    /// The steps from the root, such as `.getItems()[].getPrice()`.
    pub path: Arc<str>,
    pub sort: Sort,
    /// For a slot, whether this is its state after a normal return. Always true of the other roots.
    pub at_exit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Root {
    Returned,
    Thrown,
    Slot(usize),
}

/// Which aspect of a value a variable follows. A string has three: its class, its text and its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Sort {
    /// The run-time class, or null.
    Class,
    Boolean,
    Char,
    Integer,
    Real,
    Text,
    Size,
    Length,
}

pub(super) const SORTS: usize = Sort::Length as usize + 1;

/// The steps to a list's or set's elements, a map's keys and a map's values.
pub(super) const ELEMENT_STEPS: [&str; 3] = ["[]", ".keySet()[]", ".values()[]"];

impl Variable {
    pub fn new(root: Root, path: &str, sort: Sort, at_exit: bool) -> Variable {
        Variable { depth: path.matches(['.', '[']).count(), root, path: path.into(), sort, at_exit }
    }

    /// Whether it stands for all the elements of a collection, and so has any number of values in a call.
    pub fn is_element(&self) -> bool {
        self.path.contains('[')
    }

    pub fn at_entry(&self) -> Variable {
        Variable { at_exit: false, ..self.clone() }
    }

    /// Whether both follow one value, whatever the aspect and the time.
    pub fn has_place_of(&self, other: &Variable) -> bool {
        self.root == other.root && self.path == other.path
    }

    pub fn is_exit_of(&self, other: &Variable) -> bool {
        self.at_exit && !other.at_exit && self.sort == other.sort && self.has_place_of(other)
    }

    /// The root and the path, as the model file spells them.
    pub fn place(&self) -> String {
        match self.root {
            Root::Returned => format!("return{}", self.path),
            Root::Thrown => format!("exception{}", self.path),
            Root::Slot(slot) => format!("{slot}{}", self.path),
        }
    }

    /// The whole name: the sort unless it is `integer`, `'` for a slot at exit, and the place. `size:'0.getItems()`
    pub fn key(&self) -> String {
        let sort = if self.sort == Sort::Integer { String::new() } else { format!("{:?}:", self.sort).to_lowercase() };
        let exit = if self.at_exit && matches!(self.root, Root::Slot(_)) { "'" } else { "" };
        format!("{sort}{exit}{}", self.place())
    }

    pub fn from_key(key: &str) -> Option<Variable> {
        let named =
            key.split_once(':').and_then(|(sort, rest)| Some((serde_json::from_value(sort.into()).ok()?, rest)));
        let (sort, place) = named.unwrap_or((Sort::Integer, key));
        let at_exit = !place.starts_with(|first: char| first.is_ascii_digit());
        Variable::parse(place.strip_prefix('\'').unwrap_or(place), sort, at_exit)
    }

    pub fn parse(place: &str, sort: Sort, at_exit: bool) -> Option<Variable> {
        let (root, path) = place.split_at(place.find(['.', '[']).unwrap_or(place.len()));
        let root = match root {
            "return" if at_exit => Root::Returned,
            "exception" if at_exit => Root::Thrown,
            slot => Root::Slot(slot.parse::<u8>().ok()?.into()),
        };
        Some(Variable::new(root, path, sort, at_exit))
    }
}

impl Sort {
    pub const ALL: [Sort; SORTS] =
        [Sort::Class, Sort::Boolean, Sort::Char, Sort::Integer, Sort::Real, Sort::Text, Sort::Size, Sort::Length];

    pub fn is_ordered(self) -> bool {
        matches!(self.family(), Sort::Integer | Sort::Real)
    }

    /// Variables of one family can be compared.
    pub fn family(self) -> Sort {
        match self {
            Sort::Size | Sort::Length => Sort::Integer,
            sort => sort,
        }
    }
}
