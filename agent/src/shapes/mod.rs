//! Tells the shim how to flatten the objects of each class that it meets.

mod collections;
mod inspectors;
mod recipe;

use anyhow::Result;
use parking_lot::Mutex;
use precedent_trace::{Definition, Layout, Owner, Primitive, Shape, java_type};
use rustc_hash::FxHashMap;

use self::recipe::{Kind, Recipe, flag};
use crate::classes::{Classes, generated_name};
use crate::jvm::{Class, Jvm, Offsets};
use crate::output::Output;

const BOXES: &[&str] = &["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

/// Equal shapes share an id, so that redeployed classes add none.
#[derive(Default)]
pub struct Shapes(Mutex<FxHashMap<Shape, i64>>);

/// A class, or one of its superclasses.
struct Ancestor<'a> {
    class: Class<'a>,
    name: String,
    owner: Owner,
    is_in_component: bool,
}

impl Shapes {
    /// The words of the shim's `Shape`. `None` if the stack is too full to ask the JVM now.
    pub fn describe(
        &self,
        jvm: &Jvm,
        class: Class<'_>,
        classes: &Classes,
        output: &Output,
    ) -> Result<Option<Vec<i64>>> {
        let ancestor = |class| {
            let name = java_type(&Class::descriptor(class)?);
            let (owner, is_in_component) = classes.owner(name.trim_end_matches("[]"), class.is_from_boot_loader()?);
            Ok(Ancestor { class, name, owner, is_in_component })
        };
        let lineage: Vec<Ancestor> = class.lineage().map(ancestor).collect::<Result<_>>()?;
        let offsets = Offsets::new(jvm)?;
        let mut recipe = recipe_for(jvm, &offsets, &lineage)?;
        if offsets.has_failed() {
            return Ok(None);
        }
        // A constant with a body has a class of its own, which is no more than a detail.
        let named = match recipe.kind {
            Kind::Enum => &lineage[lineage.len() - 3],
            _ => &lineage[0],
        };
        if recipe.kind == Kind::Object && named.is_in_component {
            recipe.flags |= flag::IDENTIFIED;
        }
        let class = generated_name(&named.name).unwrap_or(&named.name).to_owned();
        let id = self.id_of(Shape { class, owner: named.owner, layout: recipe.layout }, output)?;
        Ok(Some([id, recipe.kind as i64, recipe.flags].into_iter().chain(recipe.operands).collect()))
    }

    fn id_of(&self, shape: Shape, output: &Output) -> Result<i64> {
        let mut ids = self.0.lock();
        let next = ids.len() as i64;
        if !ids.contains_key(&shape) {
            output.define(vec![Definition::Shape(shape.clone())])?;
        }
        Ok(*ids.entry(shape).or_insert(next))
    }
}

fn recipe_for<'a>(jvm: &'a Jvm, offsets: &Offsets<'a>, lineage: &[Ancestor<'a>]) -> Result<Recipe> {
    let Ancestor { class, name, .. } = &lineage[0];
    if let Some(element) = class.descriptor()?.strip_prefix('[') {
        return Ok(match (Primitive::from_descriptor(element), offsets.of_first_element(*class)) {
            (Some(primitive), Some(first)) => Recipe::new(
                Layout::PrimitiveArray(primitive),
                Kind::PrimitiveArray,
                vec![recipe::field(first, Some(primitive))],
            ),
            (Some(_), None) => Recipe::opaque(),
            (None, _) => Recipe { flags: flag::ORDERED, ..Recipe::new(Layout::List, Kind::Array, Vec::new()) },
        });
    }
    // A proxy's or a mock's fields do not hold the state that it stands for.
    let jdk_base = lineage.iter().find(|ancestor| ancestor.owner == Owner::Jdk);
    let Some(base) = jdk_base.filter(|_| generated_name(name).is_none()) else { return Ok(Recipe::opaque()) };
    let known = match base.name.strip_prefix("java.lang.") {
        Some("String") => Some(Recipe::new(Layout::Text, Kind::String, Vec::new())),
        Some(simple) if BOXES.contains(&simple) => offsets.find(base.class, "value")?.and_then(|(field, offset)| {
            let primitive = Primitive::from_descriptor(&field.descriptor)?;
            Some(Recipe::new(Layout::Boxed(primitive), Kind::Box, vec![recipe::field(offset, Some(primitive))]))
        }),
        _ => match lineage.iter().find(|ancestor| ancestor.name == "java.lang.Enum") {
            Some(base) => {
                let name = offsets.find(base.class, "name")?;
                name.map(|(_, offset)| Recipe::new(Layout::Enum, Kind::Enum, vec![recipe::field(offset, None)]))
            }
            None => collections::recipe(jvm, offsets, base.class, &base.name)?,
        },
    };
    known.map_or_else(|| inspectors::recipe(offsets, lineage), Ok)
}
