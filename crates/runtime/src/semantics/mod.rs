//! The language's conversions and operators on numbers, as pure functions.
//!
//! The runtime and the compiler's constant folder both call these, so the two cannot disagree.

mod arithmetic;
mod parse;
mod scalar;
mod text;

pub use arithmetic::{Arithmetic, hypotenuse, power, remainder, round, to_int32};
pub use parse::{decimal_prefix, integer_prefix, is_white_space, parse_number, parse_units, radix_prefix};
pub use scalar::{Scalar, Wrapping, to_word};
pub use text::{number_text, short_decimal, with_integer_digits, with_number_digits};
