//! Finds, links and initialises classes, without ever running a class loader of the application's.

use anyhow::Result;
use jvmti_bindings::sys::jni::{jobject, jvalue};

use super::{Answer, Class, Jvm, Object};

/// They read files and delegate to each other. Even a plain `URLClassLoader` may have an application's URL handler.
const JDK_LOADERS: &[&str] = &[
    "Ljdk/internal/loader/ClassLoaders$AppClassLoader;",
    "Ljdk/internal/loader/ClassLoaders$PlatformClassLoader;",
    "Lsun/misc/Launcher$AppClassLoader;",
    "Lsun/misc/Launcher$ExtClassLoader;",
];

// Bits of JVMTI's class status.
const PREPARED: i32 = 2;
const INITIALIZED: i32 = 4;
const ARRAY: i32 = 16;

impl<'a> Class<'a> {
    pub fn object(self) -> Object<'a> {
        self.0
    }

    /// In internal form, or an array's descriptor.
    pub fn name(self) -> Result<String> {
        let descriptor = self.descriptor()?;
        Ok(descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(&descriptor).to_owned())
    }

    pub fn access(self) -> Result<u16> {
        // SAFETY: the reference is a valid class.
        Ok(unsafe { self.0.jvm.jvmti.get_class_modifiers(self.0.raw) }.answered()? as u16)
    }

    pub fn is_subtype_of(self, other: Class<'_>) -> bool {
        // SAFETY: both references are valid classes.
        unsafe { self.0.jvm.jni.is_assignable_from(self.0.raw, other.0.raw) }
    }

    pub fn is(self, other: Class<'_>) -> bool {
        // SAFETY: both references are valid.
        unsafe { self.0.jvm.jni.is_same_object(self.0.raw, other.0.raw) }
    }

    /// The class that this one's code means by a name. It is loaded if need be and possible, but not initialised.
    pub fn resolve(self, name: &str) -> Result<Option<Class<'a>>> {
        let (jvm, loader) = (self.0.jvm, self.loader()?);
        if name.starts_with('[') {
            // The element's own loader is not asked again for a class that it defined.
            let element = name.trim_start_matches('[').strip_prefix('L').and_then(|name| name.strip_suffix(';'));
            return match element.map(|element| self.resolve(element)).transpose()? {
                Some(Some(element)) => Ok(jvm.class_for_name(name, false, element.loader()?)),
                Some(None) => Ok(None),
                None => Ok(jvm.class_for_name(name, false, None)),
            };
        }
        Ok(match loader.and_then(|loader| loader.loaded_class(name)) {
            Some(known) => Some(known),
            None if self.may_load()? => jvm.class_for_name(name, false, loader),
            // No other loader may define a class of these packages.
            None if name.starts_with("java/") => jvm.class_for_name(name, false, None),
            None => None,
        })
    }

    /// Whether its members can be listed. That takes linking it, for which the verifier may load other classes.
    pub fn prepare(self) -> Result<bool> {
        if self.status()? & (PREPARED | ARRAY) == 0 && self.may_load()? {
            let only_public = [jvalue { z: 1 }];
            self.0.call("getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", &only_public);
        }
        Ok(self.status()? & (PREPARED | ARRAY) != 0)
    }

    pub fn is_initialised(self) -> Result<bool> {
        Ok(self.status()? & (INITIALIZED | ARRAY) != 0)
    }

    /// Runs its static initialiser.
    pub fn initialise(self) -> Result<()> {
        self.0.jvm.class_for_name(&self.name()?, true, self.loader()?);
        Ok(())
    }

    fn status(self) -> Result<i32> {
        // SAFETY: the reference is a valid class.
        unsafe { self.0.jvm.jvmti.get_class_status(self.0.raw) }.answered()
    }

    fn loader(self) -> Result<Option<Object<'a>>> {
        // SAFETY: the reference is a valid class, and the JVM returns a valid reference or null.
        unsafe { Ok(self.0.jvm.object(self.0.jvm.jvmti.get_class_loader(self.0.raw).answered()?)) }
    }

    fn may_load(self) -> Result<bool> {
        let Some(loader) = self.loader()? else { return Ok(true) };
        Ok(JDK_LOADERS.contains(&loader.class().descriptor()?.as_str()) && !self.0.jvm.has_security_manager())
    }
}

impl Jvm {
    /// The one that a constant with this modified UTF-8 stands for. `None` if the heap is full.
    pub fn interned(&self, text: &[u8]) -> Option<Object<'_>> {
        let (jni, text) = (self.jni.raw(), [text, &[0]].concat());
        // SAFETY: the environment is this thread's, and the text ends in a zero.
        let string = self.checked(unsafe { ((**jni).NewStringUTF)(jni, text.as_ptr().cast()) })?;
        string.call("intern", "()Ljava/lang/String;", &[])
    }

    /// It may be the application's code, and the JDK consults it about loading.
    pub fn has_security_manager(&self) -> bool {
        self.call_static("java/lang/System", "getSecurityManager", "()Ljava/lang/SecurityManager;", &[]).is_some()
    }

    pub fn property(&self, name: &str) -> Result<String> {
        self.jvmti.get_system_property(name).answered()
    }

    fn class_for_name(&self, name: &str, initialises: bool, loader: Option<Object<'_>>) -> Option<Class<'_>> {
        let loader = loader.map_or(std::ptr::null_mut(), |loader| loader.raw);
        let arguments = [jvalue { l: self.binary_name(name)? }, jvalue { z: initialises.into() }, jvalue { l: loader }];
        let descriptor = "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;";
        self.call_static("java/lang/Class", "forName", descriptor, &arguments).map(Class)
    }

    fn binary_name(&self, name: &str) -> Option<jobject> {
        Some(self.checked(self.jni.new_string_utf(&name.replace('/', ".")).unwrap_or_default())?.raw)
    }

    fn call_static(&self, class: &str, name: &str, descriptor: &str, arguments: &[jvalue]) -> Option<Object<'_>> {
        let class = self.boot_class(class)?.0.raw;
        // SAFETY: the method was found in the class, and each caller passes what its descriptor names.
        self.checked(unsafe {
            let method = self.jni.get_static_method_id(class, name, descriptor);
            method.map(|method| self.jni.call_static_object_method(class, method, arguments)).unwrap_or_default()
        })
    }
}

impl<'a> Object<'a> {
    pub fn class(self) -> Class<'a> {
        // SAFETY: the reference is valid, and every object has a class.
        Class(Object { jvm: self.jvm, raw: unsafe { self.jvm.jni.get_object_class(self.raw) } })
    }

    /// For a class loader. The method is final, and only looks in the JVM's tables.
    fn loaded_class(self, name: &str) -> Option<Class<'a>> {
        let name = [jvalue { l: self.jvm.binary_name(name)? }];
        self.call("findLoadedClass", "(Ljava/lang/String;)Ljava/lang/Class;", &name).map(Class)
    }

    fn call(self, name: &str, descriptor: &str, arguments: &[jvalue]) -> Option<Object<'a>> {
        let jni = &self.jvm.jni;
        // SAFETY: the method was found in the object's class, and each caller passes what its descriptor names.
        self.jvm.checked(unsafe {
            let method = jni.get_method_id(self.class().0.raw, name, descriptor);
            method.map(|method| jni.call_object_method(self.raw, method, arguments)).unwrap_or_default()
        })
    }
}
