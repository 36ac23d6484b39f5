//! Safe access to the little of JNI and JVMTI that the agent needs. None of it loads an application's class.

mod calls;
mod class;
mod getters;
mod loading;
mod offsets;
mod raw_calls;
mod threads;

use anyhow::{Result, anyhow, bail};
use jvmti_bindings::env::{JniEnv, Jvmti};
use jvmti_bindings::sys::jni::{JNIEnv, jlongArray, jobject};
use jvmti_bindings::sys::jvmti::{jvmtiEnv, jvmtiError};

pub use self::calls::{Callable, Called};
pub use self::class::{Class, Field, Method};
pub use self::offsets::Offsets;
pub use self::raw_calls::{RawMember, Slots};

/// Local references that one call from the JVM may make. HotSpot needs no reservation, but `-Xcheck:jni` wants one.
const LOCAL_REFERENCES: i32 = 4096;

/// The agent's JVMTI environment, which every thread may use.
#[derive(Clone, Copy)]
pub struct Tool(usize);

/// One call from the JVM. References live until it returns.
pub struct Jvm {
    jvmti: Jvmti,
    jni: JniEnv,
}

/// Never null.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    jvm: &'a Jvm,
    raw: jobject,
}

/// The bindings' error codes are no `Error`.
pub trait Answer<T> {
    fn answered(self) -> Result<T>;
}

impl<T> Answer<T> for Result<T, jvmtiError> {
    fn answered(self) -> Result<T> {
        self.map_err(|error| anyhow!("the JVM answered with {error:?}"))
    }
}

impl Tool {
    pub fn new(jvmti: &Jvmti) -> Tool {
        Tool(jvmti.raw() as usize)
    }

    pub fn jvmti(self) -> Jvmti {
        // SAFETY: it came from a live environment, which is never disposed of.
        unsafe { Jvmti::from_raw(self.0 as *mut jvmtiEnv) }
    }
}

impl Jvm {
    /// # Safety
    /// `jni` must be the current thread's, and the result must not outlive the JVM's call.
    pub unsafe fn new(tool: Tool, jni: *mut JNIEnv) -> Jvm {
        // SAFETY: the caller's promise.
        let jvm = unsafe { Jvm::brief(tool, jni) };
        if jvm.jni.ensure_local_capacity(LOCAL_REFERENCES).is_err() {
            jvm.failed();
        }
        jvm
    }

    /// For a call that makes no references, and so need not reserve any.
    ///
    /// # Safety
    /// As for [`Jvm::new`].
    pub unsafe fn brief(tool: Tool, jni: *mut JNIEnv) -> Jvm {
        // SAFETY: the caller's promise.
        Jvm { jvmti: tool.jvmti(), jni: unsafe { JniEnv::from_raw(jni) } }
    }

    /// # Safety
    /// `raw` must be null, or a reference that is valid throughout the JVM's call.
    pub unsafe fn object(&self, raw: jobject) -> Option<Object<'_>> {
        (!raw.is_null()).then_some(Object { jvm: self, raw })
    }

    /// 8 for JDK 8, and so on.
    pub fn release(&self) -> u32 {
        let version = self.jvmti.get_system_property("java.vm.specification.version").unwrap_or_default();
        version.trim_start_matches("1.").parse().unwrap_or(8)
    }

    /// Only for classes of the JDK and the shim, since it initialises them.
    pub fn boot_class(&self, name: &str) -> Option<Class<'_>> {
        let class = self.jni.find_class(name);
        self.checked(class.unwrap_or_default()).map(Class)
    }

    pub fn define_boot_class(&self, name: &str, bytes: &[u8]) -> Result<Class<'_>> {
        // SAFETY: a null loader is the boot loader.
        let class = unsafe { self.jni.define_class(name, std::ptr::null_mut(), bytes) };
        match self.checked(class.unwrap_or_default()) {
            Some(class) => Ok(Class(class)),
            None => bail!("the JVM refused the class {name}"),
        }
    }

    /// Null, with an `OutOfMemoryError` pending, if the heap is full.
    pub fn long_array(&self, words: &[i64]) -> jlongArray {
        let array = self.jni.new_long_array(words.len() as i32);
        // SAFETY: the array is new, and of this length.
        array.inspect(|&array| unsafe { self.jni.set_long_array_region(array, 0, words.len() as i32, words) });
        array.unwrap_or_default()
    }

    /// The result of a JNI call that may have thrown.
    fn checked(&self, raw: jobject) -> Option<Object<'_>> {
        (!self.failed() && !raw.is_null()).then_some(Object { jvm: self, raw })
    }

    /// Clears any exception, which the application must never see.
    fn failed(&self) -> bool {
        let is_pending = self.jni.exception_check();
        if is_pending {
            self.jni.exception_clear();
        }
        is_pending
    }
}

impl<'a> Object<'a> {
    /// For a `ProtectionDomain`: its code source's URL, read from fields so that no Java code runs.
    pub fn code_location(self) -> Option<String> {
        let url = self.field("codesource", "Ljava/security/CodeSource;")?.field("location", "Ljava/net/URL;")?;
        let part = |name| url.field(name, "Ljava/lang/String;")?.text();
        Some(format!("{}:{}", part("protocol")?, part("file")?))
    }

    /// For a `String`.
    pub fn text(self) -> Option<String> {
        // SAFETY: the reference is valid, and is a string.
        unsafe { self.jvm.jni.get_string_lossy(self.raw) }
    }

    /// `None` if there is no such field, or if it is null.
    pub fn field(self, name: &str, descriptor: &str) -> Option<Object<'a>> {
        let jni = &self.jvm.jni;
        // SAFETY: the reference is valid, and the field was found in its own class.
        unsafe {
            let field = jni.get_field_id(jni.get_object_class(self.raw), name, descriptor);
            self.jvm.checked(field.map_or(std::ptr::null_mut(), |field| jni.get_object_field(self.raw, field)))
        }
    }
}
