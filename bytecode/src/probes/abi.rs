//! The static methods that probes call. In their descriptors, the `Object` is the thread's state, and the `int` after
//! it is the token that the prologue was given.

use crate::classfile::instruction::Kind;

/// The class that holds every probe method, in internal form.
pub const PROBE_CLASS: &str = "java/precedent/Probe";

#[derive(Clone, Copy)]
pub struct ProbeMethod {
    pub name: &'static str,
    pub descriptor: &'static str,
    /// Different for each, and below [`PROBE_METHOD_COUNT`].
    pub number: usize,
}

pub const PROBE_METHOD_COUNT: usize = 34;

pub const THREAD: ProbeMethod = method(0, "thread", "()Ljava/lang/Object;");
pub const POSITION: ProbeMethod = method(1, "position", "(Ljava/lang/Object;)I");
pub const ENTER: ProbeMethod = method(2, "enter", "(Ljava/lang/Object;I)I");
pub const ENTER_CONSTRUCTOR: ProbeMethod = method(3, "enterConstructor", "(Ljava/lang/Object;I)I");
pub const ENTERED: ProbeMethod = method(4, "entered", "(Ljava/lang/Object;I)V");
pub const CALLING: ProbeMethod = method(5, "calling", "(Ljava/lang/Object;II)V");
pub const DELEGATING: ProbeMethod = method(6, "delegating", "(Ljava/lang/Object;I)V");
pub const CONSTRUCTED: ProbeMethod = method(7, "constructed", "(Ljava/lang/Object;Ljava/lang/Object;I)V");
pub const THREW: ProbeMethod = method(8, "threw", "(Ljava/lang/Throwable;Ljava/lang/Object;I)V");
pub const READING: ProbeMethod = method(20, "reading", "(I)V");
pub const INITIALIZING: ProbeMethod = method(21, "initializing", "()V");
pub const INITIALIZED: ProbeMethod = method(22, "initialized", "()V");
pub const SETTING: ProbeMethod = method(23, "setting", "(Ljava/lang/Object;I)V");
pub const SETTING_PAIR: ProbeMethod = method(24, "setting", "(Ljava/lang/Object;Ljava/lang/Object;I)V");

// Those for branches take no thread. The `long` is the call's word, and the `int` after it the site.
pub const RAN: ProbeMethod = method(25, "ran", "(I)V");
pub const PATH: ProbeMethod = method(26, "path", "(I)J");
pub const FORK_ORDER: ProbeMethod = method(27, "forkOrder", "(IIJI)J");
pub const FORK_SIGN: ProbeMethod = method(28, "forkSign", "(IJI)J");
pub const FORK_EQUAL: ProbeMethod = method(29, "forkEqual", "(IIJI)J");
pub const FORK_ZERO: ProbeMethod = method(30, "forkZero", "(IJI)J");
pub const FORK_SAME: ProbeMethod = method(31, "forkSame", "(Ljava/lang/Object;Ljava/lang/Object;JI)J");
pub const FORK_NULL: ProbeMethod = method(32, "forkNull", "(Ljava/lang/Object;JI)J");
pub const FORK_CASE: ProbeMethod = method(33, "forkCase", "(JI)J");

pub const fn value(kind: Kind) -> ProbeMethod {
    match kind {
        Kind::Int => method(9, "value", "(Ljava/lang/Object;I)V"),
        Kind::Long => method(10, "value", "(Ljava/lang/Object;J)V"),
        Kind::Float => method(11, "value", "(Ljava/lang/Object;F)V"),
        Kind::Double => method(12, "value", "(Ljava/lang/Object;D)V"),
        Kind::Reference => method(13, "value", "(Ljava/lang/Object;Ljava/lang/Object;)V"),
    }
}

pub const fn returned(result: Option<Kind>) -> ProbeMethod {
    match result {
        None => method(14, "returned", "(Ljava/lang/Object;II)V"),
        Some(Kind::Int) => method(15, "returned", "(ILjava/lang/Object;II)V"),
        Some(Kind::Long) => method(16, "returned", "(JLjava/lang/Object;II)V"),
        Some(Kind::Float) => method(17, "returned", "(FLjava/lang/Object;II)V"),
        Some(Kind::Double) => method(18, "returned", "(DLjava/lang/Object;II)V"),
        Some(Kind::Reference) => method(19, "returned", "(Ljava/lang/Object;Ljava/lang/Object;II)V"),
    }
}

const fn method(number: usize, name: &'static str, descriptor: &'static str) -> ProbeMethod {
    ProbeMethod { name, descriptor, number }
}
