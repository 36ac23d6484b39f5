//! Writes the exception table of edited code.

use std::ops::Range;

use super::Point;
use super::layout::Layout;
use super::output::{narrow, put_counted, put_offset, put_u16};
use crate::{Malformed, SkipReason};

/// Returns the first new row of each original handler, since one may be split around pieces that it must not cover.
pub fn write_handlers(out: &mut Vec<u8>, layout: &Layout) -> Result<Vec<u16>, SkipReason> {
    let code = layout.code;
    let mut first_rows = Vec::with_capacity(code.handlers.len());
    put_counted(out, |out| {
        let mut rows = 0;
        for handler in &code.handlers {
            if handler.start >= handler.end {
                return Err(Malformed("an exception handler covers nothing").into());
            }
            first_rows.push(narrow(rows)?);
            let target = layout.landing(handler.target)?;
            let mut start = layout.landing(handler.start)?;
            let end = if handler.end as usize == code.bytes.len() {
                layout.offset(Point::Landing(code.instructions.len()))
            } else {
                layout.landing(handler.end)?
            };
            let later_gaps = &layout.unshared[layout.unshared.partition_point(|gap| gap.start < start)..];
            for gap in later_gaps.iter().take_while(|gap| gap.start < end) {
                rows += put_row(out, start..gap.start, target, handler.catch_type);
                start = gap.end;
            }
            rows += put_row(out, start..end, target, handler.catch_type);
        }
        for placed in &layout.catch_alls {
            for range in &placed.covers {
                rows += put_row(out, range.clone(), placed.offset, 0);
            }
        }
        Ok(rows)
    })?;
    Ok(first_rows)
}

/// Returns how many rows it wrote: an empty range is not allowed one.
fn put_row(out: &mut Vec<u8>, range: Range<u32>, target: u32, catch_type: u16) -> usize {
    if range.is_empty() {
        return 0;
    }
    [range.start, range.end, target].into_iter().for_each(|offset| put_offset(out, offset));
    put_u16(out, catch_type);
    1
}
