//! Two's complement integers of any width.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};

/// The most bits that an integer may have.
pub(super) const WIDEST: u32 = 1 << 24;

/// An integer, and how many bits it has. It is shown in decimal.
#[derive(Clone, Debug)]
pub struct Integer {
    width: u32,
    digits: Digits,
}

/// Invariant: what fits in `Small` is not `Big`.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Digits {
    Small(i64),
    Big(Arc<BigInt>),
}

/// Why a shift has no result.
pub(super) enum BadShift {
    Negative,
    TooLarge,
}

/// The fewest bits that hold a value with its sign.
pub(super) fn signed_width(value: &BigInt) -> u64 {
    if value.sign() == Sign::Minus { (!value).bits() + 1 } else { value.bits() + 1 }
}

/// Digits in a radix. Halving a long run keeps this from taking quadratic time.
fn parse_digits(digits: &str, radix: u32) -> Option<BigInt> {
    if radix != 10 || digits.len() < 4096 {
        return BigInt::parse_bytes(digits.as_bytes(), radix);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    Some(parse_digits(high, radix)? * BigInt::from(radix).pow(low.len() as u32) + parse_digits(low, radix)?)
}

/// An integer in decimal or after `0x`, and perhaps with a sign.
pub(super) fn parse_whole(written: &str) -> Option<BigInt> {
    let digits = written.trim_start_matches('-');
    let value = digits.strip_prefix("0x").map_or_else(|| parse_digits(digits, 10), |it| parse_digits(it, 16))?;
    Some(if written.starts_with('-') { -value } else { value })
}

impl Integer {
    /// How many bits it has.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Its value, if that fits.
    pub fn to_i128(&self) -> Option<i128> {
        match &self.digits {
            Digits::Small(value) => Some((*value).into()),
            Digits::Big(value) => (&**value).try_into().ok(),
        }
    }

    pub(super) fn to_u128(&self) -> Option<u128> {
        (&*self.big()).try_into().ok()
    }

    fn new(width: u32, value: BigInt) -> Self {
        Self { width, digits: i64::try_from(&value).map_or_else(|_| Digits::Big(value.into()), Digits::Small) }
    }

    /// A value that must fit in a width.
    pub(super) fn exact(width: u32, is_signed: bool, value: BigInt) -> Option<Self> {
        let needed = match value.sign() {
            Sign::NoSign => 0,
            _ if is_signed => signed_width(&value),
            Sign::Plus => value.bits(),
            Sign::Minus => return None,
        };
        (needed <= width.into()).then(|| Self::new(width, value))
    }

    /// The low bits of a value, read as signed.
    pub(super) fn wrapped(width: u32, value: BigInt) -> Self {
        if signed_width(&value) <= width.into() {
            return Self::new(width, value);
        }
        let modulus = BigInt::from(1) << width;
        let low = value & (&modulus - 1u8);
        Self::new(width, if width > 0 && low.bit((width - 1).into()) { low - modulus } else { low })
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match &self.digits {
            Digits::Small(value) => Cow::Owned((*value).into()),
            Digits::Big(value) => Cow::Borrowed(value),
        }
    }

    /// The bytes that it takes beyond itself.
    pub(super) fn heap_size(&self) -> u64 {
        if let Digits::Big(value) = &self.digits { value.bits() / 8 + 64 } else { 0 }
    }

    pub(super) fn has_value_of(&self, other: &Self) -> bool {
        self.digits == other.digits
    }

    pub(super) fn is_zero(&self) -> bool {
        self.digits == Digits::Small(0)
    }

    pub(super) fn is_all_ones(&self) -> bool {
        let value = self.big();
        self.digits == Digits::Small(-1)
            || (value.sign() != Sign::Minus && value.magnitude().count_ones() == u64::from(self.width))
    }

    fn wrapping(&self, other: &Self, small: fn(i128, i128) -> i128, big: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let width = self.width.max(other.width);
        if let (&Digits::Small(left), &Digits::Small(right)) = (&self.digits, &other.digits) {
            let spare = 128 - width.clamp(1, 128);
            if let Ok(value) = i64::try_from(small(left.into(), right.into()) << spare >> spare) {
                return Self { width, digits: Digits::Small(value) };
            }
        }
        Self::wrapped(width, big(&self.big(), &other.big()))
    }

    /// These never leave their operands' range, signed or not.
    fn bitwise(&self, other: &Self, small: fn(i64, i64) -> i64, big: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let width = self.width.max(other.width);
        match (&self.digits, &other.digits) {
            (&Digits::Small(left), &Digits::Small(right)) => Self { width, digits: Digits::Small(small(left, right)) },
            _ => Self::new(width, big(&self.big(), &other.big())),
        }
    }

    pub(super) fn add(&self, other: &Self) -> Self {
        self.wrapping(other, |left, right| left + right, |left, right| left + right)
    }

    pub(super) fn multiply(&self, other: &Self) -> Self {
        self.wrapping(other, |left, right| left * right, |left, right| left * right)
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        self.bitwise(other, |left, right| left & right, |left, right| left & right)
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        self.bitwise(other, |left, right| left | right, |left, right| left | right)
    }

    pub(super) fn xor(&self, other: &Self) -> Self {
        self.bitwise(other, |left, right| left ^ right, |left, right| left ^ right)
    }

    pub(super) fn not(&self) -> Self {
        Self::wrapped(self.width, !&*self.big())
    }

    /// This as the amount of a shift. Any past the widest integer does the same.
    fn distance(&self) -> Result<u32, BadShift> {
        let value = self.big();
        match value.sign() {
            Sign::Minus => Err(BadShift::Negative),
            _ => Ok(u32::try_from(&*value).unwrap_or(u32::MAX).min(WIDEST + 1)),
        }
    }

    pub(super) fn shift_left(&self, amount: &Self) -> Result<Self, BadShift> {
        let distance = amount.distance()?;
        let width = self.width.max(amount.width) + distance;
        if width > WIDEST { Err(BadShift::TooLarge) } else { Ok(Self::new(width, &*self.big() << distance)) }
    }

    pub(super) fn shift_right(&self, amount: &Self) -> Result<Self, BadShift> {
        Ok(Self::new(self.width.max(amount.width), &*self.big() >> amount.distance()?))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.digits {
            Digits::Small(value) => value.fmt(f),
            Digits::Big(value) => value.fmt(f),
        }
    }
}
