//! What is new about an anomalous step, and in words.

use std::collections::BTreeSet;

use precedent_trace::{ForkCode, PathStep, Predicate, Routine, Turn};

use super::model::Paths;
use crate::finding_log::Description;

/// From the most telling to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Novelty {
    /// No learned scenario ran the method.
    Method,
    /// No learned call had this outcome at the fork.
    Turn,
    /// None came to it straight from the previous one.
    Way,
    /// None had this outcome together with that of an earlier fork.
    Pair(ForkCode),
    /// None had all the outcomes together, or too few did after the previous fork.
    Combination,
}

impl Novelty {
    pub fn of(step: PathStep, paths: &Paths, routine: &Routine) -> Novelty {
        let alike = || paths.steps.keys().filter(|known| known.fork == step.fork && known.turn() == step.turn());
        let others =
            (0..routine.forks.len()).rev().map(ForkCode::of).filter(|&fork| step.turn_at(fork) != Turn::NotRun);
        let is_new = |fork: &ForkCode| alike().all(|known| known.turn_at(*fork) != step.turn_at(*fork));
        if alike().next().is_none() {
            Novelty::Turn
        } else if paths.steps.keys().all(|known| (known.previous, known.fork) != (step.previous, step.fork)) {
            Novelty::Way
        } else {
            others.into_iter().find(is_new).map_or(Novelty::Combination, Novelty::Pair)
        }
    }

    pub fn describe(self, step: PathStep, paths: &Paths, routine: &Routine) -> Description {
        let place = |fork: ForkCode| place_of(fork, routine);
        let said = |fork: ForkCode, turn: Turn| format!("at {} {}", place(fork), in_words(routine, fork, turn));
        let usual = |fork: ForkCode, is_comparable: &dyn Fn(&PathStep) -> bool| {
            let turns: BTreeSet<Turn> =
                paths.steps.keys().filter(|known| is_comparable(known)).map(|known| known.turn_at(fork)).collect();
            let turns: Vec<&str> = turns.into_iter().map(|turn| in_words(routine, fork, turn)).collect();
            if turns.is_empty() {
                format!("no call came to {}", place(fork))
            } else {
                format!("at {} {}", place(fork), turns.join(", or "))
            }
        };
        let (here, now) = (place(step.fork), outcome_in_words(step, routine));
        let (summary, expected, observed) = match self {
            Novelty::Method => ("ran for the first time".to_owned(), "no call".to_owned(), "a call".to_owned()),
            Novelty::Turn => {
                let summary = format!("went a new way at {here}: {}", in_words(routine, step.fork, step.turn()));
                (summary, usual(step.fork, &|known| known.fork == step.fork), now)
            }
            Novelty::Way => {
                let ways: BTreeSet<String> = paths
                    .steps
                    .keys()
                    .filter(|known| known.fork == step.fork)
                    .map(|known| place(known.previous))
                    .collect();
                let from = place(step.previous);
                let expected = format!("{here} follows {}", Vec::from_iter(ways).join(" or "));
                (format!("came to {here} from {from}, which it never did"), expected, format!("{here} followed {from}"))
            }
            Novelty::Pair(other) => {
                let both = format!("{}, and {now}", said(other, step.turn_at(other)));
                let expected = format!(
                    "when {now}, {}",
                    usual(other, &|known| known.fork == step.fork && known.turn() == step.turn())
                );
                (format!("combined two outcomes for the first time: {both}"), expected, both)
            }
            Novelty::Combination => {
                let states = paths.steps.keys().filter(|known| known.fork == step.fork).map(|known| known.state);
                let expected =
                    format!("one of {} states of its predicates at {here}", states.collect::<BTreeSet<_>>().len());
                (
                    format!("came to {here} by a new combination of outcomes"),
                    expected,
                    format!("[{}]", routine.predicate_state(step)),
                )
            }
        };
        Description { summary, expected, observed }
    }
}

pub(crate) fn outcome_in_words(step: PathStep, routine: &Routine) -> String {
    format!("at {} {}", place_of(step.fork, routine), in_words(routine, step.fork, step.turn()))
}

fn place_of(fork: ForkCode, routine: &Routine) -> String {
    match (fork.index(), routine.line_of(fork)) {
        (None, _) => "the start".to_owned(),
        (_, Some(line)) => format!("line {line}"),
        (Some(index), None) => format!("branch {}", index + 1),
    }
}

fn in_words(routine: &Routine, fork: ForkCode, turn: Turn) -> &'static str {
    match (routine.fork(fork).map(|fork| fork.predicate), turn) {
        (None, _) | (_, Turn::NotRun) => "nothing had run",
        (Some(Predicate::Case), _) => "the case was entered",
        (Some(Predicate::Holds), Turn::Equal) => "the value was false or 0",
        (Some(Predicate::Holds), _) => "the value was true or not 0",
        (Some(Predicate::IsNull), Turn::Equal) => "the value was null",
        (Some(Predicate::IsNull), _) => "the value was not null",
        (_, Turn::Equal) => "the two sides were equal",
        (Some(Predicate::Equal), _) => "the two sides differed",
        (_, Turn::Less) => "the left side was less",
        (_, Turn::Greater) => "the left side was greater",
    }
}
