//! Guesses where each instruction's operands came from, in one pass that follows no jump backwards.

use rustc_hash::FxHashMap;

use crate::classfile::code::Code;
use crate::classfile::instruction::{Instruction, Local};
use crate::classfile::opcode::*;
use crate::classfile::pool::Member;
use crate::classfile::stack_effect::{StackEffect, stack_effect};

/// An array's elements and an object's fields have the origin of the field that holds the array or the object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin<'a> {
    This,
    Parameter,
    /// A field of `this`, or of another object of its class.
    Field(&'a [u8]),
    /// What a getter of `this` returned.
    Held,
    Static(Member<'a>),
    /// The `new` instruction with this index.
    New(usize),
    /// The call with this index.
    Result(usize),
    Unknown,
}

/// Deeper stacks are not carried along jumps, which bounds the memory that odd code can take.
const MAX_CARRIED_SLOTS: usize = 32;

/// Visits each instruction with its index, and with the origin of each stack slot that it takes, deepest first.
pub fn follow<'a>(code: &Code<'_, 'a>, mut visit: impl FnMut(usize, &Instruction, &[Origin<'a>])) {
    let mut locals = FxHashMap::default();
    let parameters = Local::of_parameters(code.method.descriptor, code.method.is_static());
    locals.extend(parameters.map(|(_, local)| (local.slot, Origin::Parameter)));
    locals.extend((!code.method.is_static()).then_some((0, Origin::This)));
    let (mut stack, mut stack_at_target) = (Vec::new(), FxHashMap::default());
    let mut is_fallen_into = true;
    for (index, instruction) in code.instructions.iter().enumerate() {
        if !is_fallen_into {
            stack = stack_at_target.remove(&instruction.offset).unwrap_or_default();
        }
        let Ok(StackEffect { pops, pushes }) = stack_effect(instruction, &code.class.pool) else { return };
        // A handler's exception, for one, was never pushed.
        while stack.len() < pops {
            stack.insert(0, Origin::Unknown);
        }
        let base = stack.len() - pops;
        visit(index, instruction, &stack[base..]);
        if !instruction.shuffle(&mut stack, pops, pushes) {
            let first = stack.get(base).copied().unwrap_or(Origin::Unknown);
            locals.extend(instruction.stored_local().map(|local| (local.slot, first)));
            let loaded = instruction.loaded_local().and_then(|local| locals.get(&local.slot).copied());
            stack.truncate(base);
            stack.resize(base + pushes, loaded.unwrap_or_else(|| pushed(code, index, first)));
        }
        if !stack.is_empty() && stack.len() <= MAX_CARRIED_SLOTS {
            stack_at_target.extend(instruction.targets().map(|target| (target, stack.clone())));
        }
        is_fallen_into = instruction.falls_through();
    }
}

/// The origin that a load from the field would have.
pub fn of_field<'a>(code: &Code, field: Member<'a>, holder: Origin<'a>) -> Origin<'a> {
    match holder {
        Origin::Field(_) | Origin::Held | Origin::Static(_) | Origin::New(_) => holder,
        _ if holder == Origin::This || field.class == code.class.name => Origin::Field(field.name),
        _ => Origin::Unknown,
    }
}

fn pushed<'a>(code: &Code<'_, 'a>, index: usize, first_operand: Origin<'a>) -> Origin<'a> {
    let instruction = &code.instructions[index];
    match (instruction.opcode, code.class.pool.member(instruction.pool_index())) {
        (AALOAD | CHECKCAST, _) => first_operand,
        (NEW, _) => Origin::New(index),
        (GETSTATIC, Ok(field)) => Origin::Static(field),
        (GETFIELD, Ok(field)) => of_field(code, field, first_operand),
        (INVOKEVIRTUAL..=INVOKEINTERFACE, Ok(callee)) => {
            let is_getter = callee.name.starts_with(b"get") && callee.descriptor.starts_with(b"()");
            if is_getter && first_operand == Origin::This { Origin::Held } else { Origin::Result(index) }
        }
        _ => Origin::Unknown,
    }
}
