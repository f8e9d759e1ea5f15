//! The numeric operators that differ from Rust's.

/// [ToInt32](https://tc39.es/ecma262/#sec-toint32).
#[inline]
pub fn to_int32(number: f64) -> i32 {
    const TWO_TO_THE_32: f64 = 4_294_967_296.0;
    if number.abs() < i64::MAX as f64 { number as i64 as i32 } else { (number % TWO_TO_THE_32) as i64 as i32 }
}

/// [Number::remainder](https://tc39.es/ecma262/#sec-numeric-types-number-remainder).
#[inline]
pub fn remainder(dividend: f64, divisor: f64) -> f64 {
    let (left, right) = (dividend as i64, divisor as i64);
    let whole = left as f64 == dividend && right as f64 == divisor && left != i64::MAX && right != i64::MAX;
    if whole && left > 0 && right > 0 { (left % right) as f64 } else { dividend % divisor }
}

/// [Number::exponentiate](https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate).
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) { f64::NAN } else { base.powf(exponent) }
}
