//! Bigint values. One whose magnitude fits 128 bits is *small*, and is all in its cell. Any other is *long*.

mod small;
pub mod stepwise;

use std::borrow::Cow;
use std::cmp::Ordering;

use num_traits::{Signed, ToPrimitive};
pub use small::Small;

use super::context::Context;
use super::private_kind;
use super::string::{Str, Units};
use super::value::Value;
use crate::gc::{Gc, Header};
use crate::semantics::{radix_prefix, with_integer_digits};

/// The arithmetic type inside a long bigint.
pub type Integer = num_bigint::BigInt;

/// Invariant: a value that can be small is, so bigints of different forms are never equal.
pub type BigInt = Gc<BigIntCell>;

/// The upper part of the header has one of the forms below. The pretty-printer for gdb relies on their numbers.
#[repr(C)]
pub struct BigIntCell {
    header: Header,
    /// Its low 64 bits, in two's complement.
    pub word: i64,
    /// The next 64 bits of a small one.
    high: u64,
}

const _: () = {
    use crate::abi::layout::bigint;
    assert!(std::mem::offset_of!(BigIntCell, word) == bigint::WORD as usize);
    assert!(std::mem::offset_of!(BigIntCell, high) == bigint::HIGH_WORD as usize);
    assert!(size_of::<BigIntCell>() == bigint::SMALL_SIZE as usize);
};

const NOT_NEGATIVE: usize = 0;
const NEGATIVE: usize = 1;
/// The cell is a [`LongCell`].
const LONG: usize = 2;

#[repr(C)]
struct LongCell {
    start: BigIntCell,
    integer: Integer,
}

impl BigInt {
    #[inline]
    pub fn small(self) -> Option<Small> {
        let form = self.header.upper();
        let bits = u128::from(self.high) << 64 | u128::from(self.word as u64);
        (form != LONG).then_some(Small { bits, is_negative: form == NEGATIVE })
    }

    pub fn integer(&self) -> Cow<'_, Integer> {
        match self.small() {
            Some(small) => Cow::Owned(small.into()),
            // SAFETY: the form says what the cell is.
            None => Cow::Borrowed(unsafe { &(*(self.address() as *const LongCell)).integer }),
        }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.small() == Some(Small::ZERO)
    }

    #[inline]
    pub fn equals(self, other: Self) -> bool {
        self.word == other.word && self.compare(other).is_eq()
    }

    pub fn compare(self, other: Self) -> Ordering {
        match self.small().zip(other.small()) {
            Some((left, right)) => left.cmp(&right),
            None => self.integer().cmp(&other.integer()),
        }
    }

    /// The nearest number.
    pub fn to_number(self) -> f64 {
        self.small().map(Small::to_number).or_else(|| self.integer().to_f64()).unwrap_or(f64::NAN)
    }

    pub fn to_str(self, cx: &mut Context, radix: u32) -> Str {
        match self.small() {
            Some(small) => {
                with_integer_digits(small.is_negative, small.magnitude(), radix, |text| Str::from_latin1(cx, text))
            }
            None => {
                let text = stepwise::to_text(cx, &self.integer(), radix);
                self.keep_alive();
                Str::new(cx, &text)
            }
        }
    }

    /// How many bytes it has outside the heap.
    pub fn outside(self) -> usize {
        if self.small().is_some() { 0 } else { self.integer().bits() as usize / 8 }
    }
}

impl Context {
    pub fn bigint(&mut self, integer: Integer) -> Value {
        if let Some(magnitude) = integer.magnitude().to_u128() {
            return self.small_bigint(Small::new(integer.is_negative(), magnitude));
        }
        self.heap.count_outside(integer.bits() as usize / 8);
        let low = integer.iter_u64_digits().next().unwrap_or(0) as i64;
        let word = if integer.is_negative() { low.wrapping_neg() } else { low };
        let start = BigIntCell { header: Header::new(private_kind::BIGINT, LONG), word, high: 0 };
        // SAFETY: the cell starts with a bigint.
        unsafe { self.allocate(LongCell { start, integer }, 0).cast::<BigIntCell>() }.into()
    }

    #[inline]
    pub fn small_bigint(&mut self, small: Small) -> Value {
        let header = Header::new(private_kind::BIGINT, if small.is_negative { NEGATIVE } else { NOT_NEGATIVE });
        self.allocate(BigIntCell { header, word: small.bits as i64, high: (small.bits >> 64) as u64 }, 0).into()
    }

    #[inline]
    pub fn bigint_of_word(&mut self, word: i64, is_signed: bool) -> Value {
        self.small_bigint(if is_signed { word.into() } else { Small::new(false, (word as u64).into()) })
    }
}

/// [StringToBigInt](https://tc39.es/ecma262/#sec-stringtobigint).
pub fn parse(cx: &mut Context, string: Str) -> Option<Integer> {
    let units = string.units(cx);
    let units = units.slice(units.trimmed(true, true));
    let text = match units {
        Units::Latin1(bytes) => Cow::Borrowed(str::from_utf8(bytes).ok()?),
        Units::Wide(_) => Cow::Owned(units.to_text()),
    };
    let (radix, digits) = radix_prefix(text.as_bytes()).map_or((10, &*text), |radix| (radix, &text[2..]));
    let unsigned = if radix == 10 { digits.strip_prefix(['+', '-']).unwrap_or(digits) } else { digits };
    match i128::from_str_radix(digits, radix) {
        _ if text.is_empty() => Some(Integer::ZERO),
        _ if unsigned.is_empty() || !unsigned.chars().all(|digit| digit.is_digit(radix)) => None,
        Ok(short) => Some(short.into()),
        Err(_) if digits.starts_with('-') => Some(-Integer::from(stepwise::from_digits(cx, unsigned, radix))),
        Err(_) => Some(stepwise::from_digits(cx, unsigned, radix).into()),
    }
}
