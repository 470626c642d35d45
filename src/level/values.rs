//! Reads one TOML value as a number, a word or a colour, or says where and why it is none.

use super::{
    Colour, LevelError,
    source::{Source, nearest},
};
use std::{fmt::Display, ops::RangeInclusive};
use toml::{Spanned, Value};

/// A value as the file has it, and where.
pub(crate) type Written = Spanned<Value>;

impl Source<'_> {
    /// Says what `what` must be, in place of this value.
    pub(crate) fn must_be(
        &self,
        what: impl Display,
        right: impl Display,
        value: &Written,
    ) -> LevelError {
        let written = self.text().get(value.span()).unwrap_or_default();
        self.error_at(value.span().start, format_args!("{what} must be {right}, not {written}"))
    }

    pub(crate) fn number(
        &self,
        what: impl Display,
        range: RangeInclusive<f32>,
        value: &Written,
    ) -> Result<f32, LevelError> {
        let number = value.get_ref().as_float().or(value.get_ref().as_integer().map(|n| n as f64));
        number.map(|number| number as f32).filter(|number| range.contains(number)).ok_or_else(
            || {
                let right = format_args!("a number from {} to {}", range.start(), range.end());
                self.must_be(what, right, value).with_fix("write such a number, without quotes")
            },
        )
    }

    pub(crate) fn count(
        &self,
        what: &str,
        range: RangeInclusive<u8>,
        value: &Written,
    ) -> Result<u8, LevelError> {
        let count = value.get_ref().as_integer().and_then(|count| count.try_into().ok());
        count.filter(|count| range.contains(count)).ok_or_else(|| {
            let right = format_args!("a whole number from {} to {}", range.start(), range.end());
            self.must_be(what, right, value)
        })
    }

    pub(crate) fn flag(&self, what: &str, value: &Written) -> Result<bool, LevelError> {
        let wrong = || self.must_be(what, "true or false, without quotes", value);
        value.get_ref().as_bool().ok_or_else(wrong)
    }

    pub(crate) fn colour(&self, value: &Written) -> Result<Colour, LevelError> {
        let digits = value.get_ref().as_str().map(|text| text.trim().trim_start_matches('#'));
        let digits = digits.filter(|it| it.len() == 6 && it.bytes().all(|b| b.is_ascii_hexdigit()));
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => Ok([red, green, blue]),
            None => Err(self.must_be("a colour", "six hex digits such as \"#ff8020\"", value)),
        }
    }

    /// The meaning of one of some words, in either letter case.
    pub(crate) fn word<'a, T>(
        &self,
        what: &str,
        words: impl IntoIterator<Item = (&'a str, T)>,
        written: &Spanned<String>,
    ) -> Result<T, LevelError> {
        let (word, mut words) = (written.get_ref().trim(), Vec::from_iter(words));
        let is_meant = |known: &(&str, T)| known.0.to_lowercase() == word.to_lowercase();
        if let Some(place) = words.iter().position(is_meant) {
            return Ok(words.swap_remove(place).1);
        }
        let known = Vec::from_iter(words.iter().map(|known| known.0));
        let error = self.error_at(written.span().start, format_args!("unknown {what} `{word}`"));
        Err(error.with_fix(match nearest(word, &known) {
            Some(right) => format!("did you mean `{right}`?"),
            None => format!("write one of `{}`", known.join("`, `")),
        }))
    }
}
