//! Calls to the inspectors that a user named, and the reading of texts.

use jvmti_bindings::sys::jni::{jmethodID, jobject};
use precedent_bytecode::descriptor;

use super::{Method, Object};

/// An instance method without parameters. It is valid for as long as an object of its class exists.
#[derive(Clone, Copy, PartialEq)]
pub struct Callable {
    id: usize,
    result: u8,
}

pub enum Called {
    Reference(jobject),
    /// An integer's value, or a floating-point number's raw bits.
    Primitive(i64),
    Threw,
}

impl Callable {
    pub fn of(method: &Method<'_>) -> Callable {
        Callable { id: method.id as usize, result: descriptor::result(&method.descriptor).as_bytes()[0] }
    }

    /// # Safety
    /// The receiver must be an instance of the method's class.
    pub unsafe fn call(self, receiver: Object<'_>) -> Called {
        let (jni, object, id) = (&receiver.jvm.jni, receiver.raw, self.id as jmethodID);
        // SAFETY: the caller vouches for the receiver, and each arm matches the method's result.
        let called = unsafe {
            Called::Primitive(match self.result {
                b'Z' => jni.call_boolean_method(object, id, &[]).into(),
                b'B' => jni.call_byte_method(object, id, &[]).into(),
                b'C' => jni.call_char_method(object, id, &[]).into(),
                b'S' => jni.call_short_method(object, id, &[]).into(),
                b'I' => jni.call_int_method(object, id, &[]).into(),
                b'J' => jni.call_long_method(object, id, &[]),
                b'F' => jni.call_float_method(object, id, &[]).to_bits().into(),
                b'D' => jni.call_double_method(object, id, &[]).to_bits() as i64,
                _ => {
                    let result = jni.call_object_method(object, id, &[]);
                    return if receiver.jvm.failed() { Called::Threw } else { Called::Reference(result) };
                }
            })
        };
        if receiver.jvm.failed() { Called::Threw } else { called }
    }
}

impl Object<'_> {
    /// For a `String`: at most so many of its UTF-16 units.
    pub fn beginning<const UNITS: usize>(self) -> String {
        let mut units = [0; UNITS];
        // SAFETY: the reference is a valid string, and the region lies in it.
        let length = unsafe {
            let length = (self.jvm.jni.get_string_length(self.raw) as usize).min(UNITS);
            self.jvm.jni.get_string_region(self.raw, 0, length as i32, &mut units[..length]);
            length
        };
        String::from_utf16_lossy(&units[..length])
    }

    /// For a `long[]` that is not empty.
    pub fn set_first_long(self, value: i64) {
        // SAFETY: the reference is a valid array of that type. A wrong index would only throw.
        unsafe { self.jvm.jni.set_long_array_region(self.raw, 0, 1, &[value]) };
    }
}
