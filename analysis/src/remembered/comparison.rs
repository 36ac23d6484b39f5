//! Finds the first value in which a call's outcome differs from the remembered one, and that no doubt excuses.

use std::collections::BTreeSet;

use super::doubts::Doubts;
use super::evidence::{Evidence, Place, Tally, holes_in};
use super::open_call::{CALLBACKS, RETURN, THREW};
use super::pattern::{loosened, overlap};
use super::transcript::Record;
use super::tree::{ENTRY, Items, Tree};
use crate::ambient::{Ambient, names_the_clock};
use crate::asked::Asked;

/// HotSpot words their messages itself, names local variables in them, and leaves them out once the code is hot.
const IMPLICIT_EXCEPTIONS: [&str; 5] = [
    "java.lang.NullPointerException",
    "java.lang.ClassCastException",
    "java.lang.ArithmeticException",
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.ArrayStoreException",
];

/// Two random numbers from here up are unlikely to be equal.
const LARGE: u64 = 1000;

pub(super) struct Comparison<'a> {
    pub doubts: Doubts,
    /// An input differed between the learned runs, for no reason that was recognised.
    pub has_random_input: bool,
    /// The outcome shows the unstable values, which accounts for having read or been given them.
    pub has_echo: bool,
    pub is_other_java: bool,
    pub allows_other_order: bool,
    /// `None` compares as strictly as the doubts allow.
    pub surroundings: Option<Surroundings<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub evidence: &'a Evidence,
    pub ambient: &'a Ambient,
    pub asked: &'a Asked,
    pub year: i64,
    pub rewritten_getters: &'a BTreeSet<String>,
    pub reshaped: &'a BTreeSet<String>,
}

#[derive(Clone)]
pub(super) struct Difference {
    /// From the outcome's member inward.
    pub path: Vec<String>,
    /// `None` for a callback or an element that is not there.
    pub old: Option<Tree>,
    pub new: Option<Tree>,
}

/// For two runs of different code, with no more known about either.
pub(super) fn agree(old: &Record, new: &Record) -> bool {
    let strict = Comparison {
        doubts: Doubts::NONE,
        has_random_input: false,
        has_echo: false,
        is_other_java: false,
        allows_other_order: false,
        surroundings: None,
    };
    strict.outcomes(old, &new.outcome).is_none()
}

impl Comparison<'_> {
    /// Slots that only one of the two has are left out.
    pub fn outcomes(&self, record: &Record, new: &Tree) -> Option<Difference> {
        let (old, place) = (&record.outcome, Place::of(record));
        let differ = |name: &str| self.member(name, old.member(name)?, new.member(name)?, place);
        let (callbacks, has_same_answers) = self.callbacks(old.member(CALLBACKS), new.member(CALLBACKS), place);
        if !has_same_answers {
            return None;
        }
        let ending = match (old.member(THREW), new.member(THREW)) {
            (Some(Tree::Unstable), _) => return None,
            (Some(_), Some(_)) => differ(THREW),
            (None, None) => differ(RETURN),
            (old, new) if self.was_steady(place.within(THREW), &Tree::Null) => {
                Some(Difference { path: vec![THREW.to_owned()], old: old.cloned(), new: new.cloned() })
            }
            _ => return None,
        };
        let Tree::Members(members) = old else { return None };
        let slots = members.iter().filter(|(name, _)| name.starts_with(|letter: char| letter.is_ascii_digit()));
        ending.or(callbacks).or_else(|| slots.into_iter().find_map(|(name, _)| differ(name)))
    }

    pub fn member(&self, name: &str, old: &Tree, new: &Tree, place: Place) -> Option<Difference> {
        let is_summary = matches!(name, "hash" | "length()") && self.is_blurred();
        let follows_the_clock = self.is_blurred() && names_the_clock(name);
        let is_asked = self.surroundings.is_none_or(|it| it.asked.covers(name));
        let place = Place { is_asked: place.is_asked && (is_asked || place.libraries == 0), ..place };
        let is_rewritten = self.surroundings.is_some_and(|it| it.rewritten_getters.contains(name));
        if is_summary || is_rewritten || follows_the_clock || place.libraries > 1 && !place.is_asked {
            return None;
        }
        self.values(old, new, place.within(name)).map(|difference| difference.within(name.to_owned()))
    }

    /// Also gives whether each callback got the answer that it had.
    fn callbacks(&self, old: Option<&Tree>, new: Option<&Tree>, place: Place) -> (Option<Difference>, bool) {
        if old == Some(&Tree::Unstable) {
            return (None, true);
        }
        let [old, new] = [old, new].map(|list| list.into_iter().flat_map(Tree::children).collect::<Vec<_>>());
        let (place, may_vary) = (
            place.within(CALLBACKS).within("[]"),
            self.is_blurred() || self.allows_other_order && old.len() == new.len(),
        );
        for index in 0..old.len().max(new.len()) {
            let [before, now] =
                [&old, &new].map(|list| list.get(index).map_or(Vec::new(), |it| it.children().collect()));
            let parts = || before.iter().zip(&now).enumerate().filter(|(part, _)| *part != 1);
            let is_other = before.len() != now.len()
                || parts().any(|(_, (old, new))| self.values(old, new, place.within("[]")).is_some());
            if is_other && old.get(index) != Some(&&Tree::Unstable) {
                let [old, new] = [&old, &new].map(|list| list.get(index).copied().cloned());
                return (
                    Some(Difference { path: vec![CALLBACKS.to_owned(), (index + 1).to_string()], old, new }),
                    !may_vary,
                );
            } else if matches!(before.get(1), Some(Tree::Integer(_))) && before.get(1) != now.get(1) {
                return (None, false);
            }
        }
        (None, true)
    }

    fn values(&self, old: &Tree, new: &Tree, place: Place) -> Option<Difference> {
        let is_different = match (old, new) {
            (Tree::Unknown | Tree::Unstable, _) | (_, Tree::Unknown | Tree::Unstable) => false,
            _ if old == new => false,
            (Tree::Typed(class, _), _) if self.surroundings.is_some_and(|it| it.reshaped.contains(&**class)) => false,
            (Tree::Typed(class, before), Tree::Typed(other, now))
                if class == other || class.is_empty() || other.is_empty() =>
            {
                let is_worded_by_the_jdk = IMPLICIT_EXCEPTIONS.contains(&&**class)
                    || self.is_other_java && class.starts_with("java.") && before.member("getMessage()").is_some();
                let is_real = matches!(&**class, "double" | "float" | "java.math.BigDecimal" | "char");
                if is_worded_by_the_jdk || is_real && self.is_left_to_chance() {
                    return None;
                }
                let libraries = place.libraries + u8::from(class.is_empty());
                let inner = self.values(before, now, Place { libraries, ..place })?;
                return Some(if inner.path.is_empty() { Difference::of(old, new) } else { inner });
            }
            (Tree::Typed(class, _), Tree::Typed(other, _)) if self.is_other_java => ![class, other]
                .iter()
                .all(|class| class.starts_with("java.") && class.ends_with("OutOfBoundsException")),
            // A library may give its own kind of list or text where it gave the JDK's.
            (Tree::Typed(class, _), other) | (other, Tree::Typed(class, _)) if class.is_empty() => *other == Tree::Null,
            (Tree::Members(members), Tree::Members(_)) => {
                return members.iter().find_map(|(name, old)| self.member(name, old, new.member(name)?, place));
            }
            (Tree::Items(before), Tree::Items(now)) => return self.items(before, now, place),
            (Tree::Boolean(_), Tree::Boolean(_)) => self.trusts_small_values(place),
            (Tree::Integer(before), Tree::Integer(now)) => self.trusts_integer(*before, *now, place),
            (Tree::Text(before), Tree::Text(now)) => self.texts_differ(before, now, place),
            _ => true,
        };
        (is_different && self.was_steady(place, old)).then(|| Difference::of(old, new))
    }

    fn items(&self, old: &Items, new: &Items, place: Place) -> Option<Difference> {
        let whole = || Difference::of(&Tree::Items(old.clone().into()), &Tree::Items(new.clone().into()));
        let inner = place.within("[]");
        let pairs = || old.kept.iter().zip(&new.kept).enumerate();
        let in_order = pairs().find_map(|(index, (old, new))| {
            let difference = self.values(old, new, inner)?;
            Some(match (old, &difference.path[..]) {
                (Tree::Typed(class, entry), [value, ..]) if &**class == ENTRY && value == "[1]" => {
                    let key = entry.children().next().map_or(String::new(), super::wording::shown);
                    Difference { path: [&[format!("[{key}]")], &difference.path[1..]].concat(), ..difference }
                }
                (Tree::Typed(class, _), _) if &**class == ENTRY => whole(),
                _ => difference.within(format!("[{index}]")),
            })
        });
        if old.size != new.size {
            return (!self.is_left_to_chance() && self.was_steady(place, &Tree::Null)).then(whole);
        }
        let is_ordered = old.is_ordered && new.is_ordered && !self.allows_other_order;
        if in_order.is_some() && !is_ordered {
            let mut others: Vec<&Tree> = new.kept.iter().collect();
            let mut is_matched = |old: &Tree| {
                others
                    .iter()
                    .position(|new| self.values(old, new, inner).is_none())
                    .map(|index| others.remove(index))
                    .is_some()
            };
            let is_loose = !old.is_whole()
                || !new.is_whole()
                || !old.is_ordered && old.kept.iter().any(Tree::has_holes) && self.is_blurred();
            return in_order.filter(|_| !is_loose && !old.kept.iter().all(&mut is_matched));
        }
        let has_other_hash = old.hash.zip(new.hash).is_some_and(|(old, new)| old != new);
        let is_comparable = old.is_ordered == new.is_ordered && !self.is_blurred() && !self.allows_other_order;
        in_order.or_else(|| (has_other_hash && is_comparable).then(whole))
    }

    fn texts_differ(&self, old: &str, new: &str, place: Place) -> bool {
        let sorted = |text: &str| {
            let mut letters: Vec<char> = text.chars().collect();
            letters.sort_unstable();
            letters
        };
        // Later JDKs have newer rules for locales, with other kinds of space.
        let spaced = |text: &str| text.replace(['\u{a0}', '\u{202f}'], " ");
        if overlap(old, new)
            || self.is_other_java && spaced(old) == spaced(new)
            || self.allows_other_order && sorted(old) == sorted(new)
        {
            return false;
        }
        // An identity hash in a name.
        let without_numbers = |text: &str| text.split(|letter: char| letter.is_ascii_digit()).collect::<String>();
        let has_long_number = old.split(|letter: char| !letter.is_ascii_digit()).any(|digits| digits.len() >= 6);
        if self.doubts.has(Doubts::SHUFFLED) && has_long_number && without_numbers(old) == without_numbers(new) {
            return false;
        }
        let Some(Surroundings { year, .. }) = self.surroundings.filter(|_| self.is_left_to_chance()) else {
            return true;
        };
        let reads_the_clock = self.doubts.has(Doubts::CHANCE | Doubts::CALENDAR | Doubts::DATED) && !self.has_echo;
        let [old_form, new_form] = [old, new].map(|text| loosened(text, year, reads_the_clock));
        let is_long_ago = old_form == old && old.contains(|letter: char| letter.is_ascii_digit()) && reads_the_clock;
        let is_one_of_few = (self.has_random_input || self.doubts.has(Doubts::CHANCE)) && self.tally(place).values < 4;
        let is_vouched_for =
            self.has_echo || is_long_ago || !(is_one_of_few || self.doubts.has(Doubts::CALENDAR | Doubts::DATED));
        is_vouched_for && !overlap(&old_form, &new_form)
    }

    fn trusts_integer(&self, old: i64, new: i64, place: Place) -> bool {
        let Some(Surroundings { ambient, .. }) = self.surroundings.filter(|_| self.is_left_to_chance()) else {
            return old.unsigned_abs() >= 20 || self.trusts_small_values(place);
        };
        // A part of today's date is the same in every call, and a rare event's count mostly is.
        let tally = self.tally(place);
        let varies_steadily = tally.values >= 12 && tally.integers.len() >= 3;
        let is_dated = self.doubts.has(Doubts::CALENDAR | Doubts::DATED);
        !is_dated && !ambient.echoes_integer(new) && (old.unsigned_abs() >= LARGE || varies_steadily)
    }

    fn trusts_small_values(&self, place: Place) -> bool {
        !self.is_blurred() || !self.is_left_to_chance() && (self.has_echo || self.tally(place).values >= 7)
    }

    /// Whether no other call of the method was less stable there.
    fn was_steady(&self, place: Place, old: &Tree) -> bool {
        let Some(Surroundings { evidence, .. }) = self.surroundings else { return true };
        let tallies = [evidence.at(place, false), evidence.at(place, true).filter(|_| self.is_blurred())];
        tallies.into_iter().flatten().all(|tally| tally.holes <= holes_in(old))
    }

    fn tally(&self, place: Place) -> Tally {
        self.surroundings.and_then(|it| it.evidence.at(place, true)).cloned().unwrap_or_default()
    }

    fn is_blurred(&self) -> bool {
        self.has_random_input || self.doubts.blur_values()
    }

    /// By more than a random id, on which an outcome depends either evenly or not at all.
    fn is_left_to_chance(&self) -> bool {
        self.has_random_input || self.doubts.without(Doubts::ID).blur_values()
    }
}

impl Difference {
    pub fn of(old: &Tree, new: &Tree) -> Difference {
        Difference { path: Vec::new(), old: Some(old.clone()), new: Some(new.clone()) }
    }

    pub fn within(mut self, step: String) -> Difference {
        self.path.insert(0, step);
        self
    }
}
