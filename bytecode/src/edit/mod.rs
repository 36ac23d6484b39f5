//! Inserts code before and after instructions, and relocates all that refers to an offset.
//!
//! An [`Edit`] describes the change to one method, and a [`ClassEditor`] applies edits to a class.

mod assembler;
mod class_editor;
mod code_writer;
mod debug_tables;
mod frames;
mod handlers;
mod layout;
mod output;
mod pool_appender;
mod type_annotations;

use std::ops::Range;

pub use assembler::Assembler;
pub use class_editor::ClassEditor;
pub use pool_appender::PoolAppender;

use crate::classfile::stack_map::Type;

/// The code to add to one method. Each piece must leave the operand stack as it found it.
#[derive(Default)]
pub struct Edit {
    /// Holds every piece.
    pub assembler: Assembler,
    /// Runs once, before the original code and outside its handlers. It must set all of `locals`.
    pub prologue: Piece,
    /// Whether the prologue jumps to its own end, the only jump that a piece may make.
    pub prologue_jumps: bool,
    /// In the order in which they are to appear.
    pub insertions: Vec<Insertion>,
    /// Tried after all original handlers.
    pub catch_alls: Vec<CatchAll>,
    /// New locals, from the original `max_locals` up.
    pub locals: &'static [Type<'static>],
    /// The most stack slots that a piece uses.
    pub stack: u16,
}

/// A range of an [`Assembler`]'s bytes.
pub type Piece = Range<usize>;

pub struct Insertion {
    /// The index of the instruction.
    pub instruction: usize,
    pub side: Side,
    pub piece: Piece,
    /// Whether the original handlers that cover the instruction cover this piece too.
    pub shares_handlers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// Jumps to the instruction run this piece first.
    Before,
    /// Jumps to the next instruction do not run this piece.
    After,
}

/// A handler for every exception, whose code goes after the original code.
pub struct CatchAll {
    /// In code order. A handler that turns out to cover nothing is left out.
    pub covers: Vec<Range<Point>>,
    /// What the handler's frame says of the original locals. The rest are unusable.
    pub locals: &'static [Type<'static>],
    /// Starts with the exception on the stack, and must throw.
    pub piece: Piece,
}

/// A place in the edited code, named by the index of an original instruction.
#[derive(Clone, Copy)]
pub enum Point {
    /// Where jumps to the instruction land. One index past the last instruction is the end of the original code.
    Landing(usize),
    /// The instruction itself, past what was inserted before it.
    Start(usize),
    /// Just past the instruction, ahead of what was inserted after it.
    End(usize),
}
