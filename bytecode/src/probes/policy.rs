//! The questions that the rewriter asks of its caller.

use std::borrow::Cow;

use crate::{Method, MethodFacts};

/// Chooses what to probe, and supplies the ids that the probes pass on.
pub trait Policy {
    /// `Some` gives the method entry and exit probes. Asked once for each method that has code.
    /// `facts` decodes the code, so a refusal that does not call it is cheap.
    fn border(&mut self, method: &Method, facts: &dyn Fn() -> MethodFacts) -> Option<Border>;

    /// Whether to ask [`site`](Self::site) about the method's calls.
    fn marks_sites(&self, method: &Method) -> bool;

    /// `Some` marks the call with that id. Asked once for each invoke instruction but `invokedynamic`, in code order.
    fn site(&mut self, caller: &Method, call: &Invocation) -> Option<i32>;

    /// Whether the method is to report that it reads clocks, files, static fields and the like.
    fn notes_reads(&self, _method: &Method) -> bool {
        false
    }

    /// Whether the method is to report that it ran at all, as [`Reads::REWRITTEN`](precedent_trace::Reads::REWRITTEN).
    fn is_rewritten(&self, _code_hash: &dyn Fn() -> u32) -> bool {
        false
    }

    /// Whether the method is to report that it sets the default time zone or locale, or a system property.
    fn notes_settings(&self, _method: &Method) -> bool {
        false
    }
}

/// The ids of a method that may be called across a component's border.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Border {
    pub component: i32,
    pub method: i32,
}

/// An invoke instruction.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invocation<'a> {
    pub kind: InvokeKind,
    /// The class that the instruction names, in internal form. It may only inherit the method.
    pub owner: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub line: Option<u32>,
    /// It may run once for each element of a set or map.
    pub is_in_hash_order: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InvokeKind {
    Virtual,
    Interface,
    Static,
    Special,
}
