//! The worked examples in the AVA paper.

use precedent_analysis::ava::{Aligned, Interpretation, Pattern, confidence, explain};

use crate::models::{from_expression, symbols};

fn aligned(expected: &str, observed: &str) -> Vec<Aligned> {
    let place = |letter: char| (letter != '-').then_some(letter.into());
    expected.chars().map(place).zip(observed.chars().map(place)).collect()
}

fn only_anomaly(model: &str, sequence: &str) -> Interpretation {
    let mut anomalies = explain(&from_expression(model), &symbols(sequence));
    assert_eq!(anomalies.len(), 1);
    anomalies.remove(0).interpretations.remove(0)
}

#[test]
fn figure_10_a_file_is_sent_without_being_closed() {
    let best = only_anomaly("o[w]cs", "ows");
    assert_eq!((best.pattern, best.confidence), (Pattern::Delete, 1.0));
    assert_eq!(best.alignment, aligned("owcs", "ow-s"));
}

/// The text gives the values of these two figures, and the sequences here are made to have them.
#[test]
fn figures_11_and_12_noise_lowers_the_confidence() {
    assert_eq!(confidence::of_basic(Pattern::Insert, &aligned("ab--cde", "abxyzde")), 5.0 / 7.0);
    let best = only_anomaly("abcde", "abflde");
    assert_eq!((best.pattern, best.confidence), (Pattern::Replace, 4.0 / 6.0));
}

#[test]
fn figure_13_an_anticipation_with_noise() {
    let is_two_thirds = |confidence: f64| (confidence - 2.0 / 3.0).abs() < 1e-12;
    assert!(is_two_thirds(confidence::of_move(&aligned("ab---c", "aefghc"), &aligned("ilfg-m", "i---nm"))));
    let best = only_anomaly("abcuvwilfgm", "aefghcuvwinm");
    assert_eq!((best.pattern, best.extra), (Pattern::Anticipation, symbols("fg")));
    assert!(is_two_thirds(best.confidence));
}
