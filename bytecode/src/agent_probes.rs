//! Sees through the probes of this crate and of JaCoCo, added in either order.

use crate::classfile::descriptor::raw_parameters;
use crate::classfile::instruction::{Instruction, Local, decode};
use crate::classfile::opcode::*;
use crate::classfile::pool::Member;
use crate::probes::abi::{self, PROBE_CLASS, ProbeMethod};
use crate::{Malformed, Pool};

/// The instructions that are no part of a probe. They keep their offsets, so a jump to an instruction that is gone
/// means the next one that is left.
pub fn without_agent_probes<'a>(code: &'a [u8], pool: &Pool) -> Result<Vec<Instruction<'a>>, Malformed> {
    let mut kept = Vec::new();
    let mut coverage_array = None;
    // A probe is dropped as soon as its last instruction is seen. That also joins up a probe of one agent that
    // the other has split with a probe of its own.
    for instruction in decode(code)? {
        kept.push(instruction);
        let length = jacoco_probe_length(&kept, pool, &mut coverage_array).or_else(|| own_probe_length(&kept, pool));
        kept.truncate(kept.len().saturating_sub(length.unwrap_or(0)));
    }
    Ok(kept)
}

/// How many instructions at the end of `seen` fetch JaCoCo's array of flags, or set one flag.
fn jacoco_probe_length(seen: &[Instruction], pool: &Pool, array: &mut Option<Local>) -> Option<usize> {
    let (last, earlier) = seen.split_last()?;
    if last.opcode == BASTORE {
        let [load, index, flag] = earlier.last_chunk()?;
        let is_probe =
            load.loaded_local()? == (*array)? && matches!(index.opcode, ICONST_M1..=ICONST_5 | BIPUSH..=LDC_W);
        return (is_probe && flag.opcode == ICONST_1).then_some(4);
    }
    let local = last.stored_local()?;
    let length = match earlier {
        [.., call] if static_callee(call, pool).is_some_and(|callee| callee.name == b"$jacocoInit") => 2,
        [.., constant, cast] if cast.opcode == CHECKCAST && is_jacoco_constant(constant, pool) => 3,
        _ => return None,
    };
    *array = Some(local);
    Some(length)
}

fn is_jacoco_constant(instruction: &Instruction, pool: &Pool) -> bool {
    pool.dynamic(instruction.pool_index()).is_ok_and(|(name, _)| name == b"$jacocoData")
}

/// How many instructions at the end of `seen` are one of the shapes of `probes::templates`.
fn own_probe_length(seen: &[Instruction], pool: &Pool) -> Option<usize> {
    let probe_callee =
        |instruction| static_callee(instruction, pool).filter(|callee| callee.class == PROBE_CLASS.as_bytes());
    let is = |callee: Member, method: ProbeMethod| callee.name == method.name.as_bytes();
    let call_length = |callee: Member| raw_parameters(callee.descriptor).count() + 1;
    let prologue_length = || {
        let is_first = |instruction| probe_callee(instruction).is_some_and(|callee| is(callee, abi::THREAD));
        seen.iter().rev().position(is_first).map(|later| later + 1)
    };

    let (last, earlier) = seen.split_last()?;
    if let Some(callee) = probe_callee(last) {
        if is(callee, abi::ENTERED) {
            return prologue_length();
        } else if is(callee, abi::SETTING) {
            // One instruction copies both arguments.
            return Some(call_length(callee).min(3));
        }
        let whole_probes = [
            abi::CALLING,
            abi::DELEGATING,
            abi::CONSTRUCTED,
            abi::returned(None),
            abi::RAN,
            abi::READING,
            abi::INITIALIZING,
            abi::INITIALIZED,
        ];
        return whole_probes.into_iter().any(|method| is(callee, method)).then(|| call_length(callee));
    }
    match probe_callee(earlier.last()?)? {
        callee if is(callee, abi::POSITION) => prologue_length(),
        callee if is(callee, abi::PATH) || is(callee, abi::FORK_CASE) => Some(call_length(callee) + 1),
        // One instruction copies the operands.
        callee if callee.name.starts_with(b"fork") => Some(5),
        callee if is(callee, abi::THREW) && last.opcode == ATHROW => Some(call_length(callee) + 1),
        _ => None,
    }
}

fn static_callee<'a>(instruction: &Instruction, pool: &Pool<'a>) -> Option<Member<'a>> {
    (instruction.opcode == INVOKESTATIC).then(|| pool.member(instruction.pool_index()).ok())?
}
