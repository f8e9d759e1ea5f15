//! The tables that say where in the source a return address is. Nothing reads them until an error is made.
//!
//! They hold numbers and offsets but no pointers, so loading a program does not touch them.

use super::data::Slice;

/// The calls of one unit.
#[repr(C)]
pub struct CallTable {
    /// Where the unit's code starts. Null if it has none.
    pub code: *const u8,
    /// Its calls.
    pub calls: *const Calls,
    /// The functions that its places are in.
    pub functions: Slice<SourceFunction>,
    /// Their names and files, in UTF-8.
    pub text: Slice<u8>,
}

/// What stands before a unit's [`CallSite`]s, which are in the order of their offsets.
#[repr(C)]
pub struct Calls {
    /// How many bytes of code the unit has.
    pub code_size: u32,
    /// How many sites follow.
    pub count: u32,
}

/// The place of any call from an offset in a unit's code up to the next.
///
/// Code that has been inlined has several at one offset: its own place, and then that of each call around it.
#[repr(C)]
pub struct CallSite {
    /// The offset.
    pub offset: u32,
    /// The place.
    pub place: Place,
}

/// A point in a function's source.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Place {
    /// The function's position in the unit's table.
    pub function: u32,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

impl Place {
    /// That of a call which the source does not have.
    pub const HIDDEN: Self = Self { function: u32::MAX, line: 0, column: 0 };
    /// The place of a call of `Deoptimize`. It stands for the inlined callers whose generic copies have yet to be entered.
    pub const DEOPTIMIZING: Self = Self { line: 1, ..Self::HIDDEN };
}

/// A function as a stack trace shows it.
#[repr(C)]
pub struct SourceFunction {
    /// The `identity` of its [`FunctionInfo`](super::data::FunctionInfo).
    pub identity: u64,
    /// Where its name starts and ends in the table's text.
    pub name: [u32; 2],
    /// The same for its file.
    pub file: [u32; 2],
}
