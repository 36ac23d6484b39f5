//! An automaton as the benchmark sees it. It shares no code with the learners that it judges.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

pub struct Machine {
    pub starts: Vec<usize>,
    pub states: Vec<State>,
}

#[derive(Clone, Default)]
pub struct State {
    pub is_final: bool,
    /// `None` is an empty transition.
    pub transitions: Vec<(Option<String>, usize)>,
}

impl Machine {
    /// Three sections, each a count and so many rows: initial states, final states, and `FROM TO LABEL`.
    pub fn from_table(text: &str) -> Result<Machine> {
        let mut lines = text.lines().map(str::trim);
        let mut section = || {
            let count: usize = lines.next().context("a section is missing")?.parse().context("a count is missing")?;
            let rows: Vec<&str> = lines.by_ref().take(count).collect();
            ensure!(rows.len() == count, "a section is cut short");
            Ok(rows)
        };
        let (starts, finals, rows) = (section()?, section()?, section()?);
        ensure!(!starts.is_empty(), "there is no initial state");

        let mut numbers = HashMap::new();
        let mut states = Vec::new();
        let mut number = |name, states: &mut Vec<State>| {
            *numbers.entry(name).or_insert_with(|| {
                states.push(State::default());
                states.len() - 1
            })
        };
        let starts = starts.into_iter().map(|name| number(name, &mut states)).collect();
        for name in finals {
            let state = number(name, &mut states);
            states[state].is_final = true;
        }
        for row in rows {
            let [from, to, label, ..] = row.split_whitespace().collect::<Vec<_>>()[..] else {
                bail!("\"{row}\" is no transition");
            };
            let (from, to) = (number(from, &mut states), number(to, &mut states));
            states[from].transitions.push((Some(label.to_owned()), to));
        }
        Ok(Machine { starts, states })
    }

    /// One of the `automata` of `precedent show --format json`.
    pub fn from_json(automaton: &Value) -> Option<Machine> {
        let number = |value: &Value| value.as_u64().map(|number| number as usize);
        let mut states = vec![State::default(); number(&automaton["states"])?];
        for state in automaton["final"].as_array()? {
            states.get_mut(number(state)?)?.is_final = true;
        }
        for transition in automaton["transitions"].as_array()? {
            let onward = (transition["event"].as_str().map(str::to_owned), number(&transition["to"])?);
            states.get_mut(number(&transition["from"])?)?.transitions.push(onward);
        }
        Some(Machine { starts: vec![number(&automaton["start"])?], states })
    }

    pub fn accepts(&self, events: &[&str]) -> bool {
        let mut current = self.with_empty_successors(self.starts.clone());
        for &event in events {
            let next = current.iter().flat_map(|&state| self.after(state, Some(event)));
            current = self.with_empty_successors(next.collect());
        }
        current.iter().any(|&state| self.states[state].is_final)
    }

    fn after(&self, state: usize, event: Option<&str>) -> impl Iterator<Item = usize> {
        self.states[state].transitions.iter().filter(move |(label, _)| label.as_deref() == event).map(|&(_, to)| to)
    }

    fn with_empty_successors(&self, mut pending: Vec<usize>) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        while let Some(state) = pending.pop() {
            if reached.insert(state) {
                pending.extend(self.after(state, None));
            }
        }
        reached
    }
}
