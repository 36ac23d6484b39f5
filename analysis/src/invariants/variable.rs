//! Names for the values of a call. They use positions and inspector names only, so they outlive a new version.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Shallow variables sort first, and limits keep those that sort first. An entry stands just before its exit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable {
    /// Makes it the one element of a sequence at an index. Such variables sort last.
    pub(super) subscript: Option<Arc<Subscript>>,
    pub(super) depth: usize,
    pub(super) root: Root,
    /// The steps from the root, such as `.getItems()[].getPrice()`.
    pub(super) path: Arc<str>,
    pub(super) sort: Sort,
    /// For a slot, whether this is its state after the call. Always true of the other roots.
    pub(super) at_exit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Subscript {
    pub index: Variable,
    /// Whether it is the element before the index.
    pub is_previous: bool,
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
    /// Only says that the value was not captured in some calls.
    Missed,
    /// Which object it is.
    Identity,
    Boolean,
    Char,
    Integer,
    /// A `double`, or a `BigDecimal` as one.
    Real,
    Float,
    Text,
    /// All the elements of a collection of plain values, as one value.
    Contents,
    Size,
    Length,
}

pub(super) const SORTS: usize = Sort::Length as usize + 1;

/// The steps to a list's or set's elements, a map's keys and a map's values.
pub(super) const ELEMENT_STEPS: [&str; 3] = ["[]", ".keySet()[]", ".values()[]"];

impl Variable {
    pub(super) fn new(root: Root, path: &str, sort: Sort, at_exit: bool) -> Variable {
        let depth =
            path.matches(['.', '[']).count() - path.matches(".keySet()[").count() - path.matches(".values()[").count();
        Variable { subscript: None, depth, root, path: path.into(), sort, at_exit }
    }

    /// Whether it stands for all the elements of a collection, and so has any number of values in a call.
    pub(super) fn is_element(&self) -> bool {
        self.subscript.is_none() && self.path.contains('[')
    }

    /// Whether it has one value for each element of one collection.
    pub(super) fn is_sequence(&self) -> bool {
        self.subscript.is_none()
            && self.path.matches('[').count() == 1
            && !matches!(self.sort, Sort::Class | Sort::Missed | Sort::Identity)
    }

    /// Whether it is the value at the other's place, or lies inside that, at whatever time.
    pub(super) fn is_within(&self, other: &Variable) -> bool {
        let rest = self.path.strip_prefix(&*other.path);
        self.root == other.root && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }

    /// The size of the collection that a sequence runs over.
    pub(super) fn extent(&self) -> Variable {
        let path = self.path.split('[').next().unwrap_or_default();
        let collection = path.strip_suffix(".keySet()").or(path.strip_suffix(".values()")).unwrap_or(path);
        Variable::new(self.root, collection, Sort::Size, self.at_exit)
    }

    pub(super) fn with_sort(&self, sort: Sort) -> Variable {
        Variable { sort, ..self.clone() }
    }

    pub(super) fn at(&self, at_exit: bool) -> Variable {
        Variable { at_exit, ..self.clone() }
    }

    /// Whether the call's outcome decides it.
    pub(super) fn is_output(&self) -> bool {
        self.at_exit || self.subscript.as_ref().is_some_and(|subscript| subscript.index.at_exit)
    }

    /// Whether both follow one value, whatever the aspect and the time.
    pub(super) fn has_place_of(&self, other: &Variable) -> bool {
        self.root == other.root && self.path == other.path && self.subscript == other.subscript
    }

    pub(super) fn is_exit_of(&self, other: &Variable) -> bool {
        self.at_exit && !other.at_exit && self.sort == other.sort && self.has_place_of(other)
    }

    /// The path to the object that holds it, and its name there.
    pub(super) fn holder_and_name(&self) -> Option<(&str, &str)> {
        self.path.rsplit_once('.')
    }

    /// The root and the path, as the model file spells them. A subscript follows an `@`, or an `@-` for the previous.
    pub(super) fn place(&self) -> String {
        let subscript = self.subscript.as_ref().map_or(String::new(), |subscript| {
            format!("@{}{}", if subscript.is_previous { "-" } else { "" }, subscript.index.key())
        });
        match self.root {
            Root::Returned => format!("return{}{subscript}", self.path),
            Root::Thrown => format!("exception{}{subscript}", self.path),
            Root::Slot(slot) => format!("{slot}{}{subscript}", self.path),
        }
    }

    /// The whole name: the sort unless it is `integer`, `'` for a slot at exit, and the place. `size:'0.getItems()`
    pub(super) fn key(&self) -> String {
        let sort = if self.sort == Sort::Integer { String::new() } else { format!("{:?}:", self.sort).to_lowercase() };
        let exit = if self.at_exit && matches!(self.root, Root::Slot(_)) { "'" } else { "" };
        format!("{sort}{exit}{}", self.place())
    }

    pub(super) fn from_key(key: &str) -> Option<Variable> {
        let named =
            key.split_once(':').and_then(|(sort, rest)| Some((serde_json::from_value(sort.into()).ok()?, rest)));
        let (sort, place) = named.unwrap_or((Sort::Integer, key));
        let at_exit = !place.starts_with(|first: char| first.is_ascii_digit());
        Variable::parse(place.strip_prefix('\'').unwrap_or(place), sort, at_exit)
    }

    pub(super) fn parse(place: &str, sort: Sort, at_exit: bool) -> Option<Variable> {
        if let Some((sequence, index)) = place.split_once("[]@") {
            let (is_previous, index) = index.strip_prefix('-').map_or((false, index), |index| (true, index));
            let subscript =
                Subscript { index: Variable::from_key(index).filter(|_| !index.contains("[]@"))?, is_previous };
            return Some(Variable {
                subscript: Some(subscript.into()),
                ..Variable::parse(&format!("{sequence}[]"), sort, at_exit)?
            });
        }
        let (root, path) = place.split_at(place.find(['.', '[']).unwrap_or(place.len()));
        let root = match root {
            "return" if at_exit => Root::Returned,
            "exception" if at_exit => Root::Thrown,
            slot => Root::Slot(slot.parse::<u16>().ok()?.into()),
        };
        Some(Variable::new(root, path, sort, at_exit))
    }
}

impl Sort {
    pub fn is_ordered(self) -> bool {
        matches!(self.family(), Sort::Integer | Sort::Real)
    }

    pub fn is_real(self) -> bool {
        self.family() == Sort::Real
    }

    /// Variables of one family can be compared.
    pub fn family(self) -> Sort {
        match self {
            Sort::Size | Sort::Length => Sort::Integer,
            Sort::Float => Sort::Real,
            sort => sort,
        }
    }
}
