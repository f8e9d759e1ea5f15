//! The words of a literal table, each of which is a step on a stack of values.
//!
//! A word with none of these tags is a value that needs no cell, and is pushed. The payload of the others is a number.

use super::bits::{TAG_INTERNAL, TAG_OBJECT, TAG_STRING, TAG_SYMBOL};

/// Pushes the unit's string of that number.
pub const STRING: u64 = TAG_STRING;
/// Replaces that many values by an array of them.
pub const ARRAY: u64 = TAG_INTERNAL;
/// Replaces the values that the unit's site of that number takes by an object of them.
pub const OBJECT: u64 = TAG_OBJECT;
/// Takes a key and a value, and defines that property of the object beneath them.
pub const DEFINE: u64 = TAG_SYMBOL;
