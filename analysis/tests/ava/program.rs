//! Random programs, as automata and as traces.

use precedent_analysis::automata::{Automaton, START, Symbol};

use crate::models::{Random, append_group};

/// Straight stretches, loops, choices and optional stretches, one after another.
pub struct Program {
    /// The ways through each part, and whether it repeats.
    parts: Vec<(Vec<Vec<Symbol>>, bool)>,
    random: Random,
}

impl Program {
    pub fn random(seed: u64) -> Program {
        let (mut random, mut symbols) = (Random(seed << 32), 0..);
        let mut stretch = |least: usize| symbols.by_ref().take(least + random.below(4)).collect::<Vec<Symbol>>();
        let parts = (0..21).map(|part| match (part + seed) % 6 {
            1 => (vec![stretch(1)], true),
            3 => (vec![stretch(1), stretch(1)], false),
            5 => (vec![stretch(1), Vec::new()], false),
            _ => (vec![stretch(2)], false),
        });
        Program { parts: parts.collect(), random }
    }

    pub fn automaton(&self) -> Automaton {
        let mut automaton = Automaton::new();
        let end =
            self.parts.iter().fold(START, |from, (ways, repeats)| append_group(&mut automaton, from, ways, *repeats));
        automaton.make_final(end);
        automaton
    }

    pub fn run(&mut self) -> Vec<Symbol> {
        let mut trace = Vec::new();
        for (ways, repeats) in &self.parts {
            let rounds = if *repeats { 1 + self.random.below(3) } else { 1 };
            trace.extend(ways[self.random.below(ways.len())].repeat(rounds));
        }
        trace
    }
}
