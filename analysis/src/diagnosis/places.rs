//! Makes a finding of each suspicious method.

use precedent_trace::ForkCode;

use super::Diagnosis;
use super::suspicion::{Suspicion, suspicions};
use crate::finding_log::Description;
use crate::paths::{Judge, outcome_in_words};
use crate::{Finding, FindingKind};

const MAX_PLACES: usize = 20;

pub(super) fn ranked(diagnosis: &Diagnosis, judges: &[Judge<'_>], mut others: Vec<Finding>) -> Vec<Finding> {
    let mut suspicions = suspicions(diagnosis, &others);
    suspicions.sort_by(|left, right| right.score.total_cmp(&left.score).then(left.routine.cmp(&right.routine)));
    suspicions.truncate(MAX_PLACES);
    let place = |suspicion: &Suspicion| {
        let finding = finding_of(diagnosis, &judges[suspicion.routine as usize], suspicion);
        let is_there = |other: &mut Finding| (&other.method, &other.signature) == (&finding.method, &finding.signature);
        let consequences = others.extract_if(.., is_there).collect();
        Finding { consequences, ..finding }
    };
    suspicions.iter().map(place).collect()
}

fn finding_of(diagnosis: &Diagnosis, judge: &Judge<'_>, suspicion: &Suspicion) -> Finding {
    let (routine, step) = (&diagnosis.spectrum.routines[suspicion.routine as usize], suspicion.example.1);
    let (failing, passing) = (suspicion.failing.len(), suspicion.passing);
    let description =
        judge.describe(step, routine).filter(|_| passing == 0 && step.fork != ForkCode::ENTRY).unwrap_or_else(|| {
            let what = if step.fork == ForkCode::ENTRY { "it ran".to_owned() } else { outcome_in_words(step, routine) };
            let rarity =
                if passing == 0 { "only in failing tests" } else { "more in failing tests than in passing ones" };
            Description {
                summary: if step.fork == ForkCode::ENTRY {
                    format!("ran {rarity}")
                } else {
                    format!("went one way {rarity}: {what}")
                },
                expected: format!("{what} in {passing} of {} passing tests", diagnosis.passing),
                observed: format!("{what} in {failing} of {} failing tests", diagnosis.failing.len()),
            }
        });
    Finding {
        count: failing as u64,
        scenarios: suspicion.failing.iter().map(|&index| diagnosis.failing[index].name.clone()).collect(),
        suspicion: Some((suspicion.score * 1000.0).round() / 1000.0),
        ..Finding::in_routine(routine, step.fork, FindingKind::Path, u64::from(step.fork.0), description)
    }
}
