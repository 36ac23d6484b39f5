//! What a class's code reads and changes, as far as the class alone shows it.

mod calendars;
mod changes;
mod origins;
mod sources;
mod statics;
mod structure;

use precedent_trace::Reads;
use rustc_hash::FxHashMap;

use self::changes::{Change, changes};
use self::origins::Origin;
use self::statics::Statics;
pub use self::structure::structure_hash;
use crate::classfile::code::Code;
use crate::classfile::opcode::{GETSTATIC, INVOKEDYNAMIC, INVOKEINTERFACE, INVOKEVIRTUAL};
use crate::classfile::pool::Member;
use crate::{Class, Method};

/// Methods go by their position in the class.
pub struct Survey<'c, 'a> {
    /// `None` for a method without code, or with malformed code.
    codes: Vec<Option<Code<'c, 'a>>>,
    statics: Statics<'a>,
    may_write: Vec<bool>,
}

impl<'c, 'a> Survey<'c, 'a> {
    pub fn of(class: &'c Class<'a>) -> Self {
        let methods = class.methods();
        let codes: Vec<_> = methods.iter().map(|method| Code::parse(class, method).ok()).collect();
        let with_code = methods.iter().enumerate().filter(|(_, method)| method.code.is_some());
        let positions: FxHashMap<_, _> = with_code.map(|(at, method)| ((method.name, method.descriptor), at)).collect();
        let own = |callee: Member| {
            positions.get(&(callee.name, callee.descriptor)).filter(|_| callee.class == class.name).copied()
        };
        let calls: Vec<_> =
            codes.iter().map(|code| code.iter().flat_map(|code| callees(code, &own)).collect()).collect();
        let is_own = |callee: Member| own(callee).is_some();
        let changes: Vec<Vec<_>> =
            codes.iter().map(|code| code.iter().flat_map(|code| changes(code, &is_own)).collect()).collect();

        let is_initializing = initializing(methods, &calls);
        let later = changes.iter().zip(is_initializing).filter(|(_, is_initializing)| !is_initializing);
        let statics = Statics::of(class, later.flat_map(|(changes, _)| changes));
        Survey { statics, may_write: writers(class, &calls, &changes), codes }
    }

    pub fn may_write(&self, method: usize) -> bool {
        self.may_write[method]
    }

    /// The index of each instruction that reads something besides the receiver and the arguments.
    pub fn reads(&self, method: usize) -> Vec<(usize, Reads)> {
        let Some(code) = &self.codes[method] else { return Vec::new() };
        let read = |opcode, member| match opcode {
            GETSTATIC => self.statics.read_by(member),
            INVOKEVIRTUAL..=INVOKEINTERFACE => sources::read_by(member),
            _ => None,
        };
        let mut reads: Vec<_> = (code.instructions.iter().enumerate())
            .filter_map(|(at, each)| Some((at, read(each.opcode, code.class.pool.member(each.pool_index()).ok()?)?)))
            .collect();
        if reads.iter().any(|&(_, source)| source == Reads::CALENDAR) {
            let overwritten = calendars::overwritten(code);
            reads.retain(|(at, source)| *source != Reads::CALENDAR || !overwritten.contains(at));
        }
        reads
    }
}

/// The methods of its class that the code calls, and the lambdas that it makes.
fn callees(code: &Code, own: &dyn Fn(Member) -> Option<usize>) -> Vec<usize> {
    let calls = code.instructions.iter().filter(|each| matches!(each.opcode, INVOKEVIRTUAL..=INVOKEINTERFACE));
    let mut callees: Vec<_> = calls.filter_map(|call| own(code.class.pool.member(call.pool_index()).ok()?)).collect();
    if code.instructions.iter().any(|each| each.opcode == INVOKEDYNAMIC) {
        let methods = code.class.methods().iter().enumerate();
        callees.extend(methods.filter(|(_, other)| other.is_lambda_of(code.method)).map(|(at, _)| at));
    }
    callees
}

/// The static initialiser, and the private methods that serve only it.
fn initializing(methods: &[Method], calls: &[Vec<usize>]) -> Vec<bool> {
    let from_initializer = spread(methods.iter().map(Method::is_initializer).collect(), calls);
    let is_root =
        |(method, is_reached): (&Method, bool)| !(method.is_initializer() || is_reached && method.is_private());
    let from_elsewhere = spread(methods.iter().zip(from_initializer).map(is_root).collect(), calls);
    from_elsewhere.into_iter().map(|is_reached| !is_reached).collect()
}

/// A constructor changes only an object that had no state before, so it neither counts nor passes anything on.
fn writers(class: &Class, calls: &[Vec<usize>], changes: &[Vec<Change>]) -> Vec<bool> {
    let counts = |at: usize| !class.methods()[at].is_constructor();
    let mut callers = vec![Vec::new(); calls.len()];
    for (caller, callees) in calls.iter().enumerate().filter(|&(caller, _)| counts(caller)) {
        callees.iter().for_each(|&callee| callers[callee].push(caller));
    }
    let is_of_instance = |change: &Change| matches!(change.target, Origin::This | Origin::Field(_) | Origin::Held);
    spread((0..calls.len()).map(|at| counts(at) && changes[at].iter().any(is_of_instance)).collect(), &callers)
}

/// Also marks all that the edges lead to.
fn spread(mut is_marked: Vec<bool>, edges: &[Vec<usize>]) -> Vec<bool> {
    let mut pending: Vec<_> = (0..is_marked.len()).filter(|&at| is_marked[at]).collect();
    while let Some(from) = pending.pop() {
        pending.extend(edges[from].iter().filter(|&&to| !std::mem::replace(&mut is_marked[to], true)));
    }
    is_marked
}
