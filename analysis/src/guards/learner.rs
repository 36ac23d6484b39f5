//! Gathers the samples of each step of each distinct sequence: the first step of GK-tail.

use precedent_trace::{Call, Definitions, MethodId, Outcome, Run, ScenarioId};
use rustc_hash::FxHashMap;

use super::model::{MAX_LENGTH, MAX_STEPS, Step};
use super::open_calls::{Digest, OpenCall, OpenCalls, argument_names};
use super::{Criterion, GuardModel, RETURN};
use crate::Runs;
use crate::ambient::Ambient;
use crate::automata::Symbol;
use crate::invariants::guard::{SampleLearner, SlotNames};
use crate::order::{Names, THROW};

pub(crate) struct GuardLearner {
    ambient: Ambient,
    open_calls: OpenCalls<Step>,
    methods: FxHashMap<(ScenarioId, MethodId), MethodLearner>,
}

#[derive(Default)]
struct MethodLearner {
    sequences: FxHashMap<Box<[Symbol]>, Vec<StepLearner>>,
    /// Over `MAX_STEPS` once a limit was passed.
    steps: usize,
}

#[derive(Default)]
struct StepLearner {
    /// Overloads have one name in a sequence, but each has its own names for its arguments.
    callees: Vec<(MethodId, SampleLearner)>,
    digested: Step,
}

impl GuardLearner {
    /// `None` unless the run is learned with GK-tail.
    pub fn new(run: &Run) -> Option<Box<GuardLearner>> {
        Criterion::of(&run.scope)?;
        let (open_calls, methods) = Default::default();
        Some(Box::new(GuardLearner { ambient: Ambient::new(run), open_calls, methods }))
    }

    /// `symbol` is the call's name in the sequence of the enclosing call, if it has a firm place there.
    #[inline(never)]
    pub fn entered(&mut self, call: &Call<'_>, symbol: Option<Symbol>) {
        let (Some(open), Some(method)) = (self.open_calls.entered(call, symbol), call.enclosing) else { return };
        open.digest(|open, position| {
            let mut step = StepLearner::default();
            step.observe(open, position, call.definitions, &self.ambient);
            step.finish(method, call.definitions, &self.ambient)
        });
    }

    #[inline(never)]
    pub fn ended(&mut self, call: &Call<'_>, outcome: Outcome<'_>, names: &mut Names) {
        let Some(open) = self.open_calls.ended(call) else { return };
        match outcome {
            Outcome::Returned { .. } => open.end_with(call, names.symbol(RETURN)),
            Outcome::Threw(_) => open.end_with(call, names.symbol(THROW)),
            Outcome::Unfinished => return,
        }
        let method = self.methods.entry((call.scenario, call.method)).or_default();
        for (position, step) in method.steps_of(&open.sequence).iter_mut().enumerate() {
            step.observe(open, position, call.definitions, &self.ambient);
            step.digested.add(std::mem::take(open.digest_at(position)));
        }
    }

    pub fn take(
        &mut self,
        scenario: ScenarioId,
        method: MethodId,
        definitions: &Definitions,
        names: &Names,
    ) -> GuardModel {
        let (learner, mut model) =
            (self.methods.remove(&(scenario, method)).unwrap_or_default(), GuardModel::default());
        if learner.steps > MAX_STEPS {
            model.make_irregular();
        }
        for (sequence, steps) in learner.sequences {
            let sequence = sequence.iter().map(|&symbol| names.name(symbol).to_owned()).collect();
            let steps = steps.into_iter().map(|step| step.finish(method, definitions, &self.ambient)).collect();
            model.add(sequence, steps, Runs::Same);
        }
        model
    }
}

impl MethodLearner {
    /// There are none once a limit was passed.
    fn steps_of(&mut self, sequence: &[Symbol]) -> &mut [StepLearner] {
        if self.steps <= MAX_STEPS && !self.sequences.contains_key(sequence) {
            self.steps += if sequence.len() > MAX_LENGTH { MAX_STEPS + 1 } else { sequence.len() };
            self.sequences.insert(sequence.into(), sequence.iter().map(|_| StepLearner::default()).collect());
            if self.steps > MAX_STEPS {
                self.sequences = FxHashMap::default();
            }
        }
        self.sequences.get_mut(sequence).map_or(&mut [], Vec::as_mut_slice)
    }
}

impl StepLearner {
    fn observe(&mut self, open: &OpenCall<Step>, position: usize, definitions: &Definitions, ambient: &Ambient) {
        for (callee, sample) in open.samples(position) {
            let index = self.callees.iter().position(|(known, _)| *known == callee).unwrap_or_else(|| {
                self.callees.push((callee, SampleLearner::default()));
                self.callees.len() - 1
            });
            self.callees[index].1.observe(sample, definitions, ambient);
        }
    }

    fn finish(mut self, method: MethodId, definitions: &Definitions, ambient: &Ambient) -> Step {
        let own = argument_names(&definitions[method]);
        for (callee, learner) in self.callees {
            let names = argument_names(&definitions[callee]);
            let samples = learner.finish(&SlotNames::new(&own, &names), definitions, ambient);
            self.digested.add(Step { names, samples });
        }
        self.digested
    }
}
