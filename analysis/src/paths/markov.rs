//! The fully observable Markov model of one method (Baah, Gray and Harrold, "On-line Anomaly Detection of Deployed Software").
//!
//! Each observation belongs to one state, so Baum-Welch converges to plain counting, and the ratio of two forward
//! probabilities is one transition's probability times one emission's.

use precedent_trace::{ForkCode, PathStep, Routine};
use rustc_hash::FxHashMap;

use super::model::PathModel;

/// Of any observation in the anomalous state.
const ANOMALOUS: f64 = 1e-100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clustering {
    Line,
    Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum State {
    /// Before a call's first fork. The transitions from it are the initial distribution.
    Start,
    Line(u32),
    Method,
}

/// A fork, and the state of all the call's predicates there.
type Observation = (ForkCode, u64);

/// All probabilities are natural logarithms.
pub struct Markov {
    /// By fork index.
    states: Vec<State>,
    transitions: FxHashMap<(State, State), f64>,
    emissions: FxHashMap<Observation, f64>,
    /// For each transition, the least ratio that any learned step had.
    thresholds: FxHashMap<(State, State), f64>,
}

impl Clustering {
    pub fn of(scope: &[(String, String)]) -> Clustering {
        let is_by_method = scope.iter().any(|(name, value)| name == "clustering" && value == "method");
        if is_by_method { Clustering::Method } else { Clustering::Line }
    }
}

impl Markov {
    /// `None` if the model has no paths of the method.
    pub fn of(model: &PathModel, routine: &Routine, clustering: Clustering) -> Option<Markov> {
        let steps =
            || Some(model.0.get(&routine.into())?.steps.iter().filter(|(step, _)| step.fork != ForkCode::ENTRY));
        let state = |(index, fork): (usize, &precedent_trace::Fork)| match clustering {
            // Without line numbers, each fork is a state.
            Clustering::Line => State::Line(fork.line.unwrap_or(index as u32)),
            Clustering::Method => State::Method,
        };
        let states = routine.forks.iter().enumerate().map(state).collect();
        let (transitions, emissions, thresholds) = Default::default();
        let mut markov = Markov { states, transitions, emissions, thresholds };
        let (mut departures, mut visits) = (FxHashMap::<State, f64>::default(), FxHashMap::<State, f64>::default());
        for (step, &count) in steps()? {
            let (from, to) = markov.transition_of(*step);
            let tallies = [
                markov.transitions.entry((from, to)).or_default(),
                markov.emissions.entry((step.fork, step.state)).or_default(),
                departures.entry(from).or_default(),
                visits.entry(to).or_default(),
            ];
            tallies.into_iter().for_each(|tally| *tally += count as f64);
        }
        markov.transitions.iter_mut().for_each(|((from, _), count)| *count = (*count / departures[from]).ln());
        let states = markov.states.clone();
        markov
            .emissions
            .iter_mut()
            .for_each(|((fork, _), count)| *count = (*count / visits[&state_at(&states, *fork)]).ln());
        for (&step, _) in steps()? {
            let ratio = markov.ratio(step);
            let threshold = markov.thresholds.entry(markov.transition_of(step)).or_insert(ratio);
            *threshold = threshold.min(ratio);
        }
        Some(markov)
    }

    pub fn transition_of(&self, step: PathStep) -> (State, State) {
        (state_at(&self.states, step.previous), state_at(&self.states, step.fork))
    }

    pub fn transition(&self, from: State, to: State) -> f64 {
        self.transitions.get(&(from, to)).copied().unwrap_or(ANOMALOUS.ln())
    }

    pub fn emission(&self, step: PathStep) -> f64 {
        self.emissions.get(&(step.fork, step.state)).copied().unwrap_or(ANOMALOUS.ln())
    }

    pub fn is_anomalous(&self, step: PathStep) -> bool {
        step.fork != ForkCode::ENTRY
            && self.thresholds.get(&self.transition_of(step)).is_none_or(|&least| self.ratio(step) < least)
    }

    fn ratio(&self, step: PathStep) -> f64 {
        let (from, to) = self.transition_of(step);
        self.transition(from, to) + self.emission(step)
    }
}

fn state_at(states: &[State], fork: ForkCode) -> State {
    fork.index().and_then(|index| states.get(index)).copied().unwrap_or(State::Start)
}
