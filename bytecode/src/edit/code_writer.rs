//! Writes the body of an edited `Code` attribute.

use super::debug_tables::{write_lines, write_local_variables};
use super::frames::write_frames;
use super::handlers::write_handlers;
use super::layout::Layout;
use super::output::{narrow, put_counted, put_sized, put_u16};
use super::type_annotations::write_type_annotations;
use super::{Edit, Point, PoolAppender, Side};
use crate::SkipReason;
use crate::classfile::code::Code;
use crate::classfile::instruction::{Instruction, SwitchWord, switch_padding};
use crate::classfile::lines::LINE_NUMBER_TABLE;
use crate::classfile::opcode::{GOTO_W, JSR_W};
use crate::classfile::stack_map::{STACK_MAP_TABLE, Type};

pub fn write_code<'a>(
    out: &mut Vec<u8>,
    code: &Code<'_, 'a>,
    edit: &Edit,
    pool: &mut PoolAppender<'a>,
) -> Result<(), SkipReason> {
    let layout = Layout::new(code, edit)?;
    put_u16(out, narrow(usize::from(code.max_stack) + usize::from(edit.stack))?);
    put_u16(out, narrow(usize::from(code.max_locals) + edit.locals.iter().map(Type::slots).sum::<usize>())?);
    put_sized(out, |out| write_instructions(out, &layout))?;
    let handler_rows = write_handlers(out, &layout)?;
    put_counted(out, |out| write_attributes(out, &layout, &handler_rows, pool))
}

fn write_instructions(out: &mut Vec<u8>, layout: &Layout) -> Result<(), SkipReason> {
    let Layout { code, edit, .. } = layout;
    out.extend_from_slice(edit.assembler.bytes(&edit.prologue));
    let mut insertions = edit.insertions.iter().peekable();
    let mut write_pieces = |out: &mut Vec<u8>, index, side| {
        while let Some(insertion) = insertions.next_if(|next| next.instruction == index && next.side == side) {
            out.extend_from_slice(edit.assembler.bytes(&insertion.piece));
        }
    };
    for (index, instruction) in code.instructions.iter().enumerate() {
        write_pieces(out, index, Side::Before);
        write_instruction(out, instruction, layout.offset(Point::Start(index)), layout)?;
        write_pieces(out, index, Side::After);
    }
    for placed in &layout.catch_alls {
        out.extend_from_slice(edit.assembler.bytes(&placed.handler.piece));
    }
    Ok(())
}

fn write_instruction(out: &mut Vec<u8>, old: &Instruction, offset: u32, layout: &Layout) -> Result<(), SkipReason> {
    let stretch = |distance| layout.landing(old.target(distance)).map(|target| target as i32 - offset as i32);
    out.push(old.opcode);
    if let Some(distance) = old.jump() {
        let distance = stretch(distance)?;
        if matches!(old.opcode, GOTO_W | JSR_W) {
            out.extend_from_slice(&distance.to_be_bytes());
        } else {
            // A conditional jump has no wide form, and a detour would need a frame that only type inference can give.
            out.extend_from_slice(&i16::try_from(distance).map_err(|_| SkipReason::JumpTooFar)?.to_be_bytes());
        }
    } else if old.is_switch() {
        out.resize(out.len() + switch_padding(offset), 0);
        for word in old.switch_words() {
            let value = match word {
                SwitchWord::Jump(distance) => stretch(distance)?,
                SwitchWord::Plain(value) => value,
            };
            out.extend_from_slice(&value.to_be_bytes());
        }
    } else if old.bytes.len() > 1 {
        out.extend_from_slice(&old.bytes[1..]);
    }
    Ok(())
}

/// Returns how many attributes it wrote.
fn write_attributes<'a>(
    out: &mut Vec<u8>,
    layout: &Layout<'_, 'a>,
    handler_rows: &[u16],
    pool: &mut PoolAppender<'a>,
) -> Result<usize, SkipReason> {
    let Layout { code, edit, .. } = layout;
    let mut count = 0;
    let mut put_attribute = |name_index, write: &mut dyn FnMut(&mut Vec<u8>) -> Result<(), SkipReason>| {
        count += 1;
        put_u16(out, name_index);
        put_sized(out, write)
    };
    let name_index = |wanted| code.attributes.iter().find(|(name, _)| *name == wanted).map(|(_, old)| old.name_index);

    if let Some(index) = name_index(LINE_NUMBER_TABLE) {
        put_attribute(index, &mut |out| write_lines(out, layout))?;
    }
    for &(name, old) in &code.attributes {
        match name {
            b"LocalVariableTable" | b"LocalVariableTypeTable" => {
                put_attribute(old.name_index, &mut |out| write_local_variables(out, old.body, layout))?;
            }
            b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => {
                put_attribute(old.name_index, &mut |out| write_type_annotations(out, old.body, layout, handler_rows))?;
            }
            // Lines and frames have their own turn. Any other attribute may hold offsets that cannot be found, and
            // the JVM must ignore it (JVMS 4.7.1), so it is dropped.
            _ => {}
        }
    }
    let old_frames = name_index(STACK_MAP_TABLE);
    if code.class.uses_frames() && (old_frames.is_some() || edit.prologue_jumps || !layout.catch_alls.is_empty()) {
        let index = old_frames.unwrap_or_else(|| pool.utf8(STACK_MAP_TABLE));
        put_attribute(index, &mut |out| write_frames(out, layout, pool))?;
    }
    Ok(count)
}
