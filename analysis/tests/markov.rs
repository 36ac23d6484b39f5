//! The branch model's estimates, beside those of a plain Baum-Welch.

use precedent_analysis::paths::{Clustering, Markov, PathModel, State};
use precedent_trace::{Fork, ForkCode, PathStep, Predicate, Routine};

const LINES: [u32; 5] = [4, 5, 7, 12, 14];
const STATES: usize = LINES.len();

/// The steps of the paper's program.
fn mid(x: i32, y: i32, z: i32) -> Vec<PathStep> {
    let forks = match (y < z, x < y, x > y) {
        (true, true, _) => vec![(0, y, z), (1, x, y)],
        (true, false, _) => vec![(0, y, z), (1, x, y), (2, x, z)],
        (false, _, true) => vec![(0, y, z), (3, x, y)],
        (false, _, false) => vec![(0, y, z), (3, x, y), (4, x, z)],
    };
    let mut step = PathStep { fork: ForkCode::ENTRY, previous: ForkCode::ENTRY, state: 0 };
    let next = |(index, left, right): (usize, i32, i32)| {
        let turn = (2 + left.cmp(&right) as i64) as u64;
        step = PathStep { fork: ForkCode::of(index), previous: step.fork, state: step.state | turn << (2 * index) };
        step
    };
    forks.into_iter().map(next).collect()
}

struct Estimates {
    initial: Vec<f64>,
    transitions: Vec<Vec<f64>>,
    /// By state and observation.
    emissions: Vec<Vec<f64>>,
}

fn normalised(row: Vec<f64>) -> Vec<f64> {
    let sum: f64 = row.iter().sum();
    row.into_iter().map(|each| if sum > 0.0 { each / sum } else { 0.0 }).collect()
}

/// One round: the forward and backward probabilities, and new estimates from the expected counts.
fn baum_welch(old: &Estimates, sequences: &[Vec<usize>]) -> Estimates {
    let mut initial = vec![0.0; STATES];
    let mut transitions = vec![vec![0.0; STATES]; STATES];
    let mut emissions = vec![vec![0.0; old.emissions[0].len()]; STATES];
    for sequence in sequences {
        let step = |time: usize, from: usize, to: usize| old.transitions[from][to] * old.emissions[to][sequence[time]];
        let mut forward =
            vec![(0..STATES).map(|state| old.initial[state] * old.emissions[state][sequence[0]]).collect::<Vec<_>>()];
        let mut backward = vec![vec![1.0; STATES]; sequence.len()];
        for time in 1..sequence.len() {
            forward.push(
                (0..STATES)
                    .map(|to| (0..STATES).map(|from| forward[time - 1][from] * step(time, from, to)).sum())
                    .collect(),
            );
            let late = sequence.len() - time;
            backward[late - 1] =
                (0..STATES).map(|from| (0..STATES).map(|to| step(late, from, to) * backward[late][to]).sum()).collect();
        }
        let likelihood: f64 = forward[sequence.len() - 1].iter().sum();
        for (time, to) in (0..sequence.len()).flat_map(|time| (0..STATES).map(move |to| (time, to))) {
            let visit = forward[time][to] * backward[time][to] / likelihood;
            emissions[to][sequence[time]] += visit;
            initial[to] += if time == 0 { visit } else { 0.0 };
            for (from, row) in transitions.iter_mut().enumerate().filter(|_| time > 0) {
                row[to] += forward[time - 1][from] * step(time, from, to) * backward[time][to] / likelihood;
            }
        }
    }
    let rows = |rows: Vec<Vec<f64>>| rows.into_iter().map(normalised).collect();
    Estimates { initial: normalised(initial), transitions: rows(transitions), emissions: rows(emissions) }
}

#[test]
fn counting_gives_what_baum_welch_converges_to() {
    let forks = LINES.iter().map(|&line| Fork { line: Some(line), predicate: Predicate::Below }).collect();
    let routine = Routine {
        class: "Mid".into(),
        name: "mid".into(),
        descriptor: "(III)V".into(),
        file: None,
        line: None,
        code: 1,
        forks,
    };
    let runs: Vec<Vec<PathStep>> = (0..200).map(|n| mid(n * 7 % 5, n * n % 7, n * 11 % 4 + 1)).collect();
    let mut model = PathModel::default();
    runs.iter().for_each(|steps| model.add(&routine, steps.iter().copied()));
    let markov = Markov::of(&model, &routine, Clustering::Line).unwrap();

    let mut observations = runs.concat();
    observations.sort();
    observations.dedup();
    let sequences: Vec<Vec<usize>> =
        runs.iter().map(|steps| steps.iter().map(|step| observations.binary_search(step).unwrap()).collect()).collect();
    let own = |state| normalised(observations.iter().map(|step| f64::from(step.fork.index() == Some(state))).collect());
    let even = normalised(vec![1.0; STATES]);
    let start =
        Estimates { initial: even.clone(), transitions: vec![even; STATES], emissions: (0..STATES).map(own).collect() };
    let plain = (0..10).fold(start, |estimates, _| baum_welch(&estimates, &sequences));

    let assert_close =
        |logarithm: f64, expected: f64| assert!((logarithm.exp() - expected).abs() < 1e-9, "{logarithm} {expected}");
    assert!(observations.len() > 15);
    for (to, line) in LINES.into_iter().enumerate() {
        assert_close(markov.transition(State::Start, State::Line(line)), plain.initial[to]);
        (0..STATES).for_each(|from| {
            assert_close(markov.transition(State::Line(LINES[from]), State::Line(line)), plain.transitions[from][to])
        });
    }
    for (index, step) in observations.iter().enumerate() {
        assert_close(markov.emission(*step), plain.emissions[step.fork.index().unwrap()][index]);
        assert!(!markov.is_anomalous(*step));
    }
}
