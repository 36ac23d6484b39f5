//! Relocates line numbers and the scopes of local variables (JVMS 4.7.12 to 4.7.14).

use super::Point;
use super::layout::Layout;
use super::output::{put_counted, put_offset, put_u16};
use crate::SkipReason;
use crate::classfile::code::LocalVariable;
use crate::classfile::lines::Lines;

/// Writes all of the method's line tables as one.
pub fn write_lines(out: &mut Vec<u8>, layout: &Layout) -> Result<(), SkipReason> {
    let Lines(entries) = Lines::of(layout.code)?;
    put_counted(out, |out| {
        let mut count = 0;
        for group in entries.chunk_by(|one, next| one.start == next.start) {
            let index = layout.code.index_from(group[0].start);
            let Some(instruction) = layout.code.instructions.get(index) else { break };
            let boundary = layout.source_boundary(group[0].start);
            // Of several entries at one offset, HotSpot shows the first for the instruction right there, and the last
            // for those that follow. Repeating them at an instruction that has moved keeps its line.
            let start = layout.offset(Point::Start(index));
            let repeats = group.len() > 1 && start != boundary && instruction.offset == group[0].start;
            for offset in [boundary].into_iter().chain(repeats.then_some(start)) {
                for entry in group {
                    put_offset(out, offset);
                    put_u16(out, entry.line);
                }
                count += group.len();
            }
        }
        Ok(count)
    })
}

pub fn write_local_variables(out: &mut Vec<u8>, old: &[u8], layout: &Layout) -> Result<(), SkipReason> {
    let variables = LocalVariable::parse_table(old)?;
    put_counted(out, |out| {
        for variable in &variables {
            let (start, length) = layout.scope(variable.start, variable.length);
            put_offset(out, start);
            put_offset(out, length);
            put_u16(out, variable.name_index);
            put_u16(out, variable.descriptor_index);
            put_u16(out, variable.slot);
        }
        Ok(variables.len())
    })
}
