//! [Number](https://tc39.es/ecma262/#sec-number-objects).

use super::intrinsic::intrinsic;
use super::prelude::*;
use crate::semantics::{number_text, with_integer_digits};
use crate::vm::object::wrapper;
use crate::vm::ops::MAX_SAFE_INTEGER;

pub static NUMBER: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-number
    constructor: Some(Method::constructor("Number", 1, create)),
    statics: &[
        // https://tc39.es/ecma262/#sec-number.isfinite
        Method::new("isFinite", 1, |_, call| test(call, f64::is_finite)),
        // https://tc39.es/ecma262/#sec-number.isinteger
        Method::new("isInteger", 1, |_, call| test(call, |x| x.fract() == 0.0)),
        // https://tc39.es/ecma262/#sec-number.isnan
        Method::new("isNaN", 1, |_, call| test(call, f64::is_nan)),
        // https://tc39.es/ecma262/#sec-number.issafeinteger
        Method::new("isSafeInteger", 1, |_, call| test(call, |x| x.fract() == 0.0 && x.abs() <= MAX_SAFE_INTEGER)),
    ],
    methods: &[
        // https://tc39.es/ecma262/#sec-number.prototype.toexponential
        Method::new("toExponential", 1, to_exponential),
        // https://tc39.es/ecma262/#sec-number.prototype.tofixed
        Method::new("toFixed", 1, to_fixed),
        // https://tc39.es/ecma262/#sec-number.prototype.toprecision
        Method::new("toPrecision", 1, to_precision),
        // https://tc39.es/ecma262/#sec-number.prototype.tostring
        Method::new("toString", 1, to_string),
        // https://tc39.es/ecma262/#sec-number.prototype.tolocalestring
        Method::new("toLocaleString", 0, |cx, call| {
            this(cx, call).and_then(|number| localized(cx, call, number.into()))
        }),
        // https://tc39.es/ecma262/#sec-number.prototype.valueof
        Method::new("valueOf", 0, |cx, call| Ok(this(cx, call)?.into())),
    ],
    make_prototype: Some(|cx, parent| wrapper::wrap(cx, 0.into(), parent)),
    finish: |cx, made| {
        let constants = [
            ("MAX_VALUE", f64::MAX),
            ("MIN_VALUE", f64::from_bits(1)),
            ("NaN", f64::NAN),
            ("NEGATIVE_INFINITY", f64::NEG_INFINITY),
            ("POSITIVE_INFINITY", f64::INFINITY),
            ("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER),
            ("MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER),
            ("EPSILON", f64::EPSILON),
        ];
        constants.into_iter().for_each(|(name, value)| made.constructor.put(cx, name, value, Flags::NONE));
        for name in ["parseFloat", "parseInt"] {
            let function = intrinsic(cx, name);
            made.constructor.put(cx, name, function, Flags::HIDDEN);
        }
    },
    ..Definition::EMPTY
};

/// `toLocaleString`, of a number or a bigint.
pub fn localized(cx: &mut Context, call: &Call, value: Value) -> Completion {
    super::self_hosted::call(
        cx,
        "Number.toLocaleString",
        Value::UNDEFINED,
        &[value, call.argument(0), call.argument(1)],
    )
}

fn test(call: &Call, holds: fn(f64) -> bool) -> Completion {
    Ok(call.argument(0).as_number().is_some_and(holds).into())
}

fn this(cx: &mut Context, call: &Call) -> Completion<f64> {
    wrapper::this(cx, call, Value::as_number)
}

fn create(cx: &mut Context, call: &Call) -> Completion {
    let numeric = call.arguments.first().map_or(Ok(0.into()), |value| value.to_numeric(cx))?;
    let number = numeric.as_bigint().map_or(numeric, |bigint| bigint.to_number().into());
    wrapper::wrap_if_constructed(cx, call, number, Builtin::Number)
}

/// The decimal digits of a magnitude, and the power of ten of the first.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    fn parse(scientific: &str) -> Self {
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        Self { digits: digits.replace('.', ""), exponent: exponent.parse().unwrap_or(0) }
    }

    /// Exactly, in as many digits as `count` gives for the exponent, with halves rounded up.
    fn rounded(number: f64, count: impl Fn(i32) -> i32) -> Self {
        const MOST_DIGITS: usize = 767;
        // Rust rounds halves to even, so ask for more digits: a few will do unless they look like a half.
        let rough = Self::parse(&format!("{:e}", number.abs()));
        let wanted = count(rough.exponent).max(0) as usize;
        let mut exact = Self::parse(&format!("{:.*e}", wanted + 4, number.abs()));
        if exact.exponent != rough.exponent || exact.digits[wanted..].starts_with("5000") {
            exact = Self::parse(&format!("{:.MOST_DIGITS$e}", number.abs()));
        }
        let Ok(kept) = usize::try_from(count(exact.exponent)) else { return Self { digits: String::new(), ..exact } };
        let mut digits = exact.digits.as_bytes()[..kept].to_vec();
        if exact.digits.as_bytes()[kept] >= b'5' {
            let nines = digits.iter().rev().take_while(|&&digit| digit == b'9').count();
            digits[kept - nines..].fill(b'0');
            match (kept - nines).checked_sub(1) {
                Some(last) => digits[last] += 1,
                None => {
                    exact.exponent += 1;
                    digits.insert(0, b'1');
                    digits.truncate(count(exact.exponent) as usize);
                }
            }
        }
        Self { digits: digits.into_iter().map(char::from).collect(), ..exact }
    }

    fn fixed(&self, decimals: usize) -> String {
        let padded = format!("{:0>1$}", self.digits, decimals + 1);
        let (whole, fraction) = padded.split_at(padded.len() - decimals);
        if decimals == 0 { padded } else { format!("{whole}.{fraction}") }
    }

    fn exponential(&self) -> String {
        format!("{}e{:+}", self.fixed(self.digits.len() - 1), self.exponent)
    }
}

/// The magnitude times 10^decimals, exactly, with a half rounded up, if integers of 128 bits can work that out.
fn scaled(number: f64, decimals: i32) -> Option<u128> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BIAS: u32 = 1023;
    let bits = number.abs().to_bits();
    // The magnitude is the significand over 2^shift. That is not so of a subnormal one, but it rounds to 0 either way.
    let significand = bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let shift = (BIAS + FRACTION_BITS).checked_sub((bits >> FRACTION_BITS) as u32)?;
    let product = 10u128.checked_pow(decimals.try_into().ok()?)?.checked_mul(significand.into())?;
    Some(product.unbounded_shr(shift.checked_sub(1)?).div_ceil(2))
}

/// The text of a number whose magnitude is `scaled` over 10^decimals.
fn with_point(cx: &mut Context, number: f64, scaled: u128, decimals: usize) -> Completion {
    let mut text = StringBuilder::default();
    text.push_str(if number < 0.0 { "-" } else { "" });
    with_integer_digits(false, scaled, 10, |digits| {
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
        text.push_pieces([if whole.is_empty() { b"0" } else { whole }, if decimals > 0 { b"." } else { b"" }]);
        (fraction.len()..decimals).for_each(|_| text.push_unit(b'0'.into()));
        text.push_pieces([fraction]);
    });
    text.finish(cx)
}

fn signed(cx: &mut Context, number: f64, magnitude: &str) -> Completion {
    Ok(cx.string(&format!("{}{magnitude}", if number < 0.0 { "-" } else { "" })))
}

fn within(cx: &mut Context, count: f64, least: f64, what: &str) -> Completion<i32> {
    if (least..=100.0).contains(&count) {
        return Ok(count as i32);
    }
    Err(cx.range_error(&format!("{what} must be between {least} and 100")))
}

fn to_fixed(cx: &mut Context, call: &Call) -> Completion {
    let number = this(cx, call)?;
    let decimals = call.argument(0).to_integer(cx)?;
    let decimals = within(cx, decimals, 0.0, "toFixed() digits argument")?;
    if number.is_nan() || number.abs() >= 1e21 {
        return Ok(cx.string(&number_text(number)));
    }
    if let Some(scaled) = scaled(number, decimals) {
        return with_point(cx, number, scaled, decimals as usize);
    }
    signed(cx, number, &Decimal::rounded(number, |exponent| exponent + 1 + decimals).fixed(decimals as usize))
}

fn to_exponential(cx: &mut Context, call: &Call) -> Completion {
    let number = this(cx, call)?;
    let decimals = call.argument(0).to_integer(cx)?;
    if !number.is_finite() {
        return Ok(cx.string(&number_text(number)));
    }
    let decimals = within(cx, decimals, 0.0, "toExponential() argument")?;
    let decimal = match call.argument(0).defined() {
        Some(_) => Decimal::rounded(number, |_| decimals + 1),
        None => Decimal::parse(&format!("{:e}", number.abs())),
    };
    signed(cx, number, &decimal.exponential())
}

fn to_precision(cx: &mut Context, call: &Call) -> Completion {
    let number = this(cx, call)?;
    let precision = call.argument(0).to_integer(cx)?;
    if !number.is_finite() || call.argument(0).is_undefined() {
        return Ok(cx.string(&number_text(number)));
    }
    let precision = within(cx, precision, 1.0, "toPrecision() argument")?;
    if (1e-6..1e21).contains(&number.abs()) {
        // Near a power of ten the logarithm may be off by one. The digits are then too many, too few or that power's.
        let decimals = precision - 1 - number.abs().log10().floor() as i32;
        let has_precision =
            |&scaled: &u128| scaled > 1 && [scaled - 1, scaled].map(u128::ilog10) == [precision as u32 - 1; 2];
        if let Some(scaled) = scaled(number, decimals).filter(has_precision) {
            return with_point(cx, number, scaled, decimals as usize);
        }
    }
    let decimal = Decimal::rounded(number, |_| precision);
    let plain = (-6..precision).contains(&decimal.exponent);
    signed(
        cx,
        number,
        &if plain { decimal.fixed((precision - 1 - decimal.exponent) as usize) } else { decimal.exponential() },
    )
}

/// The radix that `toString` is asked for.
pub fn radix(cx: &mut Context, value: Value) -> Completion<u32> {
    match value.defined().map_or(Ok(10.0), |radix| radix.to_integer(cx))? {
        radix @ 2.0..=36.0 => Ok(radix as u32),
        _ => Err(cx.range_error("toString() radix must be between 2 and 36")),
    }
}

fn to_string(cx: &mut Context, call: &Call) -> Completion {
    let number = this(cx, call)?;
    let radix = radix(cx, call.argument(0))?;
    if radix == 10 || !number.is_finite() {
        return Ok(cx.number_to_string(number).into());
    }
    let integer = number.abs() as i64;
    if integer as f64 == number.abs() && number.abs() <= MAX_SAFE_INTEGER {
        return Ok(with_integer_digits(number < 0.0, integer as u128, radix, |text| Str::from_latin1(cx, text)).into());
    }
    signed(cx, number, &in_radix(number.abs(), radix))
}

/// Gives fraction digits until they tell the number from its neighbours, and zeros for whole digits past its precision.
fn in_radix(magnitude: f64, radix: u32) -> String {
    let base = f64::from(radix);
    let mut whole = magnitude.trunc();
    let mut fraction = magnitude.fract();
    let mut uncertainty = ((magnitude.next_up() - magnitude) / 2.0).max(f64::from_bits(1));
    let mut after = Vec::new();
    while fraction >= uncertainty {
        let scaled = fraction * base;
        (fraction, uncertainty) = (scaled.fract(), uncertainty * base);
        after.push(scaled as u32);
        if (fraction > 0.5 || (fraction == 0.5 && scaled as u32 % 2 == 1)) && fraction + uncertainty > 1.0 {
            while after.pop_if(|digit| *digit + 1 == radix).is_some() {}
            after.last_mut().map_or_else(|| whole += 1.0, |digit| *digit += 1);
            break;
        }
    }
    let mut before = Vec::new();
    while before.is_empty() || whole > 0.0 {
        let digit = if whole / base > MAX_SAFE_INTEGER { 0.0 } else { whole % base };
        before.push(digit as u32);
        whole = (whole - digit) / base;
    }
    let spell = |digit: &u32| char::from_digit(*digit, radix);
    let point = (!after.is_empty()).then_some('.');
    before.iter().rev().filter_map(spell).chain(point).chain(after.iter().filter_map(spell)).collect()
}
