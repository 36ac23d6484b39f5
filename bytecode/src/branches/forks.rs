//! Finds the branches that a programmer wrote.

use precedent_trace::{MAX_FORKS, Predicate};

use crate::agent_probes::without_agent_probes;
use crate::classfile::code::Code;
use crate::classfile::instruction::{Instruction, Kind};
use crate::classfile::opcode::*;
use crate::{Malformed, Pool};

pub(super) struct Found {
    /// The instruction before which its probe goes.
    pub offset: u32,
    pub predicate: Predicate,
    pub operands: Operands,
}

/// What is on the stack.
#[derive(Clone, Copy)]
pub(super) enum Operands {
    None,
    One(Kind),
    Two(Kind),
}

/// In code order.
pub(super) fn forks(code: &Code) -> Result<Vec<Found>, Malformed> {
    let pool = &code.class.pool;
    let instructions = without_agent_probes(code.bytes, pool)?;
    let mut found = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        let (before, after) = (&instructions[..index], &instructions[index + 1..]);
        if instruction.is_switch() && !before.last().is_some_and(|last| names(last, pool, b"hashCode")) {
            let mut cases: Vec<u32> = instruction.targets().collect();
            cases.sort_unstable();
            cases.dedup();
            found.extend(cases.into_iter().map(|offset| Found {
                offset,
                predicate: Predicate::Case,
                operands: Operands::None,
            }));
        } else if let Some((predicate, operands)) = test_of(instruction, before.last())
            && !is_made_by_the_compiler(instruction, before, after, pool)
        {
            found.push(Found { offset: instruction.offset, predicate, operands });
        }
    }
    found.sort_by_key(|fork| fork.offset);
    found.truncate(MAX_FORKS);
    Ok(found)
}

/// A compiler jumps where the condition fails. `lcmp` and its kin leave the sign, which a comparison with 0 then splits.
fn test_of(instruction: &Instruction, previous: Option<&Instruction>) -> Option<(Predicate, Operands)> {
    const BY_CONDITION: [Predicate; 6] =
        [Predicate::Equal, Predicate::Equal, Predicate::Above, Predicate::Below, Predicate::Below, Predicate::Above];
    let follows_comparison = previous.is_some_and(|previous| matches!(previous.opcode, LCMP..=DCMPG));
    Some(match instruction.opcode {
        opcode @ IFEQ..=IFLE => match BY_CONDITION[usize::from(opcode - IFEQ)] {
            Predicate::Equal if !follows_comparison => (Predicate::Holds, Operands::One(Kind::Int)),
            predicate => (predicate, Operands::One(Kind::Int)),
        },
        opcode @ IF_ICMPEQ..=IF_ACMPNE => match BY_CONDITION.get(usize::from(opcode - IF_ICMPEQ)) {
            Some(&predicate) => (predicate, Operands::Two(Kind::Int)),
            None => (Predicate::Equal, Operands::Two(Kind::Reference)),
        },
        IFNULL | IFNONNULL => (Predicate::IsNull, Operands::One(Kind::Reference)),
        _ => return None,
    })
}

fn is_made_by_the_compiler(branch: &Instruction, before: &[Instruction], after: &[Instruction], pool: &Pool) -> bool {
    let follows = |name: &[u8]| before.last().is_some_and(|last| names(last, pool, name));
    // A switch on strings first turns the text into the number of its case, which a second switch then takes.
    let numbers_a_case = follows(b"equals")
        && matches!(after, [number, store, ..] if matches!(number.opcode, ICONST_0..=ICONST_5 | BIPUSH | SIPUSH) && store.stored_local().is_some())
        && before
            .iter()
            .rposition(Instruction::is_switch)
            .is_some_and(|switch| switch > 0 && names(&before[switch - 1], pool, b"hashCode"))
        && after.iter().any(Instruction::is_switch);
    // `try` with resources asks whether there is one to close, and in Java 8 also whether an exception is on its way.
    let closes = |each: &Instruction| names(each, pool, b"close") || names(each, pool, b"$closeResource");
    let guards_a_resource = branch.opcode == IFNULL && after.iter().take(4).any(closes);
    follows(b"$assertionsDisabled") || numbers_a_case || guards_a_resource
}

fn names(instruction: &Instruction, pool: &Pool, name: &[u8]) -> bool {
    pool.member(instruction.pool_index()).is_ok_and(|member| member.name == name)
}
