//! Cause first: which findings, of any model, only follow from a changed result.

use precedent_trace::{Definitions, ScenarioId};
use rustc_hash::FxHashMap;

use super::rerun::Fate;
use crate::FindingKind;
use crate::finding_log::{FindingLog, Standing};

#[derive(Default)]
pub(super) struct Verdicts(FxHashMap<ScenarioId, Account>);

/// What became of one known scenario's calls. Findings are known by their index in the log.
#[derive(Default)]
pub(super) struct Account {
    pub fates: Vec<(u64, Fate)>,
    /// For each change.
    pub roots: Vec<Option<usize>>,
    /// The changed results' findings, each with the one that it followed from every time.
    pub findings: FxHashMap<usize, Option<usize>>,
    /// The position and the finding of each change that has no cause.
    pub causes: Vec<(u64, usize)>,
}

impl Account {
    pub fn note(&mut self, finding: usize, position: u64, cause: Option<usize>) {
        let known = self.findings.entry(finding).or_insert(cause);
        *known = known.and(cause).filter(|&cause| cause != finding);
        self.causes.extend(cause.is_none().then_some((position, finding)));
    }

    fn fate(&self, position: u64) -> Option<Fate> {
        self.fates.binary_search_by_key(&position, |(own, _)| *own).ok().map(|index| self.fates[index].1)
    }
}

impl Verdicts {
    pub fn add(&mut self, scenario: ScenarioId, account: Account) {
        self.0.insert(scenario, account);
    }

    pub fn scenarios(&self) -> impl Iterator<Item = ScenarioId> {
        self.0.keys().copied()
    }

    pub fn settle(
        &self,
        definitions: &Definitions,
        log: &mut FindingLog,
        has_other_input: impl Fn(ScenarioId) -> bool,
    ) {
        let unknown = Account::default();
        log.settle(definitions, |findings, index, scenario, position| {
            let (account, finding) = (self.0.get(&scenario).unwrap_or(&unknown), &findings[index]);
            if let Some(cause) = account.findings.get(&index) {
                return cause.map_or(Standing::Alone, Standing::Follows);
            }
            let fate = account.fate(position);
            let is_about_input = matches!(finding.kind, FindingKind::Input | FindingKind::Protocol);
            let is_echo = is_about_input || matches!(fate, Some(Fate::Unmatched)) && finding.kind != FindingKind::Order;
            let earlier = account.causes.iter().rfind(|(own, _)| is_echo && *own <= position);
            let of_same_method = account.causes.iter().find(|(_, cause)| findings[*cause].method == finding.method);
            let direct = if let Some(Fate::Affected(change)) = fate { account.roots[change] } else { None };
            match direct.or(of_same_method.or(earlier).map(|(_, cause)| *cause)) {
                Some(cause) => Standing::Follows(cause),
                None if has_other_input(scenario) && (is_about_input || !matches!(fate, Some(Fate::Matched))) => {
                    Standing::Withdrawn
                }
                None => Standing::Alone,
            }
        });
    }
}
