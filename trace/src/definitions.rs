//! What events refer to by number. Each kind is numbered from 0 in the order of definition, within one JVM.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::form::Form;
use crate::{Known, Routine, Test};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Definition {
    Class(WatchedClass),
    Method(Method),
    Site(Site),
    Routine(Routine),
    Shape(Shape),
    /// A scenario's name. It may be padded with spaces, so that a trace can mask it later.
    Scenario(String),
    Test(Test),
    Note(Note),
    Lingering(Lingering),
    /// How many calls sampling has left out so far.
    Skipped(u64),
}

/// All the definitions of one JVM so far, indexed by id.
#[derive(Debug, Default)]
pub struct Definitions {
    pub(crate) classes: Vec<WatchedClass>,
    pub(crate) methods: Vec<Method>,
    pub(crate) sites: Vec<Site>,
    pub(crate) routines: Vec<Routine>,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) forms: Vec<Form>,
    pub(crate) scenarios: Vec<String>,
    tests: FxHashMap<ScenarioId, Test>,
    notes: Vec<Note>,
    lingering: Option<Lingering>,
    skipped_calls: u64,
    /// Method names as numbers, so that matching a site with a call costs one comparison.
    name_numbers: FxHashMap<String, u32>,
    method_names: Vec<Option<u32>>,
    callee_names: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WatchedClass {
    pub name: String,
    /// `None` for code that only calls components and is called back by them.
    pub component: Option<String>,
    /// A hash of the class file as it was loaded.
    pub hash: u64,
    /// A hash of what reflection shows of it: supertypes, fields, methods that are not synthetic, and annotations.
    pub structure: u64,
    /// Of a component's class: a hash of the code of each method that may be a getter, by name.
    pub getters: BTreeMap<String, u32>,
    /// Of a component's class: a hash of each method's name and code.
    pub methods: BTreeSet<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Method {
    /// The declaring class, dotted.
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub kind: MethodKind,
    /// The component that a call to this method enters. `None` makes the call a callback out of a component.
    pub component: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The result's type, as a field descriptor, or `V`.
    pub result: String,
    /// Whether events carry values. If not, every slot reads as not captured.
    pub has_values: bool,
    pub has_secret_result: bool,
    /// A Kotlin `suspend` function. It is entered again, with null arguments, each time that it resumes.
    pub is_resumable: bool,
    /// Its code, or code of its class that it calls, may change its receiver.
    pub may_write: bool,
    /// How many of a lambda's first parameters are the variables that it captured.
    pub captured: u8,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The line of each return instruction, in code order.
    pub return_lines: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MethodKind {
    #[default]
    Static,
    Instance,
    /// Its receiver is captured only at a normal exit.
    Constructor,
    /// A static initialiser. It runs inside whichever call needs the class first, and is no part of that call.
    Initializer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// From the class file, or `arg0`, `arg1` and so on. It may change between versions; the position does not.
    pub name: String,
    /// A field descriptor, such as `I` or `Ljava/lang/String;`.
    pub descriptor: String,
    pub is_secret: bool,
}

/// What became of one of a class's inspectors or methods.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Note {
    pub class: String,
    pub treatment: Treatment,
    /// An inspector's name, a method's name and descriptor, or `*` for the whole object.
    pub member: String,
}

/// The texts are reasons.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Treatment {
    /// Read from a field.
    Read,
    /// Evaluated from its bytecode.
    Computed,
    /// Really called, because the user named it.
    Called,
    Masked,
    /// An inspector whose value was not captured, once or always.
    Skipped(String),
    /// A method whose calls, or their values or sites, are not recorded.
    Unprobed(String),
}

/// A call instruction in own or test code. There are very many, so they share their strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub class: Arc<str>,
    pub method: Arc<str>,
    pub file: Option<Arc<str>>,
    pub line: Option<u32>,
    /// The name of the method that the instruction names.
    pub callee: Arc<str>,
    /// It may run once for each element of a set or map.
    pub is_in_hash_order: bool,
    /// Its class is a component that a target has left without probes, so the enclosing call is not its caller.
    pub is_indirect: bool,
}

/// The threads that were still at work when the JVM exited. Whether one was inside a call just then is chance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lingering {
    pub threads: Vec<u64>,
    /// The JVM does not list those, so any thread may have lingered.
    pub has_virtual_threads: bool,
    /// The thread that ended the JVM. Its open calls are the ones that led to `System.exit`.
    pub exiting: u64,
}

/// How the objects of one run-time class are flattened.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Dotted, with `[]` for arrays. Generated classes carry no counter or address.
    pub class: String,
    pub owner: Owner,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Owner {
    Jdk,
    /// A library named as a component. Which of its classes stands behind a value is its own affair.
    Library,
    /// Own and test code.
    Own,
    Unwatched,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Layout {
    /// Sorted by name.
    Inspectors(Vec<Inspector>),
    Text,
    /// Travels as an object with these parts, and is decoded as text.
    Known(Known, Vec<Inspector>),
    /// Captured as the constant's name.
    Enum,
    Boxed(Primitive),
    PrimitiveArray(Primitive),
    /// Also arrays of objects, and queues.
    List,
    Set,
    Map,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inspector {
    /// As it is written after a dot: `getUnits()` or `units`.
    pub name: String,
    pub primitive: Option<Primitive>,
    /// A primitive that is always there travels as a bare number, without a tag.
    pub is_bare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

macro_rules! id {
    ($name:ident, $table:ident, $target:ty) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Definitions {
            type Output = $target;

            fn index(&self, id: $name) -> &$target {
                &self.$table[id.index()]
            }
        }
    };
}

id!(MethodId, methods, Method);
id!(SiteId, sites, Site);
id!(RoutineId, routines, Routine);
id!(ShapeId, shapes, Shape);
id!(ScenarioId, scenarios, String);

impl Definitions {
    pub fn add(&mut self, definition: Definition) {
        match definition {
            Definition::Class(class) => self.classes.push(class),
            Definition::Method(method) => {
                let name = (!method.is_lambda()).then(|| self.number_of(&method.name));
                self.method_names.push(name);
                self.methods.push(method);
            }
            Definition::Site(site) => {
                let name = self.number_of(&site.callee);
                self.callee_names.push(name);
                self.sites.push(site);
            }
            Definition::Routine(routine) => self.routines.push(routine),
            Definition::Shape(shape) => {
                self.forms.push(Form::of(&shape.layout));
                self.shapes.push(shape);
            }
            Definition::Scenario(name) => self.scenarios.push(name.trim_end().to_owned()),
            Definition::Test(test) => drop(self.tests.insert(test.scenario, test)),
            Definition::Note(note) => self.notes.push(note),
            Definition::Lingering(lingering) => self.lingering = Some(lingering),
            Definition::Skipped(calls) => self.skipped_calls = calls,
        }
    }

    pub fn classes(&self) -> &[WatchedClass] {
        &self.classes
    }

    /// Its name. `None` in a trace that breaks off before it.
    pub fn scenario(&self, scenario: ScenarioId) -> Option<&str> {
        self.scenarios.get(scenario.index()).map(String::as_str)
    }

    /// `None` for the JVM's own scenario.
    pub fn test(&self, scenario: ScenarioId) -> Option<&Test> {
        self.tests.get(&scenario)
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub fn skipped_calls(&self) -> u64 {
        self.skipped_calls
    }

    /// `None` until the JVM exits, and for one that was killed.
    pub fn lingering(&self) -> Option<&Lingering> {
        self.lingering.as_ref()
    }

    /// The last marked site may have called unwatched code, which then made this call. Names tell the two apart,
    /// except for a lambda's body, which is called under its interface's name.
    #[inline]
    pub(crate) fn is_caller(&self, site: usize, method: MethodId) -> bool {
        let callee = self.callee_names.get(site);
        callee.is_some_and(|&callee| self.method_names[method.index()].is_none_or(|name| name == callee))
    }

    fn number_of(&mut self, name: &str) -> u32 {
        let next = self.name_numbers.len() as u32;
        self.name_numbers
            .get(name)
            .copied()
            .unwrap_or_else(|| *self.name_numbers.entry(name.to_owned()).or_insert(next))
    }
}

impl Method {
    /// Whether slot 0 of a call is `this`.
    pub fn has_receiver(&self) -> bool {
        matches!(self.kind, MethodKind::Instance | MethodKind::Constructor)
    }

    pub fn is_lambda(&self) -> bool {
        is_lambda(&self.name)
    }

    /// The compiler numbers lambdas through the class, so an edit elsewhere renumbers them.
    pub fn lasting_name(&self) -> &str {
        lasting_name(&self.name)
    }

    /// Whether its class is a component by itself, and not part of a library.
    #[inline]
    pub fn is_own_code(&self) -> bool {
        self.component.as_ref() == Some(&self.class)
    }

    /// The name of each slot of a call: `this` if there is one, then the parameters.
    pub fn slot_names(&self) -> impl Iterator<Item = &str> {
        let receiver = self.has_receiver().then_some("this");
        receiver.into_iter().chain(self.parameters.iter().map(|parameter| parameter.name.as_str()))
    }
}

impl Primitive {
    pub fn from_descriptor(descriptor: &str) -> Option<Primitive> {
        Some(match descriptor {
            "Z" => Primitive::Boolean,
            "B" => Primitive::Byte,
            "C" => Primitive::Char,
            "S" => Primitive::Short,
            "I" => Primitive::Int,
            "J" => Primitive::Long,
            "F" => Primitive::Float,
            "D" => Primitive::Double,
            _ => return None,
        })
    }

    pub fn java_name(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double"][self as usize]
    }
}

/// A field descriptor as Java source spells it: `[Ljava/lang/String;` is `java.lang.String[]`.
pub fn java_type(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match Primitive::from_descriptor(element) {
        Some(primitive) => primitive.java_name().to_owned(),
        None => element.strip_prefix('L').unwrap_or(element).trim_end_matches(';').replace('/', "."),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}

/// As [`Method::lasting_name`].
pub fn lasting_name(name: &str) -> &str {
    if is_lambda(name) {
        name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('$')
    } else {
        name
    }
}

fn is_lambda(name: &str) -> bool {
    name.contains("lambda$")
}
