//! Texts with holes, which stand for the parts that change from run to run.

use crate::ambient::is_calendar_name;

/// Matches any text.
pub(super) const HOLE: char = '⁇';

/// With a hole for each word in which the two differ, or nothing but a hole if more than words differ.
pub(super) fn common(left: &str, right: &str) -> String {
    let (mut common, mut others) = (String::new(), pieces(right));
    for piece in pieces(left) {
        match others.next() {
            Some(other) if other == piece => common += piece,
            Some(other) if is_word(piece) && is_word(other) => common.push(HOLE),
            _ => return HOLE.into(),
        }
    }
    if others.next().is_none() { common } else { HOLE.into() }
}

/// The text with the holes of a pattern, where the two have the same words around them.
pub(super) fn with_holes_of(pattern: &str, text: &str) -> String {
    if overlap(pattern, text) {
        return pattern.to_owned();
    } else if pieces(pattern).count() != pieces(text).count() {
        return HOLE.into();
    }
    pieces(pattern).zip(pieces(text)).map(|(old, new)| if old.contains(HOLE) { old } else { new }).collect()
}

/// Whether some text fits both.
pub(super) fn overlap(left: &str, right: &str) -> bool {
    if left == right || !(left.contains(HOLE) || right.contains(HOLE)) {
        return left == right;
    }
    let right: Vec<char> = right.chars().collect();
    // Whether what was read of the left can match each prefix of the right.
    let mut fits = vec![false; right.len() + 1];
    fits[0] = true;
    for letter in left.chars().map(Some).chain([None]) {
        for index in 0..right.len() {
            fits[index + 1] |= fits[index] && (letter == Some(HOLE) || right[index] == HOLE);
        }
        if letter.is_some_and(|letter| letter != HOLE) {
            for index in (0..=right.len()).rev() {
                let stays = fits[index] && right.get(index) == Some(&HOLE);
                fits[index] = stays || index > 0 && fits[index - 1] && Some(right[index - 1]) == letter;
            }
        }
    }
    fits[right.len()]
}

/// With holes for all that may be part of a date near `year`, and for every number if `has_unsteady_numbers`.
pub(super) fn loosened(text: &str, year: i64, has_unsteady_numbers: bool) -> String {
    let mut runs: Vec<&str> = Vec::new();
    let kind = |letter: char| (letter.is_ascii_digit(), letter.is_alphabetic());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (run, later) = rest.split_at(rest.find(|letter| kind(letter) != kind(first)).unwrap_or(rest.len()));
        runs.push(run);
        rest = later;
    }
    let is_number = |index: usize| runs.get(index).is_some_and(|run| run.starts_with(|it: char| it.is_ascii_digit()));
    let years = || runs.iter().filter(|run| run.len() == 4).filter_map(|run| run.parse::<i64>().ok());
    let is_near = |other: i64| other.abs_diff(year) <= 1;
    let is_long_ago = years().any(|other| (1900..year).contains(&other)) && !years().any(is_near);
    let joins = |separator: usize, other: usize| {
        let is_name = runs.get(other).is_some_and(|run| is_calendar_name(run));
        runs.get(separator).is_some_and(|run| matches!(*run, "-" | "/" | ":" | "T") && is_number(other) || is_name)
    };
    let is_temporal = |index: usize, run: &str| match is_number(index) {
        true => {
            let starts_with_year = run.get(..4).and_then(|start| start.parse().ok()).is_some_and(is_near);
            let has_neighbour = joins(index + 1, index + 2) || index >= 2 && joins(index - 1, index - 2);
            has_unsteady_numbers || starts_with_year || run.len() >= 10 || has_neighbour || years().any(is_near)
        }
        false => is_calendar_name(run) || matches!(run, "AM" | "PM"),
    };
    let hole = HOLE.to_string();
    runs.iter()
        .enumerate()
        .map(|(index, run)| if !is_long_ago && is_temporal(index, run) { &*hole } else { run })
        .collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, HOLE | '-' | '_' | '.')
}

fn is_word(piece: &str) -> bool {
    piece.starts_with(is_in_word)
}

/// Words, and what stands between them.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_word = is_in_word(text.chars().next()?);
        let piece;
        (piece, text) = text.split_at(text.find(|letter| is_in_word(letter) != is_word).unwrap_or(text.len()));
        Some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_unstable_word_does_not_hide_the_next() {
        let learned = common("id=a81 total=12", "id=-77f total=12");
        assert_eq!(learned, "id=⁇ total=12");
        assert!(overlap(&learned, "id=zz total=12") && !overlap(&learned, "id=zz total=13"));
        assert_eq!(common("a b", "a b c"), "⁇");
    }

    #[test]
    fn holes_on_both_sides_match() {
        assert!(overlap("at ⁇ in /srv", "at noon in ⁇") && overlap("⁇", "") && overlap("ab", "a⁇b"));
        assert!(!overlap("a⁇b", "a⁇c") && !overlap("⁇x", "y"));
    }

    #[test]
    fn only_recent_dates_are_loosened() {
        assert_eq!(loosened("12 due Sat 2 Jan", 2027, false), "12 due ⁇ ⁇ ⁇");
        assert_eq!(loosened("02/01/27, 5 items", 2027, false), "⁇/⁇/⁇, 5 items");
        assert_eq!(loosened("2022-04-20 09:20", 2027, true), "2022-04-20 09:20");
    }
}
