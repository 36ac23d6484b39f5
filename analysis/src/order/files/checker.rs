//! Checks a file's sequences.

use super::{Case, Gathered, OrderJudge, TallyJudge, Trust};
use crate::accepting::Deltas;
use crate::order::{Names, Symbol};
use crate::{Finding, Model, Place};

pub struct SequenceChecker<'model> {
    order: Option<OrderJudge<'model>>,
    tallies: Option<TallyJudge>,
    gathered: Gathered,
}

impl<'model> SequenceChecker<'model> {
    pub fn new(model: &'model Model, names: &mut Names) -> SequenceChecker<'model> {
        let trust = Trust::of(model);
        SequenceChecker {
            order: OrderJudge::new(model, trust, &model.sequences, names),
            tallies: trust.is_interleaved.then(|| TallyJudge::new(model, names)),
            gathered: Gathered::default(),
        }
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
        let departures = self.order.as_mut().and_then(|judge| judge.judge(&case, names, &mut self.gathered));
        let found = departures.or_else(|| Some(self.tallies.as_mut()?.judge(&case, names, &mut self.gathered)));
        found.into_iter().flatten().for_each(|index| self.gathered.count(index, &scenario()));
    }

    /// The surest first, and of those the most widespread.
    pub fn finish(self) -> (Vec<Finding>, Deltas) {
        let Gathered { mut findings, deltas, .. } = self.gathered;
        let confidence = |finding: &Finding| finding.explanation.as_ref().map_or(0.0, |it| it.confidence);
        findings.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)).then(b.count.cmp(&a.count)));
        (findings, deltas)
    }
}
