//! Adds constants after the last one of a pool, so that every original index stays valid.

use rustc_hash::FxHashMap;

use super::output::put_u16;
use crate::Pool;
use crate::classfile::pool::tag;

/// Adding never fails. Instead, the indexes are worthless once [`count`](Self::count) gives `None`.
pub struct PoolAppender<'a> {
    original_count: usize,
    bytes: Vec<u8>,
    indexes: FxHashMap<Constant<'a>, usize>,
}

pub struct Checkpoint {
    count: usize,
    length: usize,
}

impl<'a> PoolAppender<'a> {
    pub fn new(pool: &Pool) -> Self {
        PoolAppender { original_count: pool.count(), bytes: Vec::new(), indexes: FxHashMap::default() }
    }

    pub fn utf8(&mut self, bytes: &'a [u8]) -> u16 {
        self.add(Constant::Utf8(bytes))
    }

    pub fn integer(&mut self, value: i32) -> u16 {
        self.add(Constant::Integer(value))
    }

    pub fn class(&mut self, name: &'a [u8]) -> u16 {
        let name = self.utf8(name);
        self.add(Constant::Named(tag::CLASS, name))
    }

    /// `text` is in modified UTF-8.
    pub fn string(&mut self, text: &'a [u8]) -> u16 {
        let text = self.utf8(text);
        self.add(Constant::Named(tag::STRING, text))
    }

    pub fn method(&mut self, class: &'a str, name: &'a str, descriptor: &'a str) -> u16 {
        let class = self.class(class.as_bytes());
        let (name, descriptor) = (self.utf8(name.as_bytes()), self.utf8(descriptor.as_bytes()));
        let name_and_type = self.add(Constant::Pair(tag::NAME_AND_TYPE, name, descriptor));
        self.add(Constant::Pair(tag::METHOD, class, name_and_type))
    }

    /// The pool's new `constant_pool_count`, unless it has overflowed.
    pub fn count(&self) -> Option<u16> {
        u16::try_from(self.next_index()).ok()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { count: self.next_index(), length: self.bytes.len() }
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.bytes.truncate(checkpoint.length);
        self.indexes.retain(|_, index| *index < checkpoint.count);
    }

    fn next_index(&self) -> usize {
        self.original_count + self.indexes.len()
    }

    fn add(&mut self, constant: Constant<'a>) -> u16 {
        if self.indexes.is_empty() {
            self.indexes.reserve(TYPICAL_CONSTANTS);
            self.bytes.reserve(TYPICAL_BYTES);
        }
        let next_index = self.next_index();
        *self.indexes.entry(constant).or_insert_with(|| {
            constant.write(&mut self.bytes);
            next_index
        }) as u16
    }
}

const TYPICAL_CONSTANTS: usize = 100;
const TYPICAL_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Constant<'a> {
    /// Its length must fit two bytes.
    Utf8(&'a [u8]),
    Integer(i32),
    /// A tag, and the index of a text.
    Named(u8, u16),
    /// A tag and two indexes.
    Pair(u8, u16, u16),
}

impl Constant<'_> {
    fn write(self, out: &mut Vec<u8>) {
        match self {
            Constant::Utf8(bytes) => {
                out.push(tag::UTF8);
                put_u16(out, bytes.len() as u16);
                out.extend_from_slice(bytes);
            }
            Constant::Integer(value) => {
                out.push(tag::INTEGER);
                out.extend_from_slice(&value.to_be_bytes());
            }
            Constant::Named(tag, name) => {
                out.push(tag);
                put_u16(out, name);
            }
            Constant::Pair(tag, first, second) => {
                out.push(tag);
                put_u16(out, first);
                put_u16(out, second);
            }
        }
    }
}
