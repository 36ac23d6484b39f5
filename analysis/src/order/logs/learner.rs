//! Learns from logs.

use precedent_trace::log::Log;
use rustc_hash::FxHashMap;

use super::LogModel;
use super::events::{Events, Part};
use super::flows::Flows;
use crate::Model;
use crate::order::files::SequenceCollector;
use crate::order::tallies::TallyLearner;
use crate::order::{Names, TooVaried};

pub fn learn_log(log: &Log) -> Result<Model, TooVaried> {
    let mut names = Names::default();
    let events = Events::new(log, &mut names);
    let (mut order, mut tallies) = (SequenceCollector::default(), TallyLearner::default());
    let mut parts: FxHashMap<Part, SequenceCollector> = FxHashMap::default();
    (0..log.kinds.len() as u32).filter_map(|kind| events.of_kind(kind)).for_each(|event| tallies.mention(event));
    for scenario in log.scenarios.iter().filter(|scenario| !scenario.is_leftover && !events.is_cut(scenario)) {
        let whole = events.whole(scenario, |_| true);
        order.observe(&whole.events)?;
        tallies.observe(&whole.events);
        for (part, strand) in events.parts(scenario, &whole, &mut names) {
            parts.entry(part).or_default().observe(&strand.events)?;
        }
    }
    let logs = LogModel {
        events: log.kinds.iter().filter_map(|kind| Some((kind.template.clone()?, kind.exception.clone()))).collect(),
        parts: parts.into_iter().map(|(part, order)| (part.name(&names), order.finish(&names))).collect(),
        flows: Flows::learn(log, &events, &names),
    };
    let runs = log.scenarios.iter().filter(|scenario| !scenario.is_leftover).count() as u64;
    Ok(Model { runs, sequences: order.finish(&names), tallies: tallies.finish(&names), logs, ..Model::default() })
}
