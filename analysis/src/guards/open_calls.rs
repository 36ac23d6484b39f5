//! Keeps, for each open call, its arguments and those of the calls that it has made. Which sequence they belong to is
//! known only when it ends.

use std::ops::Range;

use precedent_trace::{Call, Method, MethodId, Slots, ValueStore};

use super::model::MAX_LENGTH;
use crate::automata::Symbol;
use crate::invariants::guard::{MAX_ARGUMENTS, Sample};
use crate::learner::{entry_at, is_modelled};
use crate::order::{CALL_ROUNDS, surplus};

/// A call that holds more samples and values than this digests them.
const MAX_HELD: usize = 16_384;

/// What is left of samples that were let go. Its size must not depend on how many they were.
pub(super) trait Digest: Default {
    fn add(&mut self, later: Self);
}

#[derive(Default)]
pub(super) struct OpenCalls<D> {
    /// By lane and nesting. The calls that have ended leave their memory to the next.
    lanes: Vec<Vec<OpenCall<D>>>,
}

#[derive(Default)]
pub(super) struct OpenCall<D> {
    /// Loop-compressed. The rounds that were dropped left their samples to the last one that was kept.
    pub sequence: Vec<Symbol>,
    steps: Vec<Step<D>>,
    is_followed: bool,
    own: Arguments,
    passed: Arguments,
    samples: usize,
}

#[derive(Default)]
struct Step<D> {
    /// The method that was called, and where its arguments are.
    samples: Vec<(MethodId, Range<usize>)>,
    digest: D,
}

#[derive(Default)]
struct Arguments {
    store: ValueStore,
    roots: Vec<u32>,
}

impl<D: Digest> OpenCalls<D> {
    /// `symbol` is the call's name in the sequence of the enclosing call, if it has a firm place there. Returns the enclosing
    /// call if it is time to [digest](OpenCall::digest) its samples.
    pub fn entered(&mut self, call: &Call<'_>, symbol: Option<Symbol>) -> Option<&mut OpenCall<D>> {
        let lane = entry_at(&mut self.lanes, call.lane);
        entry_at(lane, call.nesting).begin(call);
        let enclosing = &mut lane[call.nesting.checked_sub(1)?];
        enclosing.append(call, symbol?);
        (enclosing.samples + enclosing.passed.store.position() as usize > MAX_HELD).then_some(enclosing)
    }

    /// `None` if the method has no model of its own.
    pub fn ended(&mut self, call: &Call<'_>) -> Option<&mut OpenCall<D>> {
        self.lanes.get_mut(call.lane)?.get_mut(call.nesting).filter(|open| open.is_followed)
    }
}

impl<D: Digest> OpenCall<D> {
    /// Adds a step for the call's own end, whose one sample has only its own arguments.
    pub fn end_with(&mut self, call: &Call<'_>, symbol: Symbol) {
        self.sequence.push(symbol);
        self.steps.push(Step { samples: vec![(call.method, 0..0)], digest: D::default() });
    }

    /// The samples that are still held at a position, each with the method that was called.
    pub fn samples(&self, position: usize) -> impl Iterator<Item = (MethodId, Sample<'_>)> {
        let own = Slots::new(&self.own.store, &self.own.roots);
        self.steps[position].samples.iter().map(move |(method, roots)| {
            (*method, Sample { own, passed: Slots::new(&self.passed.store, &self.passed.roots[roots.clone()]) })
        })
    }

    pub fn digest_at(&mut self, position: usize) -> &mut D {
        &mut self.steps[position].digest
    }

    /// Replaces the samples at each position with what `digest_of` makes of them.
    pub fn digest(&mut self, mut digest_of: impl FnMut(&OpenCall<D>, usize) -> D) {
        for position in 0..self.steps.len() {
            let digest = digest_of(self, position);
            self.steps[position].digest.add(digest);
            self.steps[position].samples = Vec::new();
        }
        self.passed.clear();
        self.samples = 0;
    }

    fn begin(&mut self, call: &Call<'_>) {
        self.sequence.clear();
        self.steps.clear();
        self.own.clear();
        self.passed.clear();
        self.samples = 0;
        self.is_followed = is_modelled(&call.definitions[call.method]);
        if self.is_followed {
            self.own.copy(call);
        }
    }

    fn append(&mut self, call: &Call<'_>, symbol: Symbol) {
        if !self.is_followed || self.sequence.len() > MAX_LENGTH {
            return;
        }
        self.sequence.push(symbol);
        self.steps.push(Step { samples: vec![(call.method, self.passed.copy(call))], digest: D::default() });
        self.samples += 1;
        let period = surplus(&self.sequence, CALL_ROUNDS);
        let length = self.sequence.len() - period;
        let (kept, dropped) = self.steps.split_at_mut(length);
        for (kept, dropped) in kept[length - period..].iter_mut().zip(dropped) {
            kept.samples.append(&mut dropped.samples);
            kept.digest.add(std::mem::take(&mut dropped.digest));
        }
        self.sequence.truncate(length);
        self.steps.truncate(length);
    }
}

impl Arguments {
    fn copy(&mut self, call: &Call<'_>) -> Range<usize> {
        let start = self.roots.len();
        let arguments = call.entry.iter().skip(call.definitions[call.method].has_receiver().into());
        self.roots.extend(arguments.take(MAX_ARGUMENTS).map(|value| self.store.push_copy(value)));
        start..self.roots.len()
    }

    fn clear(&mut self) {
        self.store.clear();
        self.roots.clear();
    }
}

/// Those of the arguments that a sample has.
pub(super) fn argument_names(method: &Method) -> Vec<String> {
    method.parameters.iter().take(MAX_ARGUMENTS).map(|parameter| parameter.name.clone()).collect()
}
