//! Defines the shim in the JVM, and implements its native methods.
//!
//! It lives in the boot loader and under `java.`, the one package that every class loader delegates.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use jvmti_bindings::sys::jni::{JNIEnv, jboolean, jclass, jint, jlong, jlongArray, jobject, jstring};
use memchr::memmem;
use precedent_trace::ScenarioId;
use precedent_trace::chunk::{SLOT_BYTES, SLOTS};

use crate::buffer::Refusal;
use crate::entry_points::guarded;
use crate::jvm::{Called, Class, Jvm, Offsets};
use crate::sampler::Sampler;
use precedent_secrets::Verdict;

const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shim_classes.rs"));
const NATIVE: &str = "java/precedent/Native";
/// Defined first, as the only superclass in the shim.
const SUPERCLASS: &str = "java/precedent/EventWriter";

/// The shim's `Wire.MAX_TEXT_LENGTH`.
const KEPT_UNITS: usize = 512;
/// Enough more to know a secret that begins in the kept part.
const EXAMINED_UNITS: usize = KEPT_UNITS + 256;
const THREAD_NAME_UNITS: usize = 120;

const YIELDS: jint = 20;
const NAP: Duration = Duration::from_micros(50);

/// The last release that spells a name the old way, the name in the shim's source, and the old name.
const OLD_NAMES: &[(u32, &str, &str)] = &[
    (11, "getReference", "getObject"),
    (11, "putReference", "putObject"),
    (8, "putLongRelease", "putOrderedLong"),
    (8, "compareAndSetLong", "compareAndSwapLong"),
    (8, "jdk/internal/misc/Unsafe", "sun/misc/Unsafe"),
    (8, "Ljdk/internal/misc/Unsafe;", "Lsun/misc/Unsafe;"),
    (8, "()Ljdk/internal/misc/Unsafe;", "()Lsun/misc/Unsafe;"),
    (8, "Ljdk/internal/vm/annotation/ForceInline;", "Ljava/lang/invoke/ForceInline;"),
    (8, "Ljdk/internal/vm/annotation/DontInline;", "Ljava/lang/invoke/DontInline;"),
];

pub fn install(jvm: &Jvm) -> Result<()> {
    let release = jvm.release();
    let mut classes = CLASSES.to_vec();
    classes.sort_by_key(|(name, _)| *name != SUPERCLASS);
    let mut defined = Vec::new();
    for &(name, bytes) in &classes {
        let class = jvm.define_boot_class(name, &with_names_of(release, bytes))?;
        defined.push((name, class));
        if name == NATIVE {
            bind_natives(class)?;
        }
        if name == NATIVE && release > 8 {
            jvm.boot_class("java/lang/Object").context("Object is missing")?.export("jdk.internal.misc", class)?;
        }
    }
    crate::evaluation::bind_natives(jvm, &defined)?;
    // A class whose initialiser first ran on a full stack or heap would be unusable for good.
    for (name, _) in classes {
        jvm.boot_class(name).with_context(|| format!("the class {name} failed to initialise"))?;
    }
    Ok(())
}

/// A class file holds no absolute offsets, so a whole `CONSTANT_Utf8` entry can be swapped for another.
fn with_names_of(release: u32, class: &[u8]) -> Vec<u8> {
    let entry = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let mut class = class.to_vec();
    for (_, name, old_name) in OLD_NAMES.iter().filter(|(last, ..)| release <= *last) {
        if let Some(start) = memmem::find(&class, &entry(name)) {
            class.splice(start..start + entry(name).len(), entry(old_name));
        }
    }
    class
}

fn bind_natives(class: Class<'_>) -> Result<()> {
    // SAFETY: each function below has the parameters and result of its descriptor.
    unsafe {
        class.register_natives(&[
            (c"constant", c"(I)J", constant as _),
            (c"fieldOffset", c"(Ljava/lang/Class;Ljava/lang/String;)J", field_offset as _),
            (c"describe", c"(Ljava/lang/Class;)[J", describe as _),
            (c"lease", c"(JLjava/lang/String;I)J", lease as _),
            (c"loseExit", c"(J)Z", lose_exit as _),
            (c"hook", c"(Ljava/lang/Object;IJ)I", hook as _),
            (c"verdict", c"(Ljava/lang/String;)I", verdict as _),
            (c"learnSecret", c"(Ljava/lang/String;J)Z", learn_secret as _),
            (c"call", c"(Ljava/lang/Object;I[JLjava/lang/Object;)Ljava/lang/Object;", call as _),
            (c"pause", c"(I)V", pause as _),
            (c"outOfMemory", c"()V", out_of_memory as _),
        ])
    }
}

unsafe extern "system" fn constant(jni: *mut JNIEnv, _: jclass, name: jint) -> jlong {
    let value = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment.
        let jvm = unsafe { Jvm::new(agent.tool, jni) };
        Ok(match name {
            0 => agent.classes.plans.address() as i64,
            1 => agent.output.buffer.address() as i64,
            2 => SLOT_BYTES as i64,
            3 => SLOTS as i64,
            4 => agent.output.sampler.as_ref().map_or(0, Sampler::address) as i64,
            _ => {
                let offsets = Offsets::new(&jvm)?;
                jvm.boot_class("[B").and_then(|bytes| offsets.of_first_element(bytes)).context("arrays have no base")?
            }
        })
    });
    value.unwrap_or(0)
}

unsafe extern "system" fn field_offset(jni: *mut JNIEnv, _: jclass, class: jclass, name: jstring) -> jlong {
    let offset = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and the arguments that the method declares.
        unsafe {
            let jvm = Jvm::new(agent.tool, jni);
            let class = Class::new(jvm.object(class).context("no class")?);
            let name = jvm.object(name).and_then(|name| name.text()).context("no field name")?;
            match Offsets::new(&jvm)?.find(class, &name)? {
                Some((_, offset)) => Ok(offset),
                None if name == "coder" => Ok(-1),
                None => bail!("this JDK's {} has no field '{name}'", class.descriptor()?),
            }
        }
    });
    offset.unwrap_or(-1)
}

unsafe extern "system" fn describe(jni: *mut JNIEnv, _: jclass, class: jclass) -> jlongArray {
    let words = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and the argument that the method declares.
        unsafe {
            let jvm = Jvm::new(agent.tool, jni);
            let class = Class::new(jvm.object(class).context("no class")?);
            let words = agent.shapes.describe(agent, &jvm, class)?;
            Ok(words.map(|words| jvm.long_array(&words)))
        }
    });
    words.flatten().unwrap_or_default()
}

unsafe extern "system" fn lease(
    jni: *mut JNIEnv,
    _: jclass,
    thread: jlong,
    name: jstring,
    inherited_scenario: jint,
) -> jlong {
    let slot = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and the argument that the method declares.
        let name =
            unsafe { Jvm::brief(agent.tool, jni).object(name).map(|name| name.beginning::<THREAD_NAME_UNITS>()) };
        let scenario = || agent.scenarios.of_thread(thread as u64, ScenarioId(inherited_scenario as u32));
        Ok(agent.output.buffer.lease(thread as u64, name.unwrap_or_default(), scenario))
    });
    match slot {
        Some(Ok(address)) => address as jlong,
        Some(Err(Refusal::NoRoom)) => -1,
        Some(Err(Refusal::Closed)) | None => 0,
    }
}

extern "system" fn lose_exit(_: *mut JNIEnv, _: jclass, thread: jlong) -> jboolean {
    let lost = guarded(|agent| {
        agent.output.sampler.iter().for_each(Sampler::count_skipped);
        agent.output.buffer.lose_exit(thread as u64);
        Ok(())
    });
    lost.is_some().into()
}

unsafe extern "system" fn hook(jni: *mut JNIEnv, _: jclass, subject: jobject, number: jint, thread: jlong) -> jint {
    let scenario = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and a reference or null.
        unsafe {
            let jvm = Jvm::new(agent.tool, jni);
            agent.scenarios.hook(number, jvm.object(subject), thread as u64, &agent.secrets, &agent.output)
        }
    });
    scenario.flatten().map_or(-1, |scenario| scenario.0 as jint)
}

unsafe extern "system" fn verdict(jni: *mut JNIEnv, _: jclass, text: jstring) -> jint {
    let verdict = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and the argument that the method declares.
        let text =
            unsafe { Jvm::brief(agent.tool, jni).object(text).context("no text")?.beginning::<EXAMINED_UNITS>() };
        Ok(agent.secrets.verdict(&text))
    });
    verdict.unwrap_or(Verdict::Secret) as jint
}

unsafe extern "system" fn learn_secret(jni: *mut JNIEnv, _: jclass, text: jstring, thread: jlong) -> jboolean {
    let is_news = guarded(|agent| {
        // SAFETY: the JVM passes this thread's environment, and the argument that the method declares.
        let text = unsafe { Jvm::brief(agent.tool, jni).object(text).context("no text")?.beginning::<KEPT_UNITS>() };
        let is_news = agent.secrets.learn(&text);
        if is_news {
            agent.output.retract(&text, thread as u64, &agent.secrets)?;
        }
        Ok(is_news)
    });
    is_news.unwrap_or(false).into()
}

unsafe extern "system" fn call(
    jni: *mut JNIEnv,
    _: jclass,
    receiver: jobject,
    number: jint,
    bits: jlongArray,
    failed: jobject,
) -> jobject {
    let result = guarded(|agent| {
        let callable = agent.shapes.callable(number as usize).context("no such inspector")?;
        // SAFETY: the JVM passes this thread's environment and the arguments that the method declares. The number came
        // from the shape of the receiver's class.
        unsafe {
            let jvm = Jvm::brief(agent.tool, jni);
            Ok(match callable.call(jvm.object(receiver).context("no receiver")?) {
                Called::Reference(result) => result,
                Called::Primitive(value) => {
                    jvm.object(bits).context("no array")?.set_first_long(value);
                    bits
                }
                Called::Threw => failed,
            })
        }
    });
    result.unwrap_or(failed)
}

/// A lock is held for nanoseconds, unless its holder sweeps a table or has lost the processor.
extern "system" fn pause(_: *mut JNIEnv, _: jclass, earlier_tries: jint) {
    if earlier_tries < YIELDS { thread::yield_now() } else { thread::sleep(NAP) }
}

extern "system" fn out_of_memory(_: *mut JNIEnv, _: jclass) {
    guarded::<()>(|_| bail!("the application's heap was full, so calls went unrecorded; give it more with -Xmx"));
}
