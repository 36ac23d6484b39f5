//! Merges shapes that differ only in values which look like words, such as names.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::words::{VALUE, is_state};

/// Stands for a few words, none of which is a state.
const WORDS: &str = "<?>";
const MAX_GAP: usize = 4;
/// Mining waits for this many new shapes, or for the end.
const BATCH: usize = 10_000;
const ROUNDS: usize = 2;

#[derive(Default)]
pub(super) struct Templates {
    texts: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, u32>,
    /// By number: what it was merged into, or itself.
    successors: Vec<u32>,
    /// Those with a gap, by their first word.
    general: FxHashMap<Box<str>, Vec<u32>>,
    /// Those of a model, by their text without the names of hosts and users.
    anywhere: FxHashMap<String, u32>,
    /// Those that may still be merged.
    open: Vec<u32>,
}

/// The shapes that agree outside one gap.
#[derive(Default)]
struct Family {
    /// The first member, and where its gap is.
    example: (u32, u8, u8),
    members: u32,
    /// Those that have one word in the gap.
    short_members: u32,
    has_value: bool,
}

impl Templates {
    pub fn frozen<'a>(texts: impl Iterator<Item = &'a str>) -> Templates {
        let mut templates = Templates::default();
        for text in texts {
            let number = templates.add(text);
            templates.anywhere.entry(without_places(text)).or_insert(number);
        }
        templates
    }

    pub fn number(&mut self, shape: &str) -> u32 {
        if let Some(known) = self.find(shape) {
            return known;
        }
        let number = self.add(shape);
        self.open.push(number);
        if self.open.len() >= BATCH {
            self.mine();
        }
        number
    }

    pub fn find(&self, shape: &str) -> Option<u32> {
        let known = self.numbers.get(shape).map(|&number| self.last_of(number)).or_else(|| self.covering(shape));
        known.or_else(|| self.anywhere.get(&without_places(shape)).copied())
    }

    /// The templates that a message may have had, of which only this much is left.
    pub fn completions(&self, shape: &str) -> Vec<u32> {
        let whole_words = shape.strip_suffix(VALUE).unwrap_or(shape);
        let numbers = (0..).zip(&self.texts).filter(|(_, text)| text.starts_with(whole_words));
        let mut found: Vec<u32> = numbers.map(|(number, _)| self.last_of(number)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn text(&self, number: u32) -> &str {
        &self.texts[self.last_of(number) as usize]
    }

    pub fn mine(&mut self) {
        let mut open = std::mem::take(&mut self.open);
        for _ in 0..ROUNDS {
            for text in self.proposals(&open) {
                if self.find(&text).is_none() {
                    open.push(self.add(&text));
                }
            }
            open.retain(|&number| {
                let text = self.texts[number as usize].clone();
                let successor = self.covering(&text).unwrap_or(number);
                self.successors[number as usize] = successor;
                successor == number
            });
        }
    }

    /// The most particular first.
    fn proposals(&self, open: &[u32]) -> Vec<String> {
        let mut families: FxHashMap<u64, Family> = FxHashMap::default();
        for &number in open {
            let words: Vec<&str> = self.texts[number as usize].split(' ').collect();
            for start in 0..words.len() {
                let free = words[start..].iter().take(MAX_GAP).take_while(|word| !is_state(word.as_bytes())).count();
                for end in start + 1..=start + free {
                    let key = FxBuildHasher.hash_one((&words[..start], &words[end..]));
                    let example = (number, start as u8, end as u8);
                    let family = families.entry(key).or_insert(Family { example, ..Family::default() });
                    family.members += 1;
                    family.short_members += u32::from(end == start + 1);
                    family.has_value |= matches!(words[start..end], [VALUE | WORDS]);
                }
            }
        }
        let proposal = |family: &Family| {
            let (number, start, end) = family.example;
            let words: Vec<&str> = self.texts[number as usize].split(' ').collect();
            let (before, after) = (&words[..start.into()], &words[end.into()..]);
            let count = |words: &[&str]| words.iter().filter(|word| ![VALUE, WORDS].contains(word)).count();
            let constants = count(before) + count(after);
            let is_inside = count(before) > 0 && count(after) > 0;
            let is_convincing = family.short_members + u32::from(family.has_value)
                >= if constants >= 3 { 3 } else { 5 }
                || is_inside && constants >= 3 && family.members >= 5;
            (constants > 1 && is_convincing).then(|| (Reverse(constants), [before, &[WORDS], after].concat().join(" ")))
        };
        let mut proposals: Vec<_> =
            families.values().filter(|family| family.members > 1).filter_map(proposal).collect();
        proposals.sort_unstable();
        proposals.into_iter().map(|(_, text)| text).collect()
    }

    /// The longest other template that stands for the shape.
    fn covering(&self, shape: &str) -> Option<u32> {
        let words: Vec<&str> = shape.split(' ').collect();
        let candidates = [words[0], WORDS].into_iter().filter_map(|first| self.general.get(first)).flatten();
        let text = |number: u32| &*self.texts[number as usize];
        // The order keeps two templates from standing for each other.
        let is_wider = |other: &str| {
            !shape.contains(WORDS)
                || (other.split(' ').count(), other) < (words.len(), shape)
                || other.split(' ').count() == words.len()
                    && other.matches(WORDS).count() > shape.matches(WORDS).count()
        };
        let covers = |&number: &u32| text(number) != shape && fits(text(number), &words) && is_wider(text(number));
        let best = candidates.copied().filter(covers).max_by_key(|&number| (text(number).len(), text(number)));
        best.map(|number| self.last_of(number)).filter(|&number| text(number) != shape)
    }

    fn add(&mut self, text: &str) -> u32 {
        let (number, text) = (self.texts.len() as u32, Arc::<str>::from(text));
        if text.contains(WORDS) {
            self.general.entry(text.split(' ').next().unwrap_or_default().into()).or_default().push(number);
        }
        self.numbers.insert(text.clone(), number);
        self.texts.push(text);
        self.successors.push(number);
        number
    }

    fn last_of(&self, mut number: u32) -> u32 {
        while self.successors[number as usize] != number {
            number = self.successors[number as usize];
        }
        number
    }
}

/// Good logs often come from one host and one user, whose names then look like any other word.
fn without_places(text: &str) -> String {
    let mut previous = "";
    let blanked = |word| {
        let is_place = matches!(std::mem::replace(&mut previous, word), "on" | "from" | "by" | "at");
        if is_place && !is_state(word.as_bytes()) && !word.contains(char::is_uppercase) { VALUE } else { word }
    };
    text.split(' ').map(blanked).collect::<Vec<_>>().join(" ")
}

fn fits(template: &str, words: &[&str]) -> bool {
    // One bit for each number of words that the template may have taken so far.
    let mut taken: u128 = 1;
    for part in template.split(' ') {
        let mut next = 0;
        for at in (0..words.len().min(120)).filter(|at| taken >> at & 1 == 1) {
            let length = match part {
                WORDS => words[at..].iter().take(MAX_GAP).take_while(|word| !is_state(word.as_bytes())).count(),
                _ => usize::from(words[at] == part),
            };
            next |= ((1 << length) - 1) << (at + 1);
        }
        if next == 0 {
            return false;
        }
        taken = next;
    }
    taken.checked_shr(words.len() as u32) == Some(1)
}
