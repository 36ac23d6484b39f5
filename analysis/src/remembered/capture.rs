//! From a call's values to trees.

use std::sync::Arc;

use precedent_trace::{Collection, CollectionKind, Data, Definitions, Identity, Layout, Owner, ShapeId, Text, Value};

use super::circumstances::Circumstances;
use super::code::Code;
use super::doubts::Doubts;
use super::tree::{ENTRY, Items, Tree, digest};
use crate::asked::STREAM_POSITION;
use crate::learner::entry_at;

/// A component's state only moves a finding forward, to the call that made the difference. What a caller receives of it
/// is remembered anyway. So little of it is kept: this many objects deep, and this many of a collection's elements.
const STATE_DEPTH: u8 = 2;
const STATE_ITEMS: usize = 8;
/// A nested object with more inspectors is mostly a way to reach its neighbours.
const NESTED_MEMBERS: usize = 12;

/// An object of unknown origin that shows fewer plain members may be any other.
const TELLING_MEMBERS: usize = 5;

/// A file counts as an object, since what a component writes to it is what the component later reads.
const FILES: [&str; 3] = ["java.io.File", "sun.nio.fs.UnixPath", "sun.nio.fs.WindowsPath"];
const FILE_BIT: u64 = 1 << 63;

pub(super) struct Camera {
    pub circumstances: Circumstances,
    /// By shape id.
    looks: Vec<Option<Arc<Look>>>,
}

/// What is worked out once for each class.
pub(super) struct Look {
    class: Arc<str>,
    members: Vec<Arc<str>>,
    /// Whether the learned version had each member.
    is_known: Vec<bool>,
    is_component: bool,
    /// Of a class of the caller's, which a library may reflect on.
    structure: u64,
    doubts: Doubts,
}

/// One value, or several, being captured.
pub(super) struct Shot<'a> {
    camera: &'a mut Camera,
    definitions: &'a Definitions,
    code: &'a Code<'a>,
    /// An input leaves out the state of a component's objects, since their histories stand for it.
    is_input: bool,
    pub doubts: Doubts,
    /// The components' objects that are not inside another, each with a hash of its state.
    pub objects: Vec<Sighting>,
    /// Of what an input's tree does not show.
    pub unseen: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub identity: Identity,
    pub state: u64,
    /// Its state shows too little to tell it from another object.
    pub is_opaque: bool,
}

impl Sighting {
    pub fn is_a_file(self) -> bool {
        self.identity.id & FILE_BIT != 0
    }
}

impl Camera {
    pub fn new(circumstances: Circumstances) -> Camera {
        Camera { circumstances, looks: Vec::new() }
    }

    pub fn shot<'a>(&'a mut self, definitions: &'a Definitions, code: &'a Code<'a>, is_input: bool) -> Shot<'a> {
        Shot { camera: self, definitions, code, is_input, doubts: Doubts::NONE, objects: Vec::new(), unseen: 0 }
    }
}

impl Shot<'_> {
    pub fn take(&mut self, value: Value<'_>) -> Tree {
        self.tree(value, 0)
    }

    /// As an input, but with enough of a component's object to tell it from the next.
    pub fn glance(&mut self, value: Value<'_>) -> Tree {
        let (Data::Object(object), Some(shape)) = (value.data(), value.shape()) else { return self.take(value) };
        let (look, blank) = (self.look(shape), self.take(value));
        let is_plain =
            |member: &Value<'_>| matches!(member.data(), Data::Text(_) | Data::Integer(_) | Data::Boolean(_));
        let plain =
            look.members.iter().zip(object.inspected()).filter(|(_, member)| is_plain(member)).take(NESTED_MEMBERS);
        match look.is_component {
            true => Tree::typed(
                look.class.clone(),
                Tree::Members(plain.map(|(name, member)| (name.clone(), self.take(member))).collect()),
            ),
            false => blank,
        }
    }

    /// `depth` counts the components' objects that enclose the value.
    fn tree(&mut self, value: Value<'_>, depth: u8) -> Tree {
        let plain = match value.data() {
            Data::NotCaptured => return self.hidden(Tree::Unknown),
            Data::Null => return Tree::Null,
            Data::Masked => {
                self.doubts |= Doubts::SECRET;
                return Tree::typed("".into(), Tree::Unknown);
            }
            Data::Cycle => return Tree::typed("".into(), Tree::Unknown),
            Data::Collection(collection) => return self.items(collection, depth),
            Data::Object(_) => return value.shape().map_or(Tree::Unknown, |shape| self.object(value, shape, depth)),
            Data::Boolean(boolean) => return Tree::Boolean(boolean),
            Data::Char(unit) => {
                return Tree::typed("char".into(), Tree::Text(String::from_utf16_lossy(&[unit]).into()));
            }
            Data::Float(float) => return Tree::typed("float".into(), Tree::Text(format!("{float:?}").into())),
            Data::Double(double) => return Tree::typed("double".into(), Tree::Text(format!("{double:?}").into())),
            Data::Integer(integer) if self.camera.circumstances.is_now(integer) => {
                self.doubts |= Doubts::CIRCUMSTANCE;
                Tree::Unstable
            }
            Data::Integer(integer) => Tree::Integer(integer),
            Data::Text(text) => self.text(text),
        };
        match value.shape().map(|shape| (shape, &*self.definitions[shape].class)) {
            None | Some((_, "java.lang.String" | "java.lang.Integer")) => plain,
            Some((shape, class)) => {
                if let ("java.lang.Class", Data::Text(name)) = (class, value.data()) {
                    self.unseen = digest((self.unseen, self.code.callers_structure(name.kept)));
                }
                if let (true, Data::Text(path)) = (self.is_input && FILES.contains(&class), value.data()) {
                    let identity = Identity { id: digest(path.kept) | FILE_BIT, turn: 0 };
                    self.objects.push(Sighting { identity, state: 0, is_opaque: false });
                }
                Tree::typed(self.look(shape).class.clone(), plain)
            }
        }
    }

    fn text(&mut self, text: Text<'_>) -> Tree {
        let kept = Tree::Text(self.camera.circumstances.mask(text.kept, &mut self.doubts).into());
        match text.cut {
            None => kept,
            Some(_) if kept.has_holes() => self.hidden(Tree::Members(vec![("beginning".into(), kept)])),
            Some(hash) => Tree::Members(vec![
                ("beginning".into(), kept),
                ("hash".into(), Tree::Integer((hash as u32).into())),
                ("length()".into(), Tree::Integer(text.length.into())),
            ]),
        }
    }

    fn items(&mut self, collection: Collection<'_>, depth: u8) -> Tree {
        let is_ordered = collection.is_ordered();
        // Which of an unordered collection's elements come first depends on how they are shown.
        let most = match depth {
            0 => usize::MAX,
            _ if is_ordered || collection.size() as usize <= STATE_ITEMS => STATE_ITEMS,
            _ => 0,
        };
        let objects = self.objects.len();
        let mut kept: Vec<Tree> = match collection.kind() {
            CollectionKind::Map => {
                let entry = |(key, value)| {
                    Tree::typed(ENTRY.into(), Tree::list(vec![self.tree(key, depth), self.tree(value, depth)]))
                };
                collection.entries().take(most).map(entry).collect()
            }
            _ => collection.elements().take(most).map(|element| self.tree(element, depth)).collect(),
        };
        if !is_ordered {
            kept.sort();
            self.doubts |= Doubts::SHUFFLED.when(kept.len() > 1);
            self.doubts |= Doubts::HIDDEN.when(self.objects.len() > objects + 1);
        }
        let hash = collection.hash().filter(|_| !kept.iter().any(Tree::has_holes)).map(|hash| hash as u32);
        self.doubts |= Doubts::HIDDEN.when(!collection.is_whole() && hash.is_none());
        Tree::Items(Box::new(Items { is_ordered, size: collection.size(), hash, kept }))
    }

    fn object(&mut self, value: Value<'_>, shape: ShapeId, depth: u8) -> Tree {
        let (Data::Object(object), look) = (value.data(), self.look(shape)) else { return Tree::Unknown };
        let blank = || Tree::typed(look.class.clone(), Tree::Unknown);
        self.unseen = digest((self.unseen, look.structure));
        if look.is_component && depth == 0 {
            let (state, shown) = state_of(value, &look);
            match object.identity() {
                Some(identity) => self.objects.push(Sighting { identity, state, is_opaque: shown < TELLING_MEMBERS }),
                None => (self.unseen, self.doubts) = (digest((self.unseen, state)), self.doubts | Doubts::HIDDEN),
            }
        }
        if look.is_component
            && (self.is_input || depth >= STATE_DEPTH || depth > 0 && look.members.len() > NESTED_MEMBERS)
        {
            return blank();
        }
        self.doubts |= look.doubts;
        let depth = depth + u8::from(look.is_component);
        let hides_position = !self.is_input && look.class.starts_with("java.io.");
        let members: Vec<_> = look
            .members
            .iter()
            .zip(object.inspected())
            .filter(|(name, _)| !hides_position || ***name != *STREAM_POSITION)
            .map(|(name, member)| (name.clone(), self.tree(member, depth)))
            .collect();
        match members.is_empty() {
            true if look.members.is_empty() => blank(),
            true => self.hidden(blank()),
            false => Tree::typed(look.class.clone(), Tree::Members(members)),
        }
    }

    fn hidden(&mut self, tree: Tree) -> Tree {
        self.doubts |= Doubts::HIDDEN;
        tree
    }

    fn look(&mut self, id: ShapeId) -> Arc<Look> {
        let (shape, code) = (&self.definitions[id], self.code);
        let look = entry_at(&mut self.camera.looks, id.index()).get_or_insert_with(|| {
            let members: Vec<Arc<str>> = match &shape.layout {
                Layout::Inspectors(inspectors) => {
                    inspectors.iter().map(|inspector| inspector.name.as_str().into()).collect()
                }
                _ => Vec::new(),
            };
            let is_object = matches!(shape.layout, Layout::Inspectors(_));
            let is_throwable = members.iter().any(|name| &**name == "getCause()");
            let is_component =
                is_object && !is_throwable && (shape.owner == Owner::Library || code.is_component(&shape.class));
            let is_generated =
                shape.class.contains("$$") || shape.class.contains("$Proxy") || shape.class.contains("$Mockito");
            let is_nameless = shape.class.rsplit('$').next().is_some_and(|last| last.parse::<u32>().is_ok());
            // Which class stands behind an interface is the affair of whoever made the object.
            let class = match shape.owner {
                _ if is_throwable => &shape.class,
                Owner::Own if !is_generated && !is_nameless => &shape.class,
                Owner::Library | Owner::Unwatched | Owner::Own if is_object => "",
                _ if is_object && members.is_empty() => "",
                _ => shape.class.strip_prefix("java.lang.").unwrap_or(&shape.class),
            };
            let doubts = match shape.owner {
                _ if is_component || !is_object || shape.class == "java.lang.Object" => Doubts::NONE,
                _ if is_generated => Doubts::CALLER,
                Owner::Unwatched => Doubts::HIDDEN,
                Owner::Jdk => Doubts::HIDDEN.when(members.is_empty()),
                _ => Doubts::NONE,
            };
            let is_known = members.iter().map(|member| code.had_member(&shape.class, member)).collect();
            let structure = code.callers_structure(&shape.class);
            Arc::new(Look { class: class.into(), members, is_known, is_component, structure, doubts })
        });
        look.clone()
    }

    /// The names of the value's members that the learned version had too.
    pub fn known_members(&mut self, value: Value<'_>) -> Vec<Arc<str>> {
        let Some(look) = value.shape().map(|shape| self.look(shape)) else { return Vec::new() };
        look.members
            .iter()
            .zip(&look.is_known)
            .filter(|(_, is_known)| **is_known)
            .map(|(name, _)| name.clone())
            .collect()
    }
}

/// A hash of the plain members that the learned version had too, and their number.
fn state_of(value: Value<'_>, look: &Look) -> (u64, usize) {
    let Data::Object(object) = value.data() else { return (0, 0) };
    let plain = |member: Value<'_>| match member.data() {
        Data::Null => Some(0),
        Data::Text(text) => Some(digest(text.kept)),
        Data::Collection(collection) => Some(u64::from(collection.size()) + 1),
        Data::Boolean(_) | Data::Char(_) | Data::Integer(_) | Data::Float(_) | Data::Double(_) => Some(member.bits()),
        _ => None,
    };
    let known = object.inspected().zip(&look.is_known).filter(|(_, is_known)| **is_known);
    known.filter_map(|(member, _)| plain(member)).fold((0, 0), |(hash, count), part| (digest((hash, part)), count + 1))
}
