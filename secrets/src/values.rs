//! The texts that are known to be secrets.

use rustc_hash::{FxHashMap, FxHashSet};

/// A shorter secret masks only texts that equal it, since it would stand in many others by chance.
pub const SHORTEST_FINDABLE: usize = 6;
const SHORTEST: usize = 4;
/// So much of a secret is enough to know it by.
const KEPT_BYTES: usize = 48;
/// A service may see a new token with each request. Those of the last generation but one are forgotten.
const GENERATION: usize = 20_000;

/// Lookups go by the bytes that end a secret's kept part: many tokens share their beginning.
#[derive(Default)]
pub struct Values {
    /// The first generation, which holds the configuration's secrets, is kept for good.
    generations: Vec<Generation>,
}

#[derive(Default)]
struct Generation {
    by_ending: FxHashMap<[u8; SHORTEST_FINDABLE], Vec<Box<[u8]>>>,
    short: FxHashSet<Box<str>>,
    count: usize,
}

impl Values {
    /// Returns whether it is news.
    pub fn add(&mut self, secret: &str) -> bool {
        let is_plain_word =
            ["true", "false", "null", "none", "default"].iter().any(|word| secret.eq_ignore_ascii_case(word));
        if secret.len() < SHORTEST || is_plain_word || self.occur_in(secret) {
            return false;
        }
        if self.generations.last().is_none_or(|last| last.count == GENERATION) {
            self.generations.push(Generation::default());
            if self.generations.len() > 3 {
                self.generations.remove(1);
            }
        }
        let Some(generation) = self.generations.last_mut() else { return false };
        let kept = &secret.as_bytes()[..secret.len().min(KEPT_BYTES)];
        match kept.last_chunk() {
            Some(ending) => generation.by_ending.entry(*ending).or_default().push(kept.into()),
            None => drop(generation.short.insert(secret.into())),
        }
        generation.count += 1;
        true
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.generations.iter().any(|generation| {
            let ends_a_secret = |end: usize| {
                let before = &text.as_bytes()[..end];
                let candidates = before.last_chunk().and_then(|ending| generation.by_ending.get(ending));
                candidates.is_some_and(|candidates| candidates.iter().any(|secret| before.ends_with(secret)))
            };
            generation.short.contains(text) || (SHORTEST_FINDABLE..=text.len()).any(ends_a_secret)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_secret_is_found_inside_a_text_and_a_short_one_only_alone() {
        let mut values = Values::default();
        assert!(values.add("hunter2") && values.add("4711") && !values.add("hunter2") && !values.add("true"));
        assert!(values.occur_in("login failed for hunter2.") && values.occur_in("4711"));
        assert!(!values.occur_in("hunter") && !values.occur_in("order 4711"));
    }

    #[test]
    fn a_flood_of_tokens_forgets_neither_the_first_nor_the_latest() {
        let mut values = Values::default();
        (0..5 * GENERATION).for_each(|number| assert!(values.add(&format!("token-{number:08}"))));
        assert!(values.occur_in("token-00000000") && values.occur_in("token-00099999"));
        assert_eq!(values.generations.len(), 3);
    }
}
