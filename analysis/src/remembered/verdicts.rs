//! Cause first: which findings, of any model, only follow from a changed result.

use precedent_trace::{Definitions, ScenarioId};
use rustc_hash::FxHashMap;

use super::rerun::{Change, Fate};
use crate::FindingKind;
use crate::finding_log::{FindingLog, Standing};

#[derive(Default)]
pub(super) struct Verdicts(FxHashMap<ScenarioId, Account>);

/// What became of one known scenario's calls. Findings are known by their index in the log.
#[derive(Default)]
pub(super) struct Account {
    fates: Vec<(u64, Fate)>,
    /// For each change, the finding of its first cause.
    roots: Vec<Option<usize>>,
    /// The changed results' findings, each with the one that it followed from every time.
    findings: FxHashMap<usize, Option<usize>>,
    /// The position and the finding of each change that has no cause.
    causes: Vec<(u64, usize)>,
}

impl Account {
    /// `findings` has one for each change that stands.
    pub fn of(fates: Vec<(u64, Fate)>, changes: &[Change], findings: &[Option<usize>]) -> Account {
        // A cause is mostly an earlier change, and else a later one whose own cause is earlier than both.
        let mut roots: Vec<Option<Option<usize>>> = vec![None; changes.len()];
        for start in 0..changes.len() {
            let unknown = std::iter::successors(Some(start), |&index| changes[index].cause)
                .take_while(|&index| roots[index].is_none());
            for index in unknown.take(changes.len()).collect::<Vec<_>>().into_iter().rev() {
                roots[index] = Some(changes[index].cause.and_then(|cause| roots[cause].flatten()).or(findings[index]));
            }
        }
        let mut account =
            Account { fates, roots: roots.into_iter().map(Option::flatten).collect(), ..Account::default() };
        for (change, finding) in
            changes.iter().zip(findings).filter_map(|(change, finding)| Some((change, (*finding)?)))
        {
            let cause = change.cause.and_then(|cause| account.roots[cause]);
            let known = account.findings.entry(finding).or_insert(cause);
            *known = known.and(cause).filter(|&cause| cause != finding);
            account.causes.extend(cause.is_none().then_some((change.occurrence.position, finding)));
        }
        account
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
            // A new path is what `--branches` asks about, whatever input led to it.
            let has_other_input = |scenario| finding.kind < FindingKind::Path && has_other_input(scenario);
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
