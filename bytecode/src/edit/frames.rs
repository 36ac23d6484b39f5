//! Writes the `StackMapTable` of edited code: the old frames, moved and with the new locals added.
//!
//! Computing frames afresh would need the class hierarchy, and so would load classes.

use super::layout::Layout;
use super::output::{narrow, put_counted, put_offset, put_u16};
use super::{Point, PoolAppender};
use crate::classfile::stack_map::{Frames, Type, frame_type};
use crate::{Malformed, SkipReason};

pub fn write_frames<'a>(
    out: &mut Vec<u8>,
    layout: &Layout<'_, 'a>,
    pool: &mut PoolAppender<'a>,
) -> Result<(), SkipReason> {
    put_counted(out, |out| {
        let mut writer = FrameWriter { out, layout, pool, count: 0, least_next_offset: 0, locals: Vec::new() };
        let mut frames = Frames::of(layout.code)?;
        // An original frame at offset 0 serves the prologue's jump as well, and two may not share an offset.
        if layout.edit.prologue_jumps && frames.clone().advance()? != Some(0) {
            writer.write(layout.offset(Point::Landing(0)), &frames.locals, &[])?;
        }
        while let Some(offset) = frames.advance()? {
            writer.write(layout.landing(offset)?, &frames.locals, &frames.stack)?;
        }
        for placed in &layout.catch_alls {
            writer.write(placed.offset, placed.handler.locals, &[Type::Named(b"java/lang/Throwable")])?;
        }
        Ok(writer.count)
    })
}

struct FrameWriter<'w, 'a> {
    out: &'w mut Vec<u8>,
    layout: &'w Layout<'w, 'a>,
    pool: &'w mut PoolAppender<'a>,
    count: usize,
    least_next_offset: u32,
    /// The original locals of the last frame written.
    locals: Vec<Type<'a>>,
}

impl<'a> FrameWriter<'_, 'a> {
    fn write(&mut self, offset: u32, locals: &[Type<'a>], stack: &[Type<'a>]) -> Result<(), SkipReason> {
        let delta = offset - self.least_next_offset;
        // The new locals come last, so the forms that append or drop locals are of no use.
        let same_locals = self.count > 0 && self.locals == locals;
        match stack {
            [] if same_locals => self.write_short_header(frame_type::SAME, frame_type::SAME_EXTENDED, delta),
            [_] if same_locals => {
                self.write_short_header(frame_type::ONE_STACK_ITEM, frame_type::ONE_STACK_ITEM_EXTENDED, delta);
            }
            _ => {
                self.out.push(frame_type::FULL);
                put_offset(self.out, delta);
                self.write_locals(locals)?;
                put_u16(self.out, narrow(stack.len())?);
            }
        }
        self.write_types(stack)?;
        self.count += 1;
        self.least_next_offset = offset + 1;
        Ok(())
    }

    fn write_short_header(&mut self, compact: u8, extended: u8, delta: u32) {
        if delta < frame_type::ONE_STACK_ITEM.into() {
            self.out.push(compact + delta as u8);
        } else {
            self.out.push(extended);
            put_offset(self.out, delta);
        }
    }

    fn write_locals(&mut self, locals: &[Type<'a>]) -> Result<(), SkipReason> {
        let added = self.layout.edit.locals;
        let unused = usize::from(self.layout.code.max_locals)
            .checked_sub(locals.iter().map(Type::slots).sum())
            .ok_or(Malformed("a frame has more locals than its method"))?;
        put_u16(self.out, narrow(locals.len() + unused + added.len())?);
        self.write_types(locals)?;
        (0..unused).try_for_each(|_| self.write_types(&[Type::Top]))?;
        self.write_types(added)?;
        locals.clone_into(&mut self.locals);
        Ok(())
    }

    fn write_types(&mut self, types: &[Type<'a>]) -> Result<(), Malformed> {
        for &item in types {
            let (tag, operand) = match item {
                Type::Top => (0, None),
                Type::Int => (1, None),
                Type::Float => (2, None),
                Type::Double => (3, None),
                Type::Long => (4, None),
                Type::Null => (5, None),
                Type::UninitializedThis => (6, None),
                Type::Class(index) => (7, Some(index)),
                Type::Named(name) => (7, Some(self.pool.class(name))),
                Type::Uninitialized(old_offset) => {
                    let new_instruction = self.layout.code.index_at(old_offset.into())?;
                    (8, Some(self.layout.offset(Point::Start(new_instruction)) as u16))
                }
            };
            self.out.push(tag);
            if let Some(operand) = operand {
                put_u16(self.out, operand);
            }
        }
        Ok(())
    }
}
