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

/// Invariant: a value that fits in `Small` is never `Big`, so equal values compare as equal.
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

/// Reads digits in a radix. `BigInt` takes quadratic time over decimal digits, so a long run is read in two halves.
fn parse_digits(digits: &str, radix: u32) -> Option<BigInt> {
    if radix != 10 || digits.len() < 4096 {
        return BigInt::parse_bytes(digits.as_bytes(), radix);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    Some(parse_digits(high, radix)? * BigInt::from(radix).pow(low.len() as u32) + parse_digits(low, radix)?)
}

/// Reads an integer that is in decimal, or in hexadecimal after `0x`. It may have a minus sign.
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

    /// An integer with exactly this value, or `None` if the value does not fit in `width` bits.
    pub(super) fn exact(width: u32, is_signed: bool, value: BigInt) -> Option<Self> {
        let needed = match value.sign() {
            Sign::NoSign => 0,
            _ if is_signed => signed_width(&value),
            Sign::Plus => value.bits(),
            Sign::Minus => return None,
        };
        (needed <= width.into()).then(|| Self::new(width, value))
    }

    /// The low `width` bits of a value, read as two's complement.
    pub(super) fn wrapped(width: u32, value: BigInt) -> Self {
        if signed_width(&value) <= width.into() {
            return Self::new(width, value);
        }
        let modulus = BigInt::from(1) << width;
        let low = value & (&modulus - 1u8);
        Self::new(width, if width > 0 && low.bit((width - 1).into()) { low - modulus } else { low })
    }

    /// The same value, widened if it needs another bit for its sign, as the value of an unsigned type may.
    pub(super) fn with_sign_bit(self) -> Self {
        let needed = if self.is_zero() { 0 } else { signed_width(&self.big()) as u32 };
        Self { width: self.width.max(needed), ..self }
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match &self.digits {
            Digits::Small(value) => Cow::Owned((*value).into()),
            Digits::Big(value) => Cow::Borrowed(value),
        }
    }

    /// An estimate of the bytes that its digits take on the heap.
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

    /// Applies an operator and wraps the result to the wider operand's width. `small` is the same operator as `big`,
    /// for when no allocation is needed.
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

    /// Applies a bitwise operator. Its result needs no wrapping, since it fits wherever both operands do, signed or
    /// not.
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

    /// This integer as the amount of a shift. All amounts above [`WIDEST`] have the same effect, so they are clamped.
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

/// The result is 64 bits wide.
impl From<i64> for Integer {
    fn from(value: i64) -> Self {
        Self { width: 64, digits: Digits::Small(value) }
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
