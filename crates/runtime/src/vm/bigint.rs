//! Bigint values.

use std::borrow::Cow;

use num_traits::{Num, Signed};

use super::context::Context;
use super::private_kind;
use super::string::Units;
use super::value::Value;
use crate::gc::{Gc, Header};

/// The arithmetic type inside a bigint.
pub type Integer = num_bigint::BigInt;

pub type BigInt = Gc<BigIntCell>;

#[repr(C)]
pub struct BigIntCell {
    header: Header,
    /// Its low 64 bits, in two's complement.
    pub word: i64,
    form: Form,
}

const _: () = assert!(std::mem::offset_of!(BigIntCell, word) == crate::abi::layout::bigint::WORD as usize);

/// A sized integer is only its word, so boxing one takes no memory outside the heap.
#[derive(Clone, Copy)]
enum Form {
    Signed,
    Unsigned,
    /// The cell is a [`LongCell`].
    Long,
}

#[repr(C)]
struct LongCell {
    start: BigIntCell,
    integer: Integer,
}

impl BigInt {
    #[inline]
    pub fn integer(&self) -> Cow<'_, Integer> {
        match self.form {
            Form::Signed => Cow::Owned(self.word.into()),
            Form::Unsigned => Cow::Owned((self.word as u64).into()),
            // SAFETY: the form says what the cell is.
            Form::Long => Cow::Borrowed(unsafe { &(*(self.address() as *const LongCell)).integer }),
        }
    }

    /// How many bytes it has outside the heap.
    pub fn outside(self) -> usize {
        if matches!(self.form, Form::Long) { self.integer().bits() as usize / 8 } else { 0 }
    }
}

impl Context {
    pub fn bigint(&mut self, integer: Integer) -> Value {
        self.heap.count_outside(integer.bits() as usize / 8);
        let low = integer.iter_u64_digits().next().unwrap_or(0) as i64;
        let word = if integer.is_negative() { low.wrapping_neg() } else { low };
        let start = BigIntCell { header: Header::new(private_kind::BIGINT, 0), word, form: Form::Long };
        // SAFETY: the cell starts with a bigint.
        unsafe { self.allocate(LongCell { start, integer }, 0).cast::<BigIntCell>() }.into()
    }

    #[inline]
    pub fn bigint_of_word(&mut self, word: i64, is_signed: bool) -> Value {
        let form = if is_signed { Form::Signed } else { Form::Unsigned };
        self.allocate(BigIntCell { header: Header::new(private_kind::BIGINT, 0), word, form }, 0).into()
    }
}

/// [StringToBigInt](https://tc39.es/ecma262/#sec-stringtobigint).
pub fn parse(units: Units) -> Option<Integer> {
    let text = units.slice(units.trimmed(true, true)).to_string();
    let (radix, digits) = crate::semantics::radix_prefix(&text).unwrap_or((10, &text));
    let unsigned = if radix == 10 { digits.strip_prefix(['+', '-']).unwrap_or(digits) } else { digits };
    match text.as_str() {
        "" => Some(Integer::ZERO),
        _ if unsigned.chars().all(|digit| digit.is_digit(radix)) => Integer::from_str_radix(digits, radix).ok(),
        _ => None,
    }
}
