//! Decides where in a method each probe goes.

use std::ops::Range;

use super::constructor::{Phase, phases};
use super::surroundings::Surroundings;
use super::templates::{LOCALS, STACK_SLOTS, Templates};
use crate::classfile::code::Code;
use crate::classfile::opcode::RETURN;
use crate::classfile::stack_map::Type;
use crate::edit::{CatchAll, Edit, Insertion, Point, Side};
use crate::{Border, SkipReason};

/// A call to mark.
pub struct Site {
    pub instruction: usize,
    pub id: i32,
}

pub fn place_probes(
    code: &Code,
    border: Option<Border>,
    sites: &[Site],
    surroundings: &Surroundings,
    mut templates: Templates,
) -> Result<Edit, SkipReason> {
    let mut edit = Edit { locals: LOCALS, stack: STACK_SLOTS, ..Edit::default() };
    edit.insertions.reserve(sites.len() + 4);
    let mut precede = |instruction, piece| {
        edit.insertions.push(Insertion { instruction, side: Side::Before, piece, shares_handlers: true })
    };
    sites.iter().for_each(|site| precede(site.instruction, templates.calling(site.id)));
    surroundings.reads.iter().for_each(|&(instruction, source)| precede(instruction, templates.reading(source)));
    surroundings.settings.iter().for_each(|setting| precede(setting.instruction, templates.setting(setting)));
    templates.suspends_reads = surroundings.suspends_reads;
    match border {
        None if sites.is_empty() => edit.locals = &[],
        None => edit.prologue = templates.sites_prologue(),
        Some(_) if is_empty_finalizer(code) => return Err(SkipReason::EmptyFinalizer),
        Some(border) => {
            edit.prologue = templates.border_prologue(code.method, border);
            edit.prologue_jumps = true;
            probe_returns(code, &mut edit, &mut templates);
            if code.class.starts_uninitialized(code.method) {
                probe_construction(code, &mut edit, &mut templates)?;
            } else {
                let covers = vec![Point::Landing(0)..Point::Landing(code.instructions.len())];
                edit.catch_alls.push(CatchAll { covers, locals: &[], piece: templates.threw() });
            }
        }
    }
    // The sort is stable, so a call's mark stays ahead of `delegating`.
    edit.insertions.sort_by_key(|insertion| insertion.instruction);
    edit.assembler = templates.assembler;
    Ok(edit)
}

/// HotSpot does not finalize instances whose `finalize()` is empty, and classes use that to opt out.
fn is_empty_finalizer(code: &Code) -> bool {
    code.bytes == [RETURN] && code.method.name == b"finalize" && code.method.descriptor == b"()V"
}

fn probe_returns(code: &Code, edit: &mut Edit, templates: &mut Templates) {
    let returns = code.instructions.iter().enumerate().filter(|(_, instruction)| instruction.is_return());
    for (ordinal, (index, instruction)) in (0..).zip(returns) {
        let piece = templates.returned(instruction.returned_kind(), ordinal);
        // Some compilers let the handler of a `synchronized` block cover the return after its `monitorexit`. A call
        // there could reach the handler without the lock, and the JIT refuses methods whose locks do not pair up.
        edit.insertions.push(Insertion { instruction: index, side: Side::Before, piece, shares_handlers: false });
    }
}

/// The verifier checks a handler of the delegating call against the states before and after it, and no frame fits both.
/// So the call stays uncovered, and the code on each side of it has a handler of its own.
fn probe_construction(code: &Code, edit: &mut Edit, templates: &mut Templates) -> Result<(), SkipReason> {
    let (mut early, mut late): (Vec<Range<Point>>, Vec<Range<Point>>) = Default::default();
    let mut start = 0;
    for run in phases(code)?.chunk_by(|&one, &next| one == next && one != Phase::Delegation) {
        let end = start + run.len();
        match run[0] {
            Phase::Unreachable => {}
            Phase::Uninitialized => early.push(Point::Landing(start)..Point::Landing(end)),
            Phase::Initialized => late.push(Point::Landing(start)..Point::Landing(end)),
            Phase::Delegation => {
                early.push(Point::Landing(start)..Point::Start(start));
                late.push(Point::End(start)..Point::Landing(end));
                if code.class.pool.member(code.instructions[start].pool_index())?.class != b"java/lang/Object" {
                    let piece = templates.delegating();
                    edit.insertions.push(Insertion {
                        instruction: start,
                        side: Side::Before,
                        piece,
                        shares_handlers: true,
                    });
                }
                let piece = templates.constructed();
                edit.insertions.push(Insertion {
                    instruction: start,
                    side: Side::After,
                    piece,
                    shares_handlers: false,
                });
            }
        }
        start = end;
    }
    let piece = templates.threw();
    edit.catch_alls.push(CatchAll { covers: early, locals: &[Type::UninitializedThis], piece: piece.clone() });
    edit.catch_alls.push(CatchAll { covers: late, locals: &[], piece });
    Ok(())
}
