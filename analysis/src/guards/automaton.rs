//! The automaton that a method's witnesses give.

use std::collections::BTreeMap;

use super::labels::Labels;
use super::model::Step;
use super::{Criterion, GuardModel, RETURN};
use crate::automata::{Automaton, StateId, Symbol, ktail};
use crate::invariants::guard::{Alternative, Guard, SlotNames};
use crate::model::keep_better_names;
use crate::order::{Names, THROW, short};

pub struct GuardedAutomaton {
    /// Its symbols are labels. Each sequence ends with a step for how the call ended.
    pub(super) graph: Automaton,
    pub(super) labels: Labels,
    /// Sorted by name.
    pub(super) callees: Vec<Callee>,
}

#[derive(Debug, PartialEq)]
pub struct GuardedTransition<'a> {
    pub from: StateId,
    /// A method without its package, `return` or `throw`.
    pub name: &'a str,
    /// `None` if it allows anything.
    pub guard: Option<String>,
    pub to: StateId,
}

pub(super) struct Callee {
    pub name: String,
    pub slot_names: SlotNames,
}

impl GuardModel {
    /// `None` if nothing was kept. It has only the guards that are enforced.
    pub fn automaton(&self, criterion: Criterion) -> Option<GuardedAutomaton> {
        // A model that was edited may lack steps.
        let sequences: Vec<_> = self.sequences.iter().filter(|(names, steps)| names.len() == steps.len()).collect();
        let ends: Vec<&Step> = sequences.iter().filter_map(|(_, steps)| steps.last()).collect();
        let own_names = best_names(ends.iter().copied());
        let alternative = |sequence: usize, step: &Step| Alternative::new(&step.samples, &ends[sequence].samples);
        let own_guards =
            Guard::of_sequences(&(0..).zip(&ends).map(|(index, end)| alternative(index, end)).collect::<Vec<_>>());

        let mut points: BTreeMap<&str, Vec<(usize, usize, &Step)>> = BTreeMap::new();
        for (index, (names, steps)) in sequences.iter().enumerate() {
            for (position, (name, step)) in names.iter().zip(*steps).enumerate() {
                points.entry(name).or_default().push((index, position, step));
            }
        }
        let mut chains: Vec<Vec<Symbol>> = sequences.iter().map(|(names, _)| vec![0; names.len()]).collect();
        let (mut labels, mut callees) = (Labels::default(), Vec::new());
        for (number, (name, points)) in (0..).zip(points) {
            let alternatives: Vec<_> = points.iter().map(|&(sequence, _, step)| alternative(sequence, step)).collect();
            for (&(sequence, position, _), guard) in points.iter().zip(Guard::of_calls(&alternatives)) {
                chains[sequence][position] = labels.number(number, own_guards[sequence].and(&guard));
            }
            let calls = points.iter().filter(|(sequence, position, _)| position + 1 < chains[*sequence].len());
            let slot_names = SlotNames::new(&own_names, &best_names(calls.map(|point| point.2)));
            callees.push(Callee { name: name.to_owned(), slot_names });
        }
        let graph = ktail::learn(&chains.iter().map(Vec::as_slice).collect::<Vec<_>>());
        (!chains.is_empty()).then(|| GuardedAutomaton { graph: criterion.merge(graph, &labels), labels, callees })
    }
}

impl GuardedAutomaton {
    /// Whether a call ends in each state. State 0 is the start.
    pub fn finals(&self) -> Vec<bool> {
        self.graph.states().map(|state| self.graph.is_final(state)).collect()
    }

    /// The same states without guards, for the calls that return. Those in which they may do so are final.
    pub fn without_guards(&self, names: &mut Names) -> Automaton {
        let mut automaton = Automaton::new();
        self.graph.states().skip(1).for_each(|_| _ = automaton.add_state());
        for from in self.graph.states() {
            for (label, to) in self.steps(from) {
                match self.callee(label).name.as_str() {
                    RETURN => automaton.make_final(from),
                    THROW => {}
                    name => automaton.add_transition(from, Some(names.symbol(name)), to),
                }
            }
        }
        automaton
    }

    /// For a reader, so without those that a parallel one with a wider guard makes redundant.
    pub fn transitions(&self) -> Vec<GuardedTransition<'_>> {
        let mut transitions = Vec::new();
        for from in self.graph.states() {
            for (label, to) in self.steps(from) {
                let is_wider =
                    |other| self.labels.implies(label, other) && (other < label || !self.labels.implies(other, label));
                if !self.steps(from).any(|(other, target)| target == to && is_wider(other)) {
                    let Callee { name, slot_names } = self.callee(label);
                    transitions.push(GuardedTransition {
                        from,
                        name: short(name),
                        guard: self.labels[label].guard.text(slot_names),
                        to,
                    });
                }
            }
        }
        transitions
    }

    /// Each label that leaves a state, and where it leads.
    pub(super) fn steps(&self, from: StateId) -> impl Iterator<Item = (Symbol, StateId)> {
        self.graph.transitions(from).iter().filter_map(|&(label, to)| Some((label?, to)))
    }

    pub(super) fn callee(&self, label: Symbol) -> &Callee {
        &self.callees[self.labels[label].name as usize]
    }
}

fn best_names<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<String> {
    let mut best = Vec::new();
    steps.for_each(|step| keep_better_names(&mut best, step.names.clone()));
    best
}
