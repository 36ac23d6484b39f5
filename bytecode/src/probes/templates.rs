//! The code of each probe.
//!
//! `agent_probes` recognises these shapes, and relies on each argument being pushed by one instruction.

use precedent_trace::Reads;

use super::abi::{self, PROBE_CLASS, PROBE_METHOD_COUNT, ProbeMethod};
use super::surroundings::Setting;
use crate::classfile::code::Code;
use crate::classfile::instruction::{Kind, Local};
use crate::classfile::opcode::{ACONST_NULL, ATHROW, DUP, DUP2, IFLE};
use crate::classfile::stack_map::Type;
use crate::edit::{Assembler, Piece, PoolAppender};
use crate::{Border, Method, SkipReason};

/// Assembles the probes of one method.
pub struct Templates<'t, 'a> {
    pub assembler: Assembler,
    /// Brackets the border probes with those of a static initialiser.
    pub suspends_reads: bool,
    pool: &'t mut PoolAppender<'a>,
    indexes: &'t mut ProbeIndexes,
    thread: Local,
    token: Local,
}

/// The constant of each probe method that a class has used so far.
pub struct ProbeIndexes([Option<u16>; PROBE_METHOD_COUNT]);

impl Default for ProbeIndexes {
    fn default() -> ProbeIndexes {
        ProbeIndexes([None; PROBE_METHOD_COUNT])
    }
}

/// The thread's state and the token.
pub const LOCALS: &[Type] = &[Type::Named(b"java/lang/Object"), Type::Int];

/// A copy of a long result, the thread's state, the token and the ordinal.
pub const STACK_SLOTS: u16 = 5;

impl<'t, 'a> Templates<'t, 'a> {
    pub fn new(code: &Code, pool: &'t mut PoolAppender<'a>, indexes: &'t mut ProbeIndexes) -> Result<Self, SkipReason> {
        let thread = Local { kind: Kind::Reference, slot: code.max_locals };
        let token = Local { kind: Kind::Int, slot: code.max_locals.checked_add(1).ok_or(SkipReason::MethodFull)? };
        Ok(Templates {
            assembler: Assembler::with_capacity(128 + code.bytes.len()),
            suspends_reads: false,
            pool,
            indexes,
            thread,
            token,
        })
    }

    /// Reports the receiver and the arguments if the token is positive, and else jumps to its own end.
    pub fn border_prologue(&mut self, method: &Method, border: Border) -> Piece {
        self.bracket(abi::INITIALIZING);
        self.fetch_thread();
        self.assembler.push_int(border.component, self.pool);
        self.call(if method.is_constructor() { abi::ENTER_CONSTRUCTOR } else { abi::ENTER });
        self.assembler.plain(DUP);
        self.assembler.store(self.token);
        let unrecorded = self.assembler.jump_forward(IFLE);
        if method.is_constructor() {
            self.assembler.load(self.thread);
            self.assembler.plain(ACONST_NULL);
            self.call(abi::value(Kind::Reference));
        } else if !method.is_static() {
            self.report(THIS);
        }
        for (_, parameter) in Local::of_parameters(method.descriptor, method.is_static()) {
            self.report(parameter);
        }
        self.assembler.load(self.thread);
        self.assembler.push_int(border.method, self.pool);
        self.call(abi::ENTERED);
        self.assembler.land(unrecorded);
        self.assembler.take_piece()
    }

    pub fn sites_prologue(&mut self) -> Piece {
        self.fetch_thread();
        self.call(abi::POSITION);
        self.assembler.store(self.token);
        self.assembler.take_piece()
    }

    pub fn calling(&mut self, site: i32) -> Piece {
        self.call_with_token(abi::CALLING, Some(site));
        self.assembler.take_piece()
    }

    pub fn returned(&mut self, result: Option<Kind>, ordinal: i32) -> Piece {
        if let Some(kind) = result {
            self.assembler.duplicate(kind);
        }
        self.call_with_token(abi::returned(result), Some(ordinal));
        self.bracket(abi::INITIALIZED);
        self.assembler.take_piece()
    }

    pub fn threw(&mut self) -> Piece {
        self.assembler.plain(DUP);
        self.call_with_token(abi::THREW, None);
        self.bracket(abi::INITIALIZED);
        self.assembler.plain(ATHROW);
        self.assembler.take_piece()
    }

    pub fn delegating(&mut self) -> Piece {
        self.call_with_token(abi::DELEGATING, None);
        self.assembler.take_piece()
    }

    pub fn constructed(&mut self) -> Piece {
        self.assembler.load(THIS);
        self.call_with_token(abi::CONSTRUCTED, None);
        self.assembler.take_piece()
    }

    pub fn reading(&mut self, source: Reads) -> Piece {
        self.assembler.push_int(source.0.into(), self.pool);
        self.call(abi::READING);
        self.assembler.take_piece()
    }

    pub fn setting(&mut self, setting: &Setting) -> Piece {
        let (copy, method) = if setting.has_two_arguments { (DUP2, abi::SETTING_PAIR) } else { (DUP, abi::SETTING) };
        self.assembler.plain(copy);
        self.assembler.push_int(setting.setter, self.pool);
        self.call(method);
        self.assembler.take_piece()
    }

    fn bracket(&mut self, method: ProbeMethod) {
        if self.suspends_reads {
            self.call(method);
        }
    }

    /// Leaves a copy on the stack.
    fn fetch_thread(&mut self) {
        self.call(abi::THREAD);
        self.assembler.plain(DUP);
        self.assembler.store(self.thread);
    }

    fn report(&mut self, local: Local) {
        self.assembler.load(self.thread);
        self.assembler.load(local);
        self.call(abi::value(local.kind));
    }

    fn call_with_token(&mut self, method: ProbeMethod, last_argument: Option<i32>) {
        self.assembler.load(self.thread);
        self.assembler.load(self.token);
        if let Some(argument) = last_argument {
            self.assembler.push_int(argument, self.pool);
        }
        self.call(method);
    }

    fn call(&mut self, method: ProbeMethod) {
        let index = self.indexes.0[method.number]
            .get_or_insert_with(|| self.pool.method(PROBE_CLASS, method.name, method.descriptor));
        self.assembler.invoke_static(*index);
    }
}

const THIS: Local = Local { kind: Kind::Reference, slot: 0 };
