//! The digits of a number in a locale, and the patterns that go around them.

mod affixes;
mod rounding;

use fixed_decimal::{Decimal, UnsignedDecimal};
use icu_decimal::provider::{Baked, DecimalCompactLongV1, DecimalCompactShortV1, DecimalDigitsV1, DecimalSymbolsV1};
use icu_plurals::PluralRules;
use icu_provider::prelude::*;
use serde::{Deserialize, Serialize};

use self::rounding::Rounding;
use super::plurals::{self, Shown};
use super::tag::Tag;
use crate::protocol::{Fallible, Fault, Handle, operations};

operations! { dispatch:
    "numberingSystem" => |tag: Tag| Ok(tag.load::<DecimalSymbolsV1>(&Baked)?.get().numsys().to_owned()),
    "signs" => affixes::signs,
    "percentPatterns" => affixes::percent_patterns,
    "currencyDigits" => affixes::currency_digits,
    "currency" => affixes::currency,
    "notation" => Notation::new,
    "write" => |notation: Handle<Notation>, number: String, scale: i16| notation.write(&number, scale),
    "pluralCategories" => plurals::categories,
    "pluralCategory" => plurals::category,
}

pub(super) fn digits_of(system: &str) -> Option<[char; 10]> {
    Some(*Tag(icu_locale::Locale::UNKNOWN).find::<DecimalDigitsV1>(&Baked, system)?.payload.get())
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Form {
    Standard,
    Scientific,
    Engineering,
    /// These two are compact.
    Short,
    Long,
}

/// How a formatter writes the magnitude of a number.
struct Notation {
    form: Form,
    rounding: Rounding,
    /// How many digits a number must have before its first separator, unless it has none.
    least_group: Option<i16>,
    digits: [char; 10],
    symbols: DataPayload<DecimalSymbolsV1>,
    compact: DataPayload<DecimalCompactShortV1>,
    plurals: PluralRules,
}

type Parts = Vec<(&'static str, String)>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    parts: Parts,
    is_zero: bool,
    shown: Shown,
    /// What goes around the parts in a compact form.
    pattern: Option<String>,
}

impl Notation {
    fn new(tag: Tag, form: Form, grouping: String, rounding: Rounding) -> Fallible<Handle<Self>> {
        let symbols = tag.load::<DecimalSymbolsV1>(&Baked)?;
        let usual = symbols.get().grouping_sizes;
        let least_group = match &*grouping {
            "always" => Some(1),
            "auto" => Some(usual.min_grouping.into()),
            "min2" => Some(usual.min_grouping.max(2).into()),
            _ => None,
        };
        let system = tag.numbering_system().unwrap_or_else(|| symbols.get().numsys().into());
        Ok(Handle::new(Self {
            form,
            rounding,
            least_group: least_group.filter(|_| usual.primary > 0),
            digits: digits_of(&system).ok_or_else(|| Fault::range("Invalid numberingSystem"))?,
            symbols,
            compact: match form {
                Form::Long => tag.load::<DecimalCompactLongV1>(&Baked)?.cast(),
                _ => tag.load(&Baked)?,
            },
            plurals: plurals::cardinal_rules(&tag)?,
        }))
    }

    /// [ComputeExponentForMagnitude](https://tc39.es/ecma402/#sec-computeexponentformagnitude)
    fn exponent_for(&self, magnitude: i16) -> i16 {
        match self.form {
            Form::Standard => 0,
            Form::Scientific => magnitude,
            Form::Engineering => magnitude.div_euclid(3) * 3,
            Form::Short | Form::Long => {
                let entry = self.compact.get().0.iter().filter(|it| i16::from(it.sized) <= magnitude).last();
                entry.map_or(0, |it| (it.sized - it.variable.get_default().0.get()).into())
            }
        }
    }

    /// A number as its rounded significand and its exponent. Rounding may carry it into the next exponent.
    fn scaled(&self, number: &Decimal) -> (Decimal, i16) {
        let with = |exponent: i16| {
            let mut significand = number.clone();
            significand.multiply_pow10(-exponent);
            (self.rounding.apply(significand), exponent)
        };
        let magnitude = number.nonzero_magnitude_start();
        let (rounded, exponent) = with(self.exponent_for(magnitude));
        let has_carried = !rounded.is_zero() && rounded.nonzero_magnitude_start() != magnitude - exponent;
        if has_carried { with(self.exponent_for(magnitude.saturating_add(1))) } else { (rounded, exponent) }
    }

    fn spell(&self, number: &UnsignedDecimal, places: std::ops::RangeInclusive<i16>) -> String {
        places.rev().map(|place| self.digits[usize::from(number.digit_at(place))]).collect()
    }

    fn parts_of(&self, number: &UnsignedDecimal) -> Parts {
        let symbols = self.symbols.get();
        let (lowest, mut highest) = number.magnitude_range().into_inner();
        let first = i16::from(symbols.grouping_sizes.primary);
        let mut parts = Parts::new();
        if self.least_group.is_some_and(|least| highest + 1 >= first + least) {
            let others = Some(i16::from(symbols.grouping_sizes.secondary)).filter(|&size| size > 0).unwrap_or(first);
            while highest >= first {
                let end = highest - (highest - first) % others;
                parts.push(("integer", self.spell(number, end..=highest)));
                parts.push(("group", symbols.grouping_separator().into()));
                highest = end - 1;
            }
        }
        parts.push(("integer", self.spell(number, 0..=highest)));
        if lowest < 0 {
            parts.push(("decimal", symbols.decimal_separator().into()));
            parts.push(("fraction", self.spell(number, lowest..=-1)));
        }
        parts
    }

    /// It takes a number's decimal text, and a power of ten to multiply it by. The result has no sign.
    fn write(&self, number: &str, scale: i16) -> Fallible<Written> {
        let mut number: Decimal = number.parse().map_err(Fault::range)?;
        number.multiply_pow10(scale);
        let (significand, exponent) = self.scaled(&number);
        let mut parts = self.parts_of(&significand);
        let mut shown = Shown(significand.absolute.to_string(), 0);
        let mut pattern = None;
        match self.form {
            Form::Standard => {}
            Form::Scientific | Form::Engineering => {
                let size = UnsignedDecimal::from(exponent.unsigned_abs());
                let minus = self.symbols.get().minus_sign_prefix();
                parts.push(("exponentSeparator", "E".into()));
                parts.extend((exponent < 0).then(|| ("exponentMinusSign", minus.into())));
                parts.push(("exponentInteger", self.spell(&size, size.magnitude_range())));
            }
            Form::Short | Form::Long => {
                let magnitude = significand.nonzero_magnitude_start() + exponent;
                let entry = self.compact.get().0.iter().filter(|it| i16::from(it.sized) <= magnitude).last();
                let form = entry.map(|it| it.variable.get((&significand).into(), &self.plurals).1);
                pattern = form.map(|it| it.interpolate(["{0}"]).to_string());
                shown.1 = exponent as u8;
            }
        }
        Ok(Written { parts, is_zero: significand.is_zero(), shown, pattern })
    }
}
