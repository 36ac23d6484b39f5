//! Builds a new class file from the old one, the edited methods and the added constants.

use super::code_writer::write_code;
use super::output::{put_sized, put_u16};
use super::{Edit, PoolAppender};
use crate::classfile::class::POOL_COUNT_POSITION;
use crate::classfile::code::Code;
use crate::{Class, SkipReason};

pub struct ClassEditor<'c, 'a> {
    class: &'c Class<'a>,
    pool: PoolAppender<'a>,
    /// The new file from the end of the pool to the end of the last edited method's code.
    after_pool: Vec<u8>,
    /// How much of the old file `after_pool` accounts for.
    copied: usize,
}

impl<'c, 'a> ClassEditor<'c, 'a> {
    pub fn new(class: &'c Class<'a>) -> Self {
        let copied = POOL_POSITION + class.pool.bytes().len();
        ClassEditor { class, pool: PoolAppender::new(&class.pool), after_pool: Vec::new(), copied }
    }

    /// Applies the edit that `describe` makes. Methods must come in the class's order.
    /// A failure leaves no trace, not even constants, so the method can be tried again.
    pub fn edit(
        &mut self,
        code: &Code<'_, 'a>,
        describe: impl FnOnce(&mut PoolAppender<'a>) -> Result<Edit, SkipReason>,
    ) -> Result<(), SkipReason> {
        let (checkpoint, length) = (self.pool.checkpoint(), self.after_pool.len());
        let outcome = describe(&mut self.pool).and_then(|edit| self.replace_code(code, &edit));
        if outcome.is_err() {
            self.pool.roll_back(checkpoint);
            self.after_pool.truncate(length);
        }
        outcome
    }

    /// The new class file, if any method was edited.
    pub fn finish(self) -> Option<Vec<u8>> {
        if self.after_pool.is_empty() {
            return None;
        }
        let old = self.class.bytes;
        let parts = [self.class.pool.bytes(), self.pool.bytes(), &self.after_pool, &old[self.copied..]];
        let mut new = Vec::with_capacity(POOL_POSITION + parts.iter().map(|part| part.len()).sum::<usize>());
        new.extend_from_slice(&old[..POOL_COUNT_POSITION]);
        put_u16(&mut new, self.pool.count()?);
        parts.iter().for_each(|part| new.extend_from_slice(part));
        Some(new)
    }

    fn replace_code(&mut self, code: &Code<'_, 'a>, edit: &Edit) -> Result<(), SkipReason> {
        if self.after_pool.is_empty() {
            self.after_pool.reserve(2 * self.class.bytes.len());
        }
        let length_position = code.position.start - size_of::<u32>();
        self.after_pool.extend_from_slice(&self.class.bytes[self.copied..length_position]);
        put_sized(&mut self.after_pool, |out| write_code(out, code, edit, &mut self.pool))?;
        self.pool.count().ok_or(SkipReason::PoolFull)?;
        self.copied = code.position.end;
        Ok(())
    }
}

const POOL_POSITION: usize = POOL_COUNT_POSITION + size_of::<u16>();
