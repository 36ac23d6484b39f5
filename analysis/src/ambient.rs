//! Recognises values that echo a run's circumstances, and so say nothing about the code.

use precedent_trace::Run;

pub(crate) struct Ambient {
    started_millis: i64,
    year: i64,
    /// Directories, the host's name and the JDK's version.
    places: Vec<String>,
    pub is_partial: bool,
    pub hides_texts: bool,
}

const DAY_MILLIS: i64 = 86_400_000;

/// All but one in 2,000 have as many. They are the same from run to run, until the code changes.
const IDENTITY_HASH_DIGITS: usize = 7;

/// `9` is a digit and `f` a hexadecimal digit.
const VOLATILE_PATTERNS: [&str; 11] = [
    "1.8.0_9",
    "ffffffff-ffff-ffff-ffff-ffffffffffff",
    "@fffff",
    "0xffffffff",
    "9999-99-99",
    "9/9/99",
    "9/99/99",
    "9.99.99",
    "9:99",
    "hread-9",
    "orker-9",
];

const CALENDAR_NAMES: &str = "january february march april may june july august september october november december \
                              monday tuesday wednesday thursday friday saturday sunday";

const CLOCK_WORDS: &str = "year month week day date time timestamp hour hours minute minutes second seconds millis \
                           nano nanos elapsed duration now today pid";

impl Ambient {
    pub fn new(run: &Run) -> Ambient {
        let started = jiff::Timestamp::from_millisecond(run.started_millis).unwrap_or_default();
        let places = run
            .places()
            .chain([run.temporary_directory.trim_end_matches(['/', '\\'])])
            .filter(|place| !place.is_empty());
        Ambient {
            started_millis: run.started_millis,
            year: jiff::tz::Offset::UTC.to_datetime(started).year().into(),
            places: places.map(str::to_owned).collect(),
            is_partial: run.is_partial,
            hides_texts: run.hides_texts,
        }
    }

    /// Whether it is a time near the run's own, counted from the epoch.
    pub fn is_instant(&self, number: i64) -> bool {
        let millis = [number / 1_000_000, number / 1000, number, number.saturating_mul(1000)];
        let is_near = |millis: i64| millis.abs_diff(self.started_millis) <= 400 * DAY_MILLIS as u64;
        number >= 1_000_000_000 && millis.into_iter().any(is_near)
    }

    pub fn echoes_integer(&self, number: i64) -> bool {
        let bits = number as u64;
        let is_round = number % 1000 == 0 || bits.is_power_of_two() || bits.wrapping_add(1).is_power_of_two();
        let is_port_or_nano_time = !is_round && ((32_768..=65_535).contains(&number) || number >= 10_000_000_000);
        let is_epoch_day = number > 10_000 && number.abs_diff(self.started_millis / DAY_MILLIS) <= 31;
        let is_year = [number, number / 10_000].iter().any(|year| year.abs_diff(self.year) <= 1);
        is_port_or_nano_time || is_epoch_day || is_year || self.is_instant(number)
    }

    /// Whether texts that begin so may do that only because they begin with the host's name or a directory.
    pub fn may_begin_a_place(&self, prefix: &str) -> bool {
        self.places.iter().any(|place| place.starts_with(prefix) || has_whole(prefix, place))
    }

    pub fn echoes_text(&self, text: &str) -> bool {
        let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| digits.len() >= 4);
        self.places.iter().any(|place| has_whole(text, place))
            || VOLATILE_PATTERNS.iter().any(|pattern| has_pattern(text, pattern))
            || numbers.any(|digits| {
                digits.len() >= IDENTITY_HASH_DIGITS || digits.parse().is_ok_and(|number| self.echoes_integer(number))
            })
            || is_calendar_name(text)
    }
}

/// A month or a weekday, in full or in three letters.
pub(crate) fn is_calendar_name(text: &str) -> bool {
    CALENDAR_NAMES.split(' ').any(|name| [name, &name[..3]].iter().any(|name| name.eq_ignore_ascii_case(text)))
}

/// Whether a Java name speaks of the clock. A day of the month is a small number like any other, but for its name.
pub(crate) fn names_the_clock(name: &str) -> bool {
    let mut start = 0;
    let ends = name.match_indices(|letter: char| !letter.is_ascii_lowercase()).map(|(index, _)| index);
    ends.chain([name.len()]).any(|end| {
        let word = name[std::mem::replace(&mut start, end)..end].trim_start_matches(['.', '_']);
        word.len() >= 3 && CLOCK_WORDS.split(' ').any(|clock| clock.eq_ignore_ascii_case(word))
    })
}

/// A host named `db` is not in "jdbc".
fn has_whole(text: &str, part: &str) -> bool {
    text.match_indices(part).any(|(start, _)| {
        let starts = part.starts_with('/') || !text[..start].ends_with(char::is_alphanumeric);
        starts && !text[start + part.len()..].starts_with(char::is_alphanumeric)
    })
}

fn has_pattern(text: &str, pattern: &str) -> bool {
    text.as_bytes().windows(pattern.len()).any(|window| {
        window.iter().zip(pattern.bytes()).all(|(byte, wanted)| match wanted {
            b'9' => byte.is_ascii_digit(),
            b'f' => byte.is_ascii_hexdigit(),
            _ => *byte == wanted,
        })
    })
}
