//! Where fields and array elements lie, for the shim to read them.

use std::cell::Cell;

use anyhow::{Context, Result};
use jvmti_bindings::sys::jni::jvalue;
use precedent_bytecode::access;

use super::{Class, Field, Jvm, Object};

pub struct Offsets<'a> {
    jvm: &'a Jvm,
    unsafe_class: Class<'a>,
    the_unsafe: Object<'a>,
    release: u32,
    has_failed: Cell<bool>,
}

impl<'a> Offsets<'a> {
    pub fn new(jvm: &'a Jvm) -> Result<Offsets<'a>> {
        let release = jvm.release();
        let name = if release == 8 { "sun/misc/Unsafe" } else { "jdk/internal/misc/Unsafe" };
        let find = || {
            let unsafe_class = jvm.boot_class(name)?;
            // SAFETY: the reference is a valid class, and the field was found in it.
            let the_unsafe = unsafe {
                let field = jvm.jni.get_static_field_id(unsafe_class.0.raw, "theUnsafe", &format!("L{name};"));
                jvm.checked(
                    field.map_or(std::ptr::null_mut(), |id| jvm.jni.get_static_object_field(unsafe_class.0.raw, id)),
                )?
            };
            Some(Offsets { jvm, unsafe_class, the_unsafe, release, has_failed: Cell::new(false) })
        };
        find().context("this JVM has no Unsafe class that the agent knows")
    }

    /// Whether an answer was missing only because the stack or the heap is full.
    pub fn has_failed(&self) -> bool {
        self.has_failed.get()
    }

    /// The instance field of this name that is declared nearest to the class.
    pub fn find(&self, class: Class<'a>, name: &str) -> Result<Option<(Field<'a>, i64)>> {
        for declaring in class.lineage() {
            let is_wanted = |field: &Field| field.name == name && field.access & access::STATIC == 0;
            if let Some(field) = declaring.fields()?.into_iter().find(is_wanted) {
                return Ok(self.of(&field).map(|offset| (field, offset)));
            }
        }
        Ok(None)
    }

    /// For an instance field. `None` if the JVM cannot say, as when the stack is nearly full.
    pub fn of(&self, field: &Field<'_>) -> Option<i64> {
        if self.release == 8 {
            // JDK 8's Unsafe wants a reflected field, which would load the field's type. Its HotSpot keeps the offset
            // in the id itself (jfieldIDWorkaround.hpp).
            return Some(field.id as i64 >> 2);
        }
        let name =
            self.noting_failure(self.jvm.checked(self.jvm.jni.new_string_utf(&field.name).unwrap_or_default()))?;
        let arguments = [jvalue { l: field.class.0.raw }, jvalue { l: name.raw }];
        let offset = self.call("objectFieldOffset", "(Ljava/lang/Class;Ljava/lang/String;)J", &arguments);
        // SAFETY: the reference was made above, and is not used again.
        unsafe { self.jvm.jni.delete_local_ref(name.raw) };
        self.noting_failure(offset)
    }

    pub fn of_first_element(&self, array: Class<'_>) -> Option<i64> {
        let arguments = [jvalue { l: array.0.raw }];
        // The result became a long in JDK 25.
        let descriptor = if self.release < 25 { "(Ljava/lang/Class;)I" } else { "(Ljava/lang/Class;)J" };
        self.noting_failure(self.call("arrayBaseOffset", descriptor, &arguments))
    }

    fn noting_failure<T>(&self, answer: Option<T>) -> Option<T> {
        self.has_failed.set(self.has_failed.get() || answer.is_none());
        answer
    }

    fn call(&self, name: &str, descriptor: &str, arguments: &[jvalue]) -> Option<i64> {
        let jni = &self.jvm.jni;
        // SAFETY: the method was found in the receiver's class, and each caller passes what its descriptor names.
        let result = unsafe {
            jni.get_method_id(self.unsafe_class.0.raw, name, descriptor).map(|method| match descriptor.ends_with('J') {
                true => jni.call_long_method(self.the_unsafe.raw, method, arguments),
                false => jni.call_int_method(self.the_unsafe.raw, method, arguments).into(),
            })
        };
        if self.jvm.failed() { None } else { result }
    }
}
