//! Puts entry, exit and call-site probes into the methods that a [`Policy`] chooses.

pub mod abi;
mod constructor;
pub mod facts;
mod hash_order;
mod placement;
pub mod policy;
mod surroundings;
mod templates;

use std::cell::LazyCell;

use hash_order::HashOrder;
use placement::{Site, place_probes};
use precedent_trace::Reads;
use surroundings::Surroundings;
use templates::{ProbeIndexes, Templates};

use crate::classfile::code::Code;
use crate::classfile::lines::Lines;
use crate::classfile::opcode::{INVOKEINTERFACE, INVOKESPECIAL, INVOKESTATIC, INVOKEVIRTUAL};
use crate::classfile::pool::text;
use crate::edit::ClassEditor;
use crate::program::{call_sites, captured};
use crate::survey::Survey;
use crate::{Border, Class, Invocation, InvokeKind, Malformed, Method, MethodFacts, Policy, SkipReason};

#[derive(Debug, Default)]
pub struct Rewritten {
    /// The new class file, or `None` if nothing changed.
    pub bytes: Option<Vec<u8>>,
    /// Methods that the policy chose, but that were left as they were.
    pub skipped: Vec<Skipped>,
    /// Methods that got their entry and exit probes, but had no room for call-site marks or for the probes of reads.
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
    let (survey, lambdas) = (LazyCell::new(|| Survey::of(class)), LazyCell::new(|| call_sites(class)));
    for (index, method) in class.methods().iter().enumerate().filter(|(_, method)| method.code.is_some()) {
        let named = |reason| Skipped { name: method.name().into(), descriptor: method.descriptor().into(), reason };
        let context = Context {
            is_in_hash_order: &|offset| hash_order.covers(index, offset),
            facts: &|code, lines| MethodFacts::of(code, lines, survey.may_write(index), captured(&lambdas, method)),
            reads: &|| survey.reads(index),
        };
        match prober.probe(class, method, context, policy) {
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

/// What the rest of its class says of a method. Each answer is worked out only when it is asked for.
struct Context<'c> {
    is_in_hash_order: &'c dyn Fn(u32) -> bool,
    facts: &'c dyn Fn(&Code, &Lines) -> MethodFacts,
    reads: &'c dyn Fn() -> Vec<(usize, Reads)>,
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
        context: Context,
        policy: &mut impl Policy,
    ) -> Result<Outcome, SkipReason> {
        let decoded = LazyCell::new(|| Code::parse(class, method).and_then(|code| Ok((Lines::of(&code)?, code))));
        let facts = || decoded.as_ref().map(|(lines, code)| (context.facts)(code, lines)).unwrap_or_default();
        let border = policy.border(method, &facts);
        let marks_sites = policy.marks_sites(method);
        if border.is_none() && !marks_sites && !policy.notes_reads(method) && !policy.notes_settings(method) {
            return Ok(Outcome::AsAsked);
        }
        let (lines, code) = decoded.as_ref().map_err(|malformed| *malformed)?;
        let sites = if marks_sites { choose_sites(code, lines, context.is_in_hash_order, policy)? } else { Vec::new() };
        let surroundings = Surroundings::of(code, context.reads, policy);
        let is_wanted = border.is_some() || !sites.is_empty();
        if !is_wanted && !surroundings.needs_probes() {
            return Ok(Outcome::AsAsked);
        }
        let Err(reason) = self.attempt(code, border, &sites, &surroundings) else { return Ok(Outcome::AsAsked) };
        // Without room for all, the marks go first, and the border's probes last.
        let none = Surroundings::default();
        let fits = border.is_some() && !sites.is_empty() && self.attempt(code, border, &[], &surroundings).is_ok()
            || is_wanted && self.attempt(code, border, if border.is_some() { &[] } else { &sites }, &none).is_ok();
        if fits { Ok(Outcome::Unmarked(reason)) } else { Err(reason) }
    }

    fn attempt(
        &mut self,
        code: &Code<'_, 'a>,
        border: Option<Border>,
        sites: &[Site],
        surroundings: &Surroundings,
    ) -> Result<(), SkipReason> {
        self.editor
            .edit(code, |pool| {
                place_probes(code, border, sites, surroundings, Templates::new(code, pool, &mut self.indexes)?)
            })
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
