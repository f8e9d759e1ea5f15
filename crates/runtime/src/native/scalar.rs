//! Converting any value to a sized type.

use num_traits::ToPrimitive;

use crate::builtins::binary::to_float16;
use crate::builtins::prelude::*;
use crate::semantics::{Scalar, to_word};

impl Scalar {
    /// The word of this integer type that a value converts to.
    #[inline]
    pub(crate) fn word_of(self, cx: &mut Context, value: Value) -> Completion<i64> {
        let numeric = value.to_numeric(cx)?;
        let word = numeric.as_bigint().map(|bigint| bigint.word).or(numeric.as_number().map(to_word));
        Ok(self.wrap(word.unwrap_or(0)))
    }

    /// The value that a word of this integer type is.
    #[inline]
    pub(crate) fn integer(self, cx: &mut Context, word: i64) -> Value {
        if self.is_big() { cx.bigint_of_word(word, self.is_signed()) } else { word.into() }
    }

    /// The number of this float type that a value converts to.
    pub(crate) fn float_of(self, cx: &mut Context, value: Value) -> Completion<f64> {
        let numeric = value.to_numeric(cx)?;
        let number = match numeric.as_bigint() {
            // Rounding twice could miss the nearest.
            Some(bigint) if self == Self::F32 => bigint.integer().to_f32().map(f64::from),
            Some(bigint) => bigint.integer().to_f64(),
            None => numeric.as_number(),
        };
        let number = number.unwrap_or(f64::NAN);
        Ok(match self {
            Self::F16 => to_float16(number).to_f64(),
            Self::F32 => (number as f32).into(),
            _ => number,
        })
    }

    /// The code unit of the `char` that a value converts to.
    pub(crate) fn unit_of(cx: &mut Context, value: Value) -> Completion<u16> {
        match value.as_string() {
            Some(text) => Ok(text.units(cx).iter().next().unwrap_or(0)),
            None => Self::U16.word_of(cx, value).map(|word| word as u16),
        }
    }

    pub(crate) fn convert(self, cx: &mut Context, value: Value) -> Completion {
        match self {
            Self::Char => Self::unit_of(cx, value).map(|unit| Str::from_units(cx, Units::Wide(&[unit])).into()),
            _ if self.is_integer() => self.word_of(cx, value).map(|word| self.integer(cx, word)),
            _ => self.float_of(cx, value).map(Value::number),
        }
    }
}
