//! The answer for one symbol, in the form of the shim's `Link`, which says what each kind's numbers mean.

use precedent_bytecode::Malformed;
use precedent_bytecode::program::{Program, Refusal};

use super::symbols::Symbol;
use crate::jvm::{Class, Object, RawMember};

pub struct Link<'a> {
    pub words: Vec<i64>,
    pub referent: Option<Object<'a>>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Refused,
    Constant,
    Field,
    CacheField,
    Program,
    Virtual,
    Abstract,
    Lambda,
    StaticField,
    PureCall,
    BuilderCall,
    Clone,
    SameBits,
    GetClass,
    IdentityHash,
    CopyArray,
    NewArray,
}

pub enum Failure {
    Refused(Refusal),
    /// The JVM gave an error, as it does when the stack is nearly full.
    Unanswered,
}

pub type Linked<T> = Result<T, Failure>;

impl<'a> Link<'a> {
    pub fn new(kind: Kind, value: i64, detail: i64, referent: Option<Object<'a>>) -> Link<'a> {
        Link { words: vec![kind as i64, value, detail], referent }
    }

    pub fn bare(kind: Kind) -> Link<'a> {
        Link::new(kind, 0, 0, None)
    }

    pub fn constant(object: Object<'a>) -> Link<'a> {
        Link::new(Kind::Constant, 0, 0, Some(object))
    }

    pub fn member(kind: Kind, class: Class<'a>, member: RawMember) -> Link<'a> {
        Link::new(kind, member.id, member.types, Some(class.object()))
    }

    /// Its symbols will be linked from `class`.
    pub fn program(program: Program, class: Class<'a>, is_hash_table: bool) -> Link<'a> {
        let mut link = Link::new(Kind::Program, program.locals as i64, is_hash_table.into(), Some(class.object()));
        link.words.extend(program.words(|reference| Symbol::Named(reference).number()));
        link
    }

    pub fn refusal(refusal: Refusal) -> Link<'a> {
        let may_pass = matches!(refusal, Refusal::Initialises | Refusal::NotLoaded | Refusal::NoRoom);
        Link::new(Kind::Refused, refusal as i64, may_pass.into(), None)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Failure::Refused(refusal)
    }
}

impl From<Malformed> for Failure {
    fn from(_: Malformed) -> Failure {
        Failure::Refused(Refusal::Unsupported)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(_: anyhow::Error) -> Failure {
        Failure::Unanswered
    }
}
