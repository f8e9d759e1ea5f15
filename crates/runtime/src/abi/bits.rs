//! How a value is encoded in 8 bytes.
//!
//! A number is its own IEEE bits. Everything else has a tag in its top 16 bits and a payload in the low 48. The tags
//! are negative *signalling* NaNs, which arithmetic never produces, so only floats read from bytes need cleaning.

/// The position of the tag.
pub const TAG_SHIFT: u32 = 48;
/// Selects the address in a value that points to a cell.
pub const PAYLOAD_MASK: u64 = (1 << TAG_SHIFT) - 1;

/// `undefined`, `null`, booleans and the sentinels. The lowest tag.
pub const TAG_SPECIAL: u64 = 0xFFF1;
/// A cell that programs never see, such as a record. The lowest tag of a pointer.
pub const TAG_INTERNAL: u64 = 0xFFF2;
/// A symbol or private name.
pub const TAG_SYMBOL: u64 = 0xFFF3;
/// A bigint.
pub const TAG_BIGINT: u64 = 0xFFF4;
/// A string.
pub const TAG_STRING: u64 = 0xFFF5;
/// An object or function. The highest tag.
pub const TAG_OBJECT: u64 = 0xFFF6;

const SPECIAL: u64 = TAG_SPECIAL << TAG_SHIFT;

/// `undefined`.
pub const UNDEFINED: u64 = SPECIAL;
/// `null`, which differs from `undefined` in the lowest bit alone.
pub const NULL: u64 = SPECIAL | 1;
/// `false`.
pub const FALSE: u64 = SPECIAL | 2;
/// `true`, which differs from `false` in the lowest bit alone.
pub const TRUE: u64 = SPECIAL | 3;
/// No value: an array's hole, a binding before its initialisation, the end of an iteration.
pub const EMPTY: u64 = SPECIAL | 4;
/// Returned in place of a value while an exception, or the program's end, is pending in the context.
///
/// It is tested after nearly every call, so it has bits that fit in the instruction. They are those of a NaN that no number has.
pub const THREW: u64 = u64::MAX;
/// Returned by a generic copy that hands control back to the fast copy. See [`super::exits`].
pub const REENTER: u64 = SPECIAL | 6;
