//! Collects the departures that checkers report, counting repeats.

use precedent_trace::{Call, Definitions, MethodId, ScenarioId, SiteId};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Finding, FindingKind, MethodKey, Place};

#[derive(Default)]
pub(crate) struct FindingLog {
    findings: Vec<Finding>,
    /// Each finding's index, and the scenario in which it last occurred.
    known: FxHashMap<(MethodId, FindingKind, u64), (usize, ScenarioId)>,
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
        let mut is_new = false;
        let (index, scenario) = self.known.entry((occurrence.method, kind, subject)).or_insert_with(|| {
            is_new = true;
            self.findings.push(new_finding(definitions, occurrence, kind, subject, describe()));
            (self.findings.len() - 1, occurrence.scenario)
        });
        let finding = &mut self.findings[*index];
        finding.count += 1;
        if is_new || *scenario != occurrence.scenario {
            *scenario = occurrence.scenario;
            finding.scenarios.insert(definitions[occurrence.scenario].clone());
        }
        finding
    }

    /// In the order of discovery.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

fn new_finding(
    definitions: &Definitions,
    occurrence: Occurrence,
    kind: FindingKind,
    subject: u64,
    description: Description,
) -> Finding {
    let method = &definitions[occurrence.method];
    let key = MethodKey::from(method);
    let identity = format!("{key}{} {} {subject}", key.descriptor, serde_json::json!(kind));
    let place = occurrence.site.map(|site| &definitions[site]).map(|site| Place {
        caller: Some(format!("{}.{}", site.class, site.method)),
        file: site.file.as_deref().map(str::to_owned),
        line: site.line,
    });
    let summary = format!("{}.{} {}", crate::method_key::simple_name(&key.class), key.name, description.summary);
    let finding = Finding::new(xxh3_64(identity.as_bytes()), kind, description, place.unwrap_or_default());
    Finding { summary, method: key.to_string(), signature: key.descriptor, position: occurrence.position, ..finding }
}
