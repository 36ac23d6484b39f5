//! Encodes new instructions, each in its shortest form.

use super::output::put_u16;
use super::{Piece, PoolAppender};
use crate::classfile::instruction::{Kind, Local};
use crate::classfile::opcode::*;

#[derive(Default)]
pub struct Assembler {
    bytes: Vec<u8>,
    piece_start: usize,
}

/// A jump whose target is still to come.
#[must_use]
pub struct ForwardJump(usize);

impl Assembler {
    /// An assembler with room for this many bytes.
    pub fn with_capacity(capacity: usize) -> Self {
        Assembler { bytes: Vec::with_capacity(capacity), piece_start: 0 }
    }

    /// Everything assembled since the last piece.
    pub fn take_piece(&mut self) -> Piece {
        std::mem::replace(&mut self.piece_start, self.bytes.len())..self.bytes.len()
    }

    pub fn bytes(&self, piece: &Piece) -> &[u8] {
        &self.bytes[piece.clone()]
    }

    /// An instruction without operands.
    pub fn plain(&mut self, opcode: u8) {
        self.bytes.push(opcode);
    }

    pub fn duplicate(&mut self, kind: Kind) {
        self.plain(if kind.slots() == 2 { DUP2 } else { DUP });
    }

    pub fn load(&mut self, local: Local) {
        self.local(local, ILOAD, ILOAD_0);
    }

    pub fn store(&mut self, local: Local) {
        self.local(local, ISTORE, ISTORE_0);
    }

    pub fn push_int(&mut self, value: i32, pool: &mut PoolAppender) {
        match value {
            -1..=5 => self.plain(ICONST_0.wrapping_add_signed(value as i8)),
            -128..=127 => self.bytes.extend_from_slice(&[BIPUSH, value as u8]),
            -32_768..=32_767 => self.with_operand(SIPUSH, value as u16),
            _ => match pool.integer(value) {
                index @ ..=255 => self.bytes.extend_from_slice(&[LDC, index as u8]),
                index => self.with_operand(LDC_W, index),
            },
        }
    }

    pub fn invoke_static(&mut self, method_index: u16) {
        self.with_operand(INVOKESTATIC, method_index);
    }

    pub fn jump_forward(&mut self, opcode: u8) -> ForwardJump {
        let jump = ForwardJump(self.bytes.len());
        self.with_operand(opcode, 0);
        jump
    }

    /// Makes the jump land here, which must be within 32,767 bytes of it.
    pub fn land(&mut self, ForwardJump(from): ForwardJump) {
        let distance = (self.bytes.len() - from) as u16;
        self.bytes[from + 1..from + 3].copy_from_slice(&distance.to_be_bytes());
    }

    fn local(&mut self, Local { kind, slot }: Local, first_general: u8, first_short: u8) {
        let general = first_general + kind as u8;
        match slot {
            0..=3 => self.plain(first_short + 4 * kind as u8 + slot as u8),
            4..=255 => self.bytes.extend_from_slice(&[general, slot as u8]),
            _ => {
                self.plain(WIDE);
                self.with_operand(general, slot);
            }
        }
    }

    pub fn with_operand(&mut self, opcode: u8, operand: u16) {
        self.plain(opcode);
        put_u16(&mut self.bytes, operand);
    }
}
