//! Holds each call's sequence against the guards of its method's automaton.

use precedent_trace::{Call, Definitions, MethodId, Outcome, Run};

use super::enforcer::{Breaches, Enforcer};
use super::open_calls::OpenCalls;
use super::{Criterion, GuardedAutomaton, RETURN};
use crate::Model;
use crate::ambient::Ambient;
use crate::automata::Symbol;
use crate::finding_log::{FindingLog, Occurrence};
use crate::learner::entry_at;
use crate::order::Names;

pub(crate) struct GuardChecker<'model> {
    ambient: Ambient,
    open_calls: OpenCalls<Breaches>,
    enforcers: Enforcers<'model>,
}

struct Enforcers<'model> {
    model: &'model Model,
    criterion: Criterion,
    /// By method id: whether it was looked up, and what was found.
    methods: Vec<Option<Option<Box<Enforcer>>>>,
}

impl<'model> GuardChecker<'model> {
    /// `None` unless the model was learned with GK-tail.
    pub fn new(model: &'model Model, run: &Run) -> Option<Box<GuardChecker<'model>>> {
        let enforcers = Enforcers { model, criterion: Criterion::of(&model.scope)?, methods: Vec::new() };
        Some(Box::new(GuardChecker { ambient: Ambient::new(run), open_calls: OpenCalls::default(), enforcers }))
    }

    pub fn automaton(&mut self, call: &Call<'_>, names: &mut Names) -> Option<&GuardedAutomaton> {
        self.enforcers.of(call.method, call.definitions, names).map(|enforcer| &enforcer.automaton)
    }

    /// `symbol` is the call's name in the sequence of the enclosing call, if it has a firm place there.
    #[inline(never)]
    pub fn entered(&mut self, call: &Call<'_>, symbol: Option<Symbol>, names: &mut Names) {
        let mut enforcer = call.enclosing.and_then(|method| self.enforcers.of(method, call.definitions, names));
        let symbol = symbol.filter(|symbol| enforcer.as_ref().is_none_or(|it| !it.free_events.contains(symbol)));
        let Some(open) = self.open_calls.entered(call, symbol) else { return };
        open.digest(|open, position| match &mut enforcer {
            Some(enforcer) => enforcer.breaches(open, position, call.definitions, &self.ambient),
            None => Breaches::default(),
        });
    }

    #[inline(never)]
    pub fn ended(
        &mut self,
        call: &Call<'_>,
        outcome: Outcome<'_>,
        names: &mut Names,
        occurrence: Occurrence,
        log: &mut FindingLog,
    ) {
        let Some(enforcer) = self.enforcers.of(call.method, call.definitions, names) else { return };
        let Some(open) = self.open_calls.ended(call) else { return };
        // An exception may cut any sequence short.
        if let Outcome::Returned { .. } = outcome {
            open.end_with(call, names.symbol(RETURN));
        }
        enforcer.check(open, call.definitions, &self.ambient, occurrence, log);
    }
}

impl Enforcers<'_> {
    fn of(&mut self, method: MethodId, definitions: &Definitions, names: &mut Names) -> Option<&mut Enforcer> {
        let found = entry_at(&mut self.methods, method.index()).get_or_insert_with(|| {
            let key = (&definitions[method]).into();
            let automaton = self.model.methods.get(&key)?.guards.automaton(self.criterion)?;
            Some(Box::new(Enforcer::new(automaton, self.model.accepted.of_method(&key), names)))
        });
        found.as_deref_mut()
    }
}
