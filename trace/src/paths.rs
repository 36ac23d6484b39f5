//! The branches of a method, and the steps that a call takes through them.

use serde::{Deserialize, Serialize};

/// How many forks share a call's state. The state starts afresh when the call moves on to another page of them.
pub const FORKS_PER_PAGE: u16 = 26;
/// A fork's code has 12 bits: its page, and then its place on the page counted from 1.
pub const MAX_FORKS: usize = 128 * FORKS_PER_PAGE as usize;
pub const CODE_BITS: u32 = 12;

/// Any method of a watched class, whether or not it is at a border.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// A hash of its code, without lines.
    pub code: u32,
    /// In code order.
    pub forks: Vec<Fork>,
}

/// A conditional branch, or a case of a switch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub line: Option<u32>,
    pub predicate: Predicate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Predicate {
    /// `<` or `<=`. Its outcome tells less, equal and greater apart, as does that of `Above`.
    Below,
    Above,
    Equal,
    /// A boolean, or a number against 0.
    Holds,
    IsNull,
    /// It has one outcome: the case was entered.
    Case,
}

/// A call came to a fork. Each scenario gives each distinct step at least once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PathStep {
    pub fork: ForkCode,
    pub previous: ForkCode,
    /// Two bits for each fork of the page: its latest outcome in this call.
    pub state: u64,
}

/// 0 is the method's entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ForkCode(pub u16);

/// Of an ordering, or else `Less` for "not equal" and `Equal` for "equal". A boolean that is false equals 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Turn {
    NotRun,
    Less,
    Equal,
    Greater,
}

impl ForkCode {
    pub const ENTRY: ForkCode = ForkCode(0);

    pub fn of(index: usize) -> ForkCode {
        let index = index as u16;
        ForkCode((index / FORKS_PER_PAGE) << 5 | (index % FORKS_PER_PAGE + 1))
    }

    /// In [`Routine::forks`]. `None` for the entry.
    pub fn index(self) -> Option<usize> {
        Some(usize::from((self.0 >> 5) * FORKS_PER_PAGE + (self.0 & 31).checked_sub(1)?))
    }

    fn shift(self) -> Option<u16> {
        (self.0 & 31).checked_sub(1).map(|place| 2 * place)
    }
}

impl PathStep {
    /// The latest outcome of any fork. Those on other pages count as not run.
    pub fn turn_at(self, fork: ForkCode) -> Turn {
        let bits = fork.shift().filter(|_| fork.0 >> 5 == self.fork.0 >> 5).map_or(0, |shift| self.state >> shift & 3);
        [Turn::NotRun, Turn::Less, Turn::Equal, Turn::Greater][bits as usize]
    }

    pub fn turn(self) -> Turn {
        self.turn_at(self.fork)
    }

    /// With no memory of the other forks.
    pub fn alone(self) -> PathStep {
        PathStep { state: self.fork.shift().map_or(0, |shift| self.state & 3 << shift), ..self }
    }
}

impl Routine {
    pub fn fork(&self, code: ForkCode) -> Option<Fork> {
        self.forks.get(code.index()?).copied()
    }

    /// The method's first line, for its entry.
    pub fn line_of(&self, code: ForkCode) -> Option<u32> {
        self.fork(code).map_or(self.line, |fork| fork.line)
    }

    /// `T`, `F` or `*` for each predicate. An ordering is two: the strict one, and then equality.
    pub fn predicate_state(&self, step: PathStep) -> String {
        let spelled = |(index, fork): (usize, &Fork)| match (fork.predicate, step.turn_at(ForkCode::of(index))) {
            (Predicate::Below | Predicate::Above, Turn::NotRun) => "*,*",
            (_, Turn::NotRun) => "*",
            (Predicate::Below | Predicate::Above, Turn::Equal) => "F,T",
            (Predicate::Below, Turn::Less) | (Predicate::Above, Turn::Greater) => "T,F",
            (Predicate::Below | Predicate::Above, _) => "F,F",
            (predicate, turn) if (turn == Turn::Equal) != (predicate == Predicate::Holds) => "T",
            _ => "F",
        };
        self.forks.iter().enumerate().map(spelled).collect::<Vec<_>>().join(",")
    }
}
