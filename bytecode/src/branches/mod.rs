//! Puts a probe at each method's entry and before each of its branches.
//!
//! It is a pass of its own, after the borders' probes, so that a method with no room for both keeps those.

mod forks;

use precedent_trace::{CODE_BITS, Fork, ForkCode, Predicate, Routine};

use self::forks::{Found, Operands, forks};
use crate::classfile::code::Code;
use crate::classfile::instruction::{Kind, Local};
use crate::classfile::lines::Lines;
use crate::classfile::opcode::{DUP, DUP2};
use crate::classfile::stack_map::Type;
use crate::edit::{Assembler, ClassEditor, Edit, Insertion, PoolAppender, Side};
use crate::probes::abi::{self, PROBE_CLASS, ProbeMethod};
use crate::{Class, Method, SkipReason, Skipped, access, code_hash};

/// A site is a positive `int`.
pub const MAX_ROUTINES: u32 = 1 << (31 - CODE_BITS);

/// Copies of two operands, the call's word and the site.
const STACK_SLOTS: u16 = 5;

#[derive(Default)]
pub struct Branched {
    /// The new class file, or `None` if nothing changed.
    pub bytes: Option<Vec<u8>>,
    /// Numbered on from the first that was given.
    pub routines: Vec<Routine>,
    pub skipped: Vec<Skipped>,
}

pub fn insert_branch_probes(class: &Class, first_routine: u32, is_wanted: impl Fn(&Method) -> bool) -> Branched {
    let (mut editor, mut branched) = (ClassEditor::new(class), Branched::default());
    for method in class.methods().iter().filter(|method| is_written_by_hand(method) && is_wanted(method)) {
        let number = first_routine + branched.routines.len() as u32;
        let mut probe = || {
            let code = Code::parse(class, method)?;
            let (forks, lines) = (forks(&code)?, Lines::of(&code)?);
            editor.edit(&code, |pool| place(&code, &forks, (number << CODE_BITS) as i32, pool))?;
            Ok(Routine {
                class: class.name().replace('/', "."),
                name: method.name().into(),
                descriptor: method.descriptor().into(),
                file: class.source_file().map(String::from),
                line: lines.first(),
                code: code_hash(class, method),
                forks: forks
                    .iter()
                    .map(|fork| Fork { line: lines.at(fork.offset), predicate: fork.predicate })
                    .collect(),
            })
        };
        match probe() {
            Ok(routine) => branched.routines.push(routine),
            Err(reason) => branched.skipped.push(Skipped {
                name: method.name().into(),
                descriptor: method.descriptor().into(),
                reason,
            }),
        }
    }
    Branched { bytes: editor.finish(), ..branched }
}

/// An initialiser runs in whichever scenario comes first, and a `suspend` function is a state machine. HotSpot treats an
/// empty finalizer as none.
fn is_written_by_hand(method: &Method) -> bool {
    let is_synthetic = method.access & (access::SYNTHETIC | access::BRIDGE) != 0 && !method.name().contains("lambda");
    let can_suspend = method.descriptor.ends_with(b"Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
        || method.name == b"invokeSuspend";
    method.code.is_some() && !is_synthetic && !can_suspend && !method.is_initializer() && method.name != b"finalize"
}

fn place(code: &Code, forks: &[Found], entry: i32, pool: &mut PoolAppender) -> Result<Edit, SkipReason> {
    let (mut assembler, word) = (Assembler::default(), Local { kind: Kind::Long, slot: code.max_locals });
    let mut indexes = [None; abi::PROBE_METHOD_COUNT];
    let mut call = |assembler: &mut Assembler, site: i32, method: ProbeMethod| {
        assembler.push_int(site, pool);
        let index =
            indexes[method.number].get_or_insert_with(|| pool.method(PROBE_CLASS, method.name, method.descriptor));
        assembler.invoke_static(*index);
    };
    if forks.is_empty() {
        call(&mut assembler, entry, abi::RAN);
        return Ok(Edit { prologue: assembler.take_piece(), assembler, stack: 1, ..Edit::default() });
    }
    call(&mut assembler, entry, abi::PATH);
    assembler.store(word);
    let mut edit =
        Edit { prologue: assembler.take_piece(), locals: &[Type::Long], stack: STACK_SLOTS, ..Edit::default() };
    for (index, fork) in forks.iter().enumerate() {
        let is_ordering = matches!(fork.predicate, Predicate::Below | Predicate::Above);
        let (copy, method) = match fork.operands {
            Operands::None => (None, abi::FORK_CASE),
            Operands::One(Kind::Reference) => (Some(DUP), abi::FORK_NULL),
            Operands::Two(Kind::Reference) => (Some(DUP2), abi::FORK_SAME),
            Operands::One(_) => (Some(DUP), if is_ordering { abi::FORK_SIGN } else { abi::FORK_ZERO }),
            Operands::Two(_) => (Some(DUP2), if is_ordering { abi::FORK_ORDER } else { abi::FORK_EQUAL }),
        };
        copy.into_iter().for_each(|copy| assembler.plain(copy));
        assembler.load(word);
        call(&mut assembler, entry | i32::from(ForkCode::of(index).0), method);
        assembler.store(word);
        let (instruction, piece) = (code.index_at(fork.offset)?, assembler.take_piece());
        edit.insertions.push(Insertion { instruction, side: Side::Before, piece, shares_handlers: true });
    }
    Ok(Edit { assembler, ..edit })
}
