//! What events refer to by number. Each kind is numbered from 0 in the order of definition, within one JVM.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::form::Form;
use crate::{Method, Routine, Shape, Site, Test};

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

/// The threads that were still at work when the JVM exited. Whether one was inside a call just then is chance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lingering {
    pub threads: Vec<u64>,
    /// The JVM does not list those, so any thread may have lingered.
    pub has_virtual_threads: bool,
    /// The thread that ended the JVM. Its open calls are the ones that led to `System.exit`.
    pub exiting: u64,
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
