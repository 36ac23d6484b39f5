//! The table in which the shim looks up what to record for a method. The shim's `Plan` reads its words.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use memmap2::{MmapOptions, MmapRaw};
use precedent_options::Scope;
use precedent_trace::{Method, MethodKind, Primitive};

/// Only the pages that are used take memory.
pub const MAX_METHODS: usize = 1 << 22;

/// The primitive arguments from this one on share a bit, so they are masked all or none.
pub const SECRET_PRIMITIVES: usize = 14;

pub struct Plans(MmapRaw);

impl Plans {
    pub fn new() -> io::Result<Plans> {
        Ok(Plans(MmapOptions::new().len(MAX_METHODS * size_of::<u64>()).map_anon()?.into()))
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    /// `component` is 0 for a callback, whose receiver only a trace shows.
    pub fn set(&self, id: u32, method: &Method, component: u32, scope: &Scope, is_traced: bool) -> Result<()> {
        ensure!((id as usize) < MAX_METHODS, "more than {MAX_METHODS} methods are in scope; narrow it");
        let flags = u64::from(method.has_values) << 5
            | u64::from(scope.has_collections) << 6
            | u64::from(method.kind == MethodKind::Initializer) << 7
            | u64::from(method.kind == MethodKind::Instance) << 8
            | u64::from(method.kind == MethodKind::Constructor) << 9
            | u64::from(component == 0 && method.has_receiver() && !is_traced) << 10;
        let depth = u64::from(scope.depth(method.component.as_deref()));
        // SAFETY: the word is aligned and inside the mapping, and no other Rust code accesses it.
        let word = unsafe { AtomicU64::from_ptr(self.0.as_mut_ptr().cast::<u64>().add(id as usize)) };
        word.store(secret_bits(method) | u64::from(component) << 11 | flags | depth, Ordering::Release);
        Ok(())
    }
}

/// References and primitives are counted apart, and the last bit of each stands for all later ones too.
fn secret_bits(method: &Method) -> u64 {
    let (mut references, mut primitives) = (usize::from(method.has_receiver()), 0);
    let mut bits = u64::from(method.has_secret_result) << 63;
    for parameter in &method.parameters {
        let is_primitive = Primitive::from_descriptor(&parameter.descriptor).is_some();
        let bit = if is_primitive { 48 + primitives.min(SECRET_PRIMITIVES) } else { 32 + references.min(15) };
        bits |= u64::from(parameter.is_secret) << bit;
        *(if is_primitive { &mut primitives } else { &mut references }) += 1;
    }
    bits
}
