//! Turns a method's bytecode into a program. An evaluation ends at the first exception, so handlers play no part.

use super::{CallSite, Dispatch, MemberName, Operation, Program, Reference, Refusal};
use crate::agent_probes::without_agent_probes;
use crate::classfile::descriptor::parameter_slots;
use crate::classfile::instruction::{Instruction, Kind, Local, SwitchWord};
use crate::classfile::opcode::*;
use crate::classfile::pool::{Constant, text};
use crate::classfile::stack_effect::{StackEffect, stack_effect};
use crate::{Malformed, Pool};

/// `code` is what JVMTI's `GetBytecodes` returns, and may hold our probes and JaCoCo's.
pub fn compile(code: &[u8], pool: &Pool, descriptor: &str, is_static: bool) -> Result<Program, Malformed> {
    translate(code, pool, parameter_slots(descriptor.as_bytes()) + usize::from(!is_static), None)
}

/// A program that returns the array that a static initialiser would put in a field. The fields become locals.
pub fn compile_initialiser(code: &[u8], pool: &Pool, field: &MemberName) -> Result<Program, Malformed> {
    translate(code, pool, 0, Some(field))
}

// The outcomes of a comparison on which a step jumps.
const LESS: usize = 1;
const EQUAL: usize = 2;
const GREATER: usize = 4;
/// In the order of the opcodes from `ifeq` on.
const CONDITIONS: [usize; 6] = [EQUAL, LESS | GREATER, LESS, EQUAL | GREATER, GREATER, LESS | EQUAL];

struct Compiler<'c, 'a> {
    pool: &'c Pool<'a>,
    program: Program,
    /// The steps whose operand is still an offset in the bytecode.
    jumps: Vec<usize>,
    /// The first local that the method does not use. It holds a switch's key, and an initialiser's fields follow it.
    spare_slot: u16,
    wanted_field: Option<&'c MemberName>,
    fields: Vec<MemberName>,
}

fn translate(code: &[u8], pool: &Pool, locals: usize, wanted_field: Option<&MemberName>) -> Result<Program, Malformed> {
    let instructions = without_agent_probes(code, pool)?;
    let stored = instructions.iter().filter_map(Instruction::stored_local);
    let used = stored.map(|local| usize::from(local.slot) + local.kind.slots()).fold(locals, usize::max);
    let spare_slot = u16::try_from(used).map_err(|_| Malformed("a method has too many locals"))?;
    let program = Program { locals, steps: Vec::new() };
    let mut compiler = Compiler { pool, program, jumps: Vec::new(), spare_slot, wanted_field, fields: Vec::new() };
    let mut starts = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        starts.push(compiler.program.steps.len() as i32);
        compiler.add(instruction, instructions.get(index + 1).is_some_and(|next| next.opcode == POP))?;
    }
    for jump in compiler.jumps {
        let target = &mut compiler.program.steps[jump].operand;
        let index = instructions.partition_point(|instruction| instruction.offset < *target as u32);
        *target = *starts.get(index).ok_or(Malformed("a jump leaves the code"))?;
    }
    Ok(compiler.program)
}

impl Compiler<'_, '_> {
    fn add(&mut self, instruction: &Instruction, is_discarded: bool) -> Result<(), Malformed> {
        let (opcode, index, pool) = (instruction.opcode, instruction.pool_index(), self.pool);
        let StackEffect { pops, pushes } = stack_effect(instruction, pool)?;
        let class = || pool.class_name(index).map(|name| text(name).into_owned());
        let member = || pool.member(index).map(MemberName::of);
        let program = &mut self.program;
        if let Some(local) = instruction.loaded_local() {
            program.load(local);
            return Ok(());
        } else if let Some(local) = instruction.stored_local() {
            program.store(local);
            return Ok(());
        }
        match (opcode, instruction.bytes) {
            (NOP, _) => {}
            (ACONST_NULL, _) => program.push(Operation::PushNull, 0, 0),
            (ICONST_M1..=ICONST_5, _) => self.number(i64::from(opcode) - i64::from(ICONST_0), 1),
            (LCONST_0 | LCONST_1, _) => self.number((opcode - LCONST_0).into(), 2),
            (FCONST_0..=FCONST_2, _) => self.number(f32::from(opcode - FCONST_0).to_bits().into(), 1),
            (DCONST_0 | DCONST_1, _) => self.number(f64::from(opcode - DCONST_0).to_bits() as i64, 2),
            (BIPUSH, &[_, value]) => self.number((value as i8).into(), 1),
            (SIPUSH, &[_, high, low]) => self.number(i16::from_be_bytes([high, low]).into(), 1),
            (LDC..=LDC2_W, _) => match pool.constant(index) {
                Ok(Constant::Bits(bits)) => self.number(bits, pushes),
                Ok(Constant::Text(bytes)) => program.obtain(0, 1, false, Reference::Text(bytes.to_vec())),
                Ok(Constant::Class) => program.obtain(0, 1, false, Reference::Class(class()?)),
                Err(_) => self.refuse(Refusal::Unsupported),
            },
            (IALOAD..=SALOAD, _) => program.push(Operation::GetElement, pushes, 0),
            (IASTORE..=SASTORE, _) => program.push(Operation::PutElement, pops, 0),
            (POP | POP2 | MONITORENTER | MONITOREXIT, _) => program.push(Operation::Pop, pops, 0),
            (DUP..=DUP2_X2, _) => program.push(Operation::Duplicate, pushes - pops, pops as i32),
            (SWAP, _) => {
                program.push(Operation::Duplicate, 1, 2);
                program.push(Operation::Pop, 1, 0);
            }
            (IINC, &[_, slot, step]) => program.push(Operation::Increment, slot.into(), (step as i8).into()),
            (WIDE, &[_, IINC, a, b, c, d]) => {
                program.push(Operation::Increment, u16::from_be_bytes([a, b]).into(), i16::from_be_bytes([c, d]).into())
            }
            (INEG..=DNEG | I2L..=I2S, _) => program.compute(opcode, pops, pops, pushes),
            (IADD..=LXOR | LCMP..=DCMPG, _) => program.compute(opcode, pops, pops / 2, pushes),
            (IFEQ..=IF_ACMPNE | IFNULL | IFNONNULL | GOTO | GOTO_W, _) => self.branch(instruction, pops),
            (TABLESWITCH | LOOKUPSWITCH, _) => self.switch(instruction),
            (IRETURN..=RETURN, _) => self.finish(opcode == ARETURN, pops),
            (GETSTATIC | PUTSTATIC, _) => self.static_field(member()?, pushes),
            (GETFIELD, _) => program.push_linked(Operation::GetField, pushes, Reference::Field(member()?)),
            (PUTFIELD, _) => program.push_linked(Operation::PutField, pops, Reference::Field(member()?)),
            // Before JDK 9 this is javac's test for null, which a stand-in for a lambda must pass too.
            (INVOKEVIRTUAL, _) if is_discarded && member()? == MemberName::new(OBJECT, "getClass", GET_CLASS) => {
                program.call(Dispatch::Static, MemberName::new("java/util/Objects", "requireNonNull", REQUIRE))
            }
            (INVOKEVIRTUAL | INVOKEINTERFACE, _) => program.call(Dispatch::Virtual, member()?),
            (INVOKESPECIAL, _) => program.call(Dispatch::Special, member()?),
            (INVOKESTATIC, _) => program.call(Dispatch::Static, member()?),
            (INVOKEDYNAMIC, _) => program.obtain(pops, pushes, false, Reference::CallSite(CallSite::at(pool, index)?)),
            (NEW, _) => program.push_linked(Operation::New, 0, Reference::New(class()?)),
            (NEWARRAY, &[_, code @ 4..=11]) => {
                let element = char::from(b"ZCFDBSIJ"[usize::from(code - 4)]);
                program.push_linked(Operation::NewArray, 1, Reference::Class(format!("[{element}")));
            }
            (ANEWARRAY, _) => {
                let element = class()?;
                let array = if element.starts_with('[') { format!("[{element}") } else { format!("[L{element};") };
                program.push_linked(Operation::NewArray, 1, Reference::Class(array));
            }
            (MULTIANEWARRAY, _) => program.push_linked(Operation::NewArray, pops, Reference::Class(class()?)),
            (ARRAYLENGTH, _) => program.push(Operation::Length, 0, 0),
            (CHECKCAST, _) => program.push_linked(Operation::Cast, 0, Reference::Class(class()?)),
            (INSTANCEOF, _) => program.push_linked(Operation::InstanceOf, 0, Reference::Class(class()?)),
            (ATHROW, _) => self.refuse(Refusal::Throws),
            _ => self.refuse(Refusal::Unsupported),
        }
        Ok(())
    }

    fn number(&mut self, bits: i64, slots: usize) {
        self.program.push(Operation::Push, slots, bits as i32);
        if slots == 2 && i32::try_from(bits).is_err() {
            self.program.push(Operation::HighBits, 0, (bits >> 32) as i32);
        }
    }

    fn branch(&mut self, instruction: &Instruction, pops: usize) {
        let (operation, condition) = match instruction.opcode {
            GOTO | GOTO_W => (Operation::Jump, 0),
            opcode @ (IFNULL | IFNONNULL) => (Operation::CompareReferences, opcode - IFNULL),
            opcode if opcode >= IF_ACMPNE - 1 => (Operation::CompareReferences, opcode - IFEQ),
            opcode => (Operation::Compare, opcode - IFEQ),
        };
        let target = instruction.target(instruction.jump().unwrap_or_default());
        self.jump(operation, CONDITIONS[usize::from(condition % 6)] | pops << 3, target);
    }

    fn switch(&mut self, instruction: &Instruction) {
        let value = |(SwitchWord::Jump(word) | SwitchWord::Plain(word))| word;
        let words: Vec<i32> = instruction.switch_words().map(value).collect();
        let cases: Vec<(i32, i32)> = match (instruction.opcode, words.as_slice()) {
            (TABLESWITCH, [_, low, high, jumps @ ..]) => (*low..=*high).zip(jumps.iter().copied()).collect(),
            _ => words[2..].as_chunks().0.iter().map(|&[key, jump]| (key, jump)).collect(),
        };
        let key = Local { kind: Kind::Int, slot: self.spare_slot };
        self.program.store(key);
        for (case, distance) in cases.into_iter().filter(|(_, distance)| *distance != words[0]) {
            self.program.load(key);
            self.number(case.into(), 1);
            self.jump(Operation::Compare, EQUAL | 2 << 3, instruction.target(distance));
        }
        self.jump(Operation::Jump, 0, instruction.target(words[0]));
    }

    fn jump(&mut self, operation: Operation, detail: usize, target: u32) {
        self.jumps.push(self.program.steps.len());
        self.program.push(operation, detail, target as i32);
    }

    fn finish(&mut self, is_reference: bool, slots: usize) {
        match self.wanted_field {
            Some(field) => {
                self.static_field(field.clone(), 1);
                self.program.push(Operation::Return, 1, 1);
            }
            None => self.program.push(Operation::Return, slots, is_reference.into()),
        }
    }

    /// It is a write if it pushes nothing.
    fn static_field(&mut self, field: MemberName, pushes: usize) {
        if self.wanted_field.is_some_and(|wanted| wanted.class == field.class) && field.descriptor.starts_with('[') {
            let position = self.fields.iter().position(|known| *known == field).unwrap_or_else(|| {
                self.fields.push(field);
                self.fields.len() - 1
            });
            let local = Local { kind: Kind::Reference, slot: self.spare_slot.saturating_add(1 + position as u16) };
            if pushes == 0 { self.program.store(local) } else { self.program.load(local) }
        } else if pushes == 0 {
            self.refuse(Refusal::Writes);
        } else {
            self.program.obtain(0, pushes, false, Reference::StaticField(field));
        }
    }

    fn refuse(&mut self, refusal: Refusal) {
        self.program.push(Operation::Refuse, 0, refusal as i32);
    }
}

const OBJECT: &str = "java/lang/Object";
const GET_CLASS: &str = "()Ljava/lang/Class;";
const REQUIRE: &str = "(Ljava/lang/Object;)Ljava/lang/Object;";
