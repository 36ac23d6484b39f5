//! Links the programs that the shim's evaluator runs.
//!
//! The shim asks for one symbol at a time, as seen from one class, when a step first needs it. It keeps the answers,
//! so the agent holds no reference to any class.

mod call_sites;
mod jdk_classes;
mod link;
mod linker;
mod members;
mod policy;
mod symbols;

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use jvmti_bindings::sys::jni::{JNIEnv, jclass, jint, jlong, jlongArray, jobject, jobjectArray};
use parking_lot::Mutex;
use precedent_bytecode::program::Refusal;
use precedent_trace::{Definition, Note, Owner, Treatment, java_type};

pub use self::call_sites::remember as remember_call_sites;
use self::link::{Failure, Link};
use self::symbols::{Selector, Symbol};
use crate::classes::generated_name;
use crate::entry_points::guarded;
use crate::jvm::{Class, Jvm, RawMember, Slots};

const LINKER: &str = "java/precedent/Linker";

/// A redeployed class is a new one to the shim, but has nothing new to say.
static REPORTED: Mutex<BTreeSet<(String, String, jint)>> = Mutex::new(BTreeSet::new());

/// The number by which the evaluator knows a method's name and descriptor.
pub fn selector(name: &str, descriptor: &str) -> i64 {
    let selector = Selector { name: name.to_owned(), descriptor: descriptor.to_owned(), package_private_in: None };
    Symbol::Select(selector).number().into()
}

/// Called once the shim's classes are defined, before any is initialised.
pub fn bind_natives(_jvm: &Jvm, defined: &[(&str, Class<'_>)]) -> Result<()> {
    let (_, linker) = defined.iter().find(|(name, _)| *name == LINKER).context("the shim has no linker")?;
    // SAFETY: each function below has the parameters and result of its descriptor.
    unsafe {
        linker.register_natives(&[
            (c"link", c"(Ljava/lang/Class;I[Ljava/lang/Object;)[J", link as _),
            (c"call", c"(Ljava/lang/Class;JJ[J[Ljava/lang/Object;I)Ljava/lang/Object;", call as _),
            (c"report", c"(Ljava/lang/Class;II)V", report as _),
        ])
    }
}

unsafe extern "system" fn link(
    jni: *mut JNIEnv,
    _: jclass,
    from: jclass,
    symbol: jint,
    referent: jobjectArray,
) -> jlongArray {
    let words = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and the arguments that the method declares.
        let jvm = unsafe { Jvm::new(agent.tool, jni) };
        // SAFETY: as above.
        let Some(from) = (unsafe { jvm.object(from).map(|from| Class::new(from)) }) else { return Ok(None) };
        let link = match linker::link(&jvm, from, &Symbol::numbered(symbol).context("no such symbol")?) {
            Ok(link) => link,
            Err(Failure::Refused(refusal)) => Link::refusal(refusal),
            // One getter that the JVM will not explain is no reason to stop watching.
            Err(Failure::Unanswered) => Link::refusal(Refusal::NoRoom),
        };
        if let Some(object) = link.referent {
            // SAFETY: the shim passes an array of one element.
            unsafe { object.store_first_in(referent) };
        }
        Ok(Some(jvm.long_array(&link.words)))
    });
    words.flatten().unwrap_or_default()
}

unsafe extern "system" fn call(
    jni: *mut JNIEnv,
    _: jclass,
    owner: jclass,
    id: jlong,
    types: jlong,
    numbers: jlongArray,
    references: jobjectArray,
    first: jint,
) -> jobject {
    // SAFETY: the JVM passes this thread's environment. The shim passes a member with the class that it was linked to,
    // and the slots hold what verified code gave as its arguments.
    let result = guarded(|agent| unsafe {
        let (jvm, slots) = (Jvm::brief(agent.tool, jni), Slots { numbers, references, first });
        Ok(jvm.object(owner).map(|owner| RawMember { id, types }.call(Class::new(owner), &slots)))
    });
    result.flatten().unwrap_or(numbers)
}

unsafe extern "system" fn report(jni: *mut JNIEnv, _: jclass, class: jclass, selector: jint, outcome: jint) {
    guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and the arguments that the method declares.
        let jvm = unsafe { Jvm::brief(agent.tool, jni) };
        // SAFETY: as above.
        let class = unsafe { Class::new(jvm.object(class).context("no class")?) };
        let member = match Symbol::numbered(selector) {
            Some(Symbol::Select(selector)) => format!("{}()", selector.name),
            // The shape has said that a map's entries are computed.
            _ if outcome != 0 && members::is_a(&jvm, class, "java/util/Map") => "entrySet()".to_owned(),
            _ => return Ok(()),
        };
        let name = java_type(&class.descriptor()?);
        let (owner, _) = agent.classes.owner(&name, class.is_from_boot_loader()?);
        let class = generated_name(&name).unwrap_or(&name).to_owned();
        if owner == Owner::Jdk || !REPORTED.lock().insert((class.clone(), member.clone(), outcome)) {
            return Ok(());
        }
        let treatment =
            Refusal::numbered(outcome).map_or(Treatment::Computed, |why| Treatment::Skipped(why.to_string()));
        agent.output.define(vec![Definition::Note(Note { class, member, treatment })])
    });
}
