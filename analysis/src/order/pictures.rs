//! A model's automata, for a reader.

use super::departure::short;
use super::model::Ended;
use super::{Names, OrderModel, Technique};
use crate::automata::{Automaton, Symbol, regular_expression, simplified};
use crate::guards::{Criterion, GuardedAutomaton};
use crate::{MethodKey, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject<'a> {
    /// The calls that the method makes.
    Calls(&'a MethodKey),
    /// The calls on each object of the class.
    Objects(&'a str),
    Sequences,
}

pub struct Picture<'a> {
    pub subject: Subject<'a>,
    pub automaton: Automaton,
    pub is_enforced: bool,
    /// For the calls of a method, if they were learned with GK-tail.
    pub guarded: Option<GuardedAutomaton>,
    names: Names,
}

impl Model {
    pub fn pictures(&self) -> impl Iterator<Item = Picture<'_>> {
        let subjects =
            self.methods.keys().map(Subject::Calls).chain(self.objects.keys().map(|class| Subject::Objects(class)));
        subjects.chain([Subject::Sequences]).filter_map(|subject| self.picture(subject))
    }

    /// Methods that never made a call have none.
    pub fn picture<'a>(&'a self, subject: Subject<'a>) -> Option<Picture<'a>> {
        let technique = Technique::for_sequences(&self.scope);
        match subject {
            Subject::Calls(key) => {
                let method = self.methods.get(key)?;
                let guarded = Criterion::of(&self.scope).and_then(|criterion| method.guards.automaton(criterion));
                Picture::of(subject, &method.order, technique, guarded)
            }
            Subject::Objects(class) => {
                Picture::of(subject, self.objects.get(class)?, Technique::for_objects(&self.scope), None)
            }
            Subject::Sequences => (!self.sequences.is_empty()).then(|| {
                let mut names = Names::default();
                let automaton = simplified(&self.sequences.automaton(technique, &mut names));
                self.logs.entitle(&mut names);
                let is_enforced = super::files::Trust::of(self).covers(&self.sequences);
                Picture { subject, automaton, is_enforced, guarded: None, names }
            }),
        }
    }
}

impl<'a> Picture<'a> {
    pub fn label(&self, symbol: Symbol) -> &str {
        match self.subject {
            Subject::Calls(_) => short(self.names.name(symbol)),
            Subject::Objects(_) | Subject::Sequences => self.names.title(symbol),
        }
    }

    /// If it is short.
    pub fn expression(&self) -> Option<String> {
        regular_expression(&self.automaton, |symbol| self.label(symbol).to_owned())
    }

    fn of(
        subject: Subject<'a>,
        order: &OrderModel,
        technique: Technique,
        guarded: Option<GuardedAutomaton>,
    ) -> Option<Picture<'a>> {
        let mut names = Names::default();
        order.samples(Ended::Normally, &mut names).iter().find(|(sequence, _)| !sequence.is_empty())?;
        let enforced = order.enforced(Ended::Normally, technique, &mut names);
        let is_enforced = enforced.is_some();
        let automaton = order.guarded(guarded.as_ref(), &mut names).or(enforced);
        let automaton = simplified(&automaton.unwrap_or_else(|| order.automaton(technique, &mut names)));
        Some(Picture { subject, automaton, is_enforced, guarded, names })
    }
}
