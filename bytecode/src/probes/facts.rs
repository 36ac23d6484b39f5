//! What a method's class and debugging attributes say about it.

use crate::classfile::code::{Code, LocalVariable};
use crate::classfile::instruction::Local;
use crate::classfile::lines::Lines;
use crate::classfile::pool::text;
use crate::classfile::reader::Reader;

/// Whatever the compiler left out is `None`. A method with malformed code has no facts, and gets no probes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MethodFacts {
    pub first_line: Option<u32>,
    /// The line of each return instruction, in code order.
    pub return_lines: Vec<Option<u32>>,
    /// One for each parameter of the descriptor: from `MethodParameters`, or else from `LocalVariableTable`.
    pub parameter_names: Vec<Option<String>>,
    /// It, or code of its class that it calls, may change an object of the class or what that holds.
    pub may_write: bool,
    /// How many of a lambda's first parameters are the variables that it captured.
    pub captured: u8,
}

impl MethodFacts {
    pub(crate) fn of(code: &Code, lines: &Lines, may_write: bool, captured: u8) -> Self {
        let returns = code.instructions.iter().filter(|instruction| instruction.is_return());
        MethodFacts {
            first_line: lines.first(),
            return_lines: returns.map(|instruction| lines.at(instruction.offset)).collect(),
            parameter_names: parameter_names(code),
            may_write,
            captured,
        }
    }
}

fn parameter_names(code: &Code) -> Vec<Option<String>> {
    let pool = &code.class.pool;
    let parameters: Vec<_> = Local::of_parameters(code.method.descriptor, code.method.is_static()).collect();
    // A list that leaves out implicit parameters cannot be lined up with the descriptor.
    let declared = code.method.parameters.and_then(declared_name_indexes).filter(|list| list.len() == parameters.len());
    let tables = code.attributes_named(b"LocalVariableTable").flat_map(LocalVariable::parse_table);
    let variables: Vec<_> = tables.flatten().collect();

    let declared_name = |position: usize| pool.utf8(declared.as_ref()?[position]).ok();
    // The earliest scope, not only one from offset 0: another agent may have put its own code there.
    let variable_name = |descriptor, slot| {
        let first = variables.iter().filter(|variable| variable.slot == slot).min_by_key(|variable| variable.start)?;
        pool.utf8(first.name_index).ok().filter(|_| pool.utf8(first.descriptor_index) == Ok(descriptor))
    };
    parameters
        .iter()
        .enumerate()
        .map(|(position, &(descriptor, local))| {
            declared_name(position).or_else(|| variable_name(descriptor, local.slot))
        })
        .map(|name| name.map(|name| text(name).into_owned()))
        .collect()
}

/// JVMS 4.7.24. A parameter without a name has index 0.
fn declared_name_indexes(method_parameters: &[u8]) -> Option<Vec<u16>> {
    let mut reader = Reader::new(method_parameters);
    (0..reader.u8().ok()?).map(|_| reader.u32().ok().map(|name_and_flags| (name_and_flags >> 16) as u16)).collect()
}
