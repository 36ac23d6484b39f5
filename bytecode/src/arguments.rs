//! Gives a program one more argument than it was started with.

use crate::classfile::code::Code;
use crate::classfile::instruction::{Kind, Local};
use crate::classfile::opcode::{AASTORE, ANEWARRAY, ARRAYLENGTH, DUP, IADD, ICONST_0, ICONST_1, LDC_W, SWAP};
use crate::edit::{ClassEditor, Edit, PoolAppender};
use crate::{Class, SkipReason};

const ARGUMENTS: Local = Local { kind: Kind::Reference, slot: 0 };

/// Makes `main` put `argument` before the others. `None` if the class has no `main`.
pub fn prepend_argument(class: &Class, argument: &str) -> Result<Option<Vec<u8>>, SkipReason> {
    let argument = modified_utf8(argument);
    if argument.len() > usize::from(u16::MAX) {
        return Err(SkipReason::PoolFull);
    }
    // Parsed again, since its pool is to hold a text that lives less long than it does.
    let class = &Class::parse(class.bytes)?;
    let mut editor = ClassEditor::new(class);
    let mut methods = class.methods().iter().filter(|method| method.is_static());
    if let Some(main) = methods.find(|method| method.name == b"main" && method.descriptor == b"([Ljava/lang/String;)V")
    {
        editor.edit(&Code::parse(class, main)?, |pool| Ok(prologue(&argument, pool)))?;
    }
    Ok(editor.finish())
}

fn prologue<'a>(argument: &'a [u8], pool: &mut PoolAppender<'a>) -> Edit {
    let mut edit = Edit { stack: 6, ..Edit::default() };
    let code = &mut edit.assembler;
    // longer = new String[arguments.length + 1]
    code.load(ARGUMENTS);
    [ARRAYLENGTH, ICONST_1, IADD].into_iter().for_each(|opcode| code.plain(opcode));
    code.with_operand(ANEWARRAY, pool.class(b"java/lang/String"));
    // longer[0] = argument
    [DUP, ICONST_0].into_iter().for_each(|opcode| code.plain(opcode));
    code.with_operand(LDC_W, pool.string(argument));
    [AASTORE, DUP].into_iter().for_each(|opcode| code.plain(opcode));
    // System.arraycopy(arguments, 0, longer, 1, arguments.length)
    code.load(ARGUMENTS);
    [SWAP, ICONST_0, SWAP, ICONST_1].into_iter().for_each(|opcode| code.plain(opcode));
    code.load(ARGUMENTS);
    code.plain(ARRAYLENGTH);
    code.invoke_static(pool.method("java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V"));
    code.store(ARGUMENTS);
    edit.prologue = code.take_piece();
    edit
}

/// JVMS 4.4.7.
fn modified_utf8(text: &str) -> Vec<u8> {
    let following = |bits: u16| 0x80 | (bits & 0x3f) as u8;
    let encoded = |unit: u16| match unit {
        1..0x80 => vec![unit as u8],
        ..0x800 => vec![0xc0 | (unit >> 6) as u8, following(unit)],
        _ => vec![0xe0 | (unit >> 12) as u8, following(unit >> 6), following(unit)],
    };
    text.encode_utf16().flat_map(encoded).collect()
}
