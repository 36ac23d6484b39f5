//! A value as it is remembered, and as JSON.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::pattern::{self, HOLE};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Tree {
    /// It was not captured.
    Unknown,
    /// It differed between runs, or echoes the run's circumstances.
    Unstable,
    Null,
    Boolean(bool),
    Integer(i64),
    /// It may have holes.
    Text(Box<str>),
    /// A value with its class, which is empty where that is the component's own affair.
    Typed(Arc<str>, Box<Tree>),
    /// Sorted by name.
    Members(Vec<(Arc<str>, Tree)>),
    Items(Box<Items>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Items {
    /// If not, they are sorted.
    pub is_ordered: bool,
    pub size: u32,
    /// Of all of them, if not all are kept.
    pub hash: Option<u32>,
    /// A map's entry is a list of its key and value, of the type [`ENTRY`].
    pub kept: Vec<Tree>,
}

pub(super) const ENTRY: &str = "entry";

impl Tree {
    pub fn list(kept: Vec<Tree>) -> Tree {
        Tree::Items(Box::new(Items { is_ordered: true, size: kept.len() as u32, hash: None, kept }))
    }

    pub fn typed(class: Arc<str>, value: Tree) -> Tree {
        Tree::Typed(class, Box::new(value))
    }

    /// Empty for anything else.
    pub fn text(&self) -> &str {
        if let Tree::Text(text) = self { text } else { "" }
    }

    pub fn member(&self, name: &str) -> Option<&Tree> {
        match self {
            Tree::Members(members) => members.iter().find(|(own, _)| **own == *name).map(|(_, value)| value),
            Tree::Typed(_, value) => value.member(name),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Tree> {
        let (members, items): (&[_], &[_]) = match self {
            Tree::Typed(_, value) => (&[], std::slice::from_ref(&**value)),
            Tree::Members(members) => (members, &[]),
            Tree::Items(items) => (&[], &items.kept),
            _ => (&[], &[]),
        };
        members.iter().map(|(_, value)| value).chain(items)
    }

    pub fn has_holes(&self) -> bool {
        matches!(self, Tree::Unstable)
            || matches!(self, Tree::Text(text) if text.contains(HOLE))
            || self.children().any(Tree::has_holes)
    }

    /// About its bytes in a model.
    pub fn weight(&self) -> usize {
        let own = match self {
            Tree::Text(text) => text.len() + 3,
            Tree::Typed(class, _) => class.len() + 6,
            Tree::Members(members) => members.iter().map(|(name, _)| name.len() + 3).sum::<usize>() + 2,
            Tree::Items(items) if items.is_plain() => 2,
            Tree::Items(_) => 30,
            _ => 6,
        };
        own + self.children().map(Tree::weight).sum::<usize>()
    }

    /// What two runs have in common. Neither the order nor the grouping of runs matters.
    pub fn meet(&mut self, other: Tree) {
        match (&mut *self, other) {
            (_, Tree::Unstable) => *self = Tree::Unstable,
            (Tree::Text(own), Tree::Text(other)) if *own != other => *own = pattern::common(own, &other).into(),
            (Tree::Typed(class, own), Tree::Typed(other_class, other)) if *class == other_class => own.meet(*other),
            (Tree::Members(own), Tree::Members(mut others)) => {
                for (name, value) in own.iter_mut() {
                    let other = others.iter().position(|(other, _)| other == name).map(|index| others.remove(index).1);
                    value.meet(other.unwrap_or(Tree::Unstable));
                }
                own.extend(others.into_iter().map(|(name, _)| (name, Tree::Unstable)));
                own.sort_by(|left, right| left.0.cmp(&right.0));
            }
            (Tree::Items(own), Tree::Items(other)) if (own.is_ordered, own.size) == (other.is_ordered, other.size) => {
                own.hash = own.hash.filter(|_| own.hash == other.hash);
                own.kept.truncate(other.kept.len());
                own.kept.iter_mut().zip(other.kept).for_each(|(own, other)| own.meet(other));
            }
            (own, other) if *own != other => *self = Tree::Unstable,
            _ => {}
        }
    }

    pub fn forget_texts(&mut self, is_secret: &impl Fn(&str) -> bool) {
        match self {
            Tree::Text(text) if is_secret(text) => *self = Tree::Unknown,
            Tree::Typed(_, value) => value.forget_texts(is_secret),
            Tree::Members(members) => members.iter_mut().for_each(|(_, value)| value.forget_texts(is_secret)),
            Tree::Items(items) => items.kept.iter_mut().for_each(|item| item.forget_texts(is_secret)),
            _ => {}
        }
    }

    /// An object with one key that begins with `:`, `?` or `#` is no set of members, since no name does.
    pub fn to_json(&self) -> Json {
        match self {
            Tree::Unknown => json!({ "?": 0 }),
            Tree::Unstable => json!({ "?": 1 }),
            Tree::Null => Json::Null,
            Tree::Boolean(boolean) => (*boolean).into(),
            Tree::Integer(integer) => (*integer).into(),
            Tree::Text(text) => (**text).into(),
            Tree::Typed(class, value) => Map::from_iter([(format!(":{class}"), value.to_json())]).into(),
            Tree::Members(members) => members.iter().map(|(name, value)| (name.to_string(), value.to_json())).collect(),
            Tree::Items(items) => {
                let kept: Json = items.kept.iter().map(Tree::to_json).collect();
                if items.is_plain() { kept } else { json!({ "#": [items.is_ordered, items.size, items.hash, kept] }) }
            }
        }
    }

    pub fn from_json(json: Json, share: &mut impl FnMut(&str) -> Arc<str>) -> Option<Tree> {
        let mut all =
            |items: Vec<Json>| items.into_iter().map(|item| Tree::from_json(item, share)).collect::<Option<_>>();
        Some(match json {
            Json::Null => Tree::Null,
            Json::Bool(boolean) => Tree::Boolean(boolean),
            Json::Number(number) => Tree::Integer(number.as_i64()?),
            Json::String(text) => Tree::Text(text.into()),
            Json::Array(items) => Tree::list(all(items)?),
            Json::Object(object) if object.keys().next().is_some_and(|key| key.starts_with([':', '?', '#'])) => {
                let (key, value) = object.into_iter().next()?;
                match key.split_at(1) {
                    (":", class) => Tree::typed(share(class), Tree::from_json(value, share)?),
                    ("?", _) if value == 0 => Tree::Unknown,
                    ("?", _) => Tree::Unstable,
                    _ => {
                        let (is_ordered, size, hash, kept) = serde_json::from_value(value).ok()?;
                        Tree::Items(Box::new(Items { is_ordered, size, hash, kept: all(kept)? }))
                    }
                }
            }
            Json::Object(object) => {
                let members =
                    object.into_iter().map(|(name, value)| Some((share(&name), Tree::from_json(value, share)?)));
                Tree::Members(members.collect::<Option<_>>()?)
            }
        })
    }
}

impl Items {
    pub fn is_whole(&self) -> bool {
        self.kept.len() == self.size as usize
    }

    fn is_plain(&self) -> bool {
        self.is_ordered && self.is_whole()
    }
}

/// The same in every run. Models store it, so it must not depend on a hasher that may change.
pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = Digest(0);
    value.hash(&mut hasher);
    hasher.0
}

struct Digest(u64);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
