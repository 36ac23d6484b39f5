//! Storage for flattened values: trees laid out in pre-order, so that a call allocates nothing.

use std::cmp::Ordering;
use std::ops::Range;

use crate::{CollectionKind, Identity, Primitive, ShapeId, Text, Value};

/// A stack of values. An object or collection is opened, its children are pushed, and it is closed.
#[derive(Debug, Default)]
pub struct ValueStore {
    pub(crate) nodes: Vec<Node>,
    text: String,
}

/// Its fields leave no padding, so that constant neighbours are written at once.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Node {
    /// A number's bits, a text's range, an object's id or a collection's hash.
    pub bits: u64,
    shape: u32,
    /// The number of nodes in this value, itself included.
    pub span: u32,
    /// A text's length, a collection's size or an object's turn.
    pub length: u32,
    /// A collection has all its elements, or an object is not [held](crate::Object::is_held).
    pub whole: bool,
    pub ordered: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u16)]
pub(crate) enum Kind {
    NotCaptured,
    Null,
    Masked,
    Cycle,
    Boolean,
    Char,
    Integer,
    Float,
    Double,
    Text,
    Object,
    List,
    Set,
    Map,
}

/// A height of the stack to go back to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    nodes: usize,
    text: usize,
}

const NO_SHAPE: u32 = u32::MAX;

impl ValueStore {
    /// Where the next value will stand.
    #[inline]
    pub fn position(&self) -> u32 {
        self.nodes.len() as u32
    }

    #[inline]
    pub fn value(&self, position: u32) -> Value<'_> {
        Value { store: self, position }
    }

    #[inline]
    pub fn push_not_captured(&mut self) {
        self.push(Kind::NotCaptured, None, 0, 0);
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.push(Kind::Null, None, 0, 0);
    }

    pub fn push_masked(&mut self) {
        self.push(Kind::Masked, None, 0, 0);
    }

    pub fn push_cycle(&mut self) {
        self.push(Kind::Cycle, None, 0, 0);
    }

    /// `bits` is an integer's value or a floating-point number's raw bits. `shape` is the box's class.
    #[inline]
    pub fn push_primitive(&mut self, primitive: Primitive, bits: i64, shape: Option<ShapeId>) {
        self.push(Kind::of(primitive), shape, bits as u64, 0);
    }

    #[inline]
    pub fn push_text(&mut self, shape: ShapeId, text: Text<'_>) {
        let start = self.text.len();
        self.text.push_str(text.kept);
        let position = self.nodes.len();
        self.push(Kind::Text, Some(shape), (start as u64) << 32 | text.kept.len() as u64, text.length);
        if let Some(hash) = text.cut {
            self.push(Kind::Integer, None, hash, 0);
            self.nodes[position].span = 2;
        }
    }

    #[inline]
    pub fn open_object(&mut self, shape: ShapeId, identity: Option<Identity>) -> u32 {
        let Identity { id, turn } = identity.unwrap_or(Identity { id: 0, turn: 0 });
        self.push(Kind::Object, Some(shape), id, turn);
        self.position() - 1
    }

    #[inline]
    pub fn close_object(&mut self, object: u32) {
        self.nodes[object as usize].span = self.position() - object;
    }

    pub fn open_collection(&mut self, shape: ShapeId, kind: CollectionKind) -> u32 {
        let kind = match kind {
            CollectionKind::List => Kind::List,
            CollectionKind::Set => Kind::Set,
            CollectionKind::Map => Kind::Map,
        };
        self.push(kind, Some(shape), 0, 0);
        self.position() - 1
    }

    /// `pushed` counts the elements or entries that were pushed, and `size` those that the collection has. `hash` is
    /// the identity if those are the same.
    pub fn close_collection(&mut self, collection: u32, pushed: u32, size: u32, ordered: bool, hash: Option<u64>) {
        let whole = pushed == size;
        if !ordered && whole && size > 1 {
            self.sort_children(collection as usize);
        } else if !ordered && !whole {
            // Which elements came first is an accident of hashing.
            self.nodes.truncate(collection as usize + 1);
        }
        let span = self.position() - collection;
        let node = &mut self.nodes[collection as usize];
        *node = Node { bits: hash.unwrap_or(0), span, length: size, whole, ordered, ..*node };
    }

    /// Copies a value of another store, so that it outlives its event. Returns its position here.
    pub fn push_copy(&mut self, value: Value<'_>) -> u32 {
        let (position, source) = (self.position(), &value.store.nodes[value.position as usize..]);
        for node in &source[..source[0].span as usize] {
            let mut copy = *node;
            if node.kind == Kind::Text {
                let kept = value.store.kept_text(node);
                copy.bits = (self.text.len() as u64) << 32 | kept.len() as u64;
                self.text.push_str(kept);
            }
            self.nodes.push(copy);
        }
        position
    }

    pub fn clear(&mut self) {
        self.truncate(Mark { nodes: 0, text: 0 });
    }

    /// `block` starts with `length` ASCII characters. All of it is copied, since a fixed size needs no loop.
    #[inline(always)]
    pub(crate) fn push_short_text(&mut self, shape: ShapeId, block: &str, length: u32) {
        let start = self.text.len();
        self.text.push_str(block);
        self.push(Kind::Text, Some(shape), (start as u64) << 32 | u64::from(length), length);
    }

    /// Drops the value on top, which stands at `from`. If it is a text that was not cut, it replaces the one at `to`.
    #[inline(always)]
    pub(crate) fn move_whole_text(&mut self, from: u32, to: u32) -> bool {
        let Node { bits, length, kind, span, .. } = self.nodes[from as usize];
        self.nodes.truncate(from as usize);
        let node = &mut self.nodes[to as usize];
        (node.bits, node.length) = (bits, length);
        kind == Kind::Text && span == 1
    }

    /// For a caller that replaces each text before it is read again.
    pub(crate) fn forget_texts(&mut self) {
        self.text.clear();
    }

    pub(crate) fn set_held(&mut self, object: u32) {
        self.nodes[object as usize].whole = false;
    }

    #[inline]
    pub(crate) fn set_turn(&mut self, object: u32, turn: u32) {
        let node = &mut self.nodes[object as usize];
        if node.kind == Kind::Object {
            node.length = turn;
        }
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark { nodes: self.nodes.len(), text: self.text.len() }
    }

    #[inline]
    pub(crate) fn truncate(&mut self, mark: Mark) {
        self.nodes.truncate(mark.nodes);
        self.text.truncate(mark.text);
    }

    #[inline]
    pub(crate) fn text_at(&self, position: u32) -> Text<'_> {
        let node = &self.nodes[position as usize];
        let cut = (node.span == 2).then(|| self.nodes[position as usize + 1].bits);
        Text { kept: self.kept_text(node), length: node.length, cut }
    }

    #[inline]
    fn kept_text(&self, node: &Node) -> &str {
        let start = (node.bits >> 32) as usize;
        &self.text[start..start + node.bits as u32 as usize]
    }

    #[inline]
    pub(crate) fn push(&mut self, kind: Kind, shape: Option<ShapeId>, bits: u64, length: u32) {
        let shape = shape.map_or(NO_SHAPE, |shape| shape.0);
        self.nodes.push(Node { bits, shape, span: 1, length, kind, whole: true, ordered: true });
    }

    fn sort_children(&mut self, collection: usize) {
        let values_per_child = if self.nodes[collection].kind == Kind::Map { 2 } else { 1 };
        let mut children: Vec<Range<usize>> = Vec::new();
        let mut end = collection + 1;
        while end < self.nodes.len() {
            let start = end;
            for _ in 0..values_per_child {
                end += self.nodes[end].span as usize;
            }
            children.push(start..end);
        }
        children.sort_by(|left, right| self.compare(&self.nodes[left.clone()], &self.nodes[right.clone()]));
        for child in children {
            self.nodes.extend_from_within(child);
        }
        self.nodes.drain(collection + 1..end);
    }

    /// By content alone, since shape ids differ from run to run.
    fn compare(&self, left: &[Node], right: &[Node]) -> Ordering {
        let by_node = |(left, right): (&Node, &Node)| {
            left.kind.cmp(&right.kind).then_with(|| match left.kind {
                Kind::Text => self.kept_text(left).cmp(self.kept_text(right)).then(left.length.cmp(&right.length)),
                Kind::Object if !left.whole && !right.whole => Ordering::Equal,
                Kind::Double => f64::from_bits(left.bits).total_cmp(&f64::from_bits(right.bits)),
                Kind::Float => f32::from_bits(left.bits as u32).total_cmp(&f32::from_bits(right.bits as u32)),
                _ => (left.length, left.bits as i64).cmp(&(right.length, right.bits as i64)),
            })
        };
        left.iter().zip(right).map(by_node).find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()))
    }
}

impl Kind {
    #[inline]
    pub fn of(primitive: Primitive) -> Kind {
        match primitive {
            Primitive::Boolean => Kind::Boolean,
            Primitive::Char => Kind::Char,
            Primitive::Byte | Primitive::Short | Primitive::Int | Primitive::Long => Kind::Integer,
            Primitive::Float => Kind::Float,
            Primitive::Double => Kind::Double,
        }
    }
}

impl Node {
    #[inline]
    pub fn shape(&self) -> Option<ShapeId> {
        (self.shape != NO_SHAPE).then_some(ShapeId(self.shape))
    }
}
