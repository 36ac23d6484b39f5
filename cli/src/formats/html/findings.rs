//! The page of a check or a diagnosis.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io::{Result, Write};

use askama::Template;
use precedent_analysis::order::{Picture, Subject};
use precedent_analysis::{Finding, FindingKind, Model, simple_name};

use super::automaton;
use super::components::{self, Map};
use super::drawing::Drawing;
use crate::formats::Report;
use crate::formats::details::{self, ALSO, BEFORE, NOW, Row, SOURCE};
use crate::sources;

const OPEN_AT_FIRST: usize = 10;
const MAX_DRAWINGS: usize = 100;
const LINES_AROUND: u32 = 2;

#[derive(Template)]
#[template(path = "findings.html")]
struct Page<'a> {
    report: &'a Report<'a>,
    /// Each headline with its number of findings.
    kinds: BTreeMap<&'static str, usize>,
    cards: Vec<Card<'a>>,
    map: Option<Map>,
}

struct Card<'a> {
    finding: &'a Finding,
    is_open: bool,
    rows: Vec<Row>,
    /// Before and now, each as what both begin with, what differs, and what both end with.
    change: [[&'a str; 3]; 2],
    lines: Vec<(u32, String)>,
    drawing: Option<Drawing>,
}

pub fn write_report(output: &mut dyn Write, report: &Report<'_>) -> Result<()> {
    let (mut kinds, of_files) = (BTreeMap::new(), OnceCell::new());
    let card = |(index, finding): (usize, &'_ Finding)| {
        *kinds.entry(details::headline(finding)).or_default() += 1;
        (index < MAX_DRAWINGS).then(|| drawing(finding, report.model, &of_files)).flatten()
    };
    let drawings: Vec<_> = report.findings.iter().enumerate().map(card).collect();
    let cards = report.findings.iter().zip(drawings).enumerate().map(|(index, (finding, drawing))| Card {
        finding,
        is_open: index < OPEN_AT_FIRST,
        rows: details::rows(finding)
            .into_iter()
            .filter(|row| ![BEFORE, NOW, SOURCE, ALSO].contains(&row.label))
            .collect(),
        change: contrasted(&finding.expected, &finding.observed),
        lines: lines(finding),
        drawing,
    });
    let firsts: BTreeMap<_, _> = report.findings.iter().rev().map(|it| (it.method_key().class, &it.id)).collect();
    let first_in = |class: &str| firsts.get(class).map(|&id| id.clone());
    Page { report, kinds, cards: cards.collect(), map: components::map(report.model, &report.findings, first_in) }
        .write_into(output)
}

fn drawing<'m>(finding: &Finding, model: &'m Model, of_files: &OnceCell<Option<Picture<'m>>>) -> Option<Drawing> {
    let (explanation, key) = (finding.explanation.as_ref()?, finding.method_key());
    if finding.method.is_empty() {
        return automaton::with_departure(
            of_files.get_or_init(|| model.picture(Subject::Sequences)).as_ref()?,
            explanation,
        );
    } else if finding.kind != FindingKind::Protocol {
        return automaton::with_departure(&model.picture(Subject::Calls(&key))?, explanation);
    }
    // The method may be inherited, but the events name the object's own class.
    let own = explanation.events.first()?.rsplit_once('.')?.0;
    let class =
        model.objects.keys().filter(|class| simple_name(class) == own).max_by_key(|class| **class == key.class)?;
    automaton::with_departure(&model.picture(Subject::Objects(class))?, explanation)
}

fn lines(finding: &Finding) -> Vec<(u32, String)> {
    let Some(line) = finding.place.line else { return Vec::new() };
    let mut lines = match &finding.path {
        Some(path) => sources::lines(path, line.saturating_sub(LINES_AROUND)..=line.saturating_add(LINES_AROUND)),
        None => finding.source.iter().map(|source| (line, source.clone())).collect(),
    };
    let indents = lines.iter().filter_map(|(_, text)| text.find(|letter| letter != ' '));
    let indent = indents.min().unwrap_or(0);
    lines.iter_mut().for_each(|(_, text)| drop(text.drain(..indent.min(text.len()))));
    lines
}

/// They part at whole words.
fn contrasted<'a>(before: &'a str, now: &'a str) -> [[&'a str; 3]; 2] {
    let words = |text: &'a str| {
        let ends_in_a_word = |piece: &str| piece.ends_with(char::is_alphanumeric);
        let split = move |piece: &'a str| match piece.char_indices().last().filter(|_| !ends_in_a_word(piece)) {
            Some((last, _)) => [&piece[..last], &piece[last..]],
            None => [piece, ""],
        };
        text.split_inclusive(|letter: char| !letter.is_alphanumeric()).flat_map(split).filter(|word| !word.is_empty())
    };
    let shared = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let start: usize = words(before).zip(words(now)).map_while(shared).sum();
    let end: usize = words(&before[start..]).rev().zip(words(&now[start..]).rev()).map_while(shared).sum();
    [before, now].map(|text| [&text[..start], &text[start..text.len() - end], &text[text.len() - end..]])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_words_that_differ_are_marked() {
        assert_eq!(super::contrasted("a = 120 é", "a = 121 é"), [["a = ", "120", " é"], ["a = ", "121", " é"]]);
        assert_eq!(super::contrasted("same", "same")[1], ["same", "", ""]);
    }
}
