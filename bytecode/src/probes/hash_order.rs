//! Finds the code that may run once for each element of a set or map, in an order that hashes decide.

use std::ops::Range;

use crate::classfile::code::Code;
use crate::classfile::opcode::{INVOKEINTERFACE, INVOKEVIRTUAL};
use crate::{Class, Method};

const UNORDERED: [&[u8]; 11] = [
    b"java/lang/Iterable",
    b"java/util/Collection",
    b"java/util/HashMap",
    b"java/util/HashSet",
    b"java/util/Hashtable",
    b"java/util/IdentityHashMap",
    b"java/util/Map",
    b"java/util/Set",
    b"java/util/WeakHashMap",
    b"java/util/concurrent/ConcurrentHashMap",
    b"java/util/concurrent/ConcurrentMap",
];

const TRAVERSALS: [&[u8]; 10] = [
    b"elements",
    b"entrySet",
    b"forEach",
    b"iterator",
    b"keySet",
    b"keys",
    b"parallelStream",
    b"stream",
    b"toArray",
    b"values",
];

/// The loops and lambdas of each method that traverses such a collection, and the methods of the class that they call.
#[derive(Default)]
pub(super) struct HashOrder {
    /// Code offsets, by the method's position in the class.
    regions: Vec<Vec<Range<u32>>>,
}

const WHOLE: Range<u32> = 0..u32::MAX;

impl HashOrder {
    pub fn of(class: &Class<'_>) -> HashOrder {
        if !class.pool.class_names().any(|name| UNORDERED.contains(&name) || name == b"java/util/ArrayList") {
            return HashOrder::default();
        }
        let methods = class.methods();
        let codes: Vec<Option<Code>> = methods.iter().map(|method| Code::parse(class, method).ok()).collect();
        let mut regions = vec![Vec::new(); methods.len()];
        let mut pending: Vec<(usize, Range<u32>)> = Vec::new();
        for (index, code) in codes.iter().enumerate() {
            let Some(code) = code.as_ref().filter(|code| traverses(code)) else { continue };
            pending.extend(loops(code).map(|body| (index, body)));
            let lambdas = methods.iter().enumerate().filter(|(_, other)| other.is_lambda_of(code.method));
            pending.extend(lambdas.map(|(lambda, _)| (lambda, WHOLE)));
        }
        while let Some((index, region)) = pending.pop() {
            let Some(code) = codes[index].as_ref().filter(|_| !regions[index].contains(&WHOLE)) else { continue };
            let inside = &code.instructions[code.index_from(region.start)..code.index_from(region.end)];
            let calls = inside.iter().filter(|each| matches!(each.opcode, INVOKEVIRTUAL..=INVOKEINTERFACE));
            for callee in calls.filter_map(|call| class.pool.member(call.pool_index()).ok()) {
                let is_callee = |own: &Method| (own.name, own.descriptor) == (callee.name, callee.descriptor);
                let own = (callee.class == class.name).then(|| methods.iter().position(is_callee)).flatten();
                pending.extend(own.map(|own| (own, WHOLE)));
            }
            regions[index].push(region);
        }
        HashOrder { regions }
    }

    pub fn covers(&self, method: usize, offset: u32) -> bool {
        self.regions.get(method).is_some_and(|regions| regions.iter().any(|region| region.contains(&offset)))
    }
}

/// A list that is copied from a collection has that one's order.
fn traverses(code: &Code) -> bool {
    let calls = code.instructions.iter().filter(|each| matches!(each.opcode, INVOKEVIRTUAL..=INVOKEINTERFACE));
    calls.filter_map(|call| code.class.pool.member(call.pool_index()).ok()).any(|callee| {
        let is_copy = callee.name == b"<init>" && callee.descriptor == b"(Ljava/util/Collection;)V";
        is_copy || TRAVERSALS.contains(&callee.name) && UNORDERED.contains(&callee.class)
    })
}

fn loops(code: &Code) -> impl Iterator<Item = Range<u32>> {
    let backward = code.instructions.iter().filter_map(|each| Some((each, each.jump().filter(|&jump| jump < 0)?)));
    backward.map(|(instruction, jump)| instruction.target(jump)..instruction.offset)
}
