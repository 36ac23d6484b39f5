//! How many operand stack slots an instruction takes and leaves (JVMS 6.5).

use super::descriptor::{parameter_slots, raw_result, slots};
use super::instruction::Instruction;
use super::opcode::*;
use super::pool::Pool;
use crate::Malformed;

pub struct StackEffect {
    pub pops: usize,
    pub pushes: usize,
}

pub fn stack_effect(instruction: &Instruction, pool: &Pool) -> Result<StackEffect, Malformed> {
    let opcode = instruction.opcode;
    let member_descriptor = || pool.member(instruction.pool_index()).map(|member| member.descriptor);
    let call = |receiver, descriptor| (receiver + parameter_slots(descriptor), slots(raw_result(descriptor)));
    // Among the arithmetic instructions, those on longs and doubles have the odd opcodes.
    let operand = 1 + usize::from(opcode % 2);
    let (pops, pushes) = match opcode {
        NOP | IINC | GOTO | GOTO_W | RET | RETURN => (0, 0),
        ACONST_NULL..=ICONST_5 | FCONST_0..=FCONST_2 | BIPUSH..=LDC_W | JSR | JSR_W | NEW => (0, 1),
        LCONST_0 | LCONST_1 | DCONST_0 | DCONST_1 | LDC2_W => (0, 2),
        ILOAD..=ALOAD_3 | ISTORE..=ASTORE_3 | WIDE => (
            instruction.stored_local().map_or(0, |local| local.kind.slots()),
            instruction.loaded_local().map_or(0, |local| local.kind.slots()),
        ),
        IALOAD..=SALOAD => (2, 1 + usize::from(matches!(opcode, LALOAD | DALOAD))),
        IASTORE..=SASTORE => (3 + usize::from(matches!(opcode, LASTORE | DASTORE)), 0),
        POP | IFEQ..=IFLE | IFNULL | IFNONNULL | TABLESWITCH | LOOKUPSWITCH => (1, 0),
        ATHROW | MONITORENTER | MONITOREXIT => (1, 0),
        POP2 | IF_ICMPEQ..=IF_ACMPNE => (2, 0),
        DUP..=DUP2_X2 => {
            let (copied, passed) = (usize::from(opcode - DUP) / 3 + 1, usize::from(opcode - DUP) % 3);
            (copied + passed, 2 * copied + passed)
        }
        SWAP | L2D | D2L => (2, 2),
        IADD..=DREM | IAND..=LXOR => (2 * operand, operand),
        INEG..=DNEG => (operand, operand),
        ISHL..=LUSHR => (operand + 1, operand),
        I2L | I2D | F2L | F2D => (1, 2),
        I2F | F2I | I2B..=I2S | NEWARRAY | ANEWARRAY | ARRAYLENGTH | CHECKCAST | INSTANCEOF => (1, 1),
        L2I | L2F | D2I | D2F | FCMPL | FCMPG => (2, 1),
        LCMP | DCMPL | DCMPG => (4, 1),
        IRETURN..=ARETURN => (instruction.returned_kind().map_or(0, |kind| kind.slots()), 0),
        GETSTATIC => (0, slots(member_descriptor()?)),
        PUTSTATIC => (slots(member_descriptor()?), 0),
        GETFIELD => (1, slots(member_descriptor()?)),
        PUTFIELD => (1 + slots(member_descriptor()?), 0),
        INVOKEVIRTUAL | INVOKESPECIAL | INVOKEINTERFACE => call(1, member_descriptor()?),
        INVOKESTATIC => call(0, member_descriptor()?),
        INVOKEDYNAMIC => call(0, pool.dynamic(instruction.pool_index())?.1),
        MULTIANEWARRAY => (instruction.bytes[3].into(), 1),
        _ => return Err(Malformed("an opcode is unknown")),
    };
    Ok(StackEffect { pops, pushes })
}
