//! Runs an automaton at one look-up an event, by making it deterministic as far as sequences really go.

use rustc_hash::FxHashMap;

use super::{Automaton, START, Symbol};

/// How many of the automaton's states may be visited: to begin with, and for each event that is given.
const INITIAL_WORK: usize = 20_000_000;
const WORK_PER_EVENT: usize = 16;
/// The numbers that the known sets of states may hold in all, before they are forgotten.
const MAX_KEPT: usize = 8 << 20;

const RECENT_MOVES: usize = 4096;

const DEAD: u32 = 0;
const FIRST: u32 = 1;

pub struct Acceptor {
    /// Each state's transitions, sorted, so the empty ones come first.
    transitions: Vec<Vec<(Option<Symbol>, u32)>>,
    is_final: Vec<bool>,
    /// Each set of states that was reached, and whether one of them is final.
    sets: Vec<(Box<[u32]>, bool)>,
    numbers: FxHashMap<Box<[u32]>, u32>,
    moves: FxHashMap<(u32, Symbol), u32>,
    /// The latest moves, by their hash. One load answers most events.
    recent: Box<[((u32, Symbol), u32); RECENT_MOVES]>,
    kept: usize,
    credit: usize,
    is_marked: Vec<bool>,
}

impl Acceptor {
    pub fn new(automaton: &Automaton) -> Acceptor {
        let sorted = |state| {
            let mut own: Vec<_> = automaton.transitions(state).iter().map(|&(on, to)| (on, to as u32)).collect();
            own.sort_unstable();
            own
        };
        let (sets, numbers, moves, kept) = Default::default();
        let mut acceptor = Acceptor {
            transitions: automaton.states().map(sorted).collect(),
            is_final: automaton.states().map(|state| automaton.is_final(state)).collect(),
            is_marked: vec![false; automaton.states().len()],
            credit: INITIAL_WORK,
            recent: Box::new([Default::default(); RECENT_MOVES]),
            sets,
            numbers,
            moves,
            kept,
        };
        acceptor.start_over();
        acceptor
    }

    /// False also where the automaton is so ambiguous that the answer would take long.
    #[inline]
    pub fn accepts_quickly(&mut self, sequence: &[Symbol]) -> bool {
        if self.kept > MAX_KEPT {
            self.start_over();
        }
        self.credit += WORK_PER_EVENT * sequence.len();
        let mut set = FIRST;
        for &symbol in sequence {
            let (step, place) = ((set, symbol), set.wrapping_add(symbol.wrapping_mul(1237)) as usize % RECENT_MOVES);
            if self.recent[place].0 != step {
                self.recent[place] =
                    (step, self.moves.get(&step).copied().unwrap_or_else(|| self.explore(set, symbol)));
            }
            set = self.recent[place].1;
            if set == DEAD {
                return false;
            }
        }
        self.sets[set as usize].1
    }

    fn start_over(&mut self) {
        (self.sets, self.numbers, self.moves, self.kept) = Default::default();
        self.recent.fill(Default::default());
        self.number_of(Vec::new());
        self.number_of(vec![START as u32]);
    }

    #[cold]
    fn explore(&mut self, set: u32, symbol: Symbol) -> u32 {
        let from = &self.sets[set as usize].0;
        let Some(credit) = self.credit.checked_sub(from.len()) else { return DEAD };
        if self.kept > 2 * MAX_KEPT {
            return DEAD;
        }
        self.credit = credit;
        let targets = from.iter().flat_map(|&state| targets(&self.transitions[state as usize], Some(symbol)));
        let next = self.number_of(targets.collect());
        self.kept += 3;
        self.moves.insert((set, symbol), next);
        next
    }

    /// Of the states, with all that empty transitions lead to.
    fn number_of(&mut self, mut pending: Vec<u32>) -> u32 {
        let mut states = Vec::new();
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut self.is_marked[state as usize], true) {
                states.push(state);
                pending.extend(targets(&self.transitions[state as usize], None));
            }
        }
        states.iter().for_each(|&state| self.is_marked[state as usize] = false);
        states.sort_unstable();
        *self.numbers.entry(states.into()).or_insert_with_key(|states| {
            self.kept += 2 * states.len();
            self.sets.push((states.clone(), states.iter().any(|&state| self.is_final[state as usize])));
            self.sets.len() as u32 - 1
        })
    }
}

fn targets(sorted: &[(Option<Symbol>, u32)], label: Option<Symbol>) -> impl Iterator<Item = u32> {
    let from_label = &sorted[sorted.partition_point(|(own, _)| *own < label)..];
    from_label.iter().take_while(move |(own, _)| *own == label).map(|&(_, to)| to)
}
