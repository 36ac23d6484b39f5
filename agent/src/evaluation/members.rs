//! Finds the class, field or method that the JVM would (JVMS 5.4.3 and 5.4.6).

use precedent_bytecode::access::{ABSTRACT, BRIDGE, PRIVATE, PROTECTED, PUBLIC, STATIC};
use precedent_bytecode::program::{MemberName, Refusal};

use super::link::Linked;
use super::symbols::Selector;
use crate::jvm::{Class, Field, Jvm, Method};

pub const INTERFACE: u16 = 0x0200;

pub fn class<'a>(from: Class<'a>, name: &str) -> Linked<Class<'a>> {
    // No loader knows a lambda's class, and JDKs differ in how it names itself.
    let own = from.name()?;
    let is_own = name == own || name.contains("$$Lambda") && own.contains("$$Lambda");
    Ok(if is_own { from } else { from.resolve(name)?.ok_or(Refusal::NotLoaded)? })
}

/// As [`class`], with members that can be listed.
pub fn prepared_class<'a>(from: Class<'a>, name: &str) -> Linked<Class<'a>> {
    let class = class(from, name)?;
    if class.prepare()? { Ok(class) } else { Err(Refusal::NotLoaded.into()) }
}

pub fn field<'a>(from: Class<'a>, wanted: &MemberName) -> Linked<Field<'a>> {
    for class in prepared_class(from, &wanted.class)?.lineage() {
        for class in with_interfaces(vec![class])? {
            let is_wanted = |field: &Field| field.name == wanted.name && field.descriptor == wanted.descriptor;
            if let Some(field) = class.fields()?.into_iter().find(is_wanted) {
                return Ok(field);
            }
        }
    }
    Err(Refusal::Throws.into())
}

/// The nearest one that has none of the `excluded` flags. It is abstract if the interfaces give no single default.
pub fn method<'a>(jvm: &'a Jvm, class: Class<'a>, name: &str, descriptor: &str, excluded: u16) -> Linked<Method<'a>> {
    let is_interface = class.access()? & INTERFACE != 0;
    let object = is_interface.then(|| jvm.boot_class("java/lang/Object")).flatten();
    for ancestor in class.lineage().chain(object) {
        // Where an interface restates a method of `Object`, that is still the one that its objects have.
        let excluded = if is_interface { excluded | ABSTRACT } else { excluded };
        let is_inherited = |method: &Method| !is_interface || ancestor.is(class) || method.access & PUBLIC != 0;
        if let Some(method) = declared(ancestor, name, descriptor, excluded)?.filter(is_inherited) {
            return Ok(method);
        }
    }
    let mut candidates = Vec::new();
    for interface in supertypes(class)? {
        if interface.access()? & INTERFACE != 0 {
            candidates.extend(declared(interface, name, descriptor, PRIVATE | STATIC)?);
        }
    }
    let owners: Vec<Class> = candidates.iter().map(|method| method.class).collect();
    candidates
        .retain(|method| !owners.iter().any(|other| !other.is(method.class) && other.is_subtype_of(method.class)));
    candidates.sort_by_key(|method| method.access & ABSTRACT == 0);
    let chosen = candidates.pop().filter(|_| candidates.iter().all(|other| other.access & ABSTRACT != 0));
    Ok(chosen.ok_or(Refusal::Throws)?)
}

pub fn select<'a>(jvm: &'a Jvm, class: Class<'a>, selector: &Selector) -> Linked<Method<'a>> {
    let Selector { name, descriptor, package_private_in } = selector;
    let Some(declaring) = package_private_in else { return method(jvm, class, name, descriptor, PRIVATE | STATIC) };
    let package = |class: &str| class.rsplit_once('/').unwrap_or_default().0.to_owned();
    let mut chosen: Option<Method> = None;
    for ancestor in class.lineage().collect::<Vec<_>>().into_iter().rev() {
        let overrides = match &chosen {
            Some(method) => {
                method.access & (PUBLIC | PROTECTED) != 0 || package(&ancestor.name()?) == package(declaring)
            }
            None => ancestor.name()? == *declaring,
        };
        if overrides {
            chosen = declared(ancestor, name, descriptor, PRIVATE | STATIC)?.or(chosen);
        }
    }
    Ok(chosen.ok_or(Refusal::Throws)?)
}

pub fn declared<'a>(class: Class<'a>, name: &str, descriptor: &str, excluded: u16) -> Linked<Option<Method<'a>>> {
    let is_wanted = |method: &Method| method.descriptor == descriptor && method.access & excluded == 0;
    Ok(class.methods_named(name)?.into_iter().find(|method| is_wanted(method) && !is_overpass(method)))
}

/// With the class itself.
pub fn supertypes(class: Class<'_>) -> Linked<Vec<Class<'_>>> {
    with_interfaces(class.lineage().collect())
}

/// `name` must be that of a JDK class that every JVM has initialised.
pub fn is_a(jvm: &Jvm, class: Class<'_>, name: &str) -> bool {
    jvm.boot_class(name).is_some_and(|known| class.is_subtype_of(known))
}

/// HotSpot adds bridges that only throw `AbstractMethodError`, and JDK 8 lists them as if they had been declared.
fn is_overpass(method: &Method) -> bool {
    const NEW: u8 = 187;
    const ATHROW: u8 = 191;
    method.access & BRIDGE != 0 && matches!(method.code().as_deref(), Ok([NEW, .., ATHROW]))
}

fn with_interfaces(mut classes: Vec<Class<'_>>) -> Linked<Vec<Class<'_>>> {
    let mut next = 0;
    while let Some(class) = classes.get(next) {
        for interface in class.interfaces()? {
            if !classes.iter().any(|known| known.is(interface)) {
                classes.push(interface);
            }
        }
        next += 1;
    }
    Ok(classes)
}
