//! Operations on many elements of a typed array at once. Each picks a loop over a Rust type, which can be vectorised.

use std::cell::Cell;

use half::f16;

use super::{element, to_float16};
use crate::abi::layout::ElementType::{self, *};
use crate::semantics::to_int32;
use crate::vm::context::Context;
use crate::vm::scan;
use crate::vm::value::Completion;

/// Elements are converted through a buffer of this many. So there is a loop from each type and a loop to each type, and
/// not one for each pair.
const BLOCK: usize = 256;

/// The Rust type of an element that is a number.
trait Number: Lane + PartialEq {
    fn from_f64(number: f64) -> Self;
    fn from_i32(integer: i32) -> Self;
    fn to_f64(self) -> f64;

    /// It is used only of the types whose every value is an `i32`.
    fn to_i32(self) -> i32 {
        self.to_f64() as i32
    }
}

/// A type that bytes can be read as.
///
/// # Safety
/// Any bits must be a value of it.
unsafe trait Lane: Copy {}

/// An element of a `Uint8ClampedArray`.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
struct Clamped(u8);

macro_rules! lanes {
    ($($ty:ty)*) => {$(
        // SAFETY: it is a plain integer or float.
        unsafe impl Lane for $ty {}
    )*};
}

lanes!(i8 u8 Clamped i16 u16 i32 u32 u64 f16 f32 f64);

macro_rules! numbers {
    ($($($ty:ty)|+ => $from_f64:expr;)*) => {$($(
        impl Number for $ty {
            fn from_f64(number: f64) -> Self {
                $from_f64(number) as Self
            }

            fn from_i32(integer: i32) -> Self {
                integer as Self
            }

            fn to_f64(self) -> f64 {
                self.into()
            }

            fn to_i32(self) -> i32 {
                self as i32
            }
        }
    )+)*};
}

numbers! {
    i8 | u8 | i16 | u16 | i32 | u32 => to_int32;
    f32 | f64 => std::convert::identity;
}

impl Number for Clamped {
    fn from_f64(number: f64) -> Self {
        Self(Uint8Clamped.bits_of(number) as u8)
    }

    fn from_i32(integer: i32) -> Self {
        Self(integer.clamp(0, 255) as u8)
    }

    fn to_f64(self) -> f64 {
        self.0.into()
    }

    fn to_i32(self) -> i32 {
        self.0.into()
    }
}

impl Number for f16 {
    fn from_f64(number: f64) -> Self {
        to_float16(number)
    }

    fn from_i32(integer: i32) -> Self {
        to_float16(integer.into())
    }

    fn to_f64(self) -> f64 {
        self.into()
    }
}

/// Calls a function that is generic over the [`Number`] of an element type.
macro_rules! for_number {
    ($ty:expr, $function:ident $arguments:tt) => {
        match $ty {
            Int8 => $function::<i8> $arguments,
            Uint8 => $function::<u8> $arguments,
            Uint8Clamped => $function::<Clamped> $arguments,
            Int16 => $function::<i16> $arguments,
            Uint16 => $function::<u16> $arguments,
            Int32 => $function::<i32> $arguments,
            Uint32 => $function::<u32> $arguments,
            Float16 => $function::<f16> $arguments,
            Float32 => $function::<f32> $arguments,
            Float64 => $function::<f64> $arguments,
            BigInt64 | BigUint64 => unreachable!("the elements are numbers"),
        }
    };
}

/// The elements in the bytes of a typed array, which are always aligned for them.
#[inline]
fn lanes<T: Lane>(bytes: &[Cell<u8>]) -> &[Cell<T>] {
    // SAFETY: any bits are a value of either type, and both are cells, so either may be written while the other lives.
    let (unaligned, lanes, _) = unsafe { bytes.align_to() };
    assert!(unaligned.is_empty());
    lanes
}

/// Converts each element of `source` to one of `target`, which has room and does not overlap it. Both hold numbers.
pub fn convert(to: ElementType, target: &[Cell<u8>], from: ElementType, source: &[Cell<u8>]) {
    fn load<T: Number>(block: &mut [f64], source: &[Cell<u8>]) {
        block.iter_mut().zip(lanes::<T>(source)).for_each(|(place, lane)| *place = lane.get().to_f64());
    }
    fn load_integers<T: Number>(block: &mut [i32], source: &[Cell<u8>]) {
        block.iter_mut().zip(lanes::<T>(source)).for_each(|(place, lane)| *place = lane.get().to_i32());
    }
    fn store_integers<T: Number>(target: &[Cell<u8>], block: &[i32]) {
        lanes(target).iter().zip(block).for_each(|(lane, &integer)| lane.set(T::from_i32(integer)));
    }
    let blocks = target.chunks(BLOCK * to.size()).zip(source.chunks(BLOCK * from.size()));
    let count = |source: &[Cell<u8>]| source.len() >> from.size().trailing_zeros();
    if matches!(from, Int8 | Uint8 | Uint8Clamped | Int16 | Uint16 | Int32) {
        let mut block = [0; BLOCK];
        for (target, source) in blocks {
            for_number!(from, load_integers(&mut block, source));
            for_number!(to, store_integers(target, &block[..count(source)]));
        }
    } else {
        let mut block = [0.0; BLOCK];
        for (target, source) in blocks {
            for_number!(from, load(&mut block, source));
            store_all(to, target, block[..count(source)].iter().copied());
        }
    }
}

/// Stores numbers as elements until either runs out, and says how many that was.
pub fn store_all(ty: ElementType, target: &[Cell<u8>], numbers: impl Iterator<Item = f64>) -> usize {
    fn store_all<T: Number>(target: &[Cell<u8>], numbers: impl Iterator<Item = f64>) -> usize {
        lanes(target)
            .iter()
            .zip(numbers)
            .map(|(lane, number)| lane.set(T::from_f64(number)))
            .fold(0, |count, ()| count + 1)
    }
    for_number!(ty, store_all(target, numbers))
}

/// The position of the first element that is strictly equal to a number.
pub fn find(ty: ElementType, bytes: &[Cell<u8>], number: f64) -> Option<usize> {
    fn find<T: Number>(bytes: &[Cell<u8>], number: f64) -> Option<usize> {
        let wanted = Some(T::from_f64(number)).filter(|wanted| wanted.to_f64() == number)?;
        scan::position(lanes::<T>(bytes), |lane| lane.get() == wanted)
    }
    for_number!(ty, find(bytes, number))
}

/// Gives every element these bits.
pub fn fill(ty: ElementType, bytes: &[Cell<u8>], bits: u64) {
    fn fill<T: Lane>(bytes: &[Cell<u8>], bits: T) {
        lanes(bytes).iter().for_each(|lane| lane.set(bits));
    }
    match ty.size() {
        1 => fill(bytes, bits as u8),
        2 => fill(bytes, bits as u16),
        4 => fill(bytes, bits as u32),
        _ => fill(bytes, bits),
    }
}

pub fn reverse(ty: ElementType, bytes: &[Cell<u8>]) {
    fn reverse<T: Lane>(bytes: &[Cell<u8>]) {
        let lanes = lanes::<T>(bytes);
        let (front, back) = lanes.split_at(lanes.len() / 2);
        front.iter().zip(back.iter().rev()).for_each(|(first, last)| first.set(last.replace(first.get())));
    }
    match ty.size() {
        1 => reverse::<u8>(bytes),
        2 => reverse::<u16>(bytes),
        4 => reverse::<u32>(bytes),
        _ => reverse::<u64>(bytes),
    }
}

/// Sorts in the default order, which has -0 before 0 and NaN last.
///
/// Each element is mapped to an unsigned key that has the same order, so one sort of words serves every type.
pub fn sort(cx: &mut Context, ty: ElementType, bytes: &[Cell<u8>]) -> Completion<()> {
    let sign = 1 << (8 * ty.size() - 1);
    let is_float = matches!(ty, Float16 | Float32 | Float64);
    let is_signed = is_float || matches!(ty, Int8 | Int16 | Int32 | BigInt64);
    // A signed type has its sign flipped. A negative float has its other bits flipped too, as they are its magnitude.
    let flipped = |is_negative: bool| match is_signed {
        true if is_float && is_negative => sign | (sign - 1),
        true => sign,
        false => 0,
    };
    let key = |bits: u64| {
        let bits = if is_float && ty.number(bits).is_nan() { ty.bits_of(f64::NAN) & !sign } else { bits };
        bits ^ flipped(bits & sign != 0)
    };
    let mut keys = Vec::with_capacity(bytes.len() / ty.size());
    for stretch in bytes.chunks(STRETCH * ty.size()) {
        cx.poll().map(|()| keys.extend(stretch.chunks(ty.size()).map(element::read).map(key)))?;
    }
    sort_keys(cx, &mut keys)?;
    bytes.chunks(ty.size()).zip(keys).for_each(|(place, key)| element::write(place, key ^ flipped(key & sign == 0)));
    Ok(())
}

/// So many elements are sorted in a few milliseconds.
const STRETCH: usize = 1 << 17;

/// For a host, it splits the keys by halves until each part is quick to sort, and polls between those.
fn sort_keys(cx: &mut Context, keys: &mut [u64]) -> Completion<()> {
    if !cx.is_hosted() || keys.len() <= STRETCH {
        keys.sort_unstable();
        return cx.poll();
    }
    let (lower, _, upper) = keys.select_nth_unstable(keys.len() / 2);
    cx.poll().and_then(|()| sort_keys(cx, lower)).and_then(|()| sort_keys(cx, upper))
}
