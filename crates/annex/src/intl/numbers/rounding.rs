//! [FormatNumericToString](https://tc39.es/ecma402/#sec-formatnumberstring), up to the choice of digits.

use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode, UnsignedRoundingMode};
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Mode {
    Ceil,
    Floor,
    Expand,
    Trunc,
    HalfCeil,
    HalfFloor,
    HalfExpand,
    HalfTrunc,
    HalfEven,
}

impl From<Mode> for SignedRoundingMode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Ceil => Self::Ceil,
            Mode::Floor => Self::Floor,
            Mode::HalfCeil => Self::HalfCeil,
            Mode::HalfFloor => Self::HalfFloor,
            Mode::Expand => Self::Unsigned(UnsignedRoundingMode::Expand),
            Mode::Trunc => Self::Unsigned(UnsignedRoundingMode::Trunc),
            Mode::HalfExpand => Self::Unsigned(UnsignedRoundingMode::HalfExpand),
            Mode::HalfTrunc => Self::Unsigned(UnsignedRoundingMode::HalfTrunc),
            Mode::HalfEven => Self::Unsigned(UnsignedRoundingMode::HalfEven),
        }
    }
}

/// The resolved options of these names. It has a pair of limits for the fraction, for the significant digits, or for both.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rounding {
    minimum_integer_digits: i16,
    minimum_fraction_digits: Option<i16>,
    maximum_fraction_digits: Option<i16>,
    minimum_significant_digits: Option<i16>,
    maximum_significant_digits: Option<i16>,
    rounding_increment: u16,
    rounding_mode: Mode,
    rounding_priority: String,
    trailing_zero_display: String,
}

/// A rounded number, and the power of ten of the last digit that it could have.
type Rounded = (Decimal, i16);

impl Rounding {
    fn to_fraction(&self, mut number: Decimal) -> Option<Rounded> {
        let place = -self.maximum_fraction_digits?;
        let zeros = (0..4).rfind(|&count| self.rounding_increment.is_multiple_of(10u16.pow(count)))?;
        let increment = match self.rounding_increment / 10u16.pow(zeros) {
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            25 => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        number.round_with_mode_and_increment(place + zeros as i16, self.rounding_mode.into(), increment);
        number.trim_end();
        number.pad_end(-self.minimum_fraction_digits?);
        Some((number, place))
    }

    fn to_significant(&self, mut number: Decimal) -> Option<Rounded> {
        let last_place = |number: &Decimal, count: i16| number.nonzero_magnitude_start().saturating_sub(count - 1);
        number.round_with_mode(last_place(&number, self.maximum_significant_digits?), self.rounding_mode.into());
        number.trim_end();
        let least = last_place(&number, self.minimum_significant_digits?);
        number.pad_end(least);
        let place = last_place(&number, self.maximum_significant_digits?);
        Some((number, place))
    }

    pub fn apply(&self, number: Decimal) -> Decimal {
        let mut rounded = match (self.to_significant(number.clone()), self.to_fraction(number.clone())) {
            (Some(significant), Some(fraction)) => {
                let wants_less = self.rounding_priority == "lessPrecision";
                if (significant.1 <= fraction.1) != wants_less { significant.0 } else { fraction.0 }
            }
            (significant, fraction) => significant.or(fraction).map_or(number, |it| it.0),
        };
        if self.trailing_zero_display == "stripIfInteger" {
            rounded.trim_end_if_integer();
        }
        rounded.trim_start();
        rounded.pad_start(self.minimum_integer_digits);
        rounded
    }
}
