//! Arranges the flat variables of a point, such as `this.items[..].name`, as the trees that a JVM would give.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use precedent_trace::Primitive;
use rustc_hash::FxHashSet;

use super::declarations::{Point, Variable};
use super::literals::Representation;
use super::shapes::RecentShapes;

pub const CLASS_STEP: &str = ".getClass().getName()";
pub const TEXT_STEP: &str = ".toString";
/// An export gives the size of a collection whose elements it cannot list. `size()` may be an inspector beside it.
pub const SIZE_STEP: &str = ".elementCount()";
pub const KEYS_STEP: &str = ".keySet()";
pub const VALUES_STEP: &str = ".values()";
/// A name with more steps is left out, which bounds the recursion over trees.
const MAX_STEPS: usize = 100;

/// One value of a sample. The numbers are positions among the point's variables.
#[derive(Default)]
pub struct Node {
    pub declared_type: String,
    pub hashcode: Option<usize>,
    /// The node's own variable, if it is a number or a C string.
    pub plain: Option<(usize, Representation)>,
    /// What an object may turn out to be: `x.toString` or `x.longValue()`.
    pub contents: Vec<(usize, Representation)>,
    pub class: Option<usize>,
    pub size: Option<usize>,
    /// Sorted by name.
    pub members: Vec<(String, Node)>,
    pub elements: Option<Box<Node>>,
    pub keys: Option<Box<Node>>,
    pub values: Option<Box<Node>>,
    pub is_secret: bool,
    pub is_unordered: bool,
    pub has_no_duplicates: bool,
    /// All the variables in this node and beneath it, in order.
    pub variables: Vec<usize>,
    pub shapes: RefCell<RecentShapes>,
}

/// A variable that is no part of another.
pub struct Root {
    pub name: String,
    pub is_global: bool,
    pub node: Node,
}

pub fn roots(point: &Point) -> Vec<Root> {
    let declared: FxHashSet<&str> = point.variables.iter().map(|variable| variable.name.as_str()).collect();
    let mut roots: Vec<Root> = Vec::new();
    for (index, variable) in point.variables.iter().enumerate() {
        let (name, steps) = variable.name.split_at(root_length(variable, &declared));
        if steps.matches("[]").count() > 1 || steps.matches(['.', '>', '[']).count() > MAX_STEPS {
            continue;
        }
        let position = roots.iter().rposition(|root| root.name == name).unwrap_or_else(|| {
            let is_global = !variable.is_parameter && name.contains(['.', ':', '/']);
            roots.push(Root { name: name.to_owned(), is_global, node: Node::default() });
            roots.len() - 1
        });
        roots[position].node.add(steps, index, variable);
    }
    roots.iter_mut().for_each(|root| root.node.settle());
    roots
}

/// The step from a box to its primitive.
pub fn unboxing_step(primitive: Primitive) -> String {
    format!(".{}Value()", primitive.java_name())
}

impl Node {
    pub fn with_members(class: &str, mut members: Vec<(String, Node)>) -> Node {
        members.sort_by(|left, right| left.0.cmp(&right.0));
        let mut variables: Vec<usize> = members.iter().flat_map(|(_, member)| &member.variables).copied().collect();
        variables.sort_unstable();
        Node { declared_type: class.to_owned(), members, variables, ..Node::default() }
    }

    pub fn extent(&self) -> Option<RangeInclusive<usize>> {
        Some(*self.variables.first()?..=*self.variables.last()?)
    }

    fn add(&mut self, steps: &str, index: usize, variable: &Variable) {
        let Some(representation) = Representation::of(variable) else { return };
        self.variables.push(index);
        let is_box = |primitive| steps == unboxing_step(primitive);
        let elements_after = |step: &str| steps.strip_prefix(step)?.strip_prefix("[]");
        match (steps, representation) {
            ("", _) if variable.representation.ends_with("[]") && !variable.name.contains("[]") => {
                self.variables.pop();
                self.declared_type = variable.declared_type.clone();
                self.add("[]", index, &Variable { name: format!("{}[]", variable.name), ..variable.clone() });
            }
            ("", _) => {
                let declared = &variable.declared_type;
                let element = declared.strip_suffix("[]").filter(|_| variable.name.contains("[]"));
                self.declared_type = element.unwrap_or(declared).to_owned();
                match representation {
                    Representation::Hashcode => self.hashcode = Some(index),
                    _ => self.plain = Some((index, representation)),
                }
            }
            (CLASS_STEP | ".getClass()" | ".class", Representation::Text) => self.class = Some(index),
            (SIZE_STEP, Representation::Primitive(_)) => self.size = Some(index),
            (TEXT_STEP | ".toString()", Representation::Text) => self.contents.push((index, representation)),
            (_, Representation::Primitive(primitive)) if is_box(primitive) => {
                self.contents.push((index, representation));
            }
            // The address of the first element, which C's front end lists beside the pointer to it.
            ("[0]", Representation::Hashcode) => {}
            _ => {
                let collections =
                    [(&mut self.elements, ""), (&mut self.keys, KEYS_STEP), (&mut self.values, VALUES_STEP)];
                let found = collections.into_iter().find_map(|(node, step)| Some((node, elements_after(step)?)));
                let Some((elements, rest)) = found else { return self.add_to_member(steps, index, variable) };
                elements.get_or_insert_default().add(rest, index, variable);
                self.is_unordered |= variable.is_unordered;
                self.has_no_duplicates |= variable.has_no_duplicates;
            }
        }
    }

    fn add_to_member(&mut self, steps: &str, index: usize, variable: &Variable) {
        let steps = steps.strip_prefix("->").or(steps.strip_prefix('.')).unwrap_or(steps);
        let (name, rest) = steps.split_at(boundaries(steps).next().unwrap_or(steps.len()));
        let name = if name.starts_with('[') { format!("get({})", name.trim_matches(['[', ']'])) } else { name.into() };
        let position = self.members.binary_search_by(|(known, _)| known.cmp(&name)).unwrap_or_else(|position| {
            self.members.insert(position, (name, Node::default()));
            position
        });
        self.members[position].1.add(rest, index, variable);
    }

    /// Decides what can be decided only once all variables are known.
    fn settle(&mut self) {
        // The front end of 2005 declared the hashcodes in an array of strings as strings.
        self.plain = self.plain.filter(|_| self.contents.is_empty());
        self.members.iter_mut().for_each(|(_, member)| member.settle());
        [&mut self.elements, &mut self.keys, &mut self.values].into_iter().flatten().for_each(|node| node.settle());
        // Of one class, with both elements and fields: a collection of the user's own.
        if self.class.is_none() && !self.members.is_empty() && self.elements.is_some() {
            let variables = self.elements.iter().flat_map(|elements| elements.variables.clone()).collect();
            let declared_type = "java.lang.Object[]".to_owned();
            let list = Node { declared_type, elements: self.elements.take(), variables, ..Node::default() };
            self.members.push(("toArray()".to_owned(), list));
            self.members.sort_by(|left, right| left.0.cmp(&right.0));
        }
    }
}

/// The shortest beginning of the name that is a variable itself. A static's name has dots of its own.
fn root_length(variable: &Variable, declared: &FxHashSet<&str>) -> usize {
    let name = variable.name.as_str();
    let is_root = |&end: &usize| {
        matches!(&name[..end], "this" | "return")
            || name[end..].starts_with(['[', '-'])
            || name[end..] == *TEXT_STEP
            || !variable.stands_alone && declared.contains(&name[..end])
    };
    boundaries(name).find(is_root).unwrap_or(name.len())
}

/// Where a further step begins.
fn boundaries(name: &str) -> impl Iterator<Item = usize> {
    let bytes = name.as_bytes();
    (1..bytes.len()).filter(move |&index| matches!(bytes[index..], [b'.' | b'[', ..] | [b'-', b'>', ..]))
}
