//! Recognises getters that only load a field, so that the field can be read and the getter never run.

use crate::Pool;
use crate::agent_probes::without_agent_probes;
use crate::classfile::instruction::Instruction;
use crate::classfile::opcode::*;
use crate::classfile::pool::text;

/// A field as an instruction names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldRef {
    /// In internal form. The field may be declared by a superclass of it (JVMS 5.4.3.2).
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

/// The field of `this` that an instance method returns, if it does nothing else but cast it or lock `this`.
///
/// `code` is what JVMTI's `GetBytecodes` returns, and may hold our probes and JaCoCo's. It does not show whether the
/// method is static, so the caller must rule that out.
pub fn plain_getter(code: &[u8], pool: &Pool) -> Option<FieldRef> {
    let instructions = without_agent_probes(code, pool).ok()?;
    let mut rest = instructions.as_slice();
    let lock = take(&mut rest, |[this, dup, store, enter]| {
        let locks_this = [this.opcode, dup.opcode, enter.opcode] == [ALOAD_0, DUP, MONITORENTER];
        store.stored_local().filter(|_| locks_this)
    });
    let field =
        take(&mut rest, |[this, get]| ([this.opcode, get.opcode] == [ALOAD_0, GETFIELD]).then(|| get.pool_index()))?;
    take(&mut rest, |[cast]| (cast.opcode == CHECKCAST).then_some(()));
    if lock.is_some() {
        take(&mut rest, |[load, exit]| (load.loaded_local() == lock && exit.opcode == MONITOREXIT).then_some(()))?;
    }
    rest.first()?.returned_kind()?;

    let field = pool.member(field).ok()?;
    Some(FieldRef {
        class: text(field.class).into(),
        name: text(field.name).into(),
        descriptor: text(field.descriptor).into(),
    })
}

/// Moves past the next `N` instructions if `recognise` accepts them.
fn take<const N: usize, T>(rest: &mut &[Instruction], recognise: impl Fn(&[Instruction; N]) -> Option<T>) -> Option<T> {
    let (first, later) = rest.split_first_chunk()?;
    recognise(first).inspect(|_| *rest = later)
}
