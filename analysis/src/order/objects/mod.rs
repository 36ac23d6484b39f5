//! Object protocols: the order in which an object's own methods are called.

mod lives;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use precedent_trace::{Call, Definitions, Run, ScenarioId};

use self::lives::{Company, Lives};
use super::departure::Explainer;
use super::model::Ended;
use super::steps::settled;
use super::{Allowances, OrderModel, Technique};
use crate::accepting::Owner;
use crate::finding_log::FindingLog;
use crate::method_key::simple_name;
use crate::{FindingKind, Model};

/// `None` for an imported trace, which does not count an object's calls, and for a run that leaves some out.
pub(crate) struct ObjectLearner(Option<Lives>);

pub(crate) struct ObjectChecker(Option<Lives>);

impl ObjectLearner {
    pub fn new(run: &Run) -> ObjectLearner {
        ObjectLearner((run.is_of_a_jvm() && !run.is_partial).then(Lives::default))
    }

    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>) {
        self.0.iter_mut().for_each(|lives| lives.entered(call, 0));
    }

    /// By class.
    pub fn finish(
        self,
        definitions: &Definitions,
        is_good: impl Fn(ScenarioId) -> bool,
    ) -> BTreeMap<String, OrderModel> {
        let (mut lives, mut models) = (self.0.unwrap_or_default(), BTreeMap::<_, OrderModel>::new());
        for (fate, count, _) in lives.finish().into_iter().filter(|(fate, ..)| is_good(fate.scenario)) {
            let model = models.entry(definitions[fate.shape].class.clone()).or_default();
            match fate.company {
                Company::Disorderly => model.make_irregular(),
                _ => {
                    model.add_steps(&lives.trees[fate.shape.index()].steps(fate.node), count, &lives.names, definitions)
                }
            }
        }
        models
    }
}

impl ObjectChecker {
    pub fn new(model: &Model) -> ObjectChecker {
        let has_order = model.objects.values().any(|order| order.sequences().next().is_some());
        ObjectChecker(has_order.then(Lives::default))
    }

    #[inline(always)]
    pub fn entered(&mut self, call: &Call<'_>, position: u64) {
        self.0.iter_mut().for_each(|lives| lives.entered(call, position));
    }

    /// For the end of the run. If the JVM was killed, no object's life is known to be over.
    pub fn finish(&mut self, model: &Model, definitions: &Definitions, log: &mut FindingLog) {
        let Some(mut lives) = self.0.take() else { return };
        let technique = Technique::for_objects(&model.scope);
        let (mut automata, mut explainer) = (BTreeMap::new(), Explainer::default());
        for (fate, count, last) in lives.finish() {
            let class = &definitions[fate.shape].class;
            let Some(order) = model.objects.get(class).filter(|_| fate.company != Company::Disorderly) else {
                continue;
            };
            let enforced = || {
                let allowances = Allowances::new(model, Owner::Objects(class.clone()), &mut lives.names);
                order.enforced(Ended::Normally, technique, &mut lives.names).map(|automaton| (automaton, allowances))
            };
            let Some((automaton, allowances)) = automata.entry(class).or_insert_with(enforced) else { continue };
            let (steps, firsts): (Vec<_>, Vec<_>) = lives.trees[fate.shape.index()].path(fate.node).into_iter().unzip();
            let sequence = settled(&steps, &lives.names, definitions);
            let called: BTreeSet<&str> = sequence.iter().map(|&symbol| lives.names.name(symbol)).collect();
            let has_usual_calls =
                || order.sequences().any(|(usual, _)| called == usual.iter().map(String::as_str).collect());
            // Which of two threads came first may be chance.
            if fate.company == Company::HandedOn && has_usual_calls() {
                continue;
            }
            let is_over = !fate.is_cut_short && definitions.lingering().is_some() && !runs_in_background(model, class);
            let shown = |symbol| format!("{}.{}", simple_name(class), lives.names.name(symbol));
            let departures =
                allowances.departures(&sequence, &lives.names, |events| explainer.departures(automaton, events, shown));
            for departure in departures.iter().filter(|each| is_over || !each.is_early_end()) {
                let mut occurrence = firsts.get(departure.position).copied().unwrap_or(last);
                occurrence.scenario = fate.scenario;
                for _ in 0..count {
                    departure.report(FindingKind::Protocol, definitions, occurrence, log, String::new);
                }
            }
        }
    }
}

/// The exit may then catch one of its objects half way.
fn runs_in_background(model: &Model, class: &str) -> bool {
    model.methods_of(class).any(|method| method.endings.is_background)
}
