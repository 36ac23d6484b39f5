//! Learns from logs.

use std::collections::BTreeMap;

use precedent_trace::log::{Log, Scenario};
use rustc_hash::FxHashMap;

use super::LogModel;
use super::events::{Events, Part};
use super::flows::Flows;
use crate::Model;
use crate::order::files::SequenceCollector;
use crate::order::tallies::TallyLearner;
use crate::order::{Names, SequenceModel, TooVaried};

pub fn learn_log(log: &Log) -> Result<Model, TooVaried> {
    let mut names = Names::default();
    let events = Events::new(log, &mut names);
    let (whole, parts) = std::thread::scope(|scope| {
        let parts = scope.spawn(|| learn_parts(log, &events, names.clone()));
        (learn_whole(log, &events, &names), parts.join().expect("learning does not panic"))
    });
    let mut model = whole?;
    model.logs.parts = parts?;
    Ok(model)
}

fn learn_whole(log: &Log, events: &Events, names: &Names) -> Result<Model, TooVaried> {
    let (mut order, mut tallies) = (SequenceCollector::default(), TallyLearner::default());
    events.all().for_each(|event| tallies.mention(event));
    for scenario in complete(log, events) {
        let whole = events.whole(scenario, |_| true);
        order.observe(&whole.events)?;
        tallies.observe(&whole.events);
    }
    let logs = LogModel {
        events: log.kinds.iter().filter_map(|kind| Some((kind.template.clone()?, kind.exception.clone()))).collect(),
        parts: BTreeMap::new(),
        flows: Flows::learn(log, events, names),
    };
    let runs = log.scenarios.iter().filter(|scenario| !scenario.is_leftover).count() as u64;
    Ok(Model { runs, sequences: order.finish(names), tallies: tallies.finish(names), logs, ..Model::default() })
}

fn learn_parts(log: &Log, events: &Events, mut names: Names) -> Result<BTreeMap<String, SequenceModel>, TooVaried> {
    let mut parts: FxHashMap<Part, SequenceCollector> = FxHashMap::default();
    for scenario in complete(log, events) {
        for (part, strand) in events.parts(scenario, |_| true, &mut names) {
            parts.entry(part).or_default().observe(&strand.events)?;
        }
    }
    Ok(parts.into_iter().map(|(part, order)| (part.name(&names), order.finish(&names))).collect())
}

fn complete<'a>(log: &'a Log, events: &Events) -> impl Iterator<Item = &'a Scenario> {
    log.scenarios.iter().filter(|scenario| !scenario.is_leftover && !events.is_cut(scenario))
}
