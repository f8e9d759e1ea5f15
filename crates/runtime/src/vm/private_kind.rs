//! The kinds of cell that compiled code does not know.

use crate::abi::layout::kind::FIRST_PRIVATE;

/// An array whose elements are kept as properties.
pub const SPARSE_ARRAY: u8 = FIRST_PRIVATE + 1;
/// An ordinary object with a Rust payload.
pub const WITH_PAYLOAD: u8 = FIRST_PRIVATE + 2;
/// An object whose payload has internal methods of its own. No object of another kind may share its signature.
pub const EXOTIC: u8 = FIRST_PRIVATE + 4;
/// The same, if those methods are the ordinary ones for all keys but `length` and those that spell numbers.
pub const INDEXED: u8 = FIRST_PRIVATE + 8;

/// A cell that points to no other, or whose owner traces it.
pub const LEAF: u8 = FIRST_PRIVATE + 3;
pub const SYMBOL: u8 = FIRST_PRIVATE + 5;
pub const SHAPE: u8 = FIRST_PRIVATE + 6;
pub const BIGINT: u8 = crate::abi::layout::bigint::KIND;
