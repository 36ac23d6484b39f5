//! k-tail (Biermann and Feldman): lays the sequences out as a tree, and merges the states that have the same next
//! k events. GK-tail takes the same steps with a wider idea of "the same".

use rustc_hash::FxHashMap;

use super::{Automaton, START, StateId, Symbol};

const K: usize = 2;

/// One way to go on from a state. A sequence that ends sooner is filled up with `END`.
pub(crate) type Tail = [Symbol; K];

pub(crate) const END: Symbol = Symbol::MAX;

/// The result does not depend on the order of the sequences. A state may have several transitions on one symbol.
pub fn learn(sequences: &[&[Symbol]]) -> Automaton {
    merge_equal_tails(&prefix_tree(sequences))
}

/// One pass is enough, because merging states with equal tails changes no state's tails.
pub(crate) fn merge_equal_tails(automaton: &Automaton) -> Automaton {
    let mut first_with: FxHashMap<Vec<Tail>, StateId> = FxHashMap::default();
    let leaders: Vec<StateId> =
        automaton.states().map(|state| *first_with.entry(tails(automaton, state)).or_insert(state)).collect();
    merge_states(automaton, &leaders)
}

/// Sorted and distinct. The automaton must have no empty transitions.
pub(crate) fn tails(automaton: &Automaton, state: StateId) -> Vec<Tail> {
    let steps = |state: Option<StateId>| {
        let onward = state.map_or(&[][..], |state| automaton.transitions(state));
        let end = state.is_none_or(|state| automaton.is_final(state)).then_some((END, None));
        onward.iter().filter_map(|&(symbol, to)| Some((symbol?, Some(to)))).chain(end)
    };
    let mut tails: Vec<Tail> =
        steps(Some(state)).flat_map(|(first, next)| steps(next).map(move |(second, _)| [first, second])).collect();
    tails.sort_unstable();
    tails.dedup();
    tails
}

/// Makes one state of all that have the same leader, with the transitions of them all.
pub(crate) fn merge_states(automaton: &Automaton, leaders: &[StateId]) -> Automaton {
    let mut merged = Automaton::new();
    let mut places = vec![None; leaders.len()];
    places[leaders[START]] = Some(START);
    let place_of: Vec<StateId> =
        leaders.iter().map(|&leader| *places[leader].get_or_insert_with(|| merged.add_state())).collect();
    let mut transitions = Vec::new();
    for state in automaton.states() {
        if automaton.is_final(state) {
            merged.make_final(place_of[state]);
        }
        let onward = automaton.transitions(state).iter();
        transitions.extend(onward.map(|&(symbol, to)| (place_of[state], symbol, place_of[to])));
    }
    transitions.sort_unstable();
    transitions.dedup();
    transitions.into_iter().for_each(|(from, symbol, to)| merged.add_transition(from, symbol, to));
    merged
}

fn prefix_tree(sequences: &[&[Symbol]]) -> Automaton {
    let mut sorted = sequences.to_vec();
    sorted.sort_unstable();
    let mut tree = Automaton::new();
    // In sorted order, a sequence shares its longest prefix with the one before it.
    let (mut previous, mut path): (&[Symbol], _) = (&[], vec![START]);
    for sequence in sorted {
        let shared = previous.iter().zip(sequence).take_while(|(old, new)| old == new).count();
        path.truncate(shared + 1);
        for (index, &symbol) in sequence.iter().enumerate().skip(shared) {
            path.push(tree.add_state());
            tree.add_transition(path[index], Some(symbol), path[index + 1]);
        }
        tree.make_final(path[sequence.len()]);
        previous = sequence;
    }
    tree
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn learned_from(sequences: &[Vec<Symbol>]) -> Automaton {
        learn(&sequences.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    fn learned(sequences: &[&str]) -> impl Fn(&str) -> bool + use<> {
        let symbols = |text: &str| text.chars().map(Symbol::from).collect::<Vec<_>>();
        let automaton = learned_from(&sequences.iter().copied().map(symbols).collect::<Vec<_>>());
        move |sequence| automaton.accepts(&symbols(sequence))
    }

    #[test]
    fn two_equal_futures_make_a_loop() {
        let accepts = learned(&["sababe"]);
        assert!(accepts("sabe") && accepts("sababababe"));
        assert!(!accepts("sabae") && !accepts("se") && !accepts("sab"));
    }

    #[test]
    fn branches_combine_only_across_two_shared_events() {
        assert!(learned(&["axyzb", "cxyzd"])("axyzd"));
        assert!(!learned(&["axb", "cxd"])("axd"));
    }

    #[test]
    fn nothing_learned_accepts_nothing() {
        assert!(!learned(&[])("") && learned(&[""])(""));
    }

    #[test]
    fn a_million_events_of_ten_thousand_kinds_are_learned() {
        let long: Vec<Symbol> = (0..1_000_000).map(|index| index % 10_000).collect();
        let automaton = learn(&[&long]);
        assert_eq!(automaton.states().len(), 10_002);
        assert!(automaton.accepts(&long));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_learned_sequence_is_accepted_and_no_tails_stay_equal(sequences in vec(vec(0..4u32, 0..25), 1..8)) {
            let automaton = learned_from(&sequences);
            prop_assert!(sequences.iter().all(|sequence| automaton.accepts(sequence)));
            prop_assert_eq!(merge_equal_tails(&automaton).states(), automaton.states());
        }
    }
}
