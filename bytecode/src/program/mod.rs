//! The programs that the shim's evaluator runs in place of methods.
//!
//! A program keeps the JVM's model of locals and a stack, in which a long takes two slots, but has few operations.
//! None of them writes a static field, throws or locks.

mod adapters;
mod call_sites;
mod compiler;

use thiserror::Error;

pub(crate) use self::call_sites::captured;
pub use self::call_sites::{Bootstrap, CallSite, Lambda, call_sites};
pub use self::compiler::{compile, compile_initialiser};
use crate::classfile::descriptor::{parameter_slots, raw_result, slots};
use crate::classfile::instruction::{Kind, Local};
use crate::classfile::pool::{Member, text};

#[derive(Default)]
pub struct Program {
    /// With the parameters.
    pub locals: usize,
    steps: Vec<Step>,
}

/// What a step names. It is linked when the step first runs, as seen from the class that the code came from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Reference {
    /// In internal form, or an array's descriptor.
    Class(String),
    /// A class to make an object of.
    New(String),
    /// In modified UTF-8.
    Text(Vec<u8>),
    Field(MemberName),
    StaticField(MemberName),
    Call(Dispatch, MemberName),
    CallSite(CallSite),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct MemberName {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dispatch {
    Static,
    Special,
    Virtual,
}

/// Why an evaluation gave no value. The shim's `Refusal` has the same numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Error)]
pub enum Refusal {
    #[error("it would change an object or a static field")]
    Writes = 1,
    #[error("it would throw an exception")]
    Throws,
    #[error("it takes too many steps")]
    TooLong,
    #[error("its calls nest too deeply")]
    TooDeep,
    #[error("it would allocate too much")]
    TooLarge,
    #[error("the time allowed for getters was used up")]
    OverBudget,
    #[error("it depends on a clock, a random source or an object's identity")]
    Unrepeatable,
    #[error("it uses a feature of the JVM that is not evaluated")]
    Unsupported,
    #[error("the stack or the heap was nearly full")]
    NoRoom,
    #[error("it would do input or output, or call other native code")]
    Native,
    #[error("it could wait for another thread")]
    Waits,
    #[error("it would run a static initialiser")]
    Initialises,
    #[error("it needs a class that is absent or not loaded")]
    NotLoaded,
    #[error("it would make an object that the JVM tracks, such as one with a finalizer")]
    Tracked,
}

impl Refusal {
    pub fn numbered(number: i32) -> Option<Refusal> {
        use Refusal::*;
        let of_shim = [Writes, Throws, TooLong, TooDeep, TooLarge, OverBudget, Unrepeatable, Unsupported, NoRoom];
        let of_linker = [Native, Waits, Initialises, NotLoaded, Tracked];
        of_shim.into_iter().chain(of_linker).find(|refusal| *refusal as i32 == number)
    }
}

impl Program {
    /// A word for each step: 8 bits of operation, 24 of detail and 32 of operand.
    pub fn words(self, mut number_of: impl FnMut(Reference) -> i32) -> Vec<i64> {
        let word = |step: Step| {
            let operand = step.reference.map_or(step.operand, &mut number_of);
            step.operation as i64 | (step.detail as i64) << 8 | i64::from(operand) << 32
        };
        self.steps.into_iter().map(word).collect()
    }

    fn push(&mut self, operation: Operation, detail: usize, operand: i32) {
        self.steps.push(Step { operation, detail, operand, reference: None });
    }

    fn push_linked(&mut self, operation: Operation, detail: usize, reference: Reference) {
        self.steps.push(Step { operation, detail, operand: 0, reference: Some(reference) });
    }

    fn load(&mut self, local: Local) {
        self.access(if local.kind == Kind::Reference { Operation::LoadReference } else { Operation::Load }, local);
    }

    fn store(&mut self, local: Local) {
        self.access(if local.kind == Kind::Reference { Operation::StoreReference } else { Operation::Store }, local);
    }

    fn access(&mut self, operation: Operation, local: Local) {
        self.locals = self.locals.max(usize::from(local.slot) + local.kind.slots());
        self.push(operation, local.kind.slots(), local.slot.into());
    }

    /// `last` is the number of slots of the last operand.
    fn compute(&mut self, opcode: u8, pops: usize, last: usize, pushes: usize) {
        self.push(Operation::Compute, pops | last << 4 | pushes << 8, opcode.into());
    }

    /// Takes slots and leaves others, as the link decides: a call, a constant or a static field.
    fn obtain(&mut self, pops: usize, pushes: usize, has_receiver: bool, reference: Reference) {
        self.push_linked(Operation::Obtain, pops | pushes << 10 | usize::from(has_receiver) << 12, reference);
    }

    fn call(&mut self, dispatch: Dispatch, method: MemberName) {
        let (descriptor, has_receiver) = (method.descriptor.as_bytes(), dispatch != Dispatch::Static);
        let (pops, pushes) = (parameter_slots(descriptor) + usize::from(has_receiver), slots(raw_result(descriptor)));
        self.obtain(pops, pushes, has_receiver, Reference::Call(dispatch, method));
    }
}

impl MemberName {
    pub fn new(class: &str, name: &str, descriptor: &str) -> MemberName {
        MemberName { class: class.to_owned(), name: name.to_owned(), descriptor: descriptor.to_owned() }
    }

    fn of(member: Member) -> MemberName {
        MemberName::new(&text(member.class), &text(member.name), &text(member.descriptor))
    }
}

struct Step {
    operation: Operation,
    detail: usize,
    operand: i32,
    reference: Option<Reference>,
}

/// The shim's `Interpreter` has the same numbers, and says what each does with its detail and operand.
#[derive(Clone, Copy)]
enum Operation {
    Push,
    HighBits,
    PushNull,
    Load,
    LoadReference,
    Store,
    StoreReference,
    Increment,
    Pop,
    Duplicate,
    Compute,
    Jump,
    Compare,
    CompareReferences,
    Return,
    Obtain,
    GetField,
    PutField,
    GetElement,
    PutElement,
    Length,
    New,
    NewArray,
    Cast,
    InstanceOf,
    Captured,
    Refuse,
}
