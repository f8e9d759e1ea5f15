//! The operations on long bigints that take more than linear time. The library cannot be stopped in the middle of one, so
//! for a host each is cut into steps of a few milliseconds, between which it may give up.

use num_bigint::BigUint;
use num_traits::{Num, One, Pow};

use super::Integer;
use crate::vm::context::Context;

/// A step multiplies two numbers of this many bits.
const STEP: u64 = if cfg!(test) { 1 << 9 } else { 1 << 17 };
/// So many digits are converted in one step.
const DIGITS: usize = STEP as usize / 8;

/// The bits of a number from a position on, and those below it.
fn split(number: &BigUint, at: u64) -> (BigUint, BigUint) {
    let high = number >> at;
    let low = number - (&high << at);
    (high, low)
}

/// Makes sure of memory for a result of so many bits, and for the parts that it is made from.
fn reserve(cx: &mut Context, bits: u64) {
    cx.reserve(bits as usize);
}

pub fn multiply(cx: &mut Context, left: &Integer, right: &Integer) -> Integer {
    reserve(cx, left.bits() + right.bits());
    Integer::from_biguint(left.sign() * right.sign(), product(cx, left.magnitude(), right.magnitude()))
}

/// Karatsuba's method.
fn product(cx: &mut Context, left: &BigUint, right: &BigUint) -> BigUint {
    cx.give_up_if_stopped();
    let (long, short) = if left.bits() < right.bits() { (right, left) } else { (left, right) };
    if !cx.is_hosted() || long.bits() * short.bits() <= STEP * STEP {
        return long * short;
    }
    let half = long.bits() / 2;
    let (long_high, long_low) = split(long, half);
    if short.bits() <= half {
        return (product(cx, &long_high, short) << half) + product(cx, &long_low, short);
    }
    let (short_high, short_low) = split(short, half);
    let high = product(cx, &long_high, &short_high);
    let low = product(cx, &long_low, &short_low);
    let middle = product(cx, &(long_high + long_low), &(short_high + short_low)) - &high - &low;
    (((high << half) + middle) << half) + low
}

/// The result must have few enough bits to be a bigint.
pub fn power(cx: &mut Context, base: &Integer, exponent: &BigUint) -> Integer {
    if !cx.is_hosted() || base.bits() <= 1 {
        return Pow::pow(base, exponent);
    }
    (0..exponent.bits()).rev().fold(Integer::one(), |result, bit| {
        let square = multiply(cx, &result, &result);
        if exponent.bit(bit) { multiply(cx, &square, base) } else { square }
    })
}

/// Whether dividing a number takes more than one step.
pub fn is_long(cx: &Context, number: &Integer) -> bool {
    cx.is_hosted() && number.bits() > 2 * STEP
}

/// The quotient, rounded toward zero, and the remainder.
pub fn divide(cx: &mut Context, left: &Integer, right: &Integer) -> (Integer, Integer) {
    reserve(cx, left.bits());
    let (quotient, remainder) = division(cx, left.magnitude(), right.magnitude());
    (Integer::from_biguint(left.sign() * right.sign(), quotient), Integer::from_biguint(left.sign(), remainder))
}

fn division(cx: &mut Context, dividend: &BigUint, divisor: &BigUint) -> (BigUint, BigUint) {
    cx.give_up_if_stopped();
    let Some(quotient_bits) = dividend.bits().checked_sub(divisor.bits()) else {
        return (BigUint::ZERO, dividend.clone());
    };
    if dividend.bits() <= 2 * STEP || divisor.bits() <= 64 {
        let quotient = dividend / divisor;
        let remainder = dividend - &quotient * divisor;
        (quotient, remainder)
    } else if divisor.bits() > quotient_bits + 128 {
        // The leading bits alone give the quotient, or one more.
        let dropped = divisor.bits() - quotient_bits - 64;
        let quotient = division(cx, &(dividend >> dropped), &(divisor >> dropped)).0;
        match product(cx, &quotient, divisor) {
            taken if taken > *dividend => (quotient - 1u8, dividend + divisor - taken),
            taken => (quotient, dividend - taken),
        }
    } else {
        let half = quotient_bits / 2;
        let (high, low) = split(dividend, half);
        let (upper, carried) = division(cx, &high, divisor);
        let (lower, remainder) = division(cx, &((carried << half) + low), divisor);
        ((upper << half) + lower, remainder)
    }
}

fn power_of(cx: &mut Context, radix: u32, digits: usize) -> BigUint {
    power(cx, &radix.into(), &digits.into()).into_parts().1
}

pub fn to_text(cx: &mut Context, number: &Integer, radix: u32) -> String {
    let most_digits = number.bits() as usize / radix.ilog2() as usize + 1;
    cx.reserve(3 * most_digits);
    if !cx.is_hosted() || most_digits <= DIGITS {
        return number.to_str_radix(radix);
    }
    reserve(cx, number.bits());
    // Each has twice as many digits as the one before, and the square of the last is above the number.
    let mut powers = vec![power_of(cx, radix, DIGITS)];
    while let Some(last) = powers.last().filter(|last| 2 * last.bits() - 1 <= number.bits()) {
        let square = product(cx, last, last);
        powers.push(square);
    }
    let mut digits = String::new();
    write_digits(cx, number.magnitude(), radix, &powers, &mut digits);
    if *number < Integer::ZERO {
        digits.insert(0, '-');
    }
    digits
}

/// Appends as many digits as the square of the last power has zeros, but no zero at the start of the text.
fn write_digits(cx: &mut Context, number: &BigUint, radix: u32, powers: &[BigUint], text: &mut String) {
    match powers.split_last() {
        _ if text.is_empty() && number.bits() == 0 => {}
        Some((largest, smaller)) => {
            let (high, low) = match radix.is_power_of_two() {
                true => split(number, largest.bits() - 1),
                false => division(cx, number, largest),
            };
            write_digits(cx, &high, radix, smaller, text);
            write_digits(cx, &low, radix, smaller, text);
        }
        None => {
            cx.give_up_if_stopped();
            let digits = number.to_str_radix(radix);
            text.extend(std::iter::repeat_n('0', if text.is_empty() { 0 } else { DIGITS - digits.len() }));
            text.push_str(&digits);
        }
    }
}

/// The number that some valid digits stand for, with no sign.
pub fn from_digits(cx: &mut Context, digits: &str, radix: u32) -> BigUint {
    cx.give_up_if_stopped();
    if !cx.is_hosted() || digits.len() <= DIGITS {
        return BigUint::from_str_radix(digits, radix).unwrap_or_default();
    }
    reserve(cx, 4 * digits.len() as u64);
    let (high, low) = digits.split_at(digits.len() / 2);
    let high = from_digits(cx, high, radix);
    let scaled = if radix.is_power_of_two() {
        high << (low.len() * radix.ilog2() as usize)
    } else {
        let scale = power_of(cx, radix, low.len());
        product(cx, &high, &scale)
    };
    scaled + from_digits(cx, low, radix)
}

#[cfg(all(test, feature = "embedding"))]
mod tests {
    use super::*;

    #[test]
    fn steps_give_what_the_library_does() {
        let cx = &mut *crate::program::bare_context();
        cx.become_hosted();
        let of_sizes = [0u32, 1, 40, 300, 700, 2900].map(|exponent| Pow::pow(Integer::from(-7), exponent));
        let round = [640u32, 1024, 4096].map(|zeros| Pow::pow(Integer::from(10), zeros));
        let all_ones = [1100, 5000].map(|bits| (Integer::one() << bits) - 1u8);
        let numbers = [&of_sizes[..], &round, &all_ones, &[Integer::ZERO]].concat();
        for left in &numbers {
            assert_eq!(power(cx, left, &5u8.into()), Pow::pow(left, 5u8));
            for radix in [2, 10, 16, 36] {
                assert_eq!(to_text(cx, left, radix), left.to_str_radix(radix));
                assert_eq!(from_digits(cx, &left.magnitude().to_str_radix(radix), radix), *left.magnitude());
            }
            for right in numbers.iter().filter(|right| right.bits() > 0) {
                assert_eq!(multiply(cx, left, right), left * right);
                for dividend in [left.clone(), left * right, left * right - 1u8] {
                    assert_eq!(divide(cx, &dividend, right), (&dividend / right, &dividend % right));
                }
            }
        }
    }
}
