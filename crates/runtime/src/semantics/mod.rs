//! The language's conversions and operators on numbers, as pure functions.
//!
//! The runtime and the compiler's constant folder both call these, so the two cannot disagree.

mod arithmetic;

pub use arithmetic::{power, remainder, to_int32};
