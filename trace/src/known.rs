//! JDK values that travel as their private fields and are spelled here, so that the application's thread neither
//! allocates nor initialises a formatter.

use jiff::{SignedDuration, Timestamp};
use num_bigint::{BigInt, Sign};
use serde::{Deserialize, Serialize};

use crate::{Data, Value};

/// Each names its parts, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Known {
    /// Each `#` is a part as it is, and each digit a number of that width.
    Template(String),
    /// Hour, minute, second and nanosecond.
    Time,
    /// Seconds and nanoseconds.
    Instant,
    /// Seconds and nanoseconds.
    Duration,
    /// The high and the low bits.
    Uuid,
    /// The sign, and the magnitude's words from the highest.
    BigInteger,
    /// The unscaled value if it is small, the scale, and the unscaled value if it is not.
    BigDecimal,
}

/// `BigDecimal.INFLATED`
const IS_NOT_SMALL: i64 = i64::MIN;
const MAX_LEADING_ZEROS: i64 = 30;

impl Known {
    /// Whether its text is a number.
    pub fn is_number(&self) -> bool {
        matches!(self, Known::BigInteger | Known::BigDecimal)
    }

    /// `None` if a part is missing, as in an object that is still being made.
    pub(crate) fn spell(&self, parts: &[Value<'_>]) -> Option<String> {
        let number = |index: usize| match parts.get(index)?.data() {
            Data::Integer(number) => Some(number),
            _ => None,
        };
        let text = |index: usize| match parts.get(index)?.data() {
            Data::Text(text) => Some(text.kept.to_owned()),
            _ => number(index).map(|number| number.to_string()),
        };
        Some(match self {
            Known::Template(template) => {
                let mut indexes = 0..;
                let piece = |letter: char| match letter.to_digit(10) {
                    Some(width) => Some(format!("{:0width$}", number(indexes.next()?)?, width = width as usize)),
                    None if letter == '#' => text(indexes.next()?),
                    None => Some(letter.to_string()),
                };
                template.chars().map(piece).collect::<Option<String>>()?
            }
            Known::Time => {
                let fraction = format!(".{:09}", number(3)?);
                let fraction = fraction.trim_end_matches("000").trim_end_matches('.');
                format!("{:02}:{:02}:{:02}{fraction}", number(0)?, number(1)?, number(2)?)
            }
            Known::Instant => match Timestamp::new(number(0)?, number(1)? as i32) {
                Ok(instant) => instant.to_string(),
                Err(_) => format!("{}.{:09} s since the epoch", number(0)?, number(1)?),
            },
            Known::Duration => {
                SignedDuration::from_secs(number(0)?).checked_add(SignedDuration::from_nanos(number(1)?))?.to_string()
            }
            Known::Uuid => {
                let digits = format!("{:016x}{:016x}", number(0)?, number(1)?);
                [&digits[..8], &digits[8..12], &digits[12..16], &digits[16..20], &digits[20..]].join("-")
            }
            Known::BigInteger => big_integer(number(0)?, *parts.get(1)?)?,
            Known::BigDecimal => scaled(&if number(0)? == IS_NOT_SMALL { text(2)? } else { text(0)? }, number(1)?)?,
        })
    }
}

fn big_integer(sign: i64, magnitude: Value<'_>) -> Option<String> {
    let Data::Collection(words) = magnitude.data() else { return None };
    if !words.is_whole() {
        return Some(format!("{sign} * ({} words, hash {:x})", words.size(), words.hash()?));
    }
    let word = |word: Value<'_>| if let Data::Integer(word) = word.data() { word as u32 } else { 0 };
    let bytes: Vec<u8> = words.elements().map(word).flat_map(u32::to_be_bytes).collect();
    Some(BigInt::from_bytes_be(if sign < 0 { Sign::Minus } else { Sign::Plus }, &bytes).to_string())
}

fn scaled(unscaled: &str, scale: i64) -> Option<String> {
    let (sign, digits) = unscaled.split_at(usize::from(unscaled.starts_with('-')));
    Some(match scale {
        0 => unscaled.to_owned(),
        1.. if scale <= digits.len() as i64 + MAX_LEADING_ZEROS => {
            let digits = "0".repeat((scale as usize + 1).saturating_sub(digits.len())) + digits;
            let (whole, fraction) = digits.split_at_checked(digits.len() - scale as usize)?;
            format!("{sign}{whole}.{fraction}")
        }
        _ => format!("{unscaled}E{:+}", scale.checked_neg()?),
    })
}
