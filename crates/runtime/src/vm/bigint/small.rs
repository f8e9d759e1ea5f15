//! Arithmetic on small bigints. An operation gives `None` if its result is not small, or if it would throw.

use std::cmp::Ordering;

use num_bigint::Sign;

use super::Integer;
use crate::semantics::Arithmetic;

/// An integer whose magnitude is below 2^128, in two's complement.
///
/// That is one bit more than an `i128` has, so that it holds the product of any two words, which hash functions make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Small {
    pub(super) bits: u128,
    /// The value of every higher bit. If it is set, `bits` is not 0.
    pub(super) is_negative: bool,
}

impl Small {
    pub const ZERO: Self = Self { bits: 0, is_negative: false };

    #[inline]
    pub fn new(is_negative: bool, magnitude: u128) -> Self {
        let bits = if is_negative { magnitude.wrapping_neg() } else { magnitude };
        Self { bits, is_negative: is_negative && magnitude != 0 }
    }

    /// The integer `above * 2^128 + bits`.
    #[inline]
    fn of_bits(above: i8, bits: u128) -> Option<Self> {
        (above == 0 || (above == -1 && bits != 0)).then_some(Self { bits, is_negative: above < 0 })
    }

    /// The bits above the low 128, as a number: 0 or -1.
    #[inline]
    fn above(self) -> i8 {
        -i8::from(self.is_negative)
    }

    #[inline]
    pub fn magnitude(self) -> u128 {
        if self.is_negative { self.bits.wrapping_neg() } else { self.bits }
    }

    /// The nearest number.
    #[inline]
    pub fn to_number(self) -> f64 {
        let magnitude = i64::try_from(self.magnitude()).map_or_else(|_| self.magnitude() as f64, |word| word as f64);
        if self.is_negative { -magnitude } else { magnitude }
    }

    #[inline(always)]
    pub fn apply(self, operator: Arithmetic, right: Self) -> Option<Self> {
        use Arithmetic::*;
        let signs_differ = self.is_negative != right.is_negative;
        match operator {
            Add => {
                let (bits, carry) = self.bits.overflowing_add(right.bits);
                Self::of_bits(self.above() + right.above() + i8::from(carry), bits)
            }
            Subtract => {
                let (bits, borrow) = self.bits.overflowing_sub(right.bits);
                Self::of_bits(self.above() - right.above() - i8::from(borrow), bits)
            }
            Multiply => Some(Self::new(signs_differ, self.magnitude().checked_mul(right.magnitude())?)),
            Divide => Some(Self::new(signs_differ, self.magnitude().checked_div(right.magnitude())?)),
            Remainder => Some(Self::new(self.is_negative, self.magnitude().checked_rem(right.magnitude())?)),
            Power => {
                let exponent = u32::try_from(right.bits).ok().filter(|_| !right.is_negative)?;
                Some(Self::new(self.is_negative && exponent & 1 == 1, self.magnitude().checked_pow(exponent)?))
            }
            BitAnd => Self::of_bits(self.above() & right.above(), self.bits & right.bits),
            BitOr => Self::of_bits(self.above() | right.above(), self.bits | right.bits),
            BitXor => Self::of_bits(self.above() ^ right.above(), self.bits ^ right.bits),
            ShiftLeft | ShiftRight => {
                let count = u32::try_from(right.magnitude()).ok()?;
                if (operator == ShiftLeft) != right.is_negative {
                    self.shift_left(count)
                } else {
                    Some(self.shift_right(count))
                }
            }
            ShiftRightUnsigned => None,
        }
    }

    #[inline]
    fn shift_left(self, count: u32) -> Option<Self> {
        let magnitude = self.magnitude();
        (count <= magnitude.leading_zeros()).then(|| Self::new(self.is_negative, magnitude.unbounded_shl(count)))
    }

    #[inline]
    fn shift_right(self, count: u32) -> Self {
        let bits = if self.is_negative { !(!self.bits).unbounded_shr(count) } else { self.bits.unbounded_shr(count) };
        Self { bits, ..self }
    }

    /// `BigInt.asIntN` or `BigInt.asUintN`.
    #[inline]
    pub fn truncate(self, width: u64, is_signed: bool) -> Option<Self> {
        let unused = u128::BITS.checked_sub(width.try_into().ok()?)?;
        let raised = self.bits.unbounded_shl(unused);
        Some(match is_signed {
            true => Self { bits: (raised as i128).unbounded_shr(unused) as u128, is_negative: (raised as i128) < 0 },
            false => Self { bits: raised.unbounded_shr(unused), is_negative: false },
        })
    }
}

impl From<i64> for Small {
    #[inline]
    fn from(word: i64) -> Self {
        Self { bits: i128::from(word) as u128, is_negative: word < 0 }
    }
}

impl From<Small> for Integer {
    fn from(small: Small) -> Self {
        Self::from_biguint(if small.is_negative { Sign::Minus } else { Sign::Plus }, small.magnitude().into())
    }
}

impl Ord for Small {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.above(), self.bits).cmp(&(other.above(), other.bits))
    }
}

impl PartialOrd for Small {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values on both sides of each boundary between words.
    fn edges() -> Vec<Small> {
        let powers = [0, 1, 63, 64, 127].map(|exponent| 1u128 << exponent);
        let magnitudes = powers.into_iter().flat_map(|power| [power - 1, power, power + 1]).chain([u128::MAX]);
        magnitudes.flat_map(|magnitude| [Small::new(false, magnitude), Small::new(true, magnitude)]).collect()
    }

    #[test]
    fn a_result_is_exact_and_is_missing_only_if_it_is_long() {
        use Arithmetic::*;
        for (left, right) in edges().into_iter().flat_map(|left| edges().into_iter().map(move |right| (left, right))) {
            let [x, y] = [left, right].map(Integer::from);
            let results = [
                (Add, &x + &y),
                (Subtract, &x - &y),
                (Multiply, &x * &y),
                (BitAnd, &x & &y),
                (BitOr, &x | &y),
                (BitXor, &x ^ &y),
            ];
            for (operator, exact) in results {
                let expected = Some(exact).filter(|exact| exact.bits() <= 128);
                assert_eq!(left.apply(operator, right).map(Integer::from), expected, "{x} {operator:?} {y}");
            }
            assert_eq!(left.cmp(&right), x.cmp(&y));
        }
    }
}
