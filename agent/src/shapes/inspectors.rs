//! Finds the public fields and the plain getters of a class. Both are read as fields, so no code runs.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use precedent_bytecode::{Pool, access, descriptor, plain_getter};
use precedent_trace::{Inspector, Layout, Owner, Primitive};

use super::Ancestor;
use super::recipe::{self, Kind, Recipe};
use crate::jvm::{Field, Method, Offsets};

/// The first so many, by name. It bounds the bytes that one object needs.
const MAX_INSPECTORS: usize = 200;

/// `lineage` is the class and then its superclasses.
pub fn recipe<'a>(offsets: &Offsets<'a>, lineage: &[Ancestor<'a>]) -> Result<Recipe> {
    let mut found: BTreeMap<String, (Option<Primitive>, i64)> = BTreeMap::new();
    let mut overridden = HashSet::new();
    let fields: Vec<Vec<Field>> = lineage.iter().map(|ancestor| ancestor.class.fields()).collect::<Result<_>>()?;
    let mut shown_by_getter = HashSet::new();
    for ancestor in lineage.iter().filter(|ancestor| ancestor.owner != Owner::Jdk) {
        let is_inspector =
            |method: &Method| is_visible(method.access, ancestor.owner) && has_inspector_name(method, &fields);
        let mut methods = ancestor.class.methods()?;
        methods.retain(|method| method.descriptor.starts_with("()") && method.access & access::BRIDGE == 0);
        methods.retain(|method| overridden.insert(method.name.clone()) && is_inspector(method));
        methods.retain(|method| method.access & (access::ABSTRACT | access::NATIVE) == 0);
        if methods.is_empty() {
            continue;
        }
        let (count, pool) = ancestor.class.constant_pool()?;
        let Ok(pool) = Pool::parse(count, &pool) else { continue };
        for method in methods {
            let Some(loaded) = plain_getter(&method.code()?, &pool) else { continue };
            let named = lineage.iter().position(|ancestor| ancestor.name == loaded.class.replace('/', "."));
            let mut inherited = fields[named.unwrap_or(fields.len())..].iter().flatten();
            let field = inherited.find(|field| field.name == loaded.name && field.descriptor == loaded.descriptor);
            if let Some(offset) =
                field.filter(|field| field.access & access::STATIC == 0).and_then(|field| offsets.of(field))
            {
                let stored = Primitive::from_descriptor(&loaded.descriptor);
                // A getter may widen an integer for free, as from a `short` field to an `int` result.
                let shown = stored.and(Primitive::from_descriptor(descriptor::result(&method.descriptor)));
                found.insert(format!("{}()", method.name), (shown, recipe::field(offset, stored)));
                shown_by_getter.insert(offset);
            }
        }
    }
    for (ancestor, fields) in lineage.iter().zip(&fields) {
        for field in fields.iter().filter(|field| is_visible(field.access, ancestor.owner)) {
            let is_wanted = |offset: &i64| field.access & access::PUBLIC != 0 || !shown_by_getter.contains(offset);
            if let Some(offset) = offsets.of(field).filter(is_wanted) {
                let primitive = Primitive::from_descriptor(&field.descriptor);
                found.entry(field.name.clone()).or_insert((primitive, recipe::field(offset, primitive)));
            }
        }
    }
    if let Some(throwable) = lineage.iter().find(|ancestor| ancestor.name == "java.lang.Throwable") {
        for (getter, field) in [("getMessage", "detailMessage"), ("getCause", "cause")] {
            if let Some((_, offset)) = offsets.find(throwable.class, field)?.filter(|_| !overridden.contains(getter)) {
                found.insert(format!("{getter}()"), (None, recipe::self_is_null_field(offset)));
            }
        }
    }
    let found = found.into_iter().take(MAX_INSPECTORS);
    let (inspectors, operands) = found.map(|(name, (primitive, field))| (Inspector { name, primitive }, field)).unzip();
    Ok(Recipe::new(Layout::Inspectors(inspectors), Kind::Object, operands))
}

/// What a library keeps to its package is its own affair. Own code shows that to the rest of itself.
fn is_visible(member: u16, owner: Owner) -> bool {
    let is_open = if owner == Owner::Own { member & access::PRIVATE == 0 } else { member & access::PUBLIC != 0 };
    is_open && member & (access::STATIC | access::SYNTHETIC) == 0
}

/// The conventions of JavaBeans; and those of records and Scala, where an accessor is named as its field.
fn has_inspector_name(method: &Method, fields: &[Vec<Field>]) -> bool {
    let (name, result) = (&method.name, descriptor::result(&method.descriptor));
    let is_predicate = name.strip_prefix("is").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    result != "V"
        && (name.starts_with("get")
            || name.starts_with("length")
            || is_predicate && matches!(result, "Z" | "Ljava/lang/Boolean;")
            || matches!(name.as_str(), "size" | "elements" | "toArray")
            || fields.iter().flatten().any(|field| field.name == *name))
}
