//! Stores the values of a sample as trees.

use std::ops::Range;

use precedent_trace::{CollectionKind, Definitions, Identity, ShapeId, Text, ValueStore};
use xxhash_rust::xxh3::xxh3_64;

use super::Fault;
use super::literals::{self, NONSENSICAL, Representation, is_nonsensical};
use super::masking::TextFilter;
use super::shapes::{Form, Shapes};
use super::tree::Node;

/// As many as the agent keeps.
const KEPT_CHARACTERS: usize = 512;

pub struct Values<'a> {
    pub store: ValueStore,
    pub definitions: Definitions,
    /// The sample's number, which orders the appearances of an object.
    pub turn: u32,
    shapes: Shapes,
    /// By variable, where the elements of the array at hand stand.
    elements: Vec<Vec<Range<usize>>>,
    scratch: String,
    filter: TextFilter<'a>,
}

/// A sample, and where the value of each variable stands in it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub record: &'a [u8],
    pub values: &'a [Range<usize>],
}

/// A place in a sample. `x[..].f` is an array beside `x[..]`, so one index serves all the variables of an element.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    sample: &'a Sample<'a>,
    element: Option<usize>,
}

impl<'a> Sample<'a> {
    #[inline]
    pub fn literal(&self, variable: usize) -> &'a [u8] {
        &self.record[self.values[variable].clone()]
    }

    /// All the text that gives the node's value.
    #[inline]
    pub fn text_of(&self, node: &Node) -> Option<&'a [u8]> {
        let extent = node.extent()?;
        Some(&self.record[self.values[*extent.start()].start..self.values[*extent.end()].end])
    }
}

impl<'secrets> Values<'secrets> {
    pub fn new(filter: TextFilter<'secrets>) -> Values<'secrets> {
        let (store, definitions, shapes, elements, scratch) = Default::default();
        Values { store, definitions, turn: 0, shapes, elements, scratch, filter }
    }

    /// Returns the value's position.
    #[inline]
    pub fn add(&mut self, node: Option<&Node>, sample: &Sample<'_>) -> Result<u32, Fault> {
        let position = self.store.position();
        match node {
            Some(node) => self.push(node, Cursor { sample, element: None })?,
            None => self.store.push_not_captured(),
        }
        Ok(position)
    }

    #[inline(always)]
    fn push(&mut self, node: &Node, cursor: Cursor<'_>) -> Result<(), Fault> {
        match node.plain {
            _ if node.is_secret => self.push_secret(node, cursor),
            Some((variable, representation)) => self.push_plain(node, variable, representation, cursor),
            None => self.push_reference(node, cursor),
        }
    }

    #[cold]
    fn push_secret(&mut self, node: &Node, cursor: Cursor<'_>) -> Result<(), Fault> {
        for &(variable, _) in node.plain.iter().chain(&node.contents) {
            literals::text(self.literal(variable, cursor), &mut self.scratch).inspect(|text| self.filter.learn(text));
        }
        match node.hashcode.or(node.plain.map(|(variable, _)| variable)).map(|own| self.literal(own, cursor)) {
            Some(literal) if is_nonsensical(literal) => self.store.push_not_captured(),
            Some(b"null") => self.store.push_null(),
            Some(literal) if node.hashcode.is_some() && literals::integer(literal) == Some(0) => self.store.push_null(),
            _ => self.store.push_masked(),
        }
        Ok(())
    }

    fn push_reference(&mut self, node: &Node, cursor: Cursor<'_>) -> Result<(), Fault> {
        let mut id = None;
        if let Some(variable) = node.hashcode {
            let literal = self.literal(variable, cursor);
            match literals::integer(literal) {
                Some(0) => return self.push_absent(b"null", variable, "", cursor),
                Some(hashcode) => id = Some(hashcode as u64).filter(|id| id >> super::MADE_UP_BIT != 1),
                None => return self.push_absent(literal, variable, "a hashcode", cursor),
            }
        }
        let content = node.contents.iter().find(|&&(variable, _)| !is_nonsensical(self.literal(variable, cursor)));
        if let Some(&(variable, representation)) = content {
            return self.push_plain(node, variable, representation, cursor);
        }
        let may_be_collection = node.elements.is_some() || node.keys.is_some() || node.size.is_some();
        if may_be_collection && self.push_collection(node, id, cursor)? {
            return Ok(());
        }
        let has_lost_content = !node.contents.is_empty() || node.elements.is_some();
        if node.members.is_empty() && has_lost_content && node.class.is_none() {
            self.store.push_not_captured();
            return Ok(());
        }
        let shape = self.shape(node, Form::Object, cursor);
        let object = self.store.open_object(shape, id.map(|id| Identity { id, turn: self.turn }));
        for (_, member) in &node.members {
            self.push(member, cursor)?;
        }
        self.store.close_object(object);
        Ok(())
    }

    #[inline(always)]
    fn push_plain(
        &mut self,
        node: &Node,
        variable: usize,
        representation: Representation,
        cursor: Cursor<'_>,
    ) -> Result<(), Fault> {
        let literal = self.literal(variable, cursor);
        let Representation::Primitive(primitive) = representation else {
            return self.push_text(node, variable, literal, cursor);
        };
        let Some(bits) = literals::primitive(primitive, literal) else {
            return self.push_absent(literal, variable, "a number", cursor);
        };
        let shape = node.plain.is_none().then(|| self.shape(node, Form::Boxed(primitive), cursor));
        self.store.push_primitive(primitive, bits, shape);
        Ok(())
    }

    fn push_text(&mut self, node: &Node, variable: usize, literal: &[u8], cursor: Cursor<'_>) -> Result<(), Fault> {
        let shape = self.shape(node, Form::Text, cursor);
        let Some(text) = literals::text(literal, &mut self.scratch) else {
            return self.push_absent(literal, variable, "a string in quotes", cursor);
        };
        if self.filter.is_secret(text) {
            self.store.push_masked();
            return Ok(());
        }
        let length = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        let end = (length > KEPT_CHARACTERS).then(|| text.char_indices().nth(KEPT_CHARACTERS)).flatten();
        let kept = end.map_or(text, |(end, _)| &text[..end]);
        self.store.push_text(shape, Text { kept, length: length as u32, cut: end.map(|_| xxh3_64(text.as_bytes())) });
        Ok(())
    }

    /// Returns false if the sample shows neither elements nor a size.
    fn push_collection(&mut self, node: &Node, id: Option<u64>, cursor: Cursor<'_>) -> Result<bool, Fault> {
        let listed = self.split_arrays(node.elements.as_deref(), cursor)?;
        let keyed = self.split_arrays(node.keys.as_deref(), cursor)?;
        self.split_arrays(node.values.as_deref(), cursor)?;
        let size = node.size.and_then(|variable| literals::integer(self.literal(variable, cursor)));
        let Some(size) = listed.or(keyed).map(|count| count as u32).or(size.map(|size| size as u32)) else {
            return Ok(false);
        };
        let (kind, parts) = match keyed.is_some() || node.keys.is_some() && node.elements.is_none() {
            true => (CollectionKind::Map, &[&node.keys, &node.values][..]),
            false if node.has_no_duplicates => (CollectionKind::Set, &[&node.elements][..]),
            false => (CollectionKind::List, &[&node.elements][..]),
        };
        let shape = self.shape(node, Form::Collection(kind), cursor);
        let collection = self.store.open_collection(shape, kind);
        let count = listed.or(keyed).unwrap_or(0);
        for element in 0..count {
            for part in parts {
                match part {
                    Some(part) => self.push(part, Cursor { element: Some(element), ..cursor })?,
                    None => self.store.push_not_captured(),
                }
            }
        }
        let id = id.filter(|_| count as u32 == size);
        self.store.close_collection(collection, count as u32, size, !node.is_unordered, id);
        Ok(true)
    }

    /// Finds the elements of all the arrays that describe one collection, and counts them.
    fn split_arrays(&mut self, element: Option<&Node>, cursor: Cursor<'_>) -> Result<Option<usize>, Fault> {
        let Sample { record, values } = *cursor.sample;
        self.elements.resize_with(self.elements.len().max(values.len()), Vec::new);
        let mut count = None;
        for &variable in element.iter().flat_map(|element| &element.variables) {
            let (elements, literal) = (&mut self.elements[variable], cursor.sample.literal(variable));
            elements.clear();
            if literals::split_array(record, values[variable].clone(), elements) {
                count = count.or(Some(elements.len()));
            } else if !is_nonsensical(literal) && literal != b"null" {
                return Err(Fault::at(values[variable].start, "this should be an array in square brackets"));
            }
        }
        Ok(count)
    }

    #[cold]
    fn push_absent(&mut self, literal: &[u8], variable: usize, wanted: &str, cursor: Cursor<'_>) -> Result<(), Fault> {
        match literal {
            b"null" => self.store.push_null(),
            _ if is_nonsensical(literal) => self.store.push_not_captured(),
            _ => return Err(Fault::at(cursor.sample.values[variable].start, format!("this should be {wanted}"))),
        }
        Ok(())
    }

    #[inline]
    fn shape(&mut self, node: &Node, form: Form, cursor: Cursor<'_>) -> ShapeId {
        let class = node.class.map_or(&[][..], |variable| self.literal(variable, cursor));
        self.shapes.of(node, form, class, &mut self.definitions)
    }

    #[inline(always)]
    fn literal<'a>(&self, variable: usize, cursor: Cursor<'a>) -> &'a [u8] {
        let Some(element) = cursor.element else { return cursor.sample.literal(variable) };
        let range = self.elements[variable].get(element);
        range.map_or(NONSENSICAL.as_bytes(), |range| &cursor.sample.record[range.clone()])
    }
}
