//! Hashes of what methods do. Lines, the order of the constant pool and agents' probes make no difference.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::agent_probes::without_agent_probes;
use crate::classfile::instruction::{Instruction, SwitchWord};
use crate::classfile::opcode::{INVOKEINTERFACE, INVOKEVIRTUAL, LDC, LDC_W};
use crate::classfile::pool::Constant;
use crate::{Class, Malformed, Method, access};

/// How deep a getter's helpers count.
const HELPER_DEPTH: u8 = 2;

/// With its name, less any number that the compiler gave it. 0 for a method without code.
pub fn code_hash<'a>(class: &Class<'a>, method: &Method<'a>) -> u32 {
    let name: Vec<u8> = method.name.iter().copied().filter(|letter| !letter.is_ascii_digit()).collect();
    hash_with_helpers(class, method, 0).map_or(0, |hash| xxh3_64_with_seed(&name, hash) as u32)
}

/// By name, for each instance method that takes nothing and returns something. Its helpers in the class count too.
pub fn getter_hashes(class: &Class<'_>) -> BTreeMap<String, u32> {
    let is_getter = |method: &&Method| {
        let is_plain = !method.is_static() && method.access & (access::SYNTHETIC | access::PRIVATE) == 0;
        is_plain && method.descriptor.starts_with(b"()") && method.descriptor != b"()V"
    };
    let hashed =
        |method| Some((Method::name(method).into_owned(), hash_with_helpers(class, method, HELPER_DEPTH).ok()? as u32));
    class.methods().iter().filter(is_getter).filter_map(hashed).collect()
}

fn hash_with_helpers<'a>(class: &Class<'a>, method: &Method<'a>, depth: u8) -> Result<u64, Malformed> {
    let instructions = without_agent_probes(class.bytecodes(method)?, &class.pool)?;
    let (pool, mut essence) = (&class.pool, Vec::with_capacity(16 * instructions.len()));
    let index_of = |offset: u32| instructions.partition_point(|each: &Instruction| each.offset < offset) as u32;
    for instruction in &instructions {
        essence.push(if instruction.opcode == LDC_W { LDC } else { instruction.opcode });
        instruction.targets().for_each(|target| essence.extend(index_of(target).to_le_bytes()));
        for word in instruction.switch_words() {
            if let SwitchWord::Plain(key) = word {
                essence.extend(key.to_le_bytes());
            }
        }
        let index = instruction.pool_index();
        if index == 0 {
            essence.extend(if instruction.targets().next().is_none() { instruction.bytes } else { &[] });
        } else if let Ok(member) = pool.member(index) {
            // The compiler numbers anonymous classes and accessors through the class.
            [member.class, member.name]
                .iter()
                .flat_map(|name| name.split(u8::is_ascii_digit))
                .for_each(|part| essence.extend(part));
            let is_helper = |own: &&Method| {
                (class.name, own.name, own.descriptor) == (member.class, member.name, member.descriptor)
            };
            let calls = depth > 0 && matches!(instruction.opcode, INVOKEVIRTUAL..=INVOKEINTERFACE);
            if let Some(helper) = class.methods().iter().filter(|_| calls).find(is_helper) {
                essence.extend(hash_with_helpers(class, helper, depth - 1).unwrap_or(0).to_le_bytes());
            }
        } else if let Ok(name) = pool.class_name(index).or_else(|_| pool.dynamic(index).map(|(name, _)| name)) {
            name.split(u8::is_ascii_digit).for_each(|part| essence.extend(part));
        } else if let Ok(constant) = pool.constant(index) {
            match constant {
                Constant::Bits(bits) => essence.extend(bits.to_le_bytes()),
                Constant::Text(text) => essence.extend(text),
                Constant::Class => {}
            }
        }
    }
    Ok(xxh3_64(&essence))
}
