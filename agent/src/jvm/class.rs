//! A loaded class and its members, through JVMTI. Reflection would load the classes that the members name.

use std::ffi::CStr;

use anyhow::{Result, anyhow};
use jvmti_bindings::sys::jni::{JNINativeMethod, jfieldID, jmethodID};
use jvmti_bindings::sys::jvmti::jvmtiError;

use super::{Answer, Object};

#[derive(Clone, Copy)]
pub struct Class<'a>(pub(super) Object<'a>);

pub struct Field<'a> {
    pub class: Class<'a>,
    pub name: String,
    pub descriptor: String,
    pub access: u16,
    pub(super) id: jfieldID,
}

pub struct Method<'a> {
    pub class: Class<'a>,
    pub name: String,
    pub descriptor: String,
    pub access: u16,
    pub(super) id: jmethodID,
}

impl<'a> Class<'a> {
    /// # Safety
    /// The object must be a `java.lang.Class`.
    pub unsafe fn new(object: Object<'a>) -> Class<'a> {
        Class(object)
    }

    /// Such as `Ljava/lang/String;` or `[I`.
    pub fn descriptor(self) -> Result<String> {
        // SAFETY: the reference is a valid class.
        Ok(unsafe { self.0.jvm.jvmti.get_class_signature(self.0.raw) }.answered()?.0)
    }

    pub fn is_from_boot_loader(self) -> Result<bool> {
        // SAFETY: the reference is a valid class.
        Ok(unsafe { self.0.jvm.jvmti.get_class_loader(self.0.raw) }.answered()?.is_null())
    }

    /// This class, then its superclasses.
    pub fn lineage(self) -> impl Iterator<Item = Class<'a>> {
        // SAFETY: the reference is a valid class, and so is what the JVM returns for it.
        std::iter::successors(Some(self), |Class(Object { jvm, raw })| unsafe {
            jvm.object(jvm.jni.get_superclass(*raw)?).map(Class)
        })
    }

    /// The ones that it names itself.
    pub fn interfaces(self) -> Result<Vec<Class<'a>>> {
        let jvm = self.0.jvm;
        // SAFETY: the reference is a valid class, and so are those that the JVM returns for it.
        unsafe {
            let interfaces = jvm.jvmti.get_implemented_interfaces(self.0.raw).answered()?;
            Ok(interfaces.into_iter().filter_map(|interface| jvm.object(interface).map(Class)).collect())
        }
    }

    /// The ones that it declares itself.
    pub fn fields(self) -> Result<Vec<Field<'a>>> {
        let (jvmti, raw) = (&self.0.jvm.jvmti, self.0.raw);
        // SAFETY: the reference is a valid class, and the ids are its own.
        unsafe {
            let field = |id| {
                let (name, descriptor, _) = jvmti.get_field_name(raw, id).answered()?;
                Ok(Field {
                    class: self,
                    name,
                    descriptor,
                    access: jvmti.get_field_modifiers(raw, id).answered()? as u16,
                    id,
                })
            };
            jvmti.get_class_fields(raw).answered()?.into_iter().map(field).collect()
        }
    }

    /// The ones that it declares itself.
    pub fn methods(self) -> Result<Vec<Method<'a>>> {
        self.methods_where(|_| true)
    }

    pub fn methods_named(self, name: &str) -> Result<Vec<Method<'a>>> {
        self.methods_where(|found| found == name)
    }

    fn methods_where(self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Method<'a>>> {
        let jvmti = &self.0.jvm.jvmti;
        let mut methods = Vec::new();
        // SAFETY: the reference is a valid class, and the ids are its own.
        unsafe {
            for id in jvmti.get_class_methods(self.0.raw).answered()? {
                let (name, descriptor, _) = jvmti.get_method_name(id).answered()?;
                if is_wanted(&name) {
                    let access = jvmti.get_method_modifiers(id).answered()? as u16;
                    methods.push(Method { class: self, name, descriptor, access, id });
                }
            }
        }
        Ok(methods)
    }

    /// The number of entries, and their bytes.
    pub fn constant_pool(self) -> Result<(u16, Vec<u8>)> {
        let jvmti = &self.0.jvm.jvmti;
        let (mut count, mut length, mut bytes) = (0, 0, std::ptr::null_mut());
        // SAFETY: the reference is a valid class. On success the JVM allocated `length` bytes, which are freed here.
        // The bindings' own wrapper drops the count.
        unsafe {
            let function = (*(*jvmti.raw()).functions).GetConstantPool.ok_or(jvmtiError::NOT_AVAILABLE).answered()?;
            match function(jvmti.raw(), self.0.raw, &mut count, &mut length, &mut bytes) {
                jvmtiError::NONE => {}
                error => return Err(error).answered(),
            }
            let pool = std::slice::from_raw_parts(bytes, length as usize).to_vec();
            jvmti.deallocate_raw(bytes).answered()?;
            Ok((count as u16, pool))
        }
    }

    /// # Safety
    /// Each function must have the signature that its descriptor states.
    pub unsafe fn register_natives(self, natives: &[(&CStr, &CStr, *const ())]) -> Result<()> {
        let natives: Vec<_> = natives
            .iter()
            .map(|&(name, descriptor, function)| JNINativeMethod {
                name: name.as_ptr(),
                signature: descriptor.as_ptr(),
                fnPtr: function.cast_mut().cast(),
            })
            .collect();
        // SAFETY: the reference is a valid class, and the caller vouches for the functions.
        let registered = unsafe { self.0.jvm.jni.register_natives(self.0.raw, &natives) };
        self.0.jvm.failed();
        registered.map_err(|code| anyhow!("the JVM refused the shim's native methods (error {code})"))
    }

    /// Lets the module of `reader`, and no other, use a package of this class's module.
    pub fn export(self, package: &str, reader: Class<'_>) -> Result<()> {
        let jvm = self.0.jvm;
        // SAFETY: both references are valid classes, and their modules are what the JVM returns for them.
        unsafe {
            let (from, to) = (jvm.jni.get_module(self.0.raw)?, jvm.jni.get_module(reader.0.raw)?);
            jvm.jvmti.add_module_exports(from, package, to).answered()
        }
    }
}

impl Method<'_> {
    /// As it runs: with our probes and those of other agents.
    pub fn code(&self) -> Result<Vec<u8>> {
        // SAFETY: the id is valid while its class is referenced.
        unsafe { self.class.0.jvm.jvmti.get_bytecodes(self.id) }.answered()
    }
}
