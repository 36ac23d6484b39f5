//! Really calls getters. It is for the objects of test frameworks and of the JDK, never for the application's.

use jvmti_bindings::sys::jni::jmethodID;

use super::Object;

/// Each gives `None` if there is no such getter, or if it throws.
impl<'a> Object<'a> {
    /// `result` is the class that the getter declares, in internal form.
    pub fn ask(self, getter: &str, result: &str) -> Option<Object<'a>> {
        let id = self.getter(getter, &format!("()L{result};"))?;
        // SAFETY: the method was found in the object's own class, with this result.
        self.jvm.checked(unsafe { self.jvm.jni.call_object_method(self.raw, id, &[]) })
    }

    pub fn ask_text(self, getter: &str) -> Option<String> {
        self.ask(getter, "java/lang/String")?.text()
    }

    pub fn ask_number(self, getter: &str) -> Option<i32> {
        let id = self.getter(getter, "()I")?;
        // SAFETY: the method was found in the object's own class, with this result.
        let number = unsafe { self.jvm.jni.call_int_method(self.raw, id, &[]) };
        (!self.jvm.failed()).then_some(number)
    }

    pub fn ask_whether(self, getter: &str) -> Option<bool> {
        let id = self.getter(getter, "()Z")?;
        // SAFETY: the method was found in the object's own class, with this result.
        let answer = unsafe { self.jvm.jni.call_boolean_method(self.raw, id, &[]) };
        (!self.jvm.failed()).then_some(answer)
    }

    /// Dotted.
    pub fn class_name(self) -> Option<String> {
        Some(self.class().name().ok()?.replace('/', "."))
    }

    fn getter(self, name: &str, descriptor: &str) -> Option<jmethodID> {
        let jni = &self.jvm.jni;
        // SAFETY: the reference is valid, and so is its class.
        let id = unsafe { jni.get_method_id(self.class().0.raw, name, descriptor) };
        if self.jvm.failed() { None } else { id }
    }
}
