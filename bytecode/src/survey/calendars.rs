//! A new calendar holds the present time, but most code makes one only to give it another.

use super::origins::{Origin, follow, of_field};
use crate::classfile::code::Code;
use crate::classfile::opcode::{INVOKESPECIAL, INVOKESTATIC, INVOKEVIRTUAL, PUTFIELD};

/// The indexes of the calls that make an object whose time the method later sets or clears.
pub fn overwritten(code: &Code) -> Vec<usize> {
    let (mut made, mut overwritten): (Vec<(Origin, usize)>, _) = Default::default();
    follow(code, |index, instruction, operands| {
        let Ok(member) = code.class.pool.member(instruction.pool_index()) else { return };
        let maker = |object| made.iter().rev().find(|(known, _)| *known == object).map(|&(_, call)| call);
        match (instruction.opcode, member.name, operands) {
            (INVOKESTATIC, b"getInstance", _) => made.push((Origin::Result(index), index)),
            (INVOKESPECIAL, b"<init>", &[object, ..]) => made.push((object, index)),
            (PUTFIELD, _, &[holder, object]) => {
                made.extend(maker(object).map(|call| (of_field(code, member, holder), call)))
            }
            (INVOKEVIRTUAL, b"setTime" | b"setTimeInMillis", &[object, ..]) | (INVOKEVIRTUAL, b"clear", &[object]) => {
                Vec::extend(&mut overwritten, maker(object))
            }
            _ => {}
        }
    });
    overwritten
}
