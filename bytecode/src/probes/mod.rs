//! Puts entry, exit and call-site probes into the methods that a [`Policy`] chooses.

pub mod abi;
mod constructor;
pub mod facts;
mod hash_order;
mod placement;
pub mod policy;
mod templates;

use std::cell::LazyCell;

use hash_order::HashOrder;
use placement::{Site, place_probes};
use templates::{ProbeIndexes, Templates};

use crate::classfile::code::Code;
use crate::classfile::lines::Lines;
use crate::classfile::opcode::{INVOKEINTERFACE, INVOKESPECIAL, INVOKESTATIC, INVOKEVIRTUAL};
use crate::classfile::pool::text;
use crate::edit::ClassEditor;
use crate::{Border, Class, Invocation, InvokeKind, Malformed, Method, MethodFacts, Policy, SkipReason};

#[derive(Debug, Default)]
pub struct Rewritten {
    /// The new class file, or `None` if nothing changed.
    pub bytes: Option<Vec<u8>>,
    /// Methods that the policy chose, but that were left as they were.
    pub skipped: Vec<Skipped>,
    /// Methods that got their entry and exit probes, but had no room for call-site marks.
    pub unmarked: Vec<Skipped>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    pub name: String,
    pub descriptor: String,
    pub reason: SkipReason,
}

/// Rewrites a class. One that [is probed](Class::is_probed) already is left alone, and the policy is not asked.
pub fn insert_probes(class: &Class, policy: &mut impl Policy) -> Rewritten {
    let mut rewritten = Rewritten::default();
    if class.is_probed() {
        return rewritten;
    }
    let mut prober = Prober { editor: ClassEditor::new(class), indexes: ProbeIndexes::default() };
    let hash_order = LazyCell::new(|| HashOrder::of(class));
    for (index, method) in class.methods().iter().enumerate().filter(|(_, method)| method.code.is_some()) {
        let named = |reason| Skipped { name: method.name().into(), descriptor: method.descriptor().into(), reason };
        match prober.probe(class, method, &|offset| hash_order.covers(index, offset), policy) {
            Ok(Outcome::AsAsked) => {}
            Ok(Outcome::Unmarked(reason)) => rewritten.unmarked.push(named(reason)),
            Err(reason) => rewritten.skipped.push(named(reason)),
        }
    }
    rewritten.bytes = prober.editor.finish();
    rewritten
}

struct Prober<'c, 'a> {
    editor: ClassEditor<'c, 'a>,
    indexes: ProbeIndexes,
}

enum Outcome {
    AsAsked,
    Unmarked(SkipReason),
}

impl<'a> Prober<'_, 'a> {
    fn probe(
        &mut self,
        class: &Class<'a>,
        method: &Method<'a>,
        is_in_hash_order: &dyn Fn(u32) -> bool,
        policy: &mut impl Policy,
    ) -> Result<Outcome, SkipReason> {
        let decoded = LazyCell::new(|| Code::parse(class, method).and_then(|code| Ok((Lines::of(&code)?, code))));
        let facts = || decoded.as_ref().map(|(lines, code)| MethodFacts::of(code, lines)).unwrap_or_default();
        let border = policy.border(method, &facts);
        let marks_sites = policy.marks_sites(method);
        if border.is_none() && !marks_sites {
            return Ok(Outcome::AsAsked);
        }
        let (lines, code) = decoded.as_ref().map_err(|malformed| *malformed)?;
        let sites = if marks_sites { choose_sites(code, lines, is_in_hash_order, policy)? } else { Vec::new() };
        if border.is_none() && sites.is_empty() {
            return Ok(Outcome::AsAsked);
        }
        match self.attempt(code, border, &sites) {
            Err(reason) if border.is_some() && !sites.is_empty() => {
                self.attempt(code, border, &[]).map(|()| Outcome::Unmarked(reason))
            }
            outcome => outcome.map(|()| Outcome::AsAsked),
        }
    }

    fn attempt(&mut self, code: &Code<'_, 'a>, border: Option<Border>, sites: &[Site]) -> Result<(), SkipReason> {
        self.editor
            .edit(code, |pool| place_probes(code, border, sites, Templates::new(code, pool, &mut self.indexes)?))
            // The editor has taken back the constants of this attempt.
            .inspect_err(|_| self.indexes = ProbeIndexes::default())
    }
}

fn choose_sites(
    code: &Code,
    lines: &Lines,
    is_in_hash_order: &dyn Fn(u32) -> bool,
    policy: &mut impl Policy,
) -> Result<Vec<Site>, Malformed> {
    let mut sites = Vec::new();
    for (index, instruction) in code.instructions.iter().enumerate() {
        let kind = match instruction.opcode {
            INVOKEVIRTUAL => InvokeKind::Virtual,
            INVOKEINTERFACE => InvokeKind::Interface,
            INVOKESTATIC => InvokeKind::Static,
            INVOKESPECIAL => InvokeKind::Special,
            _ => continue,
        };
        let callee = code.class.pool.member(instruction.pool_index())?;
        let call = Invocation {
            kind,
            owner: text(callee.class),
            name: text(callee.name),
            line: lines.at(instruction.offset),
            is_in_hash_order: is_in_hash_order(instruction.offset),
        };
        sites.extend(policy.site(code.method, &call).map(|id| Site { instruction: index, id }));
    }
    Ok(sites)
}
