//! Checks a file's sequences, and gathers equal departures into one finding.

use rustc_hash::FxHashMap;

use crate::accepting::{Deltas, Owner};
use crate::automata::{Acceptor, Automaton};
use crate::order::departure::{Departure, Explainer};
use crate::order::loops::{FILE_ROUNDS, compress};
use crate::order::{Allowances, Names, Symbol, Technique};
use crate::{Finding, FindingKind, Model, Place};

/// How many events the sequences whose verdicts are remembered may have in all.
const MAX_REMEMBERED_EVENTS: usize = 4 << 20;

pub struct SequenceChecker<'model> {
    model: &'model Model,
    automaton: Automaton,
    acceptor: Acceptor,
    allowances: Allowances,
    deltas: Deltas,
    explainer: Explainer,
    compressed: Vec<Symbol>,
    /// The indexes of each sequence's findings.
    verdicts: FxHashMap<Box<[Symbol]>, Vec<usize>>,
    remembered_events: usize,
    findings: Vec<Finding>,
    by_subject: FxHashMap<u64, usize>,
}

impl<'model> SequenceChecker<'model> {
    pub fn new(model: &'model Model, names: &mut Names) -> SequenceChecker<'model> {
        let allowances = Allowances::new(model, Owner::Sequences, names);
        let automaton = allowances.loosen(model.sequences.automaton(Technique::for_sequences(&model.scope), names));
        let acceptor = Acceptor::new(&automaton);
        let (explainer, compressed, verdicts, remembered_events, findings, by_subject) = Default::default();
        SequenceChecker {
            model,
            automaton,
            acceptor,
            allowances,
            deltas: Deltas::default(),
            explainer,
            compressed,
            verdicts,
            remembered_events,
            findings,
            by_subject,
        }
    }

    /// `origin` gives the scenario's name and place.
    #[inline]
    pub fn observe(&mut self, sequence: &[Symbol], names: &Names, origin: impl FnOnce() -> (String, Place)) {
        if self.acceptor.accepts_quickly(sequence) {
            return;
        }
        compress(sequence, FILE_ROUNDS, &mut self.compressed);
        let (scenario, place) = origin();
        if !self.verdicts.contains_key(&self.compressed[..]) {
            self.judge(names, &place);
        }
        for &index in &self.verdicts[&self.compressed[..]] {
            self.findings[index].count += 1;
            self.findings[index].scenarios.insert(scenario.clone());
        }
    }

    /// The surest first, and of those the most widespread.
    pub fn finish(mut self) -> (Vec<Finding>, Deltas) {
        let confidence = |finding: &Finding| finding.explanation.as_ref().map_or(0.0, |it| it.confidence);
        self.findings.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)).then(b.count.cmp(&a.count)));
        (self.findings, self.deltas)
    }

    fn judge(&mut self, names: &Names, place: &Place) {
        let shown = |symbol| names.name(symbol).to_owned();
        let joined = self.compressed.iter().map(|&symbol| names.name(symbol)).collect::<Vec<_>>().join(" ");
        let is_fine = self.model.sequences.has_learned(&joined);
        let explain = |events: &[Symbol]| self.explainer.departures(&self.automaton, events, shown);
        let found = if is_fine { Vec::new() } else { self.allowances.departures(&self.compressed, names, explain) };
        let indexes = found.into_iter().map(|departure| self.index_of(departure, place)).collect();
        self.remembered_events += self.compressed.len();
        if self.remembered_events > MAX_REMEMBERED_EVENTS {
            self.verdicts.clear();
            self.remembered_events = 0;
        }
        self.verdicts.insert(self.compressed[..].into(), indexes);
    }

    fn index_of(&mut self, departure: Departure, place: &Place) -> usize {
        let Departure { subject, description, explanation, delta, .. } = departure;
        let index = *self.by_subject.entry(subject).or_insert_with(|| {
            let finding = Finding::new(subject, FindingKind::Order, description, place.clone());
            self.findings.push(Finding { explanation: Some(explanation), ..finding });
            self.findings.len() - 1
        });
        delta.take().into_iter().for_each(|delta| self.deltas.add(self.findings[index].id.clone(), delta));
        index
    }
}
