//! Chooses the probes that tell what a method takes from the JVM around it, and which of its defaults it sets.

use precedent_trace::Reads;

use crate::classfile::code::Code;
use crate::classfile::descriptor::parameter_slots;
use crate::classfile::opcode::INVOKESTATIC;
use crate::{Policy, code_hash};

/// Instructions go by their index.
#[derive(Default)]
pub struct Surroundings {
    pub reads: Vec<(usize, Reads)>,
    pub settings: Vec<Setting>,
    /// The method is a static initialiser, and what its callees read is not to count for the call that it interrupts.
    pub suspends_reads: bool,
}

/// A call that sets a default of the whole JVM.
pub struct Setting {
    pub instruction: usize,
    /// Its place in [`SETTERS`].
    pub setter: i32,
    pub has_two_arguments: bool,
}

/// Each takes one reference or two.
const SETTERS: [(&[u8], &[u8]); 4] = [
    (b"java/util/TimeZone", b"setDefault"),
    (b"java/util/Locale", b"setDefault"),
    (b"java/lang/System", b"setProperty"),
    (b"java/lang/System", b"clearProperty"),
];

impl Surroundings {
    pub fn of(code: &Code, reads: &dyn Fn() -> Vec<(usize, Reads)>, policy: &impl Policy) -> Self {
        let (notes_reads, is_initializer) = (policy.notes_reads(code.method), code.method.is_initializer());
        let rewritten = policy.is_rewritten(&|| code_hash(code.class, code.method)).then_some((0, Reads::REWRITTEN));
        Surroundings {
            reads: if notes_reads && !is_initializer {
                rewritten.into_iter().chain(reads()).collect()
            } else {
                Vec::new()
            },
            settings: if policy.notes_settings(code.method) { settings(code) } else { Vec::new() },
            suspends_reads: notes_reads && is_initializer,
        }
    }

    pub fn needs_probes(&self) -> bool {
        !self.reads.is_empty() || !self.settings.is_empty()
    }
}

fn settings(code: &Code) -> Vec<Setting> {
    let calls = code.instructions.iter().enumerate().filter(|(_, each)| each.opcode == INVOKESTATIC);
    calls
        .filter_map(|(instruction, call)| {
            let callee = code.class.pool.member(call.pool_index()).ok()?;
            let setter = SETTERS.iter().position(|&setter| setter == (callee.class, callee.name))? as i32;
            Some(Setting { instruction, setter, has_two_arguments: parameter_slots(callee.descriptor) == 2 })
        })
        .collect()
}
