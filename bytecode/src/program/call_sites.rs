//! What a class's `invokedynamic` instructions mean (JVMS 4.7.23). Only its class file says so: JVMTI does not.

use super::{Dispatch, MemberName};
use crate::classfile::pool::{Constant, text};
use crate::classfile::reader::Reader;
use crate::{Class, Malformed, Method, Pool, descriptor};

/// As the constant pool names it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CallSite {
    bootstrap: u16,
    name: Box<str>,
    pub descriptor: Box<str>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Bootstrap {
    Lambda(Lambda),
    /// Texts in modified UTF-8. An argument goes between each two.
    Concatenation(Vec<Vec<u8>>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Lambda {
    pub is_serializable: bool,
    /// The descriptor of the interface's method.
    pub(super) erased: Box<str>,
    /// The same, with the type arguments filled in.
    pub(super) instantiated: Box<str>,
    pub(super) dispatch: Dispatch,
    pub(super) target: MemberName,
}

/// The lambdas and string concatenations of a class. Other call sites are left out.
pub fn call_sites(class: &Class) -> Vec<(CallSite, Bootstrap)> {
    let read = |body| Reader::new(body).table(|row| Ok((row.u16()?, row.table(Reader::u16)?))).ok();
    let Some(table) = class.bootstrap_methods.and_then(read) else { return Vec::new() };
    let explained = |index| {
        let site = CallSite::at(&class.pool, index).ok()?;
        let (method, arguments) = table.get(usize::from(site.bootstrap))?;
        Some((site, bootstrap(&class.pool, *method, arguments)?))
    };
    class.pool.indexes().filter_map(explained).collect()
}

/// How many of the method's first parameters are bound where one of these call sites makes a lambda of it.
pub(crate) fn captured(sites: &[(CallSite, Bootstrap)], method: &Method) -> u8 {
    let bound = |(site, bootstrap): &(CallSite, Bootstrap)| {
        let Bootstrap::Lambda(Lambda { target, .. }) = bootstrap else { return None };
        let is_target = target.name.as_bytes() == method.name && target.descriptor.as_bytes() == method.descriptor;
        is_target
            .then(|| descriptor::parameters(&site.descriptor).count().saturating_sub(usize::from(!method.is_static())))
    };
    sites.iter().find_map(bound).unwrap_or(0) as u8
}

impl CallSite {
    pub(super) fn at(pool: &Pool, index: u16) -> Result<CallSite, Malformed> {
        let (bootstrap, (name, descriptor)) = (pool.bootstrap_number(index)?, pool.dynamic(index)?);
        Ok(CallSite { bootstrap, name: text(name).into(), descriptor: text(descriptor).into() })
    }
}

fn bootstrap(pool: &Pool, method: u16, arguments: &[u16]) -> Option<Bootstrap> {
    let (_, method) = pool.method_handle(method).ok()?;
    match (method.class, method.name) {
        (b"java/lang/invoke/LambdaMetafactory", _) => lambda(pool, arguments).map(Bootstrap::Lambda),
        (b"java/lang/invoke/StringConcatFactory", b"makeConcatWithConstants") => {
            concatenation(pool, arguments).map(Bootstrap::Concatenation)
        }
        _ => None,
    }
}

fn lambda(pool: &Pool, arguments: &[u16]) -> Option<Lambda> {
    const SERIALIZABLE: i64 = 1;
    const HAS_MARKERS: i64 = 2;
    let (&[erased, target, instantiated], rest) = arguments.split_first_chunk()?;
    let flags = match rest.first().map(|&flags| pool.constant(flags)) {
        Some(Ok(Constant::Bits(flags))) => flags,
        _ => 0,
    };
    let (kind, target) = pool.method_handle(target).ok()?;
    // JVMS 5.4.3.5.
    let dispatch = match kind {
        5 | 9 => Dispatch::Virtual,
        6 => Dispatch::Static,
        7 | 8 => Dispatch::Special,
        _ => return None,
    };
    let descriptor = |index| pool.method_type(index).ok().map(|descriptor| text(descriptor).into());
    (flags & HAS_MARKERS == 0).then_some(Lambda {
        is_serializable: flags & SERIALIZABLE != 0,
        erased: descriptor(erased)?,
        instantiated: descriptor(instantiated)?,
        dispatch,
        target: MemberName::of(target),
    })
}

fn concatenation(pool: &Pool, arguments: &[u16]) -> Option<Vec<Vec<u8>>> {
    const ARGUMENT: u8 = 1;
    const CONSTANT: u8 = 2;
    let mut texts = arguments.iter().map(|&index| match pool.constant(index) {
        Ok(Constant::Text(bytes)) => Some(bytes),
        _ => None,
    });
    let mut pieces = vec![Vec::new()];
    for &byte in texts.next()?? {
        match byte {
            ARGUMENT => pieces.push(Vec::new()),
            CONSTANT => pieces.last_mut()?.extend(texts.next()??),
            _ => pieces.last_mut()?.push(byte),
        }
    }
    Some(pieces)
}
