//! Finds where a constructor's `this` becomes initialised.
//!
//! That need not be the first `<init>` call, nor a single one: arguments create objects, Java 25 allows statements
//! first, and Groovy picks among several calls with a switch. So `this` is followed along every path.

use crate::SkipReason;
use crate::classfile::code::{Code, Handler};
use crate::classfile::instruction::Instruction;
use crate::classfile::opcode::*;
use crate::classfile::stack_effect::{StackEffect, stack_effect};
use crate::classfile::stack_map::{Frames, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Unreachable,
    /// `this` is uninitialised, and in local 0.
    Uninitialized,
    /// The call of `super(...)` or `this(...)`.
    Delegation,
    Initialized,
}

/// The phase of each instruction.
pub fn phases(code: &Code) -> Result<Vec<Phase>, SkipReason> {
    let mut phases = vec![Phase::Unreachable; code.instructions.len()];
    mark_uninitialized(code, &mut phases)?;
    mark_initialized(code, &mut phases)?;

    // The verifier believes the frames, and one may have forgotten local 0 although nothing overwrote it.
    let mut frames = Frames::of(code)?;
    while let Some(offset) = frames.advance()? {
        let is_early = matches!(phases[code.index_at(offset)?], Phase::Uninitialized | Phase::Delegation);
        let says_early = frames.locals.first() == Some(&Type::UninitializedThis);
        if is_early && !says_early {
            return Err(SkipReason::UnusualConstructor);
        }
    }
    Ok(phases)
}

/// Where the uninitialised `this` is.
#[derive(Clone)]
struct Copies {
    /// For each stack slot, whether it is one.
    stack: Vec<bool>,
    locals: Vec<u16>,
}

/// One visit to each instruction is enough: verifiable code uses a slot as `this` only if it is so on every path.
fn mark_uninitialized(code: &Code, phases: &mut [Phase]) -> Result<(), SkipReason> {
    let mut unreached_handlers = code.handlers.clone();
    let mut pending = vec![(0, Copies { stack: Vec::new(), locals: vec![0] })];
    while let Some((start, mut copies)) = pending.pop() {
        for (instruction, phase) in code.instructions[start..].iter().zip(&mut phases[start..]) {
            if *phase != Phase::Unreachable {
                break;
            }
            for handler in take_covering(&mut unreached_handlers, instruction) {
                let caught = Copies { stack: vec![false], locals: copies.locals.clone() };
                pending.push((code.index_at(handler.target)?, caught));
            }
            *phase = copies.execute(instruction, code)?;
            for target in instruction.targets() {
                pending.push((code.index_at(target)?, copies.clone()));
            }
            if *phase == Phase::Delegation || !instruction.falls_through() {
                break;
            }
        }
    }
    Ok(())
}

fn mark_initialized(code: &Code, phases: &mut [Phase]) -> Result<(), SkipReason> {
    let mut unreached_handlers = code.handlers.clone();
    let mut pending: Vec<_> = (1..phases.len()).filter(|index| phases[index - 1] == Phase::Delegation).collect();
    while let Some(start) = pending.pop() {
        for (instruction, phase) in code.instructions[start..].iter().zip(&mut phases[start..]) {
            match phase {
                Phase::Unreachable => *phase = Phase::Initialized,
                Phase::Initialized => break,
                Phase::Uninitialized | Phase::Delegation => return Err(SkipReason::UnusualConstructor),
            }
            let handlers = take_covering(&mut unreached_handlers, instruction).map(|handler| handler.target);
            for target in handlers.chain(instruction.targets()) {
                pending.push(code.index_at(target)?);
            }
            if !instruction.falls_through() {
                break;
            }
        }
    }
    Ok(())
}

fn take_covering(handlers: &mut Vec<Handler>, instruction: &Instruction) -> impl Iterator<Item = Handler> {
    handlers.extract_if(.., |handler| (handler.start..handler.end).contains(&instruction.offset))
}

impl Copies {
    fn execute(&mut self, instruction: &Instruction, code: &Code) -> Result<Phase, SkipReason> {
        let pool = &code.class.pool;
        let StackEffect { pops, pushes } = stack_effect(instruction, pool)?;
        let base = self.stack.len().checked_sub(pops).ok_or(SkipReason::UnusualConstructor)?;
        let deepest_operand_is_this = self.stack.get(base) == Some(&true);
        match instruction.opcode {
            INVOKESPECIAL if deepest_operand_is_this => return Ok(Phase::Delegation),
            JSR | JSR_W => return Err(SkipReason::UnusualConstructor),
            _ if instruction.shuffle(&mut self.stack, pops, pushes) => {}
            _ => {
                if let Some(local) = instruction.stored_local() {
                    if local.slot == 0 {
                        return Err(SkipReason::UnusualConstructor);
                    }
                    self.locals.retain(|&slot| slot != local.slot);
                    self.locals.extend(deepest_operand_is_this.then_some(local.slot));
                }
                let loads_this = instruction.loaded_local().is_some_and(|local| self.locals.contains(&local.slot));
                self.stack.truncate(base);
                self.stack.resize(base + pushes, loads_this);
            }
        }
        Ok(Phase::Uninitialized)
    }
}
