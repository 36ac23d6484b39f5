//! Collects the departures that checkers report, counting repeats.

use precedent_trace::{Call, Definitions, MethodId, ScenarioId, SiteId};
use rustc_hash::FxHashMap;

use crate::accepting::Deltas;
use crate::{Finding, FindingKind, Place};

#[derive(Default)]
pub(crate) struct FindingLog {
    pub deltas: Deltas,
    findings: Vec<Finding>,
    /// Each finding's index.
    known: FxHashMap<(MethodId, FindingKind, u64), usize>,
    /// For each finding and scenario: the position of the first occurrence, and their number.
    sightings: FxHashMap<(usize, ScenarioId), (u64, u64)>,
    last_reported: usize,
}

/// What a finding amounts to in one scenario.
pub(crate) enum Standing {
    Alone,
    /// It follows from the finding with that index.
    Follows(usize),
    /// The scenario gave the code other input than before, which is no change of behaviour.
    Withdrawn,
}

/// Which call departed from the model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occurrence {
    pub method: MethodId,
    pub site: Option<SiteId>,
    pub scenario: ScenarioId,
    /// How many calls had ended before it.
    pub position: u64,
}

/// A departure in words.
#[derive(Clone)]
pub(crate) struct Description {
    /// Follows the method's name: "returned null".
    pub summary: String,
    pub expected: String,
    pub observed: String,
}

impl Occurrence {
    #[inline]
    pub fn of(call: &Call<'_>, position: u64) -> Occurrence {
        Occurrence { method: call.method, site: call.site, scenario: call.scenario, position }
    }
}

impl FindingLog {
    /// `subject` is a hash that tells a method's departures of one kind apart. It becomes part of the id, so it must
    /// not depend on the run. Only the first occurrence is described.
    pub fn report(
        &mut self,
        definitions: &Definitions,
        occurrence: Occurrence,
        kind: FindingKind,
        subject: u64,
        describe: impl FnOnce() -> Description,
    ) -> &mut Finding {
        self.report_with(definitions, occurrence, kind, subject, || {
            let place = occurrence.site.map(|site| &definitions[site]).map(|site| Place {
                caller: Some(format!("{}.{}", site.class, site.method)),
                file: site.file.as_deref().map(str::to_owned),
                line: site.line,
            });
            Finding::in_method(
                (&definitions[occurrence.method]).into(),
                kind,
                subject,
                describe(),
                place.unwrap_or_default(),
            )
        })
    }

    /// As [`report`](Self::report), for a finding that is not about a border call.
    pub fn report_with(
        &mut self,
        definitions: &Definitions,
        occurrence: Occurrence,
        kind: FindingKind,
        subject: u64,
        make: impl FnOnce() -> Finding,
    ) -> &mut Finding {
        let index = *self.known.entry((occurrence.method, kind, subject)).or_insert_with(|| {
            self.findings.push(Finding { position: occurrence.position, ..make() });
            self.findings.len() - 1
        });
        let finding = &mut self.findings[index];
        finding.count += 1;
        let (first, count) = self.sightings.entry((index, occurrence.scenario)).or_insert_with(|| {
            finding.scenarios.insert(definitions[occurrence.scenario].clone());
            (occurrence.position, 0)
        });
        (*first, *count, self.last_reported) = (occurrence.position.min(*first), *count + 1, index);
        finding
    }

    /// The index of the finding that [`report`](Self::report) last gave.
    pub fn last_reported(&self) -> usize {
        self.last_reported
    }

    /// `judge` is given the findings, and one's index, scenario and first position there. A finding is a consequence only
    /// if it is one in every scenario.
    pub fn settle(
        &mut self,
        definitions: &Definitions,
        judge: impl Fn(&[Finding], usize, ScenarioId, u64) -> Standing,
    ) {
        let mut sightings: Vec<_> = self.sightings.drain().collect();
        sightings.sort_unstable();
        for sightings in sightings.chunk_by(|left, right| left.0.0 == right.0.0) {
            let (mut causes, mut stands_alone) = (Vec::new(), false);
            for &((index, scenario), (position, count)) in sightings {
                match judge(&self.findings, index, scenario, position) {
                    Standing::Alone => stands_alone = true,
                    Standing::Follows(cause) => causes.push(cause),
                    Standing::Withdrawn => {
                        self.findings[index].count -= count;
                        self.findings[index].scenarios.remove(&definitions[scenario]);
                    }
                }
            }
            let (index, cause) = (sightings[0].0.0, causes.first().filter(|_| !stands_alone));
            self.findings[index].cause = cause.map(|&cause| self.findings[cause].id.clone());
            // Two models saw one change, and the remembered results may have lost step on the way.
            if let Some(Ok([effect, cause])) = cause.map(|&cause| self.findings.get_disjoint_mut([index, cause]))
                && (&effect.method, effect.kind) == (&cause.method, cause.kind)
            {
                cause.count = cause.count.max(effect.count);
            }
        }
    }

    /// In the order of discovery.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub fn findings_mut(&mut self) -> &mut [Finding] {
        &mut self.findings
    }
}
