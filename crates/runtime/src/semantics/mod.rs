//! The language's conversions and operators on numbers, as pure functions.
//!
//! The runtime and the compiler's constant folder both call these, so the two cannot disagree.

mod arithmetic;
mod scalar;
mod text;

pub use arithmetic::{Arithmetic, power, remainder, round, to_int32};
pub use scalar::{Scalar, Wrapping, to_word};
pub use text::{
    decimal_prefix, is_white_space, number_text, parse_digits, parse_number, radix_prefix, with_number_digits,
};
