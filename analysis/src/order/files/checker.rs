//! Checks a file's sequences.

use super::{Case, Gathered, OrderJudge, TallyJudge};
use crate::accepting::Deltas;
use crate::order::{Names, Symbol, Technique};
use crate::{Finding, Model, Place};

/// It takes this many sequences to show that they interleave.
const MIN_SEQUENCES: u64 = 500;
const MIN_ORDERS_OF_ONE_COUNT: usize = 4;
const MAX_FALSE_ALARMS: f64 = 0.002;

pub struct SequenceChecker<'model> {
    judge: Judge<'model>,
    gathered: Gathered,
}

enum Judge<'model> {
    Order(Box<OrderJudge<'model>>),
    Tallies(Box<TallyJudge>),
}

impl Model {
    /// Whether the same events came in many orders, and more are to be expected.
    pub(in crate::order) fn is_interleaved(&self) -> bool {
        let is_shuffled = |counts: usize| self.sequences.variety() >= MIN_ORDERS_OF_ONE_COUNT * counts;
        let rate = || self.sequences.false_alarm_rate(Technique::for_sequences(&self.scope));
        self.runs >= MIN_SEQUENCES && self.tallies.variety().is_some_and(is_shuffled) && rate() > MAX_FALSE_ALARMS
    }
}

impl<'model> SequenceChecker<'model> {
    pub fn new(model: &'model Model, names: &mut Names) -> SequenceChecker<'model> {
        let judge = match model.is_interleaved() {
            true => Judge::Tallies(Box::new(TallyJudge::new(model, names))),
            false => Judge::Order(Box::new(OrderJudge::new(model, &model.sequences, names))),
        };
        SequenceChecker { judge, gathered: Gathered::default() }
    }

    #[inline]
    pub fn observe(
        &mut self,
        events: &[Symbol],
        names: &Names,
        scenario: impl Fn() -> String,
        place: impl Fn() -> Place,
    ) {
        let case = Case { events, is_cut: false, place: &|_| place() };
        let found = match &mut self.judge {
            Judge::Order(judge) => judge.judge(&case, names, &mut self.gathered).unwrap_or_default(),
            Judge::Tallies(judge) => judge.judge(&case, names, &mut self.gathered),
        };
        found.into_iter().for_each(|index| self.gathered.count(index, &scenario()));
    }

    /// The surest first, and of those the most widespread.
    pub fn finish(self) -> (Vec<Finding>, Deltas) {
        let Gathered { mut findings, deltas, .. } = self.gathered;
        let confidence = |finding: &Finding| finding.explanation.as_ref().map_or(0.0, |it| it.confidence);
        findings.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)).then(b.count.cmp(&a.count)));
        (findings, deltas)
    }
}
