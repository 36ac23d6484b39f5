//! Tells the shim how to flatten the objects of each class that it meets.

mod collections;
mod inputs;
mod inspectors;
mod known;
mod recipe;

use anyhow::Result;
use parking_lot::Mutex;
use precedent_options::{Pattern, PlugIns};
use precedent_trace::{Definition, Layout, Note, Owner, Primitive, Shape, Treatment, java_type};
use rustc_hash::FxHashMap;

use self::recipe::{Access, Kind, Recipe, flag};
use crate::agent::Agent;
use crate::classes::generated_name;
use crate::jvm::{Callable, Class, Jvm, Method, Offsets};
use precedent_secrets::Names;

const SECRET_TYPES: &[&str] = &[
    "java.net.PasswordAuthentication",
    "java.security.KeyPair",
    "java.security.KeyStore$PasswordProtection",
    "java.security.PrivateKey",
    "javax.crypto.SecretKey",
    "javax.crypto.spec.PBEKeySpec",
    "javax.security.auth.callback.PasswordCallback",
];

#[derive(Default)]
pub struct Shapes {
    /// Equal shapes share an id, so that redeployed classes add none.
    ids: Mutex<FxHashMap<Shape, i64>>,
    /// The inspectors that the user named.
    callables: Mutex<Vec<Callable>>,
}

/// A class, or one of its supertypes.
struct Ancestor<'a> {
    class: Class<'a>,
    name: String,
    owner: Owner,
    is_in_component: bool,
}

/// One class being looked at.
struct Study<'s, 'a> {
    jvm: &'a Jvm,
    offsets: &'s Offsets<'a>,
    /// The class, then its superclasses.
    lineage: &'s [Ancestor<'a>],
    /// All that it implements, each before those that it extends.
    interfaces: &'s [Ancestor<'a>],
    plug_ins: &'s PlugIns,
    secret_names: &'s Names,
    shapes: &'s Shapes,
    /// Some component is a library, which may read any field of its callers' objects.
    has_libraries: bool,
    is_shallow: bool,
}

impl Shapes {
    /// The words of the shim's `Shape`. `None` if the stack is too full to ask the JVM now.
    pub fn describe(&self, agent: &Agent, jvm: &Jvm, class: Class<'_>) -> Result<Option<Vec<i64>>> {
        let ancestor = |class| {
            let name = java_type(&Class::descriptor(class)?);
            let (owner, is_in_component) =
                agent.classes.owner(name.trim_end_matches("[]"), class.is_from_boot_loader()?);
            Ok(Ancestor { class, name, owner, is_in_component })
        };
        let lineage: Vec<Ancestor> = class.lineage().map(ancestor).collect::<Result<_>>()?;
        let mut interfaces: Vec<Ancestor> = Vec::new();
        for next in 0.. {
            let Some(subtype) = lineage.iter().chain(&interfaces).nth(next) else { break };
            for interface in subtype.class.interfaces()?.into_iter().map(ancestor).collect::<Result<Vec<_>>>()? {
                if interfaces.iter().all(|known| known.name != interface.name) {
                    interfaces.push(interface);
                }
            }
        }
        let (offsets, plug_ins, secret_names) =
            (&Offsets::new(jvm)?, &agent.classes.scope.plug_ins, &agent.secrets.names);
        let study = Study {
            jvm,
            offsets,
            lineage: &lineage,
            interfaces: &interfaces,
            plug_ins,
            secret_names,
            shapes: self,
            has_libraries: !agent.classes.scope.components.is_empty(),
            is_shallow: agent.output.sampler.is_some(),
        };
        let (mut recipe, notes) = study.recipe()?;
        if offsets.has_failed() {
            return Ok(None);
        }
        // A constant with a body has a class of its own, which is no more than a detail.
        let named = &lineage[if recipe.kind == Kind::Enum { lineage.len() - 3 } else { 0 }];
        // Sampling leaves gaps in any object's life, and a weak reference for each would burden the collector.
        if recipe.kind == Kind::Object && named.is_in_component && !study.is_shallow {
            recipe.flags |= flag::IDENTIFIED;
        }
        let class = match named.name.as_str() {
            collections::EVALUATED_ENTRIES => "java.util.Map".to_owned(),
            name => generated_name(name).unwrap_or(name).to_owned(),
        };
        let note = |(member, treatment)| Definition::Note(Note { class: class.clone(), member, treatment });
        let mut definitions: Vec<Definition> = notes.into_iter().filter(|_| !named.is_jdk()).map(note).collect();
        let shape = Shape { class, owner: named.owner, layout: recipe.layout };

        let mut ids = self.ids.lock();
        let next = ids.len() as i64;
        if !ids.contains_key(&shape) {
            definitions.push(Definition::Shape(shape.clone()));
            agent.output.define(definitions)?;
        }
        let id = *ids.entry(shape).or_insert(next);
        Ok(Some([id, recipe.kind as i64, recipe.flags].into_iter().chain(recipe.operands).collect()))
    }

    pub fn callable(&self, number: usize) -> Option<Callable> {
        self.callables.lock().get(number).copied()
    }
}

impl Ancestor<'_> {
    fn is_jdk(&self) -> bool {
        self.owner == Owner::Jdk
    }

    /// Own or test code that is no component.
    fn is_callers(&self) -> bool {
        self.owner == Owner::Own && !self.is_in_component
    }
}

impl Study<'_, '_> {
    fn recipe(&self) -> Result<(Recipe, Vec<(String, Treatment)>)> {
        let Ancestor { class, name, .. } = &self.lineage[0];
        let alone = |recipe| Ok((recipe, Vec::new()));
        if let Some(element) = class.descriptor()?.strip_prefix('[') {
            return alone(self.array(Primitive::from_descriptor(element)));
        } else if generated_name(name).is_some() {
            let reason = "the class is generated, and its fields do not hold the state that it stands for";
            return Ok((Recipe::opaque(), vec![("*".to_owned(), Treatment::Skipped(reason.to_owned()))]));
        }
        let is_secret = SECRET_TYPES.iter().any(|secret| self.implements(secret))
            || self.plug_ins.secret_types.iter().any(|pattern| self.is_named_by(pattern));
        if is_secret {
            let (recipe, _) = inspectors::recipe(self)?;
            return Ok((Recipe { kind: Kind::Secret, ..recipe }, vec![("*".to_owned(), Treatment::Masked)]));
        }
        let added = self.plug_ins.called.iter().chain(&self.plug_ins.fields);
        if !added.into_iter().any(|pattern| pattern.touches_class(name)) || name == "java.lang.String" {
            if let Some(recipe) = known::leaf(self.offsets, self.lineage)? {
                return alone(recipe);
            } else if let Some(recipe) = collections::recipe(self)? {
                return alone(recipe);
            }
        }
        inspectors::recipe(self)
    }

    fn array(&self, element: Option<Primitive>) -> Recipe {
        match (element, self.offsets.of_first_element(self.lineage[0].class)) {
            (Some(primitive), Some(first)) => Recipe::new(
                Layout::PrimitiveArray(primitive),
                Kind::PrimitiveArray,
                vec![Access::field(first, element).operand()],
            ),
            (Some(_), None) => Recipe::opaque(),
            (None, _) => Recipe { flags: flag::ORDERED, ..Recipe::new(Layout::List, Kind::Array, Vec::new()) },
        }
    }

    /// Or extends, or is.
    fn implements(&self, name: &str) -> bool {
        self.lineage.iter().chain(self.interfaces).any(|ancestor| ancestor.name == name)
    }

    fn is_collection(&self) -> bool {
        self.implements("java.util.Collection") || self.implements("java.util.Map")
    }

    /// Whether nothing promises the order in which this set or map gives its elements.
    fn is_unordered(&self) -> bool {
        let is_any = |names: &[&str]| names.iter().any(|name| self.implements(&format!("java.util.{name}")));
        is_any(&["Set", "Map", "Dictionary"])
            && !is_any(&["SortedSet", "SortedMap", "EnumSet", "EnumMap", "LinkedHashSet", "LinkedHashMap"])
    }

    /// A pattern for a class holds for its subclasses. `Object` does not count, or `*` would name every class twice over.
    fn is_named_by(&self, pattern: &Pattern) -> bool {
        let supertypes = self.lineage[1..].iter().rev().skip(1).chain(self.interfaces);
        [&self.lineage[0]].into_iter().chain(supertypes).any(|ancestor| pattern.touches_class(&ancestor.name))
    }

    fn callable(&self, method: &Method<'_>) -> i64 {
        let (mut callables, callable) = (self.shapes.callables.lock(), Callable::of(method));
        let known = callables.iter().position(|known| *known == callable);
        known.unwrap_or_else(|| {
            callables.push(callable);
            callables.len() - 1
        }) as i64
    }
}
