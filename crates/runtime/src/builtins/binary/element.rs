//! Numbers as bytes. An element's *bits* are its bytes in little-endian order, in the low end of a word.

use half::f16;

use crate::abi::layout::ElementType::{self, *};
use crate::builtins::prelude::*;
use crate::semantics::to_int32;

impl ElementType {
    pub(super) fn is_bigint(self) -> bool {
        matches!(self, BigInt64 | BigUint64)
    }

    #[inline]
    pub(crate) fn encode(self, cx: &mut Context, value: Value) -> Completion<u64> {
        if self.is_bigint() {
            return Ok(crate::builtins::bigint::to_bigint(cx, value)?.word as u64);
        }
        value.to_number(cx).map(|number| self.bits_of(number))
    }

    #[inline]
    pub(super) fn bits_of(self, number: f64) -> u64 {
        match self {
            Float64 => number.to_bits(),
            Float32 => (number as f32).to_bits().into(),
            Float16 => to_float16(number).to_bits().into(),
            Uint8Clamped => (number.round_ties_even() as u8).into(),
            _ => (to_int32(number) as u32).into(),
        }
    }

    #[inline]
    pub(crate) fn decode(self, cx: &mut Context, bits: u64) -> Value {
        match self {
            BigInt64 | BigUint64 => cx.bigint_of_word(bits as i64, self == BigInt64),
            _ => Value::number(self.number(bits)),
        }
    }

    #[inline]
    pub(super) fn number(self, bits: u64) -> f64 {
        match self {
            Int8 => (bits as i8).into(),
            Int16 => (bits as i16).into(),
            Int32 => (bits as i32).into(),
            Float16 => f16::from_bits(bits as u16).to_f64(),
            Float32 => f32::from_bits(bits as u32).into(),
            Float64 => f64::from_bits(bits),
            _ => bits as f64,
        }
    }
}

/// The nearest half-precision number. `half` reads only the upper word, so the lower one is folded into that.
pub fn to_float16(number: f64) -> f16 {
    f16::from_f64_const(f64::from_bits(number.to_bits() | u64::from(number.to_bits() as u32 != 0) << 32))
}

#[inline]
pub(super) fn read(bytes: &[Cell<u8>]) -> u64 {
    fn exactly<const SIZE: usize>(bytes: &[Cell<u8>]) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|at| if at < SIZE { bytes[at].get() } else { 0 }))
    }
    // With the size known, each is one load.
    match bytes.len() {
        1 => exactly::<1>(bytes),
        2 => exactly::<2>(bytes),
        4 => exactly::<4>(bytes),
        _ => exactly::<8>(&bytes[..8]),
    }
}

#[inline]
pub(super) fn write(bytes: &[Cell<u8>], bits: u64) {
    let exactly = |size: usize| bytes[..size].iter().zip(bits.to_le_bytes()).for_each(|(byte, value)| byte.set(value));
    match bytes.len() {
        1 => exactly(1),
        2 => exactly(2),
        4 => exactly(4),
        _ => exactly(8),
    }
}
