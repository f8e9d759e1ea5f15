//! The 8-byte value, and the result of code that may throw.

use super::bigint::BigInt;
use super::key::Symbol;
use super::object::Object;
use super::record::Record;
use super::string::Str;
use crate::abi::bits::*;
use crate::gc::{Gc, MaybeCell, Trace, Tracer};

/// Any value of the language. `==` compares bits, which is identity for cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(u64);

/// Says that an exception, or the program's end, is pending in the context.
#[derive(Debug)]
pub struct Thrown;

/// The outcome of code that may throw.
pub type Completion<T = Value> = Result<T, Thrown>;

/// A [`Value`], taken apart.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(Str),
    Symbol(Symbol),
    BigInt(BigInt),
    Object(Object),
}

macro_rules! cell_conversions {
    ($($ty:ident $tag:ident $as:ident;)*) => {$(
        impl From<$ty> for Value {
            #[inline]
            fn from(cell: $ty) -> Self {
                Self($tag << TAG_SHIFT | cell.address() as u64)
            }
        }

        impl Value {
            #[inline]
            pub fn $as(self) -> Option<$ty> {
                // SAFETY: a value with this tag is only ever made from such a cell.
                (self.tag() == $tag).then(|| unsafe { Gc::from_address((self.0 & PAYLOAD_MASK) as usize) })
            }
        }
    )*};
}

cell_conversions! {
    Object TAG_OBJECT as_object;
    Str TAG_STRING as_string;
    BigInt TAG_BIGINT as_bigint;
    Symbol TAG_SYMBOL as_symbol;
    Record TAG_INTERNAL as_record;
}

impl Value {
    pub const UNDEFINED: Self = Self(UNDEFINED);
    pub const NULL: Self = Self(NULL);
    pub const FALSE: Self = Self(FALSE);
    pub const TRUE: Self = Self(TRUE);
    pub const EMPTY: Self = Self(EMPTY);
    pub const THREW: Self = Self(THREW);

    /// # Safety
    /// The bits must be those of a value whose cell, if it has one, is alive.
    #[inline]
    pub const unsafe fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// A number. Every NaN becomes the same one, since the bits of some others are those of a tagged value.
    #[inline]
    pub const fn number(number: f64) -> Self {
        Self(if number.is_nan() { f64::NAN.to_bits() } else { number.to_bits() })
    }

    #[inline]
    fn tag(self) -> u64 {
        self.0 >> TAG_SHIFT
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.tag().wrapping_sub(TAG_SPECIAL) > TAG_OBJECT - TAG_SPECIAL
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        self.is_number().then(|| f64::from_bits(self.0))
    }

    /// The array index that this number is, counting `-0` as 0.
    #[inline]
    pub fn as_index(self) -> Option<u32> {
        // Adding this leaves a small integer in the low bits, which is quicker than a conversion that must saturate.
        const ONE_IS_LOWEST_BIT: f64 = (1u64 << 52) as f64;
        let number = f64::from_bits(self.0);
        let index = (number + ONE_IS_LOWEST_BIT).to_bits() as u32;
        (f64::from(index) == number && index != u32::MAX).then_some(index)
    }

    /// The address of the cell that the value points to.
    #[inline]
    pub fn cell_address(self) -> Option<usize> {
        (self.tag().wrapping_sub(TAG_INTERNAL) <= TAG_OBJECT - TAG_INTERNAL).then_some((self.0 & PAYLOAD_MASK) as usize)
    }

    #[inline]
    pub fn is_undefined(self) -> bool {
        self == Self::UNDEFINED
    }

    #[inline]
    pub fn is_nullish(self) -> bool {
        self.0 | 1 == NULL
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.tag() == TAG_OBJECT
    }

    /// Whether both are numbers, or both point to cells of one type.
    #[inline]
    pub fn has_same_type(self, other: Self) -> bool {
        if self.is_number() { other.is_number() } else { self.tag() == other.tag() && self.tag() != TAG_SPECIAL }
    }

    /// The value, unless it is `undefined`.
    #[inline]
    pub fn defined(self) -> Option<Self> {
        (!self.is_undefined()).then_some(self)
    }

    /// The value, unless it is the marker for none.
    #[inline]
    pub fn present(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    /// Takes the value apart. The markers and records, which programs never see, count as `undefined`.
    #[inline]
    pub fn unpack(self) -> Unpacked {
        let cell = self.as_number().map(Unpacked::Number);
        cell.or_else(|| self.as_object().map(Unpacked::Object))
            .or_else(|| self.as_string().map(Unpacked::String))
            .or_else(|| self.as_symbol().map(Unpacked::Symbol))
            .or_else(|| self.as_bigint().map(Unpacked::BigInt))
            .unwrap_or(match self.0 {
                NULL => Unpacked::Null,
                TRUE | FALSE => Unpacked::Boolean(self.0 == TRUE),
                _ => Unpacked::Undefined,
            })
    }

    /// What compiled code returned, as a completion.
    #[inline]
    pub fn completion(self) -> Completion {
        if self == Self::THREW { Err(Thrown) } else { Ok(self) }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        Self(FALSE | u64::from(truth))
    }
}

impl From<()> for Value {
    #[inline]
    fn from((): ()) -> Self {
        Self::UNDEFINED
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(number: f64) -> Self {
        Self::number(number)
    }
}

macro_rules! integer_conversions {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Value {
            #[inline]
            fn from(number: $ty) -> Self {
                Self((number as f64).to_bits())
            }
        }
    )*};
}

integer_conversions!(i32, u32, i64, u64, usize);

impl<T: Into<Value>> From<Completion<T>> for Value {
    #[inline]
    fn from(completion: Completion<T>) -> Self {
        completion.map_or(Self::THREW, Into::into)
    }
}

// SAFETY: a value with the tag of a cell is only ever made from one.
unsafe impl MaybeCell for Value {
    #[inline]
    fn cell_address(self) -> Option<usize> {
        Value::cell_address(self)
    }
}

// SAFETY: a value points to at most one cell.
unsafe impl Trace for Value {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.slot(*self);
    }
}
