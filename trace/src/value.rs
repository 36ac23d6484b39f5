//! Read-only views of flattened values.

use crate::ShapeId;
use crate::value_store::{Kind, Node, ValueStore};

/// A call's receiver, if it has one, and then its arguments.
#[derive(Clone, Copy)]
pub struct Slots<'a> {
    pub(crate) store: &'a ValueStore,
    pub(crate) roots: &'a [u32],
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) store: &'a ValueStore,
    pub(crate) position: u32,
}

#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// Past a limit, or unsafe to read. It says nothing about the value, not even whether it is null.
    NotCaptured,
    Null,
    /// A secret. It is not null.
    Masked,
    /// An object that encloses itself. It is not null.
    Cycle,
    Boolean(bool),
    Char(u16),
    /// `byte`, `short`, `int` or `long`.
    Integer(i64),
    Float(f32),
    Double(f64),
    /// A string, or an enum constant's name.
    Text(Text<'a>),
    Object(Object<'a>),
    Collection(Collection<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text<'a> {
    /// The text, or its beginning.
    pub kept: &'a str,
    /// The whole text's length in UTF-16 units, as `String.length()` counts.
    pub length: u32,
    /// A hash of the whole text, if only its beginning was kept.
    pub cut: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Object<'a>(Value<'a>);

/// Tells objects apart within one JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub id: u64,
    /// How many calls on the object had begun before the event at hand, which orders them across threads. It starts
    /// far above 0 for an object that may have had calls before it was numbered.
    pub turn: u32,
}

#[derive(Clone, Copy)]
pub struct Collection<'a>(Value<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CollectionKind {
    /// Also arrays and queues.
    List,
    Set,
    Map,
}

impl<'a> Slots<'a> {
    /// `roots` are positions that [`ValueStore::position`] gave.
    pub fn new(store: &'a ValueStore, roots: &'a [u32]) -> Slots<'a> {
        Slots { store, roots }
    }

    #[inline]
    pub fn get(self, slot: usize) -> Option<Value<'a>> {
        self.roots.get(slot).map(|&position| self.store.value(position))
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> {
        self.roots.iter().map(|&position| self.store.value(position))
    }
}

impl<'a> Value<'a> {
    /// The run-time class. Primitives have none, though their boxes do.
    #[inline]
    pub fn shape(self) -> Option<ShapeId> {
        self.node().shape()
    }

    #[inline(always)]
    pub fn data(self) -> Data<'a> {
        let node = self.node();
        match node.kind {
            Kind::NotCaptured => Data::NotCaptured,
            Kind::Null => Data::Null,
            Kind::Masked => Data::Masked,
            Kind::Cycle => Data::Cycle,
            Kind::Boolean => Data::Boolean(node.bits != 0),
            Kind::Char => Data::Char(node.bits as u16),
            Kind::Integer => Data::Integer(node.bits as i64),
            Kind::Float => Data::Float(f32::from_bits(node.bits as u32)),
            Kind::Double => Data::Double(f64::from_bits(node.bits)),
            Kind::Text => Data::Text(self.text()),
            Kind::Object => Data::Object(Object(self)),
            Kind::List | Kind::Set | Kind::Map => Data::Collection(Collection(self)),
        }
    }

    /// For a value known to be a primitive: an integer's value, or a floating-point number's raw bits.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.node().bits
    }

    /// For a value known to be a text.
    #[inline(always)]
    pub fn text(self) -> Text<'a> {
        self.store.text_at(self.position)
    }

    /// True of a receiver or argument that was recorded alike at entry and at exit: one stored value serves as both. It
    /// says nothing about the parts that were not captured.
    #[inline]
    pub fn is_stored_with(self, other: Value<'_>) -> bool {
        std::ptr::eq(self.store, other.store) && self.position == other.position
    }

    /// See [`crate::Repeats::shifts`].
    #[inline(always)]
    pub fn shifted(self, shift: u32) -> Value<'a> {
        self.store.value(self.position + shift)
    }

    #[inline]
    pub(crate) fn node(self) -> &'a Node {
        &self.store.nodes[self.position as usize]
    }

    #[inline]
    fn children(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let end = self.position + self.node().span;
        let mut next = self.position + 1;
        std::iter::from_fn(move || {
            let child = (next < end).then(|| self.store.value(next))?;
            next += child.node().span;
            Some(child)
        })
    }
}

impl<'a> Object<'a> {
    /// One value for each inspector of the shape, in its order; or none at all, at the depth limit.
    #[inline]
    pub fn inspected(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.0.children()
    }

    /// Whether it has its identity as the content of an argument or a result.
    #[inline]
    pub fn is_held(self) -> bool {
        !self.0.node().whole
    }

    /// Known when its class belongs to a component: for the receiver, arguments and result, and for what one of those
    /// directly holds as an element in order, a map's value or an `Optional`'s content.
    pub fn identity(self) -> Option<Identity> {
        let node = self.0.node();
        (node.bits != 0).then_some(Identity { id: node.bits, turn: node.length })
    }
}

impl<'a> Collection<'a> {
    pub fn kind(self) -> CollectionKind {
        match self.0.node().kind {
            Kind::Set => CollectionKind::Set,
            Kind::Map => CollectionKind::Map,
            _ => CollectionKind::List,
        }
    }

    /// The number of elements or entries, whether or not all were kept.
    #[inline]
    pub fn size(self) -> u32 {
        self.0.node().length
    }

    /// Whether [`Collection::elements`] holds them all.
    #[inline]
    pub fn is_whole(self) -> bool {
        self.0.node().whole
    }

    /// If not, as with a `HashSet`, the elements come sorted by content.
    #[inline]
    pub fn is_ordered(self) -> bool {
        self.0.node().ordered
    }

    /// A hash of all the elements, for a collection past the size limit.
    pub fn hash(self) -> Option<u64> {
        Some(self.0.node().bits).filter(|&hash| hash != 0 && !self.is_whole())
    }

    /// Tells whole collections apart. Only imported traces have it.
    #[inline]
    pub fn identity(self) -> Option<u64> {
        Some(self.0.node().bits).filter(|&id| id != 0 && self.is_whole())
    }

    /// For a map, each key and then its value.
    #[inline]
    pub fn elements(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.0.children()
    }

    /// A map's keys with their values.
    pub fn entries(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + Clone {
        let mut elements = self.elements();
        std::iter::from_fn(move || Some((elements.next()?, elements.next()?)))
    }
}
