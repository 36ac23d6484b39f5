//! Makes chosen methods tell the agent that they begin and end, with one object each time. No call is recorded.

use crate::classfile::code::Code;
use crate::classfile::instruction::{Kind, Local};
use crate::classfile::opcode::{ACONST_NULL, ATHROW, DUP};
use crate::edit::{CatchAll, ClassEditor, Edit, Insertion, Point, PoolAppender, Side};
use crate::{Class, Method, PROBE_CLASS, SkipReason};

/// Each number is passed on to `Probe.hook`. Where there is none, nothing is called.
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub entered: Option<i32>,
    /// The local variable, a reference, that is passed at entry.
    pub subject: u16,
    /// Passes the result if it is a reference, and else null.
    pub returned: Option<i32>,
    /// Passes the exception.
    pub threw: Option<i32>,
}

/// `None` if nothing changed. `choose` must pick no constructor.
pub fn insert_hooks(class: &Class, choose: impl Fn(&Method) -> Option<Hook>) -> Result<Option<Vec<u8>>, SkipReason> {
    let mut editor = ClassEditor::new(class);
    for method in class.methods().iter().filter(|method| method.code.is_some()) {
        if let Some(hook) = choose(method) {
            let code = Code::parse(class, method)?;
            editor.edit(&code, |pool| Ok(place(hook, &code, pool)))?;
        }
    }
    Ok(editor.finish())
}

fn place(hook: Hook, code: &Code, pool: &mut PoolAppender) -> Edit {
    let mut edit = Edit { stack: 3, ..Edit::default() };
    let callee = pool.method(PROBE_CLASS, "hook", "(Ljava/lang/Object;I)V");
    let mut call = |edit: &mut Edit, number| {
        edit.assembler.push_int(number, pool);
        edit.assembler.invoke_static(callee);
    };
    if let Some(number) = hook.entered {
        edit.assembler.load(Local { kind: Kind::Reference, slot: hook.subject });
        call(&mut edit, number);
        edit.prologue = edit.assembler.take_piece();
    }
    if let Some(number) = hook.returned {
        for (instruction, exit) in code.instructions.iter().enumerate().filter(|(_, each)| each.is_return()) {
            edit.assembler.plain(if exit.returned_kind() == Some(Kind::Reference) { DUP } else { ACONST_NULL });
            call(&mut edit, number);
            let piece = edit.assembler.take_piece();
            edit.insertions.push(Insertion { instruction, side: Side::Before, piece, shares_handlers: false });
        }
    }
    if let Some(number) = hook.threw {
        edit.assembler.plain(DUP);
        call(&mut edit, number);
        edit.assembler.plain(ATHROW);
        let covers = vec![Point::Landing(0)..Point::Landing(code.instructions.len())];
        edit.catch_alls.push(CatchAll { covers, locals: &[], piece: edit.assembler.take_piece() });
    }
    edit
}
