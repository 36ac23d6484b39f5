//! The reasons why a call's outcome may differ though the code did not change.

use std::ops::{BitOr, BitOrAssign};

use precedent_trace::Reads;

/// The low bits are those of [`Reads`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Doubts(pub u16);

impl Doubts {
    pub const NONE: Doubts = Doubts(0);
    pub const CHANCE: Doubts = Doubts::of(Reads::CHANCE);
    pub const CALENDAR: Doubts = Doubts::of(Reads::CALENDAR);
    pub const OUTSIDE: Doubts = Doubts::of(Reads::OUTSIDE);
    pub const STATIC_VALUE: Doubts = Doubts::of(Reads::STATIC_VALUE);
    pub const STATIC_TABLE: Doubts = Doubts::of(Reads::STATIC_TABLE);
    pub const SHUFFLED: Doubts = Doubts::of(Reads::SHUFFLED);
    /// No doubt, and no part of a record.
    pub const REWRITTEN: Doubts = Doubts::of(Reads::REWRITTEN);
    /// An input was a secret, whose value is not known.
    pub const SECRET: Doubts = Doubts(1 << 7);
    /// A random id was masked in an input.
    pub const ID: Doubts = Doubts(1 << 8);
    /// The time, a directory or the host's name was masked in an input, or in an object's history.
    pub const CIRCUMSTANCE: Doubts = Doubts(1 << 9);
    /// An argument was nothing but such a thing, or an object was made from one.
    pub const DATED: Doubts = Doubts(1 << 10);
    /// An input could not be seen whole, as with a stream.
    pub const HIDDEN: Doubts = Doubts(1 << 11);
    /// It depends on code of the caller's whose work is not recorded, such as a comparator or a mock.
    pub const CALLER: Doubts = Doubts(1 << 12);
    /// An object had calls that were not followed, as from another thread.
    pub const UNTRACKED: Doubts = Doubts(1 << 13);
    /// The outcome was accepted, so the model's hashes are not those of the code that gave it.
    pub const ACCEPTED: Doubts = Doubts(1 << 15);
    /// It read a static value, in a JVM whose callers set such values.
    pub const CONFIGURED: Doubts = Doubts(1 << 14);

    pub const fn of(reads: Reads) -> Doubts {
        Doubts(reads.0 as u16)
    }

    pub fn has(self, any: Doubts) -> bool {
        self.0 & any.0 != 0
    }

    pub fn without(self, others: Doubts) -> Doubts {
        Doubts(self.0 & !others.0)
    }

    pub fn when(self, condition: bool) -> Doubts {
        if condition { self } else { Doubts::NONE }
    }

    /// Those that make single values unreliable, and not the call as a whole.
    pub fn blur_values(self) -> bool {
        self.has(Doubts::CHANCE | Doubts::CALENDAR | Doubts::ID | Doubts::CIRCUMSTANCE | Doubts::DATED)
    }
}

impl BitOr for Doubts {
    type Output = Doubts;

    fn bitor(self, other: Doubts) -> Doubts {
        Doubts(self.0 | other.0)
    }
}

impl BitOrAssign for Doubts {
    fn bitor_assign(&mut self, other: Doubts) {
        self.0 |= other.0;
    }
}
