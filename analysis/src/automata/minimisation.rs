//! The smallest form of a deterministic automaton, by Hopcroft's refinement of a partition.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Automaton, START, StateId, Symbol};

type Incoming = Vec<Vec<(Option<Symbol>, StateId)>>;

/// Each state's transitions must be sorted by symbol. Equal languages then give equal results.
pub(super) fn minimised(deterministic: &Automaton) -> Automaton {
    let mut incoming: Incoming = vec![Vec::new(); deterministic.states().len()];
    for from in deterministic.states() {
        deterministic.transitions(from).iter().for_each(|&(symbol, to)| incoming[to].push((symbol, from)));
    }
    let block_of = blocks_of_equal_states(deterministic, &incoming);

    let mut result = Automaton::new();
    let Some(first_block) = block_of[START] else { return result };
    let mut numbers = FxHashMap::from_iter([(first_block, START)]);
    let mut representatives = vec![START];
    let mut state = START;
    while let Some(&representative) = representatives.get(state) {
        if deterministic.is_final(representative) {
            result.make_final(state);
        }
        for &(symbol, to) in deterministic.transitions(representative) {
            let Some(block) = block_of[to] else { continue };
            let number = *numbers.entry(block).or_insert_with(|| {
                representatives.push(to);
                result.add_state()
            });
            result.add_transition(state, symbol, number);
        }
        state += 1;
    }
    result
}

/// A state from which no final one can be reached is in no block.
fn blocks_of_equal_states(automaton: &Automaton, incoming: &Incoming) -> Vec<Option<usize>> {
    let mut block_of = vec![None; incoming.len()];
    let mut blocks = vec![FxHashSet::default(); 2];
    let mut useful: Vec<StateId> = automaton.states().filter(|&state| automaton.is_final(state)).collect();
    while let Some(state) = useful.pop() {
        let block = usize::from(automaton.is_final(state));
        if block_of[state].replace(block).is_none() {
            blocks[block].insert(state);
            useful.extend(incoming[state].iter().map(|&(_, from)| from));
        }
    }

    let mut splitters = vec![0, 1];
    while let Some(splitter) = splitters.pop() {
        let mut entries: Vec<_> = blocks[splitter].iter().flat_map(|&state| &incoming[state]).copied().collect();
        entries.sort_unstable();
        for sources in entries.chunk_by_mut(|one, next| one.0 == next.0) {
            sources.sort_unstable_by_key(|&(_, state)| block_of[state]);
            let groups: Vec<_> = sources.chunk_by(|one, next| block_of[one.1] == block_of[next.1]).collect();
            for group in groups {
                let block = block_of[group[0].1].expect("what leads to a useful state is useful");
                if group.len() < blocks[block].len() {
                    let smaller = take_smaller_part(&mut blocks[block], group.iter().map(|&(_, state)| state));
                    smaller.iter().for_each(|&state| block_of[state] = Some(blocks.len()));
                    splitters.push(blocks.len());
                    blocks.push(smaller);
                }
            }
        }
    }
    block_of
}

/// Only the smaller part gets a new number, so no state is renumbered more than log n times.
fn take_smaller_part(block: &mut FxHashSet<StateId>, part: impl Iterator<Item = StateId>) -> FxHashSet<StateId> {
    let mut part: FxHashSet<StateId> = part.filter(|state| block.remove(state)).collect();
    if part.len() > block.len() {
        std::mem::swap(block, &mut part);
    }
    part
}
