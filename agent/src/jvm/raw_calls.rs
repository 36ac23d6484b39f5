//! Calls a method or reads a static field for the evaluator, with arguments from its slots.

use jvmti_bindings::sys::jni::{jfieldID, jlongArray, jmethodID, jobject, jobjectArray, jvalue};
use precedent_bytecode::{access, descriptor};

use super::{Called, Class, Field, Method, Object};

/// A member as two numbers, which the shim keeps. It is valid for as long as its class is.
#[derive(Clone, Copy)]
pub struct RawMember {
    pub id: i64,
    /// A byte each for the result, the slots, and the form. A type is the first letter of its descriptor.
    pub types: i64,
}

/// The evaluator's two arrays, from an index on.
pub struct Slots {
    pub numbers: jlongArray,
    pub references: jobjectArray,
    pub first: i32,
}

const MAX_SLOTS: usize = 6;
const STATIC_FIELD: u8 = 1;
const STATIC_METHOD: u8 = 2;
const INSTANCE_METHOD: u8 = 3;

impl RawMember {
    pub fn of_static_field(field: &Field<'_>) -> RawMember {
        let types = [letter(&field.descriptor), 0, 0, 0, 0, 0, 0, STATIC_FIELD];
        RawMember { id: field.id as i64, types: i64::from_le_bytes(types) }
    }

    /// `None` if it has too many parameters, or no result.
    pub fn of_method(method: &Method<'_>) -> Option<RawMember> {
        let is_static = method.access & access::STATIC != 0;
        let mut types = vec![letter(descriptor::result(&method.descriptor))];
        types.extend((!is_static).then_some(b'L'));
        for parameter in descriptor::parameters(&method.descriptor) {
            types.push(letter(parameter));
            types.extend(matches!(parameter, "J" | "D").then_some(0));
        }
        if types.len() > 1 + MAX_SLOTS || types[0] == b'V' {
            return None;
        }
        types.resize(1 + MAX_SLOTS, 0);
        types.push(if is_static { STATIC_METHOD } else { INSTANCE_METHOD });
        Some(RawMember { id: method.id as i64, types: i64::from_le_bytes(types.try_into().ok()?) })
    }

    /// A primitive result replaces the first slot. Returns a reference result, or the array of numbers if it threw.
    ///
    /// # Safety
    /// The member must be the class's own, the arrays valid, and the slots must hold values of its parameters' types.
    pub unsafe fn call(self, class: Class<'_>, slots: &Slots) -> jobject {
        let (jvm, types) = (class.0.jvm, self.types.to_le_bytes());
        let (mut arguments, mut count) = ([jvalue { j: 0 }; MAX_SLOTS], 0);
        // SAFETY: the caller's promise. An index out of bounds would only throw.
        unsafe {
            for (index, &letter) in (slots.first..).zip(&types[1..=MAX_SLOTS]).filter(|(_, letter)| **letter != 0) {
                let mut number = [0];
                if letter != b'L' {
                    jvm.jni.get_long_array_region(slots.numbers, index, 1, &mut number);
                }
                arguments[count] = match letter {
                    b'L' => jvalue { l: jvm.jni.get_object_array_element(slots.references, index) },
                    b'J' | b'D' => jvalue { j: number[0] },
                    b'Z' | b'B' => jvalue { b: number[0] as i8 },
                    b'C' | b'S' => jvalue { s: number[0] as i16 },
                    _ => jvalue { i: number[0] as i32 },
                };
                count += 1;
            }
            match self.obtain(class, &arguments) {
                Called::Threw => slots.numbers,
                Called::Reference(result) => result,
                Called::Primitive(bits) => {
                    jvm.jni.set_long_array_region(slots.numbers, slots.first, 1, &[bits]);
                    std::ptr::null_mut()
                }
            }
        }
    }

    /// # Safety
    /// As for [`RawMember::call`].
    unsafe fn obtain(self, class: Class<'_>, arguments: &[jvalue]) -> Called {
        let (jvm, class, [result, .., form]) = (class.0.jvm, class.0.raw, self.types.to_le_bytes());
        let (jni, method) = (jvm.jni.raw(), self.id as jmethodID);
        macro_rules! by_form {
            ($read:ident, $call_static:ident, $call:ident) => {
                match form {
                    STATIC_FIELD => ((**jni).$read)(jni, class, self.id as jfieldID),
                    STATIC_METHOD => ((**jni).$call_static)(jni, class, method, arguments.as_ptr()),
                    _ => ((**jni).$call)(jni, arguments[0].l, class, method, arguments[1..].as_ptr()),
                }
            };
        }
        let number = |bits: i32| Called::Primitive(bits.into());
        // SAFETY: the caller's promise, and each arm matches the member's type.
        let called = unsafe {
            match result {
                b'Z' => number(
                    by_form!(GetStaticBooleanField, CallStaticBooleanMethodA, CallNonvirtualBooleanMethodA).into(),
                ),
                b'B' => number(by_form!(GetStaticByteField, CallStaticByteMethodA, CallNonvirtualByteMethodA).into()),
                b'C' => number(by_form!(GetStaticCharField, CallStaticCharMethodA, CallNonvirtualCharMethodA).into()),
                b'S' => {
                    number(by_form!(GetStaticShortField, CallStaticShortMethodA, CallNonvirtualShortMethodA).into())
                }
                b'I' => number(by_form!(GetStaticIntField, CallStaticIntMethodA, CallNonvirtualIntMethodA)),
                b'F' => {
                    number(by_form!(GetStaticFloatField, CallStaticFloatMethodA, CallNonvirtualFloatMethodA).to_bits()
                        as i32)
                }
                b'J' => {
                    Called::Primitive(by_form!(GetStaticLongField, CallStaticLongMethodA, CallNonvirtualLongMethodA))
                }
                b'D' => Called::Primitive(
                    by_form!(GetStaticDoubleField, CallStaticDoubleMethodA, CallNonvirtualDoubleMethodA).to_bits()
                        as i64,
                ),
                _ => Called::Reference(by_form!(
                    GetStaticObjectField,
                    CallStaticObjectMethodA,
                    CallNonvirtualObjectMethodA
                )),
            }
        };
        if jvm.failed() { Called::Threw } else { called }
    }
}

impl<'a> Field<'a> {
    /// For a static field: its bits, or the object in it.
    pub fn static_value(&self) -> (i64, Option<Object<'a>>) {
        assert!(self.access & access::STATIC != 0);
        // SAFETY: the field is static and its class's own, and the JVM returns a valid reference or null.
        unsafe {
            match RawMember::of_static_field(self).obtain(self.class, &[]) {
                Called::Primitive(bits) => (bits, None),
                Called::Reference(value) => (0, self.class.0.jvm.object(value)),
                Called::Threw => (0, None),
            }
        }
    }
}

impl Object<'_> {
    /// # Safety
    /// The array must be a valid `Object[]` that is not empty.
    pub unsafe fn store_first_in(self, array: jobjectArray) {
        // SAFETY: the caller's promise.
        unsafe { self.jvm.jni.set_object_array_element(array, 0, self.raw) };
    }
}

fn letter(descriptor: &str) -> u8 {
    descriptor.bytes().next().filter(|&letter| letter != b'[').unwrap_or(b'L')
}
