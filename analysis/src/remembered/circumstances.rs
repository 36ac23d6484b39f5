//! Finds a run's clock, random ids, ports, host name and directories in values, and leaves holes for them.

use std::borrow::Cow;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use precedent_trace::Run;

use super::doubts::Doubts;
use super::pattern::HOLE;

/// An input that is left as it is only fails to match later, so the window can be narrow.
const NEAR: SignedDuration = SignedDuration::from_hours(48);

pub(super) struct Circumstances {
    started_millis: i64,
    today: Date,
    /// The longest first.
    places: Vec<String>,
    temporary_directory: String,
}

impl Circumstances {
    pub fn new(run: &Run) -> Circumstances {
        let started = Timestamp::from_millisecond(run.started_millis).unwrap_or_default();
        let mut places: Vec<String> = run.places().map(str::to_owned).collect();
        places.retain(|place| place.len() >= 4 && place != "localhost");
        places.sort_by_key(|place| std::cmp::Reverse(place.len()));
        Circumstances {
            started_millis: run.started_millis,
            today: jiff::tz::Offset::UTC.to_datetime(started).date(),
            places,
            temporary_directory: format!("{}/", run.temporary_directory.trim_end_matches('/')),
        }
    }

    pub fn year(&self) -> i64 {
        self.today.year().into()
    }

    /// Counted from the epoch, in any usual unit.
    #[inline]
    pub fn is_now(&self, number: i64) -> bool {
        let is_near = |millis: i64| u128::from(millis.abs_diff(self.started_millis)) <= NEAR.as_millis() as u128;
        number >= 1_000_000_000
            && [number / 1_000_000, number / 1000, number, number.saturating_mul(1000)].into_iter().any(is_near)
    }

    pub fn mask<'a>(&self, text: &'a str, doubts: &mut Doubts) -> Cow<'a, str> {
        let (mut masked, mut copied, mut start) = (String::new(), 0, 0);
        let bytes = text.as_bytes();
        while start < bytes.len() {
            let begins_word =
                start == 0 || !bytes[start - 1].is_ascii_alphanumeric() || !bytes[start].is_ascii_alphanumeric();
            match text.get(start..).filter(|_| begins_word).and_then(|rest| self.recognise(&text[..start], rest)) {
                Some((length, doubt)) => {
                    masked += &text[copied..start];
                    masked.push(HOLE);
                    start += length;
                    copied = start;
                    *doubts |= doubt;
                }
                None => start += 1,
            }
        }
        if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
    }

    /// The length of what `rest` begins with.
    fn recognise(&self, before: &str, rest: &str) -> Option<(usize, Doubts)> {
        let run_of = |from: usize, is_part: fn(&u8) -> bool| rest.bytes().skip(from).take_while(is_part).count();
        let ends_word = |length: usize| !rest[length..].starts_with(char::is_alphanumeric);
        if let Some(place) = self.places.iter().find(|place| rest.starts_with(*place) && ends_word(place.len())) {
            return Some((place.len(), Doubts::CIRCUMSTANCE));
        } else if let Some(name) =
            rest.strip_prefix(&self.temporary_directory).filter(|_| self.temporary_directory.len() > 1)
        {
            let name = name.split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter)).next()?;
            let is_random = name.bytes().filter(u8::is_ascii_digit).count() >= 6;
            return is_random.then_some((self.temporary_directory.len() + name.len(), Doubts::CIRCUMSTANCE));
        } else if !rest.starts_with(|letter: char| letter.is_ascii_hexdigit()) {
            return None;
        }
        let (digits, hex) = (run_of(0, u8::is_ascii_digit), run_of(0, u8::is_ascii_hexdigit));
        if hex == 8 && is_random_uuid(rest.as_bytes()) {
            Some((36, Doubts::ID))
        } else if before.ends_with('@') && (5..=8).contains(&hex) && ends_word(hex) && !rest[hex..].starts_with('.') {
            Some((hex, Doubts::ID))
        } else if rest.starts_with("0x0000") {
            Some((2 + run_of(2, u8::is_ascii_hexdigit), Doubts::ID))
        } else if digits == 5 && ["localhost:", "127.0.0.1:"].iter().any(|host| before.ends_with(host)) {
            Some((digits, Doubts::ID))
        } else if digits >= 10 && rest[..digits].parse().is_ok_and(|number| self.is_now(number)) {
            Some((digits, Doubts::CIRCUMSTANCE))
        } else if digits == 4 && rest.get(..10)?.parse::<Date>().ok()?.duration_since(self.today).abs() <= NEAR {
            let has_time = matches!(rest.as_bytes().get(10..14), Some([b'T' | b' ', _, _, b':']));
            let time = if has_time { 1 + run_of(11, |byte| byte.is_ascii_digit() || b":.".contains(byte)) } else { 0 };
            Some((10 + time, Doubts::CIRCUMSTANCE))
        } else {
            None
        }
    }
}

/// Versions 3 and 5 are hashes of a name, and so are results like any other.
fn is_random_uuid(text: &[u8]) -> bool {
    let fits = |(index, byte): (usize, &u8)| match index {
        8 | 13 | 18 | 23 => *byte == b'-',
        14 => matches!(byte, b'1' | b'4' | b'7'),
        _ => byte.is_ascii_hexdigit(),
    };
    text.get(..36).is_some_and(|uuid| uuid.iter().enumerate().all(fits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_circumstance_leaves_a_hole_and_nothing_else_does() {
        let circumstances = Circumstances::new(&Run {
            started_millis: 1_798_891_200_000,
            working_directory: "/srv/shop".into(),
            temporary_directory: "/tmp".into(),
            host_name: "build7".into(),
            ..Run::default()
        });
        let masked = |text| circumstances.mask(text, &mut Doubts::NONE.clone()).into_owned();
        for (text, expected) in [
            ("id 1b4e28ba-2fa1-41d2-883f-0016d3cca427, é", "id ⁇, é"),
            ("Cart@1b6d3586 at 2027-01-02T12:00:01.5Z", "Cart@⁇ at ⁇Z"),
            ("{\"at\":1798891200123,\"n\":5}", "{\"at\":⁇,\"n\":5}"),
            ("/srv/shop/a.txt /tmp/order8812345.tmp/b", "⁇/a.txt ⁇/b"),
            ("http://localhost:43121/x on build7", "http://localhost:⁇/x on ⁇"),
        ] {
            assert_eq!(masked(text), expected);
        }
        for text in ["2022-04-20", "/srv/shopping", "/tmp/a.txt", "ann@decaf.org", "4006381333931", "2027"] {
            assert_eq!(masked(text), text);
        }
    }
}
