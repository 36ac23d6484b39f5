//! Finds the instructions that change what a field holds.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::origins::{Origin, follow, of_field};
use crate::classfile::code::Code;
use crate::classfile::instruction::Instruction;
use crate::classfile::opcode::*;
use crate::classfile::pool::Member;

pub struct Change<'a> {
    pub target: Origin<'a>,
    pub manner: Manner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// The field gets one of the method's arguments.
    Set,
    Assigned,
    /// The field keeps its object, which changes.
    Mutated,
}

/// Each counts as the whole name, or as its first word.
const MUTATING_VERBS: &str = "accumulate add advance append clear close compareAnd compute consume decrement delete \
    drain flip flush getAnd increment insert load mark merge next offer poll pop print printf println push put read \
    register remove replace reset retain reverse set skip sort take unread unregister update write";

/// Their `add`, `replace` and `setScale` return a new value.
const IMMUTABLE: [&[u8]; 3] = [b"java/lang/String", b"java/math/BigDecimal", b"java/math/BigInteger"];

/// Filling a field only while it is null is no change. Nor is a call for which `has_code` holds, since that code tells.
pub fn changes<'a>(code: &Code<'_, 'a>, has_code: &dyn Fn(Member) -> bool) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    let mut while_null: Vec<(Origin, Range<u32>)> = Vec::new();
    follow(code, |_, instruction, operands| {
        let member = code.class.pool.member(instruction.pool_index());
        let assignment = |value| if value == Origin::Parameter { Manner::Set } else { Manner::Assigned };
        let (target, manner) = match (instruction.opcode, member, operands) {
            (IFNULL | IFNONNULL, _, &[tested @ (Origin::Field(_) | Origin::Static(_))]) => {
                return while_null.extend(null_branch(code, instruction).map(|branch| (tested, branch)));
            }
            (PUTSTATIC, Ok(field), &[value, ..]) => (Origin::Static(field), assignment(value)),
            (PUTFIELD, Ok(field), &[holder, value, ..]) => match of_field(code, field, holder) {
                target if target == holder => (target, Manner::Mutated),
                target => (target, assignment(value)),
            },
            (IASTORE..=SASTORE, _, &[array, ..]) => (array, Manner::Mutated),
            (INVOKESTATIC, Ok(Member { name: b"arraycopy", .. }), &[_, _, array, _, _])
            | (INVOKESTATIC, Ok(Member { class: b"java/util/Arrays", name: b"fill" | b"sort", .. }), &[array, ..]) => {
                (array, Manner::Mutated)
            }
            (INVOKEVIRTUAL | INVOKESPECIAL | INVOKEINTERFACE, Ok(callee), &[receiver, ..])
                if is_state(receiver) && mutates(callee) && !(receiver == Origin::This && has_code(callee)) =>
            {
                (receiver, Manner::Mutated)
            }
            _ => return,
        };
        let is_lazy =
            || while_null.iter().any(|(field, branch)| *field == target && branch.contains(&instruction.offset));
        if is_state(target) && !(manner == Manner::Assigned && is_lazy()) {
            changes.push(Change { target, manner });
        }
    });
    changes
}

fn is_state(origin: Origin) -> bool {
    matches!(origin, Origin::This | Origin::Field(_) | Origin::Held | Origin::Static(_))
}

/// The offsets that run only if the tested value is null: in `if (f == null) {...}`, or after `if (f != null) return f`.
fn null_branch(code: &Code, test: &Instruction) -> Option<Range<u32>> {
    let target = test.targets().next()?;
    if test.opcode == IFNONNULL {
        return Some(test.offset..target);
    }
    let before = code.instructions[..code.index_from(target)].last()?;
    match before.opcode {
        // An `else`, which is also what JaCoCo makes of the first form.
        GOTO => Some(target..before.targets().next()?),
        _ => before.is_return().then_some(target..u32::MAX),
    }
}

fn mutates(callee: Member) -> bool {
    static VERBS: LazyLock<FxHashSet<&[u8]>> = LazyLock::new(|| MUTATING_VERBS.split(' ').map(str::as_bytes).collect());
    let ends_a_word = |&end: &usize| !callee.name.get(end).is_some_and(u8::is_ascii_lowercase);
    !IMMUTABLE.contains(&callee.class)
        && (1..=callee.name.len()).filter(ends_a_word).any(|end| VERBS.contains(&callee.name[..end]))
}
