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
    let left = dividend as i64;
    let right = divisor as i64;
    let whole = left as f64 == dividend && right as f64 == divisor && left != i64::MAX && right != i64::MAX;
    if whole && left > 0 && right > 0 { (left % right) as f64 } else { dividend % divisor }
}

/// [Number::exponentiate](https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate).
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) { f64::NAN } else { base.powf(exponent) }
}

/// [Math.round](https://tc39.es/ecma262/#sec-math.round), which takes a half upward.
#[inline]
pub fn round(number: f64) -> f64 {
    let up = number.ceil();
    if up - 0.5 > number { up - 1.0 } else { up }
}

/// [Math.hypot](https://tc39.es/ecma262/#sec-math.hypot). It scales by the largest term, and adds the squares with Kahan's
/// compensation.
#[inline]
pub fn hypotenuse(terms: &[f64]) -> f64 {
    let largest = terms.iter().fold(0.0, |largest: f64, term| largest.max(term.abs()));
    if largest.is_infinite() || terms.iter().all(|&term| term == 0.0) {
        return largest;
    }
    let (sum, _) = terms.iter().fold((0.0, 0.0), |(sum, lost): (f64, f64), term| {
        let square = (term / largest) * (term / largest) - lost;
        (sum + square, ((sum + square) - sum) - square)
    });
    sum.sqrt() * largest
}

/// A binary operator that takes two numbers to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

impl Arithmetic {
    /// Applies the operator.
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => remainder(left, right),
            Self::Power => power(left, right),
            Self::BitAnd => (to_int32(left) & to_int32(right)).into(),
            Self::BitOr => (to_int32(left) | to_int32(right)).into(),
            Self::BitXor => (to_int32(left) ^ to_int32(right)).into(),
            Self::ShiftLeft => to_int32(left).wrapping_shl(to_int32(right) as u32).into(),
            Self::ShiftRight => to_int32(left).wrapping_shr(to_int32(right) as u32).into(),
            Self::ShiftRightUnsigned => (to_int32(left) as u32).wrapping_shr(to_int32(right) as u32).into(),
        }
    }
}
