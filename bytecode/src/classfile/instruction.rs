//! Splits code into instructions (JVMS 6.5).

use super::descriptor;
use super::opcode::*;
use super::reader::Reader;
use crate::Malformed;

/// One whole instruction: its operands are known to be present.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub offset: u32,
    pub opcode: u8,
    /// The opcode and all that belongs to it.
    pub bytes: &'a [u8],
}

/// What a slot holds, in the order in which the typed loads, stores and returns are numbered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Local {
    pub kind: Kind,
    pub slot: u16,
}

/// Four bytes of a switch's operands.
pub enum SwitchWord {
    Jump(i32),
    /// A key, a bound or a count.
    Plain(i32),
}

pub const MAX_CODE_LENGTH: usize = 65_535;

pub fn decode(code: &[u8]) -> Result<Vec<Instruction<'_>>, Malformed> {
    if code.is_empty() || code.len() > MAX_CODE_LENGTH {
        return Err(Malformed("a method's code is empty or too long"));
    }
    let mut instructions = Vec::with_capacity(code.len() * 2 / 3 + 1);
    let mut reader = Reader::new(code);
    while let rest @ &[opcode, ..] = reader.rest() {
        let offset = (code.len() - rest.len()) as u32;
        let length = match FIXED_LENGTHS[usize::from(opcode)] {
            0 => variable_length(rest, offset)?,
            length => length.into(),
        };
        instructions.push(Instruction { offset, opcode, bytes: reader.take(length)? });
    }
    Ok(instructions)
}

/// How many bytes follow a switch's opcode at `offset`, so that its operands start at a multiple of four.
pub fn switch_padding(offset: u32) -> usize {
    3 - offset as usize % 4
}

impl Instruction<'_> {
    /// The constant that the instruction names, or the unusable index 0.
    pub fn pool_index(&self) -> u16 {
        match (self.opcode, self.bytes) {
            (LDC, &[_, index]) => index.into(),
            (
                LDC_W | LDC2_W | GETSTATIC..=NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | MULTIANEWARRAY,
                &[_, high, low, ..],
            ) => u16::from_be_bytes([high, low]),
            _ => 0,
        }
    }

    pub fn loaded_local(&self) -> Option<Local> {
        self.local(ILOAD, ILOAD_0)
    }

    pub fn stored_local(&self) -> Option<Local> {
        self.local(ISTORE, ISTORE_0)
    }

    pub fn is_return(&self) -> bool {
        matches!(self.opcode, IRETURN..=RETURN)
    }

    /// What a return instruction returns, unless that is nothing.
    pub fn returned_kind(&self) -> Option<Kind> {
        Kind::numbered(self.opcode.checked_sub(IRETURN)?)
    }

    pub fn is_switch(&self) -> bool {
        matches!(self.opcode, TABLESWITCH | LOOKUPSWITCH)
    }

    /// Whether the next instruction can follow. After a `jsr` it does, once the subroutine has returned.
    pub fn falls_through(&self) -> bool {
        !matches!((self.opcode, self.bytes), (GOTO | GOTO_W | RET..=RETURN | ATHROW, _) | (WIDE, [_, RET, ..]))
    }

    /// How far a jump other than a switch goes.
    pub fn jump(&self) -> Option<i32> {
        match (self.opcode, self.bytes) {
            (IFEQ..=JSR | IFNULL | IFNONNULL, &[_, high, low]) => Some(i16::from_be_bytes([high, low]).into()),
            (GOTO_W | JSR_W, &[_, a, b, c, d]) => Some(i32::from_be_bytes([a, b, c, d])),
            _ => None,
        }
    }

    /// A switch's operands after the padding. Nothing for other instructions.
    pub fn switch_words(&self) -> impl Iterator<Item = SwitchWord> {
        let operands = if self.is_switch() { &self.bytes[1 + switch_padding(self.offset)..] } else { &[] };
        operands.as_chunks().0.iter().enumerate().map(|(position, &word)| {
            let is_jump = position == 0 || position >= 3 && (self.opcode == TABLESWITCH || position % 2 == 1);
            let value = i32::from_be_bytes(word);
            if is_jump { SwitchWord::Jump(value) } else { SwitchWord::Plain(value) }
        })
    }

    /// The offsets that the instruction may jump to.
    pub fn targets(&self) -> impl Iterator<Item = u32> {
        let cases = self.switch_words().filter_map(|word| match word {
            SwitchWord::Jump(distance) => Some(distance),
            SwitchWord::Plain(_) => None,
        });
        self.jump().into_iter().chain(cases).map(|distance| self.target(distance))
    }

    /// A jump to before the code wraps around to an offset that no instruction has.
    pub fn target(&self, distance: i32) -> u32 {
        self.offset.wrapping_add_signed(distance)
    }

    /// Rearranges a model of the stack's slots, if this is a `swap` or a kind of `dup` with that effect.
    pub fn shuffle<T: Clone>(&self, stack: &mut Vec<T>, pops: usize, pushes: usize) -> bool {
        let base = stack.len() - pops;
        match self.opcode {
            SWAP => stack.swap(base, base + 1),
            DUP..=DUP2_X2 => {
                let copied = pushes - pops;
                stack.extend_from_within(stack.len() - copied..);
                stack[base..].rotate_right(copied);
            }
            _ => return false,
        }
        true
    }

    fn local(&self, first_general: u8, first_short: u8) -> Option<Local> {
        let (number, slot) = match *self.bytes {
            [WIDE, opcode, high, low] => (opcode.checked_sub(first_general)?, u16::from_be_bytes([high, low])),
            [opcode, slot] => (opcode.checked_sub(first_general)?, slot.into()),
            [opcode] => opcode.checked_sub(first_short).map(|number| (number / 4, u16::from(number % 4)))?,
            _ => return None,
        };
        Some(Local { kind: Kind::numbered(number)?, slot })
    }
}

impl Kind {
    pub fn of(field_descriptor: &[u8]) -> Kind {
        match field_descriptor {
            b"J" => Kind::Long,
            b"F" => Kind::Float,
            b"D" => Kind::Double,
            [b'L' | b'[', ..] => Kind::Reference,
            _ => Kind::Int,
        }
    }

    pub fn slots(self) -> usize {
        if matches!(self, Kind::Long | Kind::Double) { 2 } else { 1 }
    }

    fn numbered(number: u8) -> Option<Kind> {
        [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference].get(usize::from(number)).copied()
    }
}

impl Local {
    /// Each parameter's field descriptor, and the local in which it arrives.
    pub fn of_parameters(method_descriptor: &[u8], is_static: bool) -> impl Iterator<Item = (&[u8], Local)> {
        let mut next_slot = u16::from(!is_static);
        descriptor::raw_parameters(method_descriptor).map(move |parameter| {
            let local = Local { kind: Kind::of(parameter), slot: next_slot };
            next_slot = next_slot.saturating_add(local.kind.slots() as u16);
            (parameter, local)
        })
    }
}

/// Zero where the length varies or the opcode is unknown.
const FIXED_LENGTHS: [u8; 256] = {
    let mut lengths = [0; 256];
    let mut opcode = 0;
    while opcode <= JSR_W {
        lengths[opcode as usize] = match opcode {
            TABLESWITCH | LOOKUPSWITCH | WIDE => 0,
            BIPUSH | LDC | ILOAD..=ALOAD | ISTORE..=ASTORE | RET | NEWARRAY => 2,
            SIPUSH | LDC_W | LDC2_W | IINC | IFEQ..=JSR | GETSTATIC..=INVOKESTATIC => 3,
            NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | IFNULL | IFNONNULL => 3,
            MULTIANEWARRAY => 4,
            INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => 5,
            _ => 1,
        };
        opcode += 1;
    }
    lengths
};

fn variable_length(rest: &[u8], offset: u32) -> Result<usize, Malformed> {
    let mut reader = Reader::new(rest);
    let opcode = reader.u8()?;
    if opcode == WIDE {
        return match reader.u8()? {
            IINC => Ok(6),
            ILOAD..=ALOAD | ISTORE..=ASTORE | RET => Ok(4),
            _ => Err(Malformed("`wide` precedes an instruction that has no wide form")),
        };
    }
    if !matches!(opcode, TABLESWITCH | LOOKUPSWITCH) {
        return Err(Malformed("an opcode is unknown"));
    }
    let _padding_and_default = reader.take(switch_padding(offset) + 4)?;
    let table_length = if opcode == TABLESWITCH {
        let (low, high) = (reader.i32()?, reader.i32()?);
        4 * (i64::from(high) - i64::from(low) + 1)
    } else {
        8 * i64::from(reader.i32()?)
    };
    let table_length = u16::try_from(table_length).map_err(|_| Malformed("a switch has an impossible size"))?;
    Ok(rest.len() - reader.rest().len() + usize::from(table_length))
}
