//! Decides what a symbol means, and whether an evaluation may go on with it.

use precedent_bytecode::Pool;
use precedent_bytecode::access::{ABSTRACT, FINAL, NATIVE, PRIVATE, PROTECTED, PUBLIC, STATIC};
use precedent_bytecode::descriptor;
use precedent_bytecode::program::{self, Bootstrap, CallSite, Dispatch, MemberName, Program, Reference, Refusal};

use super::call_sites;
use super::link::{Failure, Kind, Link, Linked};
use super::members::{self, INTERFACE, is_a};
use super::policy::{self, Rule};
use super::symbols::{Selector, Symbol};
use crate::jvm::{Class, Jvm, Method, Offsets, RawMember};

const SUBSTITUTES: &str = "java/precedent/Substitutes";

pub fn link<'a>(jvm: &'a Jvm, from: Class<'a>, symbol: &Symbol) -> Linked<Link<'a>> {
    match symbol {
        Symbol::Contents => substitute(jvm, if is_a(jvm, from, "java/util/Map") { "entries" } else { "elements" }),
        Symbol::Drain => substitute(jvm, "drain"),
        Symbol::Instantiable => instantiable(jvm, from),
        Symbol::Select(selector) => body(jvm, &members::select(jvm, from, selector)?),
        Symbol::Lambda(lambda) => Ok(Link::program(Program::lambda(lambda), from, false)),
        Symbol::Named(Reference::Class(name)) => Ok(Link::constant(members::class(from, name)?.object())),
        Symbol::Named(Reference::New(name)) => instantiable(jvm, members::prepared_class(from, name)?),
        Symbol::Named(Reference::Text(text)) => Ok(Link::constant(jvm.interned(text).ok_or(Failure::Unanswered)?)),
        Symbol::Named(Reference::Field(name)) => instance_field(jvm, from, name),
        Symbol::Named(Reference::StaticField(name) | Reference::Call(Dispatch::Static, name))
            if policy::is_zero(name) =>
        {
            Ok(Link::bare(Kind::Constant))
        }
        Symbol::Named(Reference::StaticField(name)) => static_field(jvm, from, name),
        Symbol::Named(Reference::Call(dispatch, name)) => call(jvm, from, *dispatch, name),
        Symbol::Named(Reference::CallSite(site)) => call_site(jvm, from, site),
    }
}

fn instance_field<'a>(jvm: &'a Jvm, from: Class<'a>, name: &MemberName) -> Linked<Link<'a>> {
    let field = members::field(from, name)?;
    if field.access & STATIC != 0 {
        return Err(Refusal::Throws.into());
    }
    let offset = Offsets::new(jvm)?.of(&field).ok_or(Failure::Unanswered)?;
    let is_collection = ["java/util/Map", "java/util/Collection"].iter().any(|name| is_a(jvm, field.class, name));
    let is_cache = policy::is_cache(&field.class.name()?, is_collection, &field.name);
    // The types of the shim's `Memory`.
    let stored = match field.descriptor.as_str() {
        "Z" | "B" => 1,
        "S" => 2,
        "C" => 3,
        "I" | "F" => 4,
        "J" | "D" => 5,
        _ => 0,
    };
    Ok(Link::new(if is_cache { Kind::CacheField } else { Kind::Field }, offset, stored, Some(field.class.object())))
}

fn static_field<'a>(jvm: &'a Jvm, from: Class<'a>, name: &MemberName) -> Linked<Link<'a>> {
    let field = members::field(from, name)?;
    if field.access & STATIC == 0 {
        return Err(Refusal::Throws.into());
    } else if policy::is_switch_table(&field.name) && !field.class.is_initialised()? {
        let initialiser = members::declared(field.class, "<clinit>", "()V", 0)?.ok_or(Refusal::Throws)?;
        return compiled(jvm, &initialiser, |code, pool| program::compile_initialiser(code, pool, name));
    }
    require_initialised(jvm, field.class)?;
    if field.access & FINAL == 0 {
        return Ok(Link::member(Kind::StaticField, field.class, RawMember::of_static_field(&field)));
    }
    let (bits, object) = field.static_value();
    Ok(Link::new(Kind::Constant, bits, 0, object))
}

fn call<'a>(jvm: &'a Jvm, from: Class<'a>, dispatch: Dispatch, name: &MemberName) -> Linked<Link<'a>> {
    let mut class = members::prepared_class(from, &name.class)?;
    // A `super` call starts at the direct superclass, whichever one it names (JVMS 6.5, invokespecial).
    if dispatch == Dispatch::Special && name.name != "<init>" && from.lineage().skip(1).any(|above| above.is(class)) {
        class = from.lineage().nth(1).unwrap_or(class);
    }
    let method = match members::method(jvm, class, &name.name, &name.descriptor, 0) {
        // No descriptor matches that of a call to a method handle or a variable handle.
        Err(Failure::Refused(_)) if name.class.starts_with("java/lang/invoke/") => Err(Refusal::Unsupported.into()),
        found => found,
    }?;
    if (method.access & STATIC != 0) != (dispatch == Dispatch::Static) {
        return Err(Refusal::Throws.into());
    } else if dispatch == Dispatch::Static && policy::rule(&method.class.name()?, &method).is_none() {
        require_initialised(jvm, method.class)?;
    }
    if dispatch != Dispatch::Virtual || method.access & (PRIVATE | FINAL) != 0 || method.class.access()? & FINAL != 0 {
        return body(jvm, &method);
    }
    let package_private_in = (method.access & (PUBLIC | PROTECTED) == 0).then(|| method.class.name()).transpose()?;
    let selector = Selector { name: method.name, descriptor: method.descriptor, package_private_in };
    Ok(Link::new(Kind::Virtual, Symbol::Select(selector).number().into(), 0, None))
}

fn body<'a>(jvm: &'a Jvm, method: &Method<'a>) -> Linked<Link<'a>> {
    match policy::rule(&method.class.name()?, method) {
        Some(Rule::Refuse(refusal)) => Err(refusal.into()),
        Some(Rule::Skip) => Ok(Link::bare(Kind::Constant)),
        Some(Rule::Builtin(kind)) => Ok(Link::bare(kind)),
        Some(Rule::Substitute) => substitute(jvm, &method.name),
        Some(Rule::Call(kind)) => {
            Ok(Link::member(kind, method.class, RawMember::of_method(method).ok_or(Refusal::Unsupported)?))
        }
        None if method.access & ABSTRACT != 0 => Ok(Link::bare(Kind::Abstract)),
        None if method.access & NATIVE != 0 => Err(Refusal::Native.into()),
        None => compiled(jvm, method, |code, pool| {
            program::compile(code, pool, &method.descriptor, method.access & STATIC != 0)
        }),
    }
}

fn compiled<'a>(
    jvm: &'a Jvm,
    method: &Method<'a>,
    compile: impl FnOnce(&[u8], &Pool) -> Result<Program, precedent_bytecode::Malformed>,
) -> Linked<Link<'a>> {
    // The code first: if the class is retransformed in between, its pool keeps the old entries.
    let (code, (count, pool)) = (method.code()?, method.class.constant_pool()?);
    let is_hash_table = ["java/util/Map", "java/util/Set"].iter().any(|name| is_a(jvm, method.class, name));
    Ok(Link::program(compile(&code, &Pool::parse(count, &pool)?)?, method.class, is_hash_table))
}

fn substitute<'a>(jvm: &'a Jvm, name: &str) -> Linked<Link<'a>> {
    let substitutes = jvm.boot_class(SUBSTITUTES).ok_or(Failure::Unanswered)?;
    body(jvm, substitutes.methods_named(name)?.first().ok_or(Refusal::Unsupported)?)
}

fn call_site<'a>(jvm: &'a Jvm, from: Class<'a>, site: &CallSite) -> Linked<Link<'a>> {
    match call_sites::meaning(jvm, from, site)?.ok_or(Refusal::Unsupported)? {
        Bootstrap::Concatenation(pieces) => {
            Ok(Link::program(Program::concatenation(&pieces, &site.descriptor), from, false))
        }
        Bootstrap::Lambda(lambda) => {
            let interface = descriptor::result(&site.descriptor).strip_prefix('L').unwrap_or_default();
            let interface = members::prepared_class(from, interface.trim_end_matches(';'))?;
            let is_serializable = lambda.is_serializable.into();
            Ok(Link::new(
                Kind::Lambda,
                Symbol::Lambda(lambda).number().into(),
                is_serializable,
                Some(interface.object()),
            ))
        }
    }
}

fn instantiable<'a>(jvm: &'a Jvm, class: Class<'a>) -> Linked<Link<'a>> {
    for ancestor in class.lineage() {
        let name = ancestor.name()?;
        if let Some(refusal) = policy::refusal_to_make(&name) {
            return Err(refusal.into());
        } else if name != "java/lang/Object" && members::declared(ancestor, "finalize", "()V", 0)?.is_some() {
            return Err(Refusal::Tracked.into());
        }
    }
    require_initialised(jvm, class)?;
    Ok(Link::constant(class.object()))
}

/// A class is as good as initialised if that would run no code (JVMS 5.5).
fn require_initialised(jvm: &Jvm, class: Class<'_>) -> Linked<()> {
    if class.is_initialised()? {
        return Ok(());
    }
    let involved = if class.access()? & INTERFACE != 0 { vec![class] } else { members::supertypes(class)? };
    for ancestor in involved.into_iter().rev() {
        if ancestor.is_initialised()? || members::declared(ancestor, "<clinit>", "()V", 0)?.is_none() {
            continue;
        }
        let has_defaults = ancestor.methods()?.iter().any(|method| method.access & (ABSTRACT | STATIC) == 0);
        if ancestor.access()? & INTERFACE != 0 && !has_defaults && !ancestor.is(class) {
            continue;
        }
        if policy::may_initialise(&ancestor.name()?) && !jvm.has_security_manager() {
            ancestor.initialise()?;
        }
        if !ancestor.is_initialised()? {
            return Err(Refusal::Initialises.into());
        }
    }
    Ok(())
}
